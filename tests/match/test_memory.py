import errno
import json
import multiprocessing
import re
from dataclasses import replace

import pytest

import spring_cbr
from bridge.experiments.statistics import mean_interval
from bridge.match.spec import Scenario, duel
from bridge.mock.engine import play_mock_match
from casebase.domain.memory import MOST_PER_OPPONENT, Encounter
from casebase.formats.memory_file import MemoryFolder
from tests import seats


class Counting(spring_cbr.Policy):
    def decide(self, situation):
        if situation.observation is None:
            return {"MAX_SCOUTS": 1 + sum(each.note["add"] for each in self.context.memory)}
        return None

    def on_match_end(self, outcome):
        return {"add": 2, "against": self.context.opponent}


def scouts(recording):
    return spring_cbr.load_recording(recording).changes()["after"].iloc[0]


def test_a_policy_finds_its_own_notes_and_no_others(tmp_path):
    def played(policy):
        return spring_cbr.play_mock(policy=policy, memory=tmp_path, max_minutes=1, opponent="rush")

    results = [played(policy) for policy in (Counting, "pooled", Counting, Counting)]
    assert [results[each].decisions[0].parameters["MAX_SCOUTS"] for each in (0, 2, 3)] == [1, 3, 5]
    assert MemoryFolder(tmp_path).encounters()[0].note == {"add": 2, "against": "rush"}


def test_a_note_that_cannot_be_kept_is_the_policys_fault(tmp_path):
    class Careless(Counting):
        def on_match_end(self, outcome):
            return {"odds": float("nan")}

    with pytest.raises(RuntimeError, match="note cannot be kept"):
        spring_cbr.play_mock(policy=Careless, memory=tmp_path, max_minutes=1)
    assert MemoryFolder(tmp_path).encounters() == ()


def test_each_series_starts_empty_and_repeats_from_its_stored_matches(tmp_path):
    def evaluated(jobs):
        options = {"games": 7, "series": 3, "max_minutes": 1, "out": tmp_path, "opponent": "pool"}
        return spring_cbr.evaluate(policies=[Counting], jobs=jobs, **options)

    first, again = evaluated(1), evaluated(2)
    assert [(match.round, scouts(match.recording)) for match in first.matches] == [
        (1, 1),
        (2, 3),
        (3, 5),
    ] * 2 + [(1, 1)]
    assert [len({match.opponent for match in first.matches[start : start + 3]}) for start in (0, 2, 3)] == [
        1,
        2,
        1,
    ]
    assert (again, again.reused) == (first, 7)


def test_evaluate_goes_on_from_a_memory_adds_to_it_and_gives_the_same_result_again(tmp_path, caplog):
    def evaluated(out="out", games=2, **options):
        given = {"policies": [Counting], "max_minutes": 1, "memory": tmp_path / "m", "out": tmp_path / out}
        result = spring_cbr.evaluate(games=games, **given, **options)
        return result, [scouts(match.recording) for match in result.matches]

    spring_cbr.play_mock(policy=Counting, memory=tmp_path / "m", max_minutes=1)
    first, counts = evaluated()
    assert counts == [3, 5]
    assert evaluated() == evaluated("elsewhere") == (first, counts)
    assert "learned from 2 matches on this evaluation's seeds" in caplog.text
    assert len(MemoryFolder(tmp_path / "m").encounters()) == 3
    assert evaluated(seed=1)[1] == [7, 9]


def test_an_evaluation_that_pushed_older_matches_out_of_the_memory_still_repeats(tmp_path):
    class Remembering(spring_cbr.Policy):
        def decide(self, situation):
            return {"ARMY_LIMIT": 1 + len(self.context.memory)} if situation.observation is None else None

    options = {"policy": Remembering, "max_minutes": 0.1, "memory": tmp_path / "m"}
    for _ in range(MOST_PER_OPPONENT - 1):
        spring_cbr.play_mock(**options)
    options["policies"] = [options.pop("policy")]
    first, again = (spring_cbr.evaluate(games=4, out=tmp_path / "out", **options) for _ in range(2))
    assert (again, again.reused) == (first, 4)


def test_a_series_is_one_sample_in_the_interval(tmp_path):
    options = {"policies": [Counting], "games": 8, "max_minutes": 0.1, "out": tmp_path}
    single = spring_cbr.evaluate(memory=tmp_path / "m", **options)
    several = spring_cbr.evaluate(memory=tmp_path / "m", series=2, **options)
    assert (single.interval, several.interval) == (mean_interval([0], 0, 1), mean_interval([0] * 4, 0, 1))


