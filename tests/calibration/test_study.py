from collections import Counter
from itertools import pairwise

import pytest

from bridge.content.folders import GRID_FILES
from casebase.calibration.comparisons import Claim, comparisons_in, confidence, findings
from casebase.calibration.grid import MINE, TREE, TURRET, can_be_finished, random_grid
from casebase.calibration.input_files import read_grid
from casebase.calibration.study import (
    PAPER_KS,
    PUBLISHED,
    Condition,
    Row,
    Score,
    draw_course,
    mean_absolute_difference,
    measure,
    paper_conditions,
    run_study,
)
from casebase.formats.settings import GridSettings

GRIDS = [read_grid(path) for path in GRID_FILES]


def test_the_bundled_grids_have_the_papers_size_and_objects_and_grow_denser():
    for grid in GRIDS:
        assert (grid.width, grid.height) == (12, 100)
        assert all(map(grid.count, (TREE, TURRET, MINE)))
        assert can_be_finished(grid)
    assert all(easier.count(TREE) < harder.count(TREE) for easier, harder in pairwise(GRIDS))


def test_random_grids_follow_their_seed():
    assert random_grid("a") == random_grid("a") != random_grid("b")


def test_the_study_has_the_published_rows():
    assert paper_conditions(3) == list(PUBLISHED)


def test_the_study_comes_close_to_the_published_table():
    table = run_study(GRIDS, GridSettings(), seed=0, repetitions=12)
    assert mean_absolute_difference(table, PUBLISHED) < 0.09
    for claim in (Claim.MORE_WALKERS, Claim.CBR_BEATS_KNN):
        assert sum(each.difference(table) for each in comparisons_in(table) if each.claim == claim) > 1


def test_the_best_k_is_the_best_of_the_fixed_ones():
    rows = {k: measure(GRIDS, Condition(3, 3, 10), GridSettings(k=k), "test", 5) for k in PAPER_KS}
    means = {k: row.scores["knn_fixed"].mean for k, row in rows.items()}
    assert len(set(means.values())) > 1
    for row in rows.values():
        assert row.scores["knn"].mean == means[row.best_k] == max(means.values())


def test_transfer_learns_on_one_grid_and_walks_another():
    course = draw_course(GRIDS, Condition(3, 1, 10), "test", 0)
    assert course.grid == GRIDS[0]
    assert course.cases
    views = {GRIDS[2].relative_view(row, column) for row in range(100) for column in range(12)}
    assert {case.view for case in course.cases} <= views


def test_the_confidence_reproduces_the_papers_reliabilities():
    ours = [
        each.confidence(PUBLISHED)
        for each in comparisons_in(PUBLISHED)
        if each.higher[0].is_transfer and each.subject != "situated > k-NN"
    ]
    # The paper worked from unrounded means.
    assert ours == pytest.approx([0.94, 0.79, 0.51, 0.92], abs=0.011)


def test_confidence_without_spread():
    assert confidence(Score(1, 0, 1), Score(0, 0, 1)) is None
    assert [confidence(Score(mean, 0, 5), Score(0.5, 0, 5)) for mean in (0, 0.5, 1)] == [0, 0.5, 1]


def test_every_comparison_of_the_paper_is_made():
    assert list(Counter(each.claim for each in comparisons_in(PUBLISHED)).values()) == [18, 18, 9, 4, 2, 6]


def test_the_survey_names_the_grids_where_an_ordering_fails():
    def table(number, knn):
        means = {"straightforward": 0.5, "situated": 0.6, "knn": knn}
        return {
            Condition(number, number, 2): Row({key: Score(mean, 0.2, 30) for key, mean in means.items()}, 3)
        }

    straightforward, situated = findings([table(1, 0.3), table(2, 0.51), table(3, 0.9)])
    assert (straightforward.failures, straightforward.reversals) == ([2, 3], [3])
    assert straightforward.mean_difference == pytest.approx(-0.07)
    assert situated.failures == [3]
