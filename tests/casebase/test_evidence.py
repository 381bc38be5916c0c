from dataclasses import replace

import numpy as np
import pytest

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.models.experience import WIN, Experience, case_steps
from casebase.models.retrieval import nearest, weighted_distances
from casebase.policies.pooled.evidence import NEIGHBOURS, pool, similar_cases


def experience(strategies, *, surprises=None):
    """Cases of two strategies. A situation is only its time and its lead."""
    count = len(strategies)
    return Experience(
        ["first", "second"],
        np.zeros((2, 1)),
        np.bincount(strategies),
        np.zeros((2, 3, 3)),
        np.arange(count),
        np.zeros(count, np.uint8),
        np.full(count, 10 * FRAMES_PER_MINUTE),
        strategies,
        np.zeros((count, 2)),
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
