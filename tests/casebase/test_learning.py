from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.cluster import KMeans

from casebase.domain.outcomes import Outcome
from casebase.features.fitness import win_chance
from casebase.models.accuracy import held_out_measures
from casebase.models.trust import fit_fitness_function
from casebase.paper.clusters import kmeans_1d
from casebase.paper.fitness import fit_paper_function
from casebase.paper.temporal_difference import lambda_returns, td_lambda


@pytest.mark.parametrize("decay", [0.0, 0.7, 1.0])
def test_td_finds_the_values_of_suttons_random_walk(decay):
    source, walks, results = np.random.default_rng(0), [], []
    for _ in range(3000):
        walk = [2]
        while 0 <= (step := walk[-1] + source.choice((-1, 1))) < 5:
            walk.append(step)
        walks.append(walk)
        results.append(step == 5)
    states = np.eye(5)[np.concatenate(walks)]
    weights = td_lambda(states, [len(walk) for walk in walks], np.array(results, float), decay, rounds=300)
    assert expit(weights) == pytest.approx(np.arange(1, 6) / 6, abs=0.03)


def test_lambda_returns_follow_their_recursion_and_stop_at_a_games_end():
    returns = lambda_returns(np.array([0.1, 0.2, 0.4, 0.9, 0.6]), np.array([2, 4]), np.array([1.0, 0.0]), 0.5)
    assert returns == pytest.approx([0.45, 0.7, 1.0, 0.3, 0.0])


def inertia(points, centres):
    return (np.abs(points[:, None] - centres).min(axis=1) ** 2).sum()


def test_clusters_are_as_tight_as_scikit_learns():
    points = np.random.default_rng(1).standard_t(3, 3000)
    centres = kmeans_1d(points, 300)
    assert len(centres) == 300
    assert inertia(points, centres) <= 1.05 * KMeans(300, random_state=0).fit(points[:, None]).inertia_


@given(st.lists(st.integers(-50, 50), min_size=1, max_size=80), st.integers(1, 30))
def test_there_are_k_sorted_centres_or_one_for_each_distinct_point(points, k):
    centres = kmeans_1d(np.array(points, float), k)
    assert len(centres) == min(k, len(set(points)))
    assert (np.diff(centres) > 0).all()


def test_fitness_ten_is_a_two_to_one_favourite():
    assert win_chance(np.array([10.0, 0.0])) == pytest.approx([2 / 3, 1 / 2])


def test_the_fitness_names_held_out_winners(matches):
    named = held_out_measures(matches, fit_fitness_function)["winner"]["evaluation"]
    assert named[-1] == 1
    assert named[9] >= 0.75


def test_accuracy_is_measured_on_games_that_training_did_not_see(matches):
    sizes = []

    def counting(training):
        sizes.append(len(training))
        return fit_fitness_function(training)

    decided = held_out_measures(matches, counting)["winner"]["games"]
    assert sum(len(matches) - size for size in sizes) == decided > 0


@pytest.fixture
def early_noise(matches):
    """Until minute 3 a lead comes and goes by chance. After that the winner has it."""
    source, steps = np.random.default_rng(0), np.arange(130)

    def match(winner):
        summary = matches[0].summary[0 * steps]
        leader = np.where(steps > 45, winner, source.integers(2, size=len(steps)))
        summary.counts[steps, leader, matches[0].arena.is_combat.argmax()] += 3
        outcome = (Outcome.WIN, Outcome.LOSS)[winner]
        return replace(matches[0], outcome=outcome, summary=replace(summary, frames=127 * steps))

    return [match(number % 2) for number in range(80)]


def test_an_early_lead_counts_only_as_far_as_it_foretells_the_result(early_noise):
    summary, early = early_noise[0].summary, slice(14, 36)
    ours, papers = (
        fit(early_noise).assess(summary).fitness for fit in (fit_fitness_function, fit_paper_function)
    )
    assert np.abs(np.diff(ours[early])).max() < 10 < np.abs(np.diff(papers[early])).max()
    assert ours[60:] == pytest.approx(papers[60:])


def test_reliability_counts_a_match_once_in_a_row(early_noise):
    *_, surest = held_out_measures(early_noise, fit_fitness_function)["reliability"]
    assert surest["chance"] > 0.8
    assert surest["won"] == surest["games"] == 40


def test_a_phase_leans_on_whichever_of_material_and_safety_tells_the_winner_in_it(matches):
    """In phase 1 only the armies give the winner away, and in phase 3 only the commanders' wounds."""
    source, steps = np.random.default_rng(0), np.zeros(40, np.intp)
    phases = np.repeat([1, 3], 20).astype(np.uint8)

    def match(winner):
        summary = matches[0].summary[steps]
        armed, hurt = (np.where(phases == told, winner, source.integers(2, size=40)) for told in (1, 3))
        summary.counts[np.arange(40), armed, matches[0].arena.is_combat.argmax()] += 3
        summary.commander[np.arange(40), 1 - hurt] = 0.5
        outcome = (Outcome.WIN, Outcome.LOSS)[winner]
        return replace(matches[0], outcome=outcome, summary=replace(summary, phases=phases))

    weights = fit_fitness_function([match(number % 2) for number in range(60)]).phase_weights
    assert weights[1] > 0.9
    assert weights[3] < 0.1
