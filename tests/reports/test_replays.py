"""The pages of an evaluation's matches."""

import json
import re
from dataclasses import replace

import pytest

from bridge.reports.reports import write_report
from bridge.reports.sources import find_source
from casebase.domain.errors import UserError
from tests.seats import with_our


@pytest.fixture
def report(casebase_folder, tmp_path):
    return lambda folder, **options: write_report(
        find_source(folder), tmp_path / "page.html", casebase_folder, **options
    )


def data_of(page):
    return json.loads(re.search(r'"application/json">(.*?)</script>', page.read_text())[1])


def test_an_unnamed_recording_is_found_by_its_digest_and_policy(
    report, evaluation, store, save, decided, tmp_path
):
    folder = evaluation({"pooled": 15})
    save(with_our(decided, policy="pooled"), folder / "recordings/0-0-another-match.cbr")
    store(folder, with_our(decided, policy="fixed"), 0, "played-alike")
    wanted = store(folder, with_our(decided, policy="pooled"), 0, "wanted")
    store(folder, decided, 1).write_text("damaged")
    (notice,) = report(folder).notices
    assert notice.startswith("19 of the 20 matches have no replay")
    assert data_of(tmp_path / "page.replays/1.html")["title"] == wanted.name


def test_a_named_recording_is_found_after_its_folder_has_moved(report, evaluation, store, decided, tmp_path):
    folder = evaluation({"pooled": 15}, fields=lambda n: {"recording": f"/gone/recordings/{n}.cbr"})
    store(folder, decided, 2).rename(folder / "recordings/2.cbr")
    report(folder)
    links = [match["replay"] for match in data_of(tmp_path / "page.html")["matches"]]
    assert links[:4] == [None, None, "page.replays/3.html", None]


def test_a_controls_replay_has_the_evaluations_goal(report, evaluation, store, decided, tmp_path):
    folder = evaluation({"none": 0}, ties=True)
    store(folder, with_our(decided, goal="win"), 0)
    report(folder)
    replay = data_of(tmp_path / "page.replays/1.html")
    assert (replay["match"]["goal"], replay["verdict"]) == (
        "tie",
        {"met": False, "level": 10800, "held": 18000},
    )


def test_outdated_replays_go_and_the_users_files_stay(report, evaluation, store, decided, tmp_path):
    folder, replays = evaluation({"pooled": 15}), tmp_path / "page.replays"
    first, _ = (store(folder, decided, number) for number in (0, 1))
    assert (report(folder, with_replays=False).replays, replays.exists()) == (None, False)
    assert report(folder).replays == str(replays)
    first.unlink()
    (replays / "99.html").write_text("mine")
    report(folder)
    assert {path.name for path in replays.iterdir()} == {"2.html", "99.html"}
    (replays / "2.html").write_text("mine")
    with pytest.raises(UserError, match="is not a report"):
        report(folder)
    assert (replays / "2.html").read_text() == "mine"


def test_a_second_run_makes_only_the_replays_that_changed(report, evaluation, store, decided, tmp_path):
    def files():
        report(folder)
        return [(tmp_path / f"page.replays/{number}.html").stat().st_ino for number in (1, 2)]

    folder = evaluation({"pooled": 15})
    match = replace(decided, arena=replace(decided.arena, map="Lakes 1", width=5120, height=5120))
    for number in (0, 1):
        store(folder, match, number)
    before = files()
    store(folder, with_our(match, policy="other"), 1)
    assert [old == new for old, new in zip(before, files(), strict=True)] == [True, False]


def test_an_old_win_after_a_policys_failure_is_no_goal_met(report, evaluation, store, decided, tmp_path):
    store(folder := evaluation({"pooled": 15}, fields=lambda n: {"policy_error": True}), decided, 0)
    report(folder)
    replay = data_of(tmp_path / "page.replays/1.html")
    assert (replay["match"]["outcome"], replay["verdict"]["met"]) == ("policy_failed", None)
