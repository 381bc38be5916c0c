"""A folder of `rate` remembers its set-up and its players."""

import shutil
from dataclasses import replace

import pytest

import spring_cbr
from bridge.experiments.rate import schedule
from bridge.mock.engine import play_mock_match
from casebase.domain.outcomes import Outcome
from tests.formats.test_result_versions import RESULTS_V1


class Failing(spring_cbr.Policy):
    def decide(self, situation):
        raise RuntimeError("always")


def rate(folder, *players, games=4, **options):
    return spring_cbr.rate(folder, players=players, games=games, jobs=1, **options)


def names(result):
    return sorted(each.player for each in result.players)


def test_a_second_run_goes_on_as_the_folder_was_set_up(tmp_path):
    first = rate(tmp_path / "a", "rush", maps=["Lakes"], max_minutes=0.05, seed=3)
    again = rate(tmp_path / "a", games=6)
    assert (again.reused, again.maps, again.max_minutes) == (4, first.maps, 0.05)
    assert again.matches[:4] == first.matches


@pytest.mark.parametrize(
    "other", [{"maps": ["Divide"]}, {"max_minutes": 1}, {"seed": 0}, {"modoptions": ["a=1"]}]
)
def test_a_conflicting_option_is_refused_and_the_ratings_stay(tmp_path, other):
    rate(tmp_path / "a", "rush", maps=["Lakes"], max_minutes=0.05, seed=3)
    before = [path.read_bytes() for path in sorted(tmp_path.glob("a/*.json"))]
    with pytest.raises(spring_cbr.UserError, match="was set up with"):
        rate(tmp_path / "a", **other)
    assert [path.read_bytes() for path in sorted(tmp_path.glob("a/*.json"))] == before


def test_each_spelling_of_a_player_is_the_same_player(tmp_path):
    rate(tmp_path / "a", "RUSH", "policy:pooled", "rush", max_minutes=0.05)
    again = rate(tmp_path / "a", "Rush", "pooled", "none")
    assert (names(again), again.reused) == (["aai", "pooled", "rush"], 4)


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_folder_keeps_its_players(tmp_path, monkeypatch, carry):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/mine.toml").write_text("MAX_SCOUTS = 2")
    monkeypatch.chdir(tmp_path / "old")
    rate("ladder", "mine.toml", max_minutes=0.05)
    monkeypatch.chdir(tmp_path)
    carry("old", "new")
    monkeypatch.chdir("new")
    again = rate("ladder", "mine.toml")
    assert (names(again), again.reused) == (["aai", "mine.toml"], 4)


def test_a_run_that_waited_for_the_folder_keeps_the_other_runs_player(tmp_path, monkeypatch):
    open_runner = schedule.open_runner

    def after_another_run(*arguments):
        monkeypatch.setattr(schedule, "open_runner", open_runner)
        rate(tmp_path / "a", "air", games=2, max_minutes=0.05)
        return open_runner(*arguments)

    monkeypatch.setattr(schedule, "open_runner", after_another_run)
    assert names(rate(tmp_path / "a", "rush", max_minutes=0.05)) == ["aai", "air", "rush"]


@pytest.mark.parametrize("broken", ["air", Failing])
def test_a_player_without_results_is_dropped_and_named(engine, tmp_path, caplog, broken):
    def play(spec, record):
        result = play_mock_match(spec, record)
        return (
            replace(result, outcome=Outcome.NOT_STARTED)
            if "air" in (spec.ours.name, spec.theirs.name)
            else result
        )

    engine(play)
    result = rate(tmp_path / "a", "rush", broken, games=32, max_minutes=0.05)
    (unranked,) = result.unranked
    assert (names(result), result.games, result.failures) == (["aai", "rush"], 32, 4)
    assert f"{unranked} is not ranked" in caplog.text


@pytest.mark.parametrize(
    "text", ["[" * 200_000, " " * (33 << 20), '{"version": 2, "rounds": 1e999}'], ids=len
)
def test_a_damaged_list_of_rounds_is_explained_and_left_alone(tmp_path, text):
    (tmp_path / "rounds.json").write_text(text)
    with pytest.raises(spring_cbr.UserError, match="Move it away"):
        rate(tmp_path, "rush")
    assert (tmp_path / "rounds.json").read_text() == text


def test_a_folder_of_version_1_keeps_its_players_its_map_and_its_limit(tmp_path):
    (tmp_path / "a").mkdir()
    for name in ("rounds.json", "ratings.json"):
        shutil.copy(RESULTS_V1 / name, tmp_path / "a")
    result = rate(tmp_path / "a", "rush", "pooled")
    assert names(result) == ["RUSH", "aai", "policy:pooled"]
    assert (result.maps[0].startswith("Lakes"), result.max_minutes) == (True, 0.5)
