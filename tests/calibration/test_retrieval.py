import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casebase.features.retrieval import nearest, similarities, weighted_distances, weighted_vote


def test_distance_weighs_absolute_differences():
    cases = np.array([[1, 5], [4, 1]], dtype=np.uint8)
    query = np.array([3, 1], dtype=np.uint8)
    assert weighted_distances(query, cases, np.array([1.0, 0.5])).tolist() == [4.0, 1.0]


def test_symbols_differ_by_one_at_most():
    cases = np.array([[1, 5], [4, 1]])
    distances = weighted_distances(np.array([3, 1]), cases, np.array([1.0, 0.5]), symbolic=True)
    assert distances.tolist() == [1.5, 1.0]


def test_equal_cases_tie_exactly():
    rng = np.random.default_rng(0)
    cases = np.tile(rng.random(61), (103, 1))
    assert len(set(weighted_distances(rng.random(61), cases, rng.random(61)))) == 1


def test_similarity_halves_with_each_scale():
    assert similarities(np.array([0.0, 3.0, 6.0]), 3.0).tolist() == [1.0, 0.5, 0.25]


@settings(deadline=None, database=None)
@given(st.lists(st.integers(0, 4), max_size=40), st.integers(0, 45))
def test_nearest_is_the_head_of_a_stable_sort(values, count):
    expected = sorted(range(len(values)), key=values.__getitem__)[:count]
    assert nearest(np.array(values, dtype=float), count).tolist() == expected


def test_nearest_ranks_nan_last():
    assert nearest(np.array([np.nan, 2.0, np.nan]), 2).tolist() == [1, 0]


def test_vote_counts_weight_and_gives_ties_to_the_first():
    assert weighted_vote(np.array([2, 0, 0])) == 0
    assert weighted_vote(np.array([2, 0, 0]), np.array([1.0, 0.4, 0.4])) == 2
    assert weighted_vote(np.array([2, 0, 0, 2])) == 2


def test_no_cases_have_no_vote():
    with pytest.raises(ValueError, match="at least one"):
        weighted_vote(np.empty(0, dtype=int))
