from dataclasses import replace

import numpy as np
import pytest

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.models.experience import EARLY_FRAMES, WIN, Experience, case_steps
from casebase.models.retrieval import nearest, weighted_distances
from casebase.policies.evidence import NEIGHBOURS, pool, similar_cases
from casebase.policies.objectives.win import first_reviews, gain_from_answering


def experience(strategies, *, frames=None, games=None, leads=0, effects=None, surprises=None):
    """Cases of two strategies. A situation is only its time and its lead."""
    count = len(strategies)
    return Experience(
        ["first", "second"],
        np.zeros((2, 1)),
        np.bincount(strategies),
        np.zeros((2, 3, 3)) if effects is None else effects,
        np.arange(count) if games is None else games,
        np.zeros(count, np.uint8),
        np.full(count, 10 * FRAMES_PER_MINUTE) if frames is None else frames,
        strategies,
        np.column_stack([np.zeros(count), np.broadcast_to(leads, count)]),
        np.zeros((count, 3)) if surprises is None else surprises,
    )


@pytest.mark.parametrize(
    ("observations", "steps"), [(1, [0]), (19, [0, 12]), (20, [0, 12, 19]), (57, [0, 12, 19, 28, 42, 56])]
)
def test_cases_come_sooner_in_the_opening(observations, steps):
    assert case_steps(observations).tolist() == steps


def test_many_cases_outweigh_the_model_and_one_does_not():
    strategies, surprises = np.array([0] * 380 + [1]), np.zeros((381, 3))
    surprises[:, WIN] = 0.4
    evidence = pool(
        experience(strategies, surprises=surprises), np.zeros(2), np.ones(2), np.arange(381), np.ones(381)
    )
    assert evidence.support.tolist() == [380, 1]
    assert evidence.expected[:, WIN] == pytest.approx([0.38, 0.02], abs=0.005)


def test_an_opening_gains_by_the_better_answers_that_it_leaves_open():
    """Both openings went on with the first strategy, but only one of them could cheaply have taken the second."""
    opened, effects = np.repeat([0, 1], 180), np.zeros((2, 3, 3))
    effects[:, 0, WIN] = 0.5, 0.7
    cases = experience(
        np.concatenate([opened, np.zeros(360, int)]),
        frames=np.repeat([0, EARLY_FRAMES[0]], 360),
        games=np.tile(np.arange(360), 2),
        effects=effects,
    )
    handicaps = np.column_stack([np.zeros(360), 0.3 * opened])
    assert gain_from_answering(cases, *first_reviews(cases), handicaps) == pytest.approx([0.18, 0])


@pytest.mark.parametrize("count", [40, 2000])
def test_the_quick_search_finds_exactly_the_nearest_cases(count):
    """Coarse values make many cases nearly tie, which is where single precision would go wrong."""
    source = np.random.default_rng(count)
    situations = (source.integers(4, size=(count, 30)) / 3).astype(np.float16)
    cases = replace(experience(np.zeros(count, int)), situations=situations)
    for _ in range(50):
        here, seen = (
            source.integers(4, size=30) / 3 + source.normal(0, 1e-7, 30),
            source.integers(2, size=30) * 1.0,
        )
        found, _ = similar_cases(cases, here, 0, seen)
        assert found.tolist() == nearest(weighted_distances(here, situations, seen), NEIGHBOURS).tolist()
