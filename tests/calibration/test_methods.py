"""The fast methods against the paper's procedures, written out step by step in exact arithmetic."""

import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from casebase.calibration.grid import LEFT, RIGHT, STRAIGHT, random_grid
from casebase.calibration.methods import (
    Case,
    knn_pilots,
    situated_weights,
    uniform_weights,
    vote_pilot,
    window_pilot,
)
from casebase.calibration.study import Condition, draw_course

UNIFORM = uniform_weights(12)
SITUATED = situated_weights(12)
AHEAD, FAR_CORNER = 53, 0


def literal_similarity(case, view, weights):
    similarity = 0
    for stored, seen, weight in zip(case.view, view, weights, strict=True):
        if stored == seen:
            similarity += weight
    return Fraction(100 * similarity, sum(weights))


def literal_window(cases, view, weights, step):
    similarity_of = [literal_similarity(case, view, weights) for case in cases]
    selected, window = None, 100
    while selected is None:
        fitness_best = 0
        for case, similarity in zip(cases, similarity_of, strict=True):
            if similarity >= window and case.fitness > fitness_best:
                selected, fitness_best = case, case.fitness
        window -= step
    return selected.move


def literal_knn(cases, view, k):
    kept = [
        case
        for case in cases
        if case is max((other for other in cases if other.view == case.view), key=lambda other: other.fitness)
    ]
    ranked = sorted(kept, key=lambda case: -literal_similarity(case, view, [1] * 60))
    return Counter(case.move for case in ranked[:k]).most_common(1)[0][0]


def situations(seed):
    """A real case base in which some cases have no fitness, with views that it has and has not seen."""
    rng = random.Random(seed)
    course = draw_course([random_grid(f"test {seed}")], Condition(1, 1, 8), "test", seed)
    cases = [case._replace(fitness=0) if rng.random() < 0.1 else case for case in course.cases]
    views = [course.grid.relative_view(rng.randrange(99), rng.randint(1, 10)) for _ in range(20)]
    return cases, views + [case.view for case in rng.sample(cases, 5)]


def view_with_trees(*cells):
    return "".join("T" if cell in cells else "." for cell in range(60))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("step", [2, Fraction(1, 2), 7])
@pytest.mark.parametrize("weights", [UNIFORM, np.rint(1000 * SITUATED)], ids=["uniform", "situated"])
def test_the_window_matches_the_pseudo_code(seed, step, weights):
    cases, views = situations(seed)
    exact = [int(weight) for weight in weights.ravel()]
    policy = window_pilot(cases, weights, float(step))
    assert [policy(view) for view in views] == [literal_window(cases, view, exact, step) for view in views]


@pytest.mark.parametrize("seed", range(3))
def test_knn_matches_the_papers_two_steps(seed):
    cases, views = situations(seed)
    for k, policy in knn_pilots(cases, [3, 10, 500]).items():
        assert [policy(view) for view in views] == [literal_knn(cases, view, k) for view in views]


@pytest.mark.parametrize(("differences", "move"), [(5, RIGHT), (6, RIGHT), (7, LEFT)])
def test_a_case_on_the_edge_of_the_window_is_inside(differences, move):
    # Five differences are 91.7% similar, so the window stops at 90%, which is exactly six.
    cases = [
        Case(view_with_trees(*range(5)), LEFT, 0.1),
        Case(view_with_trees(*range(differences)), RIGHT, 1),
    ]
    assert window_pilot(cases, UNIFORM, 2)(view_with_trees()) == move


def test_situated_matching_cares_most_about_what_is_near():
    cases = [Case(view_with_trees(), STRAIGHT, 0.5), Case(view_with_trees(AHEAD, 0, 1, 2), LEFT, 0.5)]
    view = view_with_trees(AHEAD)
    assert window_pilot(cases, UNIFORM, 2)(view) == STRAIGHT
    assert window_pilot(cases, SITUATED, 2)(view) == LEFT
    assert vote_pilot(cases, SITUATED)(view) == LEFT


def test_situated_weights_are_one_over_distance_squared():
    assert SITUATED[4, 4:7] == pytest.approx([1 / 2, 1, 1 / 2])
    assert SITUATED.ravel()[FAR_CORNER] == pytest.approx(1 / 50)


def test_similar_cases_can_outvote_the_fittest_but_unfit_ones_cannot():
    def cases(fitness):
        return [
            Case(view_with_trees(), LEFT, 0.5),
            *(Case(view_with_trees(n), RIGHT, fitness) for n in (0, 1)),
        ]

    assert window_pilot(cases(0.4), SITUATED, 2)(view_with_trees()) == LEFT
    assert vote_pilot(cases(0.4), SITUATED)(view_with_trees()) == RIGHT
    assert vote_pilot(cases(0.2), SITUATED)(view_with_trees()) == LEFT


def test_without_a_usable_case_the_walker_goes_straight():
    view = view_with_trees()
    assert window_pilot([], UNIFORM, 2)(view) == STRAIGHT
    assert window_pilot([Case(view, LEFT, 0)], UNIFORM, 2)(view) == STRAIGHT
    assert knn_pilots([], [3])[3](view) == STRAIGHT
    assert vote_pilot([], UNIFORM)(view) == STRAIGHT
