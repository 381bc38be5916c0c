import json
from dataclasses import replace

import numpy as np
import pytest

from bridge.reports.exports import export_tables
from bridge.reports.match_ending import fallen_commanders
from bridge.reports.match_page import match_page, replay_data
from bridge.reports.reports import write_report
from bridge.reports.sources import find_source
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.formats.casebase_file import load_casebase
from tests.seats import with_our


@pytest.fixture
def report(casebase_folder, tmp_path):
    return lambda path, out="page.html": write_report(find_source(path), tmp_path / out, casebase_folder)


def test_the_command_reports_a_truncated_recording(cli, save, recording, casebase_folder, tmp_path):
    path = save(recording)
    path.write_bytes(path.read_bytes()[:-10])
    done = cli("report", path, "--casebase", casebase_folder, "--json")
    result = json.loads(done.stdout)
    assert (result["kind"], result["bytes"]) == ("recording", (tmp_path / "match.html").stat().st_size)
    assert "truncated" in done.stderr


def test_a_sound_match_has_no_notice(report, save, recording):
    assert report(save(recording)).notices == []


def test_a_patched_game_is_judged_with_a_notice(recording, casebase):
    first, *others = recording.arena.unit_types
    arena = replace(recording.arena, unit_types=(replace(first, health=2 * first.health), *others))
    page = match_page("m", replace(recording, arena=arena), casebase)
    assert page.data["judged"]
    assert "changed in 1 of its unit types" in page.notices[0]


def test_a_crash_is_explained(report, save, recording):
    ending = replace(recording.ending, outcome=Outcome.CRASH, detail="the engine died")
    (notice,) = report(save(replace(recording, ending=ending))).notices
    assert "the engine died" in notice


def test_a_case_base_other_than_the_policys_is_noticed(recording, casebase):
    function = replace(casebase.fitness_function, unit_weights=casebase.fitness_function.unit_weights + 5)
    page = match_page("m", recording, replace(casebase, fitness_function=function))
    assert ["another case base" in notice for notice in page.notices] == [True]


def test_a_replay_is_thinned_to_fit_and_keeps_both_ends(crowded):
    match = crowded(30, 20)
    replay = replay_data(match.arena, match.observations, 20_000)
    assert len(replay["units"]) <= 20_000
    assert replay["stride"] > 1
    assert (replay["frames"][0], replay["frames"][-1]) == (0, match.observations.frames[-1])


def test_the_shipped_case_base_of_the_recordings_game_judges_it(
    save, recording, casebase_folder, monkeypatch, tmp_path
):
    monkeypatch.setattr(
        "bridge.reports.judges.shipped_for", lambda arena, name: load_casebase(casebase_folder)
    )
    assert write_report(find_source(save(recording)), tmp_path / "page.html").notices == []
    assert export_tables(find_source(save(recording)), tmp_path / "a.csv", None, None).notices == []


@pytest.mark.parametrize(
    ("goal", "target", "outcome", "met"),
    [
        ("win", 0, "win", True),
        ("win", 0, "timeout", False),
        ("lose", 0, "loss", True),
        ("lose", 0, "crash", None),
        ("tie", 0, "timeout", True),
        ("tie", 50, "timeout", False),
        ("tie", 0, "win", False),
    ],
)
def test_the_goal_is_judged(recording, casebase, goal, target, outcome, met):
    ending = replace(recording.ending, outcome=Outcome(outcome), frames=100)
    level = replace(recording, observations=recording.observations[0], ending=ending)
    assert match_page("m", with_our(level, goal=goal, target=target), casebase).data["verdict"]["met"] is met


def test_a_commander_falls_whether_it_is_listed_as_dead_or_gone_but_not_if_it_resigned(decided):
    gone = replace(decided.last, sizes=np.array([1]), units=decided.last.units[:1])
    assert fallen_commanders(decided) == [
        {"side": 1, "team": None, "frame": 200, "x": 2048, "z": 2048, "killer": None}
    ]
    assert fallen_commanders(replace(decided, last=gone)) == [
        {"side": 1, "team": None, "frame": 200, "x": 1600, "z": 2048, "killer": None}
    ]
    assert fallen_commanders(replace(decided, last=decided.observations[1])) == []
    assert fallen_commanders(replace(decided, last=None)) == []


def test_bad_paths_are_explained(report, tmp_path, mock_recordings):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("hello")
    for path, message in {
        tmp_path / "absent.cbr": "does not exist",
        tmp_path / "empty": "holds no recording",
        tmp_path / "notes.txt": "not a recording",
        mock_recordings: r"Name one, such as .*00\.cbr",
    }.items():
        with pytest.raises(UserError, match=message):
            report(path)
    assert not (tmp_path / "page.html").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 2', '"version": 3', "Upgrade"),
        ('"matches"', '"other"', "missing required field `matches`"),
        ('"rate": 0.75', '"rate": "high"', r"got `str` - at .*\.rate"),
        ("}]", "", "not a readable evaluation"),
    ],
)
def test_a_damaged_evaluation_is_explained(report, evaluation, old, new, message):
    path = evaluation({"pooled": 15}) / "evaluation.json"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UserError, match=message):
        report(path)


@pytest.mark.parametrize("out", ["match.cbr", "link.html", "other.cbr", "casebase.npz", "."])
def test_no_input_is_overwritten(report, save, recording, tmp_path, out):
    path = save(recording)
    content = path.read_bytes()
    (tmp_path / "link.html").symlink_to(path)
    with pytest.raises(UserError, match="Give --out"):
        report(path, out)
    assert path.read_bytes() == content


def test_a_report_replaces_an_empty_file_or_a_report_but_no_other_page(report, save, recording, tmp_path):
    path, page = save(recording), tmp_path / "page.html"
    page.touch()
    assert report(path).bytes == report(path).bytes == page.stat().st_size
    page.write_text(mine := "<!doctype html><title>Notes on spring-cbr</title>")
    with pytest.raises(UserError, match="is not a report"):
        report(path)
    assert page.read_text() == mine


def test_a_win_after_a_policys_failure_meets_no_goal(decided, casebase):
    page = match_page("m", replace(decided, ending=replace(decided.ending, policy_failed=True)), casebase)
    assert (page.data["match"]["outcome"], page.data["verdict"]["met"]) == ("policy_failed", None)
    assert "A policy failed" in page.notices[0]


def test_a_match_of_three_sides_has_no_fitness(recording, casebase):
    third = replace(recording.theirs, team=2, ally=2)
    page = match_page("m", replace(recording, seats=(*recording.seats, third)), casebase)
    assert (page.data["judged"], "fitness" in page.data["series"], page.data["opponent"]) == (
        False,
        False,
        [],
    )
    assert "a match of 3" in page.notices[0]


def test_a_fitness_that_is_no_number_is_left_out(recording, casebase):
    function = replace(
        casebase.fitness_function, unit_weights=casebase.fitness_function.unit_weights * np.nan
    )
    page = match_page("m", recording, replace(casebase, fitness_function=function))
    assert (page.data["judged"], "fitness" in page.data["series"]) == (False, False)
    assert "no number" in page.notices[0]
