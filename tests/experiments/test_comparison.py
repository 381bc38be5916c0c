import json
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from bridge.experiments.batch import Batch
from bridge.experiments.compare import measures, schedule
from bridge.experiments.compare.measures import SideResult, finished_units
from bridge.experiments.compare.schedule import contestants, pairings, plan
from bridge.experiments.options import CompareOptions
from bridge.match.spec import Scenario
from bridge.mock.engine import play_mock_match
from casebase.domain.errors import UserError
from casebase.domain.observations import UNIT, Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Recording


@pytest.fixture(autouse=True)
def contents(monkeypatch):
    def content_of(scenario):
        checksums = {"game": scenario.game.lower(), "map": scenario.map}
        return SimpleNamespace(checksums=checksums, faction=lambda side: side or "Slag", **checksums)

    monkeypatch.setattr(schedule, "content_of", content_of)


def compare(folder, **given):
    return schedule.compare(CompareOptions(max_minutes=0.5, out=folder, jobs=1, **given))


def decided_by(use, we_win):
    def play(spec, record):
        return replace(play_mock_match(spec, record), outcome=Outcome.WIN if we_win(spec) else Outcome.LOSS)

    use(play)


def means(measure):
    return measure.first.mean, measure.second.mean


def test_a_stronger_faction_is_found_whatever_it_plays_and_wherever_it_starts(engine, tmp_path):
    decided_by(engine, lambda spec: spec.seats[0].faction == "Core")
    result = compare(tmp_path / "out", sides=["Arm", "Core"], strategies=["raiders", "aai"], games=25)
    overall = {each.name: each for each in result.overall}
    assert result.games == 28
    assert means(overall["Won"]) == means(overall["Won from the first start"]) == (0, 1)
    assert overall["Won"].differs
    assert overall["Won"].first.rounds == 7
    assert overall["Minutes to a win"].first is None
    assert result.dominant == [[], ["raiders", "aai"]]
    assert json.loads((tmp_path / "out/comparison.json").read_text())["candidates"][1]["faction"] == "Core"


def test_a_strategy_that_a_version_favours_is_found_and_its_matches_are_kept(engine, tmp_path):
    decided_by(engine, lambda spec: spec.scenario.map == "new" or spec.team == 0)
    given = {"maps": ["old", "new"], "strategies": ["raiders", "assault"], "games": 24}
    result = compare(tmp_path / "out", **given)
    assert [means(each) for each in result.strategies] == [(0.5, 1), (0.5, 0)]
    assert result.dominant == [[], ["raiders"]]
    assert means(result.overall[0]) == (1, 0.5)
    assert measures.Meeting(1, "assault", "raiders", 0, 12) in result.meetings
    assert (result.reused, compare(tmp_path / "out", **given).reused) == (0, 24)


def test_a_round_gives_each_faction_each_strategy_and_each_start():
    players = contestants(["raiders", "rush"], Scenario())
    specs = [
        spec for spec, _ in plan(Batch(4), [Scenario()] * 2, ["Arm", "Core"], players, head_to_head=True)
    ]
    seats = Counter((s.faction, s.controller.name, s.team) for spec in specs for s in spec.seats)
    assert len(seats) == seats.total() == 8
    assert len({spec.seed for spec in specs}) == 1


def test_strategies_take_turns_evenly():
    order = pairings(6)
    assert len(set(order)) == len(order) == 15
    for count in range(1, 16):
        turns = [sum(each in pair for pair in order[:count]) for each in range(6)]
        assert max(turns) - min(turns) <= 2
    assert sorted(sum(order[:3], ())) == list(range(6))


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"versions": ["a"]}, "exactly one of"),
        ({"versions": ["a", "b", "c"]}, "exactly one of"),
        ({"versions": ["a", "b"], "sides": ["x", "y"]}, "exactly one of"),
        ({"versions": ["a", "A"]}, "name the same thing"),
        ({"versions": ["a", "b"], "strategies": ["raider"]}, "no strategy is named 'raider'"),
        ({"versions": ["a", "b"], "strategies": ["aai", "AAI"]}, "two strategies are named aai"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_written(tmp_path, given, complaint):
    with pytest.raises(UserError, match=complaint):
        compare(tmp_path / "out", **given)
    assert not (tmp_path / "out").exists()


def test_a_crash_counts_against_the_rates_but_has_no_length():
    def result(candidate, round, outcome, minutes):
        return SideResult(candidate, round, "a", "a", 0, outcome, minutes, Counter(tank=int(minutes)))

    shown = [result(0, round, Outcome.WIN, minutes) for round, minutes in enumerate((4, 6, 8))]
    shown += [result(1, 0, Outcome.WIN, 5), result(1, 1, Outcome.WIN, 7), result(1, 2, Outcome.CRASH, 1)]
    overall = {each.name: each for each in measures.overall(shown, head_to_head=True)}
    assert means(overall["Won"]) == (1, 0.6667)
    assert overall["Minutes"].first.interval == pytest.approx((1.032, 10.968), abs=1e-3)
    assert overall["Minutes"].difference == measures.Estimate(1, (1, 1), 2)
    assert means(*measures.built(shown, lambda each: each.units)) == (6, 6)


def test_a_unit_counts_once_and_only_when_finished(arena):
    def seen(frame, *units):
        rows = np.array([(id, kind, side, 100, built, 0, 0) for id, kind, side, built in units], UNIT)
        return Observations.single(frame, rows, np.zeros(4, np.float32))

    start, ours, unfinished, theirs = (1, 1, 0, 1), (2, 5, 0, 1), (3, 6, 0, 0), (4, 7, 1, 1)
    steps = [seen(0, start), seen(127, start, ours, theirs), seen(254, start, ours, unfinished)]
    recording = Recording(arena, (), Observations.joined(steps))
    assert [[kind.id for kind in finished_units(recording, side)] for side in (0, 1)] == [[5], [7]]


def test_the_verdict_says_whether_the_balance_moved_or_how_many_more_matches_it_takes(engine, tmp_path):
    given = {"maps": ["old", "new"], "strategies": ["raiders", "assault"]}
    decided_by(engine, lambda spec: spec.scenario.map == "new" or spec.team == 0)
    few, many = (compare(tmp_path / str(games), games=games, **given) for games in (8, 80))
    assert few.verdict.startswith("No change in the balance is clear from 8 matches. The largest gap")
    assert f"about {few.more_games} more matches" in few.verdict
    assert many.verdict.startswith("The balance moved: raiders won 50 points more with new than with old")
    assert many.more_games is None
    assert [means(each) for each in many.units_per_minute] == [
        pytest.approx([2 * mean for mean in means(each)], abs=0.01) for each in many.units
    ]
