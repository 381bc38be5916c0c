from dataclasses import replace

import numpy as np
import pytest

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.outcomes import Goal
from casebase.models.pooled_cases import WIN, PooledCases, case_steps
from casebase.policies.pooled.evidence import nearest_cases, pool


def pooled_cases(strategies, *, surprises=None):
    """Cases of two strategies. A situation is only its time and its lead."""
    count = len(strategies)
    return PooledCases(
        ["first", "second"],
        [Goal.WIN, Goal.WIN],
        np.zeros((2, 1)),
        np.bincount(strategies),
        np.zeros((2, 3, 3)),
        np.arange(count),
        np.zeros(count, np.uint8),
        np.full(count, 10 * FRAMES_PER_MINUTE),
        strategies,
        np.zeros((count, 2)),
        np.zeros((count, 3)) if surprises is None else surprises,
        np.full(count, -1),
        np.zeros(count),
    )


@pytest.mark.parametrize(
    ("observations", "steps"), [(1, [0]), (19, [0, 12]), (20, [0, 12, 19]), (57, [0, 12, 19, 28, 42, 56])]
)
def test_cases_come_sooner_in_the_opening(observations, steps):
    assert case_steps(observations).tolist() == steps


def test_many_cases_outweigh_the_model_and_one_does_not():
    strategies, surprises = np.array([0] * 380 + [1]), np.zeros((381, 3))
    surprises[:, WIN] = 0.4
    expected = pool(pooled_cases(strategies, surprises=surprises), np.zeros(2), np.arange(381), np.ones(381))
    assert expected[:, WIN] == pytest.approx([0.38, 0.02], abs=0.005)


def test_the_nearest_cases_are_judged_by_the_known_columns_alone():
    cases = replace(pooled_cases(np.zeros(3, int)), situations=np.array([[0, 9], [4, 1], [2, 0]], np.float16))
    found, distances = nearest_cases(cases, np.array([3.0, 1.0]), 0)
    assert (found.tolist(), distances.tolist()) == ([1, 2, 0], [1, 2, 11])
    found, distances = nearest_cases(cases, np.array([0.5, np.nan]), 0, count=2)
    assert (found.tolist(), distances.tolist()) == ([0, 2], [0.5, 1.5])


def test_a_match_that_was_first_observed_late_keeps_its_opening():
    cases = replace(pooled_cases(np.zeros(4, int)), frames=np.array([0, 0, 127, FRAMES_PER_MINUTE]))
    assert cases.openings.tolist() == [0, 1, 2]