def test_two_files_of_one_name_are_two_opponents(tmp_path):
    for folder, count in (("a", 1), ("b", 2)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x.toml").write_text(f"MAX_SCOUTS = {count}")
    for folder in "aba":
        spring_cbr.play_mock(opponent=tmp_path / folder / "x.toml", memory=tmp_path, max_minutes=0.1)
    assert [each.opponent for each in MemoryFolder(tmp_path).encounters()] == ["x.toml", "x.toml 2", "x.toml"]


def test_a_full_disk_is_not_the_policys_fault(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(spring_cbr.UserError, match=r"cannot write .*memory\.json: No space left"):
        spring_cbr.play_mock(policy=Counting, memory=tmp_path, max_minutes=0.1)


def test_the_command_forgets_each_name_and_refuses_a_folder_without_a_memory(tmp_path, cli):
    for name in ("Ann", "Bob", "Cy"):
        MemoryFolder(tmp_path / "m").keep(Encounter("game", "pooled", name, "win", {}))
    listed = json.loads(cli("memory", "m", "--forget", "Ann", "--forget", "Cy", "--json").stdout)["opponents"]
    assert [each["opponent"] for each in listed] == ["Bob"]
    for folder in ("no-such-folder", "."):
        assert "holds no memory" in cli("memory", folder, status=2).stderr


@pytest.fixture
def openings(tmp_path, mock_casebase):
    """Plays `pooled` against an opponent that loses to one opening only, and returns the openings."""

    def series(opponent, beaten_by, matches, name=None):
        played = []
        for seed in range(matches):
            ours = seats.under("pooled", casebase=mock_casebase, memory=tmp_path / "memory")
            theirs = replace(seats.style(opponent), name=name or opponent)
            result = play_mock_match(duel(seed, Scenario(max_minutes=4), ours, theirs))
            played.append(result.decisions)
            *earlier, last = (store := ours.memory).encounters()
            longest = max(last.note["played"], key=last.note["played"].get)
            store.change(lambda held: [])
            for each in (*earlier, replace(last, outcome="win" if longest == beaten_by else "loss")):
                store.keep(each)
        return played

    return series


def test_pooled_leaves_what_lost_and_knows_the_same_play_under_another_name(openings, mock_casebase):
    names = spring_cbr.load_casebase(mock_casebase).stored.pooled_cases.names
    usual = openings("rush", None, 1)[0][-1].strategy
    answer = next(each[-1].strategy for each in openings("rush", None, 1))
    assert answer != usual
    assert answer in names
    learned = openings("rush", answer, 12)[-1]
    assert learned[-1].strategy == answer
    assert int(re.search(r"it met the goal in (\d+)% of remembered matches", learned[-1].reason)[1]) > 75
    (stranger,) = openings("rush", answer, 1, name="stranger")
    assert (stranger[0].strategy != answer, stranger[-1].strategy) == (True, answer)


def keep_many(folder, name):
    for _ in range(MOST_PER_OPPONENT + 5):
        MemoryFolder(folder).keep(Encounter("game", "pooled", name, "win", {}))


def test_matches_that_end_at_once_all_count_and_the_memory_stays_small(tmp_path, cli):
    (tmp_path / ".memory.json.1.spring-cbr-draft").write_text("{half written, then killed")
    with multiprocessing.get_context("fork").Pool(3) as pool:
        pool.starmap(keep_many, [(tmp_path, name) for name in ("Ann", "Bob", "C\x1b[2Jy")])
    listed = json.loads(cli("memory", tmp_path, "--forget", "Bob", "--json").stdout)["opponents"]
    assert {each["opponent"]: each["matches"] for each in listed} == dict.fromkeys(
        ("Ann", "C\x1b[2Jy"), MOST_PER_OPPONENT
    )
    assert "\x1b" not in cli("memory", tmp_path).stdout
    assert "nobody" in cli("memory", tmp_path, "--forget-all").stdout


@pytest.mark.parametrize(
    ("content", "said"),
    [("[1]", "not a readable memory"), ('{"format": "spring-cbr memory", "version": 2}', "Upgrade")],
)
def test_another_file_is_refused_and_left_alone(tmp_path, content, said):
    (tmp_path / "memory.json").write_text(content)
    with pytest.raises(spring_cbr.UserError, match=said):
        spring_cbr.play_mock(memory=tmp_path)
    assert (tmp_path / "memory.json").read_text() == content


def test_a_memory_of_version_1_opens(tmp_path):
    stored = {"game": "G", "policy": "p", "opponent": "Ann", "outcome": "loss", "note": {"a": [1]}}
    (tmp_path / "memory.json").write_text(
        json.dumps({"format": "spring-cbr memory", "version": 1, "encounters": [stored]})
    )
    assert MemoryFolder(tmp_path).encounters() == (Encounter("G", "p", "Ann", "loss", {"a": [1]}),)
