"""`train` on the mock engine, in which more mines and no limit on the army win."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest

import spring_cbr
from bridge.experiments.rate.ratings import Round
from bridge.experiments.train import budget, fixtures, schedule, seasons
from bridge.experiments.train.roster import Roster, member
from bridge.experiments.train.skills import telling_rounds
from bridge.match.spec import duel
from casebase.domain.parameters import UNTRAINED_PLANNER
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.strategies.files import read_strategy


@pytest.fixture
def train(monkeypatch, tmp_path):
    monkeypatch.setattr(schedule, "content_of", lambda scenario: SimpleNamespace(game="Mock", factions=()))
    return lambda name, **options: spring_cbr.train(tmp_path / name, **{"max_minutes": 6} | options)


def test_from_nothing_it_finds_how_to_win_and_how_to_lose(train, tmp_path):
    """Nearly all of these matches reach the limit."""
    result = train("a", games=280, from_scratch=True, opponents="rush")
    casebase = load_casebase(tmp_path / "a")
    assert (result.games, len(casebase.matches), result.mixture) == (280, 280, casebase.league.mixture)
    assert casebase.league.players[:2] == ["rush", "default"]
    found, losing = (
        casebase.league.players[3],
        next(name for name in result.strategies if name.startswith("loss")),
    )
    assert casebase.league.standings[0].payoffs["default"] > 0

    def played(goal):
        return spring_cbr.play_mock(goal, casebase=tmp_path / "a", seed=5, max_minutes=6)

    assert not played("win").decisions[0].strategy.startswith(("loss", "level"))
    assert played("win").fitness[-1] > played("lose").fitness[-1] < 0
    files = [
        read_strategy(tmp_path / "a/strategies" / f"{name.replace(' ', '-')}.toml")
        for name in (found, losing)
    ]
    assert files[0]["MAX_MEX_DISTANCE"] > files[1]["MAX_MEX_DISTANCE"]


def test_resuming_extending_and_jobs_leave_no_mark(train, tmp_path):
    train("whole", games=80, from_scratch=True, jobs=1)
    train("pieces", games=60, from_scratch=True, jobs=3)
    assert train("pieces", games=80, from_scratch=True, jobs=2).reused == 60
    assert (tmp_path / "whole/casebase.npz").read_bytes() == (tmp_path / "pieces/casebase.npz").read_bytes()


def test_it_starts_from_the_users_strategies_and_opens_from_the_mixture(train, tmp_path):
    for name, mines in (("rich", 9), ("also rich", 10), ("poor", 1)):
        (tmp_path / f"{name}.toml").write_text(f"MAX_MEX_DISTANCE = {mines}")
    result = train("a", games=40, strategies=sorted(tmp_path.glob("*.toml")), out=tmp_path / "b")
    openings = {
        spring_cbr.play_mock(casebase=tmp_path / "b", seed=seed, max_minutes=0.1).decisions[0].strategy
        for seed in range(30)
    }
    assert {"rich", "also rich"} <= openings <= result.mixture.keys() - {"poor"}


def test_the_case_base_to_start_from_is_not_replaced(train, tmp_path):
    shutil.copytree(BUNDLED, tmp_path / "a")
    with pytest.raises(spring_cbr.UserError, match="would be replaced"):
        train("a", casebase=tmp_path / "a")


def test_it_goes_on_from_a_case_base_without_its_recordings(train, tmp_path):
    first = train("a", games=40, strategies=[{"MAX_MEX_DISTANCE": 9}, {"MAX_MEX_DISTANCE": 1}])
    shutil.rmtree(tmp_path / "a/recordings")
    second = train("b", games=30, casebase=tmp_path / "a", seed=1)
    earlier, later = (load_casebase(tmp_path / name) for name in "ab")
    assert len(later.matches) == 70
    assert set(first.mixture) <= set(second.strategies)
    assert np.sum(later.league.meetings) > np.sum(earlier.league.meetings) > 0


def test_too_small_a_budget_is_refused_before_any_match(train, tmp_path):
    with pytest.raises(spring_cbr.UserError, match="larger `games`"):
        train("a", games=9, from_scratch=True)
    assert not (tmp_path / "a").exists()


def test_a_different_case_base_is_moved_aside_whole(train, tmp_path, caplog):
    def files(folder):
        paths = [folder / "casebase.npz", *folder.glob("strategies/*")]
        return {str(path.relative_to(folder)): path.read_bytes() for path in paths}

    first = {"games": 40, "strategies": [{"MAX_MEX_DISTANCE": 9}, {"MAX_MEX_DISTANCE": 1}]}
    for _ in range(2):
        train("a", **first)
    assert not list(tmp_path.glob("a/replaced*"))
    before = files(tmp_path / "a")
    (tmp_path / "a/strategies/mine.toml").write_text("MAX_SCOUTS = 1")
    second = train("a", games=30, strategies=[{"MAX_MEX_DISTANCE": 8}, {"ARMY_LIMIT": 5}])
    assert files(tmp_path / "a/replaced-1") == before
    assert str(tmp_path / "a/replaced-1") in caplog.text
    assert len(list(tmp_path.glob("a/strategies/*"))) == len(second.strategies) + 1
    assert (tmp_path / "a/strategies/mine.toml").read_text() == "MAX_SCOUTS = 1"


def test_a_remembered_opponent_has_a_stand_in(train, tmp_path, caplog):
    spring_cbr.play_mock(opponent="rush", memory=tmp_path / "memory", max_minutes=3.5)
    memory = tmp_path / "memory/memory.json"
    memory.write_text(memory.read_text().replace('"opponent": "rush"', '"opponent": "Ann"'))
    for name in ("memory:ann", "Ann"):
        train(name[:3], games=2, opponents=name, memory=tmp_path / "memory", casebase=BUNDLED)
        assert load_casebase(tmp_path / name[:3]).league.players[0].casefold() == "ann"
    assert "Ann plays most like rush with raiders" in caplog.text
    with pytest.raises(spring_cbr.UserError, match=r"no opponent 'Bob'\. It knows Ann"):
        train("b", games=2, opponents="memory:Bob", memory=tmp_path / "memory", casebase=BUNDLED)


def test_a_larger_training_branches_and_rates_its_skills_with_like_factions(train, tmp_path, monkeypatch):
    factions = []

    def noted_duel(*arguments):
        factions.append(arguments[-1])
        return duel(*arguments)

    monkeypatch.setattr(budget, "duel", noted_duel)
    monkeypatch.setattr(schedule, "content_of", lambda _: SimpleNamespace(game="Mock", factions=("A", "B")))
    for size in ("_GENERATIONS", "_TRIALS_PER_OPENING"):
        monkeypatch.setattr(seasons, size, 1)
    for size in ("_MATCHES_PER_NEWCOMER", "_MATCHES_PER_CONTENDER"):
        monkeypatch.setattr(fixtures, size, 1)
    monkeypatch.setattr(seasons, "_CHANGES_TRIED", 3)
    monkeypatch.setattr(seasons, "add_other_goals", lambda *_: None)
    monkeypatch.setattr(seasons.Seasons, "_add_elites", lambda _: None)
    given = [{"MAX_MEX_DISTANCE": mines, "PLANNED_ECONOMY": 1} for mines in (9, 7)]
    result = train("a", games=340, strategies=given, max_minutes=3)
    casebase = load_casebase(tmp_path / "a")
    assert (result.games, len(casebase.matches), len(casebase.skill_ratings)) == (340, 268, 9)
    assert len(casebase.pooled_cases.branches) > 0
    league = casebase.league
    assert any(name.endswith(", answering") for name in league.players)
    assert any(", and from " in name for name in league.players)
    assert {f"{name}, answering" for name in league.mixture} <= set(league.players)
    assert ("A", "B") in factions[:-72]
    assert set(factions[-72:]) == {("A", "A"), ("B", "B")}


def test_a_map_that_decides_few_matches_does_not_count_for_the_skills():
    land, water = (
        [Round((0, 1), score, 1) for score in scores] for scores in ((0, 0, 1, 0.5), (0, 0.5, 0.5, 0.5))
    )
    assert telling_rounds([land, water, land]) == land + land
    assert telling_rounds([water]) == water


@pytest.mark.parametrize(("lead_of_answers", "opening"), [(1, "answered"), (-1, "plain")])
def test_the_league_answers_only_where_that_did_better(lead_of_answers, opening):
    roster = Roster([], [])
    plain, answered = (roster.add(member(name, UNTRAINED_PLANNER)) for name in ("plain", "answered"))
    answerer = roster.add_answerer(answered, ())
    for _ in range(20):
        roster.payoffs.add(answerer, plain, lead_of_answers)
        for player in (plain, answerer):
            roster.payoffs.add(player, answered, 1)
            roster.payoffs.add(player, roster.members[0], 1)
    roster.weigh_answers()
    assert (roster.league().answers_pay, roster.league().mixture) == (lead_of_answers > 0, {opening: 1})
