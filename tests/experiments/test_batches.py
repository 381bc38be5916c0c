"""The batch runner over a stand-in for the engine. Forked workers inherit the stand-in."""

import errno
import json
import os
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

import spring_cbr
from bridge.experiments import jobs as batch_jobs
from bridge.experiments.collect import collect, plan_collection
from bridge.experiments.options import CollectOptions
from bridge.match.sessions import MatchResult, Verdict
from bridge.mock.engine import play_mock_match
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.formats.memory_file import MemoryFolder
from casebase.formats.recording.reader import load_recording
from casebase.strategies.styles import STYLES


def run(folder, games, jobs=2):
    return collect(folder, CollectOptions(max_minutes=1, games=games, jobs=jobs))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.cbr")}


def test_resuming_and_jobs_leave_no_mark_on_the_recordings(tmp_path):
    run(tmp_path / "whole", 6, jobs=1)
    run(tmp_path / "pieces", 4)
    (cut := min((tmp_path / "pieces").glob("*.cbr"))).write_bytes(cut.read_bytes()[:-9])
    resumed = run(tmp_path / "pieces", 6)
    assert (resumed.games, resumed.played) == (6, 3)
    assert contents(tmp_path / "pieces") == contents(tmp_path / "whole")
    assert run(tmp_path / "pieces", 6).played == 0


@pytest.mark.parametrize(("opponent", "count"), [("aai", 1), ("pool", 8), ("training", 9)])
@pytest.mark.parametrize("maps", [["Divide"], ["Divide", "Lakes"], ["Divide", "Lakes", "Steppe"]])
def test_each_opponent_is_met_on_each_map_from_both_starts(opponent, count, maps):
    specs = plan_collection(CollectOptions(seed=3, games=2 * count * len(maps), maps=maps, opponent=opponent))
    assert len({(spec.seed % count, spec.scenario.map, spec.team) for spec in specs}) == len(specs)
    assert {spec.theirs.name for spec in specs[:count]} == {spec.theirs.name for spec in specs}


def test_a_crash_is_kept_apart_and_the_batch_goes_on(engine, tmp_path):
    def crash_once(spec, record):
        result = play_mock_match(spec, record)
        return replace(result, outcome=Outcome.CRASH, log="last words") if spec.seed == 1 else result

    engine(crash_once)
    done = run(tmp_path, 4)
    assert (done.games, done.outcomes) == (3, {"timeout": 3, "crash": 1})
    assert "last words" in next(tmp_path.glob("failed/*.log")).read_text()
    assert len(load_recording(next(tmp_path.glob("failed/*.cbr"))).observations) > 0


def test_a_batch_in_which_nothing_starts_stops_early(engine, tmp_path):
    engine(lambda spec, record: MatchResult(Outcome.NOT_STARTED, detail="no such map"))
    with pytest.raises(UserError, match=r"no such map.*log is"):
        run(tmp_path, 500)
    assert len(list(tmp_path.glob("failed/*"))) < 5


def test_a_killed_worker_says_how_to_resume(engine, tmp_path):
    engine(lambda spec, record: os.kill(os.getpid(), 9))
    with pytest.raises(UserError, match="resume"):
        run(tmp_path, 2)


def test_a_full_disk_leaves_the_stored_games(tmp_path, monkeypatch):
    run(tmp_path / "games", 2)
    before = contents(tmp_path / "games")

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(UserError, match="No space left"):
        run(tmp_path / "games", 4)
    assert contents(tmp_path / "games") == before


class Greedy(spring_cbr.Policy):
    def decide(self, situation):
        return {"MAX_MEX_DISTANCE": 9} if situation.new_phase else None


class Starved(spring_cbr.Policy):
    def decide(self, situation):
        return {"MAX_MEX_DISTANCE": 1} if situation.new_phase else None


class Broken(spring_cbr.Policy):
    def decide(self, situation):
        return 1 / 0


