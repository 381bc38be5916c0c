"""Step B2 of the paper's method."""

from dataclasses import replace

import numpy as np
import pytest

from casebase.domain.outcomes import Goal
from casebase.features.fitness import win_chance
from casebase.formats.casebase_file import load_casebase
from casebase.paper.criterion import GoalCriterion
from casebase.paper.index import FITNESS_STEP, UNKNOWN_STRATEGY, GameIndex
from casebase.paper.selection import Selection

GAMES, LENGTH = 300, 20


@pytest.mark.parametrize("goal", Goal)
@pytest.mark.parametrize(("step", "fitness"), [(0, 0.0), (20, 7.0), (50, -15.0)])
def test_merits_agree_with_a_slow_version(mock_casebase, goal, step, fitness):
    casebase = load_casebase(mock_casebase)
    index, cases = casebase.index, np.flatnonzero(casebase.index.lengths.repeat(2) > step)
    selection = Selection(index, index.tells_strategy)
    selection.follow(step, np.array([fitness]))

    def merit(case):
        fading, chance = 0.5 ** (2 / np.median(index.lengths)), casebase.scores[case]
        for value in reversed(selection.future(case)):
            chance = (1 - fading) * win_chance(value) + fading * chance
        level = sum(abs(value - 5) <= 10 for value in selection.future(case))
        return {"win": chance, "lose": 1 - chance, "tie": level}[goal]

    criterion = GoalCriterion(index, index.tells_strategy, casebase.scores, goal, 5)
    assert len(cases) > 4
    assert criterion.merits(step, fitness)[cases] == pytest.approx([merit(case) for case in cases])


@pytest.fixture
def contest():
    """The side with more of the first parameter draws ahead, but for luck. The other parameters do nothing."""
    source = np.random.default_rng(0)
    strategies = source.uniform(-1, 1, (2 * GAMES, 6))
    drifts = strategies[::2, 0] - strategies[1::2, 0] + source.normal(0, 0.5, GAMES)
    index = GameIndex(
        lengths=np.full(GAMES, LENGTH),
        phases=np.zeros(GAMES * LENGTH, np.uint8),
        fitness_steps=(np.outer(drifts, np.arange(LENGTH)).ravel() / FITNESS_STEP).astype(np.int16),
        feature_steps=np.zeros((GAMES * LENGTH, 5), np.int16),
        centres=np.zeros(1),
        strategies=strategies,
        played=np.arange(2 * GAMES, dtype=np.int32).reshape(-1, 2).repeat(LENGTH, axis=0),
    )
    return index, np.column_stack([drifts > 0, drifts < 0]).ravel().astype(float)


@pytest.mark.parametrize(("goal", "sign"), [("win", 1), ("lose", -1)])
def test_a_case_gets_no_credit_for_its_opponent_or_for_luck(contest, goal, sign):
    index, scores = contest
    criterion = GoalCriterion(index, index.tells_strategy, scores, goal)
    helpful = sign * index.strategies[:, 0]
    assert np.corrcoef(helpful, criterion.merits(3, 0.0))[0, 1] < 0.7
    assert np.corrcoef(helpful, criterion.credits(3, 0.0))[0, 1] > 0.95


@pytest.mark.parametrize(("fitness", "sign"), [(20, -1), (-20, 1)])
def test_a_tie_wants_a_weak_strategy_when_ahead_and_a_strong_one_when_behind(contest, fitness, sign):
    index, scores = contest
    credits = GoalCriterion(index, index.tells_strategy, scores, Goal.TIE).credits(3, fitness)
    assert np.corrcoef(sign * index.strategies[:, 0], credits)[0, 1] > 0.9


def test_it_learns_from_matches_against_unknown_strategies_and_after_every_game_is_over(contest):
    index, scores = contest
    index = replace(index, played=np.where([True, False], index.played, UNKNOWN_STRATEGY))
    credits = GoalCriterion(index, index.tells_strategy, scores, Goal.WIN).credits(10 * LENGTH, 0.0)
    assert np.corrcoef(index.strategies[::2, 0], credits[::2])[0, 1] > 0.9


def test_a_game_that_is_left_out_teaches_nothing(contest):
    index, scores = contest
    usable = index.tells_strategy & (np.arange(GAMES) > 0)[:, None]
    reversed_first = np.concatenate([1 - scores[:2], scores[2:]])
    first, second = (
        GoalCriterion(index, usable, each, Goal.WIN).credits(0, 0.0) for each in (scores, reversed_first)
    )
    assert (first == second).all()
