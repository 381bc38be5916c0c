"""Seeded obstacle courses of the paper's size."""

import random
from dataclasses import dataclass

from casebase.calibration.grid import EMPTY, GOAL, MINE, TREE, TURRET, WALL, Grid
from casebase.calibration.simulator import can_be_finished

WIDTH, HEIGHT = 12, 100
CLEAR_ROWS = 2  # at the bottom, so that no start is a trap


@dataclass(frozen=True)
class Recipe:
    trees: int
    longest_hedge: int  # trees stand side by side, in runs of one up to this many
    turrets: int
    mines: int


def random_grid(seed: str) -> Grid:
    """A grid that can be finished, of a random density."""
    rng = random.Random(seed)
    while True:
        recipe = Recipe(rng.randint(30, 100), rng.randint(1, 3), rng.randint(1, 4), rng.randint(1, 20))
        grid = _scatter(recipe, rng)
        if can_be_finished(grid):
            return grid


def _scatter(recipe: Recipe, rng: random.Random) -> Grid:
    rows = [[WALL, *EMPTY * (WIDTH - 2), WALL] for _ in range(HEIGHT - 1)]
    for cell, remaining, longest in (
        (TREE, recipe.trees, recipe.longest_hedge),
        (TURRET, recipe.turrets, 1),
        (MINE, recipe.mines, 1),
    ):
        while remaining:
            length = min(rng.randint(1, longest), remaining)
            row, left = rows[rng.randrange(CLEAR_ROWS, len(rows))], rng.randrange(1, WIDTH - length)
            if set(row[left : left + length]) == {EMPTY}:
                row[left : left + length] = cell * length
                remaining -= length
    return Grid((*map("".join, rows), WALL + GOAL * (WIDTH - 2) + WALL))
