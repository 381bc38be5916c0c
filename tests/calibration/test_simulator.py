import random

import pytest

from casebase.calibration.grid import (
    LEFT,
    RIGHT,
    STRAIGHT,
    Grid,
    Walk,
    can_be_finished,
    random_walk,
    walk,
    walker_column,
)
from casebase.calibration.methods import Case, fittest_per_view, label_cases


def course(*rows):
    """The rows as drawn, top first, under a goal row."""
    return Grid((*reversed(rows), "#" + "G" * (len(rows[0]) - 2) + "#"))


def follow(grid, start, *moves):
    script = iter(moves)
    return walk(grid, start, lambda _view: next(script, STRAIGHT))


def test_each_move_goes_one_row_up_and_the_goal_scores_one():
    result = follow(course("#...#", "#...#", "#...#"), 2, LEFT, RIGHT, STRAIGHT)
    assert (result.columns, result.health, result.fitness) == ([2, 1, 2, 2], 100, 1.0)


@pytest.mark.parametrize("obstacle", "#TU")
def test_solid_objects_kill(obstacle):
    result = follow(course("#...#", f"#.{obstacle}.#", "#...#", "#...#"), 2)
    assert result.died
    assert result.fitness == 1 / 4


@pytest.mark.parametrize(("start", "move"), [(1, LEFT), (3, RIGHT)])
def test_the_top_corners_are_not_the_goal(start, move):
    result = follow(course("#...#", "#...#"), start, STRAIGHT, move)
    assert (result.died, result.fitness) == (True, 0.5)


@pytest.mark.parametrize(("column", "health"), [(1, 100), (2, 30), (4, 30), (8, 30), (9, 100)])
def test_a_turret_hits_within_a_square_of_seven(column, health):
    clear = ["#.........#"] * 6
    assert follow(course(*clear, "#....U....#", *clear), column).health == health


def test_every_turret_in_reach_fires():
    result = follow(course(*["#...#"] * 6, "#U.U#", *["#...#"] * 5), 2)
    assert result.died
    assert len(result.columns) - 1 == 6


def test_the_goal_counts_before_the_last_shot():
    result = follow(course("#U.U#", "#.M.#", "#...#", "#...#"), 2)
    assert (result.health, result.fitness) == (7, 1.0)


def test_three_mines_leave_one_health_and_the_fourth_kills():
    assert follow(course(*["#M#"] * 3, "#.#"), 1).health == 1
    result = follow(course(*["#M#"] * 4, "#.#"), 1)
    assert (result.died, result.fitness) == (True, 4 / 5)


def test_walkers_start_on_every_empty_bottom_cell_and_no_other():
    grid, rng = course("#.TM.U.#"), random.Random(0)
    assert {random_walk(grid, rng).columns[0] for _ in range(50)} == {1, 4, 6}


def test_the_view_is_five_rows_farthest_first_without_mines():
    grid = course("#TTT#", "#T..#", "#.U.#", "#MMM#", "#...#", "#..T#", "#.T.#")
    assert grid.relative_view(0, 2) == "#T..##.U.##...##...##..T#"


def test_the_goal_row_repeats_past_the_top():
    assert course("#T.#", "#..#").relative_view(0, walker_column(4)) == "#GG#" * 4 + "#T.#"


def test_the_relative_view_rotates_as_in_the_papers_figure():
    grid = course("#..TTTTT...#", *["#..........#"] * 5)
    assert grid.relative_view(0, 8)[:12] == "TTTTT...##.."


def test_the_cell_ahead_is_always_in_the_same_place():
    for column in range(1, 11):
        row = "#" + "." * (column - 1) + "T" + "." * (10 - column) + "#"
        assert course(row, "#..........#").relative_view(0, column)[-12:].index("T") == 5


def test_a_grid_can_be_finished_only_past_obstacles_and_with_health_left():
    assert can_be_finished(course("#T.T#", "#.TT#", "#...#"))
    assert not can_be_finished(course("#TT.#", "#.TT#", "#...#"))
    assert can_be_finished(course(*["#M#"] * 3, "#.#"))
    assert not can_be_finished(course(*["#M#"] * 4, "#.#"))


def test_the_fatal_move_is_not_stored():
    grid = course("#.T.#", "#...#", "#...#")
    assert label_cases([follow(grid, 1, RIGHT)]) == [Case(grid.relative_view(0, 1), RIGHT, 1 / 3)]


def test_the_move_that_drains_the_last_health_is_not_stored():
    result = follow(course(*["#MT.#", "#M.T#"] * 2, "#...#"), 1)
    assert len(result.columns) - 1 == 4
    assert len(label_cases([result])) == 3


def test_the_move_into_the_goal_is_stored():
    cases = label_cases([follow(course("#...#", "#...#"), 2, LEFT, RIGHT)])
    assert [(case.move, case.fitness) for case in cases] == [(LEFT, 1.0), (RIGHT, 1.0)]


def test_a_known_case_takes_the_average_of_old_and_new():
    seen = [(LEFT, 0.2), (RIGHT, 0.3), (LEFT, 0.6), (LEFT, 1.0)]
    cases = label_cases(Walk([], [("a", move)], 100, fitness) for move, fitness in seen)
    assert cases == [Case("a", LEFT, pytest.approx(0.7)), Case("a", RIGHT, 0.3)]


def test_only_the_first_fittest_case_of_a_view_is_kept():
    cases = [Case("a", LEFT, 0.1), Case("b", LEFT, 0.5), Case("a", RIGHT, 0.5), Case("a", STRAIGHT, 0.5)]
    assert fittest_per_view(cases) == cases[1:3]
