import json
from dataclasses import replace
from functools import partial

import pytest

import spring_cbr
from bridge.match import branching
from bridge.match.spec import Branch
from casebase.domain.recording import ControllerKind
from casebase.formats.recording.reader import load_recording
from casebase.formats.recording.writer import write_recording

pytestmark = pytest.mark.engine


class Restless(spring_cbr.Policy):
    """Each answer depends on all its earlier ones, and on its random numbers."""

    total = 0.0

    def decide(self, situation):
        self.total += self.context.random.random()
        return {"PLANNED_ECONOMY": 1, "PREFER_RAIDERS": self.total % 1, "MAX_SCOUTS": 1 + int(self.total) % 4}


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    """Both seats are steered, and ours holds a level game with its own sight."""
    path = tmp_path_factory.mktemp("trunk") / "match.cbr"
    options = {
        "target": 10,
        "play_out": 2,
        "sight": "own",
        "team": 1,
        "map": "Lakes",
        "max_minutes": 3,
    }
    spring_cbr.play(opponent=Restless, seed=7, record=path, **options)
    return path


def continued(match, out, **options):
    return spring_cbr.branch(match, **{"at": 1.5, "games": 2, "opponent": Restless, "out": out} | options)


def test_the_first_continuation_is_the_match_and_a_fork_gives_what_a_replay_does(
    match, tmp_path, monkeypatch
):
    policies = ["pooled", "strategy:Rush-with-long-range"]
    forked, original = continued(match, tmp_path / "forked", policies=policies), load_recording(match)
    digests = [digest for each in forked.branches for digest in each.digests]
    assert (digests[0], len(set(digests))) == (original.ending.digest, 4)
    first, other = (load_recording(tmp_path / forked.matches[place].recording) for place in (0, 2))
    assert [seat.decisions for seat in first.seats] == [seat.decisions for seat in original.seats]
    assert [seat.reviews for seat in first.seats] == [seat.reviews for seat in original.seats]
    assert other.ours.reviews == original.ours.reviews[:1] != original.ours.reviews
    earlier = [each for each in original.decisions if each.frame < forked.frame]
    *inherited, taking_over = other.decisions
    assert (inherited, taking_over.frame, taking_over.strategy) == (
        earlier,
        forked.frame,
        "push with long-range",
    )
    assert other.strategies[-1] == (forked.frame + 127, taking_over.parameters)

    again = continued(match, tmp_path / "forked", policies=policies)
    assert (again, again.reused) == (forked, 4)
    monkeypatch.setattr(branching, "Branch", partial(Branch, forks=False))
    assert continued(match, tmp_path / "replayed", policies=policies, jobs=1) == forked


def test_the_command_plays_the_recorded_policy_on_against_a_fixed_strategy(cli, tmp_path):
    played = json.loads(
        cli("play", "--opponent", "random", "--max-minutes", 1, "--record", "m.cbr", "--json").stdout
    )
    (row,) = json.loads(cli("branch", "m.cbr", "--at", 0, "--games", 2, "--json").stdout)["branches"]
    assert (row["policy"], row["games"], row["achieved"]) == ("pooled", 2, 0)
    assert row["digests"][0] == played["digest"] != row["digests"][1]
    assert "0/2" in cli("branch", "m.cbr", "--at", 0, "--games", 2).stdout


@pytest.mark.parametrize(
    ("change", "options", "said"),
    [
        (
            lambda r: replace(r, seats=(r.ours, replace(r.theirs, controller=ControllerKind.HUMAN))),
            {},
            "a person",
        ),
        (lambda r: replace(r, seed=None), {}, "lobby or a demo"),
        (lambda r: replace(r, ending=None), {}, "cut off"),
        (lambda r: replace(r, builds={**r.builds, "game": "another"}), {}, "game has changed"),
        (lambda r: replace(r, builds={"engine_name": "Recoil 2025.01.1"}), {}, "played on Recoil 2025.01.1"),
        (lambda r: r, {"opponent": "policy:random"}, "now decides otherwise"),
        (lambda r: r, {"opponent": "rush"}, "only says where"),
        (lambda r: r, {"at": 3}, "from 0 to 2.8"),
        (lambda r: r, {"at": None}, "`at` is missing"),
        (
            lambda r: replace(r, seed=8, seats=(r.ours, replace(r.theirs, policy="none"))),
            {"opponent": None},
            "another match",
        ),
    ],
)
def test_what_cannot_be_replayed_is_refused_with_the_reason(match, tmp_path, change, options, said):
    with (tmp_path / "changed.cbr").open("wb") as file:
        write_recording(file, change(load_recording(match)))
    with pytest.raises(spring_cbr.UserError, match=said):
        continued(tmp_path / "changed.cbr", tmp_path / "out", games=1, **options)
    assert not list(tmp_path.glob("out/recordings/*"))


def test_it_plays_on_under_the_recorded_rules(tmp_path):
    (roles := tmp_path / "roles.txt").write_text("mason support")
    played = spring_cbr.play(roles=roles, max_minutes=2, seed=1, record=tmp_path / "m.cbr")
    assert played.digest != spring_cbr.play(max_minutes=2, seed=1).digest
    roles.write_text("jackal scout")
    again = spring_cbr.branch(tmp_path / "m.cbr", at=0.2, games=1, policies=["pooled"], out=tmp_path / "a")
    assert (again.branches[0].digests, again.max_minutes) == ([played.digest], 2)
    with pytest.raises(spring_cbr.UserError, match="was played with"):
        spring_cbr.branch(tmp_path / "m.cbr", at=0.2, games=1, roles=roles, out=tmp_path / "b")
