from functools import cache

import numpy as np
import pytest
from scipy.stats import binomtest, ttest_1samp

from bridge.experiments.batch import BLOCK, BLOCKS, Batch
from bridge.experiments.scoring import difference, is_achieved, policy_score, tie_times
from bridge.experiments.statistics import is_decisive, mean_interval, wilson_interval
from bridge.experiments.table import MatchRow
from casebase.domain.outcomes import Goal


def test_wilsons_interval_of_the_papers_wins():
    assert wilson_interval(12, 14) == (0.6006, 0.9599)


@pytest.mark.parametrize(("wins", "games"), [(12, 14), (0, 5), (200, 200), (1, 1)])
def test_values_at_the_bounds_give_clopper_and_pearsons_interval(wins, games):
    expected = tuple(binomtest(wins, games).proportion_ci(method="exact"))
    assert mean_interval([1] * wins + [0] * (games - wins), 0, 1) == pytest.approx(expected, abs=1e-4)


def test_many_values_give_nearly_students_interval():
    values = np.random.default_rng(0).uniform(-1, 1, 600)
    expected = tuple(ttest_1samp(values, 0).confidence_interval())
    assert mean_interval(values, -1, 1) == pytest.approx(expected, abs=0.003)


def test_values_that_never_vary_give_the_narrowest_interval_but_not_a_point():
    (low, high), (other_low, other_high) = (mean_interval([0] * 19 + [last], -1, 1) for last in (0, 0.5))
    assert (low, high) == (-0.1684, 0.1684)
    assert high - low < other_high - other_low
    assert low < other_low
    assert high < other_high


@cache
def interval_of(tally, values, bounds):
    return mean_interval(np.repeat(values, tally), *bounds)


def coverage(pairs, values, chances, bounds):
    """How often the intervals of 1,000 simulated evaluations hold the true mean."""
    tallies = np.random.default_rng(pairs).multinomial(pairs, chances, 1000).tolist()
    low, high = np.array([interval_of(tuple(tally), values, bounds) for tally in tallies]).T
    return np.mean((low <= np.dot(values, chances)) & (np.dot(values, chances) <= high))


@pytest.mark.parametrize("pairs", [1, 2, 5, 20])
@pytest.mark.parametrize("rate", [0.005, 0.05, 0.2, 0.5, 0.9, 0.99])
@pytest.mark.parametrize("alike", [0, 0.5, 1])
def test_a_rates_interval_covers_however_alike_the_two_matches_of_a_seed_are(pairs, rate, alike):
    split = 2 * rate * (1 - rate) * (1 - alike)
    assert coverage(pairs, (0, 0.5, 1), (1 - rate - split / 2, split, rate - split / 2), (0, 1)) >= 0.94


@pytest.mark.parametrize("pairs", [2, 6, 15])
@pytest.mark.parametrize(
    ("values", "chances", "bounds"),
    [
        pytest.param((-1, 0, 1), (0.01, 0.89, 0.1), (-1, 1), id="rare differences"),
        pytest.param((-0.5, 0.5, 1), (0.05, 0.15, 0.8), (-1, 1), id="a large lead"),
        pytest.param((3, 44, 45), (0.1, 0.3, 0.6), (0, 45), id="ties that seldom break"),
    ],
)
def test_the_interval_covers_lopsided_values(pairs, values, chances, bounds):
    assert coverage(pairs, values, chances, bounds) >= 0.94


@pytest.mark.parametrize(("ours", "low", "high"), [(0.5, 0, 0.06), (0.8, 0.95, 1)])
def test_stopping_early_is_rare_without_a_difference_and_sure_with_one(ours, low, high):
    source = np.random.default_rng(0)
    runs = (source.binomial(2, ours, (200, 100)) - source.binomial(2, 0.5, (200, 100))) / 2
    assert low <= np.mean([any(is_decisive(run[:n]) for n in range(1, 101, 3)) for run in runs]) <= high


@pytest.mark.parametrize(
    ("fitness", "target", "level", "last"),
    [
        ([0, 5, 11, 20], 0, 20, 20),
        ([0, 30, 9, 30], 0, 20, 30),
        ([0, 30, 30, -10], 0, 15, 35),
        ([0, 0, 0, 0], 20, 0, 0),
    ],
)
def test_a_return_to_the_band_adds_to_the_tie_time_but_the_time_outside_is_not_level(
    fitness, target, level, last
):
    assert tie_times([0, 10, 20, 30], np.array(fitness, float), target, 35) == (level, last)


def test_a_timeout_or_a_crash_is_neither_a_win_nor_a_loss():
    for outcome in ("timeout", "crash", "draw", "not_started"):
        assert not any(is_achieved(goal, outcome, in_band_at_end=True) for goal in (Goal.WIN, Goal.LOSE))
    assert not is_achieved(Goal.TIE, "crash", in_band_at_end=True)


def matches(policy, outcomes):
    return [
        MatchRow(policy, index // 2, index % 2, "aai", outcome, 1800, outcome == "win", None, 3, False, "")
        for index, outcome in enumerate(outcomes.split())
    ]


def test_rates_are_over_all_matches_and_differences_over_pairs():
    ours, theirs = matches("a", "win win win crash"), matches("b", "win loss timeout loss")
    assert policy_score(ours, 45).rate == 0.75
    assert policy_score(ours, 45).outcomes == {"win": 3, "crash": 1}
    gap = difference(ours, theirs, "rate", 45)
    assert (gap.pairs, gap.difference) == (2, 0.5)


def test_a_rate_is_less_sure_when_the_two_matches_of_a_seed_agree():
    agreeing, split = (
        policy_score(matches("a", outcomes * 10), 45)
        for outcomes in ("win win loss loss ", "win loss loss win ")
    )
    assert agreeing.rate == split.rate == 0.5
    assert agreeing.interval == pytest.approx(tuple(binomtest(10, 20).proportion_ci()), abs=1e-4)
    assert agreeing.interval[0] < split.interval[0] < 0.5


def test_evaluation_seeds_are_never_training_seeds():
    assert Batch(BLOCK, BLOCKS - 1).training_seeds[-1] < Batch(1, 0).evaluation_seeds[0]
