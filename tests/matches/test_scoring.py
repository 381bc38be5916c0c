import numpy as np
import pytest
from scipy.stats import binomtest, ttest_1samp

from bridge.batches.seeds import BLOCK, BLOCKS, evaluation_seeds, training_seeds
from bridge.tournaments.scoring import ScoredMatch, difference, is_achieved, policy_score, tie_time
from bridge.tournaments.statistics import is_decisive, mean_interval, wilson_interval
from casebase.domain.outcomes import Goal


@pytest.mark.parametrize(("wins", "games"), [(12, 14), (0, 5), (200, 200)])
def test_wilsons_interval(wins, games):
    expected = binomtest(wins, games).proportion_ci(method="wilson")
    assert wilson_interval(wins, games) == pytest.approx(tuple(expected), abs=1e-4)


def test_students_interval_and_its_floor():
    values = [0.5, 0, -0.5, 1, 0.5, 0]
    expected = tuple(ttest_1samp(values, 0).confidence_interval())
    assert mean_interval(values, -1, 1) == pytest.approx(expected, abs=1e-4)
    assert mean_interval([0.5] * 3, -1, 1)[0] < 0


@pytest.mark.parametrize(("ours", "low", "high"), [(0.5, 0, 0.06), (0.8, 0.95, 1)])
def test_stopping_early_is_rare_without_a_difference_and_sure_with_one(ours, low, high):
    source = np.random.default_rng(0)
    runs = (source.binomial(2, ours, (200, 100)) - source.binomial(2, 0.5, (200, 100))) / 2
    assert low <= np.mean([any(is_decisive(run[:n]) for n in range(1, 101, 3)) for run in runs]) <= high


@pytest.mark.parametrize(
    ("fitness", "target", "frames"),
    [([0, 5, 11, 20], 0, 20), ([0, 30, 9, 30], 0, 30), ([0, 30, 30, -10], 0, 35), ([0, 0, 0, 0], 20, 0)],
)
def test_tie_time_runs_until_the_band_is_left_for_the_last_time(fitness, target, frames):
    assert tie_time([0, 10, 20, 30], np.array(fitness, float), target, 35) == frames


def test_a_timeout_or_a_crash_is_neither_a_win_nor_a_loss():
    for outcome in ("timeout", "crash", "draw", "not_started"):
        assert not any(is_achieved(goal, outcome, in_band_at_end=True) for goal in (Goal.WIN, Goal.LOSE))
    assert not is_achieved(Goal.TIE, "crash", in_band_at_end=True)


def matches(policy, outcomes):
    return [
        ScoredMatch(policy, index // 2, index % 2, "aai", outcome, 1800, outcome == "win", None, 3, False, "")
        for index, outcome in enumerate(outcomes.split())
    ]


def test_rates_are_over_all_matches_and_differences_over_pairs():
    ours, theirs = matches("a", "win win win crash"), matches("b", "win loss timeout loss")
    assert policy_score(ours, 45).rate == 0.75
    assert policy_score(ours, 45).outcomes == {"win": 3, "crash": 1}
    gap = difference(ours, theirs, 45)
    assert (gap.pairs, gap.difference) == (2, 0.5)


def test_evaluation_seeds_are_never_training_seeds():
    assert training_seeds(BLOCKS - 1, BLOCK)[-1] < evaluation_seeds(0, 1)[0]