def test_evaluate_pairs_the_policies_and_resumes(engine, tmp_path):
    result = spring_cbr.evaluate(policies=[Starved, "none"], games=4, max_minutes=1, out=tmp_path)
    for policy in result.policies:
        played = [(match.seed % 100, match.team) for match in result.matches if match.policy == policy.policy]
        assert played == [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert json.loads((tmp_path / "evaluation.json").read_text())["games"] == 4
    engine(lambda spec, record: 1 / 0)
    assert spring_cbr.evaluate(policies=[Starved, "none"], games=4, max_minutes=1, out=tmp_path) == result


def test_evaluate_stops_early_at_the_same_place_whatever_the_jobs(tmp_path):
    results = [
        spring_cbr.evaluate(
            "lose",
            policies=[Starved, Greedy],
            max_minutes=9,
            stop_early=True,
            jobs=jobs,
            out=tmp_path / str(jobs),
        )
        for jobs in (2, 3)
    ]
    assert results[0].stopped_early
    assert results[0].differences[0].difference > 0.5
    assert results[0] == results[1]


def test_a_policys_error_is_shown_and_the_batch_goes_on(tmp_path, caplog):
    result = spring_cbr.evaluate(policies=[Broken], games=4, max_minutes=1, out=tmp_path)
    assert (result.games, result.policies[0].policy_errors) == (4, 4)
    assert caplog.text.count("return 1 / 0") == 1


def test_tie_time_is_measured_for_the_controls_too(tmp_path, mock_casebase):
    result = spring_cbr.evaluate(
        "tie", policies=["none"], games=2, max_minutes=0.1, casebase=mock_casebase, out=tmp_path
    )
    assert (result.achieved, result.policies[0].level_minutes, result.policies[0].tie_minutes) == (
        2,
        0.1,
        0.1,
    )


@pytest.mark.parametrize("policies", [["paper", "none"], ["none", "paper"]])
def test_a_tie_is_judged_by_the_case_base_that_the_method_played_from(tmp_path, policies):
    def level_times(**options):
        result = spring_cbr.evaluate("tie", games=4, max_minutes=8, out=tmp_path, **options)
        return [each.level_minutes for each in result.matches if each.policy == "none"]

    by_the_papers, by_the_default = (
        level_times(policies=["none"], casebase=each) for each in ("paper", "shipped")
    )
    assert level_times(policies=policies) == by_the_papers != by_the_default


class BreaksLater(Greedy):
    def decide(self, situation):
        return 1 / 0 if situation.observation else super().decide(situation)


@pytest.mark.parametrize("seat", ["ours", "theirs"])
def test_a_match_in_which_a_policy_failed_is_nobodys_win(tmp_path, seat):
    def evaluated(policy):
        players = {"policies": [policy], "opponent": Starved}
        players = players if seat == "ours" else {"policies": [Starved], "opponent": policy, "goal": "lose"}
        return spring_cbr.evaluate(
            games=2, max_minutes=20, out=tmp_path, memory=tmp_path / policy.__name__, **players
        )

    assert evaluated(Greedy).achieved == 2
    failed = evaluated(BreaksLater)
    assert (failed.achieved, failed.policy_errors, failed.policies[0].outcomes) == (
        0,
        2,
        {"policy_failed": 2},
    )
    assert MemoryFolder(tmp_path / "BreaksLater").encounters() == ()


def test_collect_keeps_such_a_match_apart(tmp_path):
    done = spring_cbr.collect(tmp_path, policy=BreaksLater, games=2, max_minutes=1)
    assert (done.games, done.outcomes, done.policy_errors) == (0, {"policy_failed": 2}, 2)
    assert "ZeroDivisionError" in next(tmp_path.glob("failed/*.log")).read_text()


def test_evaluate_crosses_every_opponent_with_every_map(tmp_path):
    for folder, scouts in (("a", 1), ("b", 2)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x.toml").write_text(f"MAX_SCOUTS = {scouts}")
    named = {
        "opponents": ["policy:fixed", tmp_path / "a/x.toml", tmp_path / "b/x.toml"],
        "maps": ["Divide", "Lakes"],
    }
    options = {"policies": ["none"], "opponent_goal": "lose", "max_minutes": 0.1, "out": tmp_path / "out"}
    result = spring_cbr.evaluate(games=12, **named, **options)
    assert sorted((match.opponent, match.map.split()[0], match.team) for match in result.matches) == list(
        product(["policy:fixed", "x.toml", "x.toml #2"], named["maps"], (0, 1))
    )
    with pytest.raises(UserError, match="Give 6 or more"):
        spring_cbr.evaluate(games=5, **named, **options)


def test_each_named_opponent_gets_the_same_share():
    specs = plan_collection(CollectOptions(games=16, opponents=["pool", "aai"]))
    assert Counter(spec.theirs.name for spec in specs) == {"aai": 8, **dict.fromkeys(STYLES, 1)}


def test_a_batch_that_cannot_be_reproduced_says_so_also_when_it_is_reused(
    engine, tmp_path, monkeypatch, caplog
):
    assert spring_cbr.collect(tmp_path / "a", games=1, max_minutes=0.1).reproducible
    monkeypatch.setattr(
        batch_jobs, "conditions_of", lambda scenario, notify: batch_jobs.Conditions({}, False)
    )
    monkeypatch.setattr(
        "bridge.mock.engine.Verdict", lambda *facts: Verdict(*facts, why_not_reproducible="no preload")
    )
    results = [spring_cbr.collect(tmp_path / "b", games=1, max_minutes=0.1) for _ in range(2)]
    assert [(each.reused, each.reproducible) for each in results] == [(0, False), (1, False)]
    assert "not reproducible: no preload" in caplog.text
