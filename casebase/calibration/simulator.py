"""Walks one NPC up a grid, by the paper's rules."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from casebase.calibration.grid import GOAL, SOLID, Grid, View

FULL_HEALTH = 100

# A move goes one row up and shifts the column by `move - STRAIGHT`.
Move = int
MOVES = LEFT, STRAIGHT, RIGHT = 0, 1, 2

Pilot = Callable[[View], Move]


@dataclass(frozen=True)
class Walk:
    columns: list[int]  # where the walker stood in each row that it entered, from the start on
    decisions: list[tuple[View, Move]]  # every move that it tried, the fatal one included
    health: int
    fitness: float

    @property
    def died(self) -> bool:
        return self.health == 0


def walk(grid: Grid, start: int, pilot: Pilot) -> Walk:
    """Follow `pilot` from column `start` until the goal or death.

    A move into something solid is not a step taken, or the top corners would score as the goal.
    """
    row, column, health = 0, start, FULL_HEALTH
    columns, decisions = [start], []
    while health > 0:
        view = grid.relative_view(row, column)
        move = pilot(view)
        decisions.append((view, move))
        row, column = row + 1, column + move - STRAIGHT
        cell = grid.rows[row][column]
        if cell in SOLID:
            health = 0
            break
        columns.append(column)
        if cell == GOAL:
            break
        health = max(health - grid.damage[row][column], 0)
    return Walk(columns, decisions, health, fitness=(len(columns) - 1) / (grid.height - 1))


def random_walk(grid: Grid, rng: random.Random) -> Walk:
    return walk(grid, rng.choice(grid.starts), lambda _view: rng.choice(MOVES))


def can_be_finished(grid: Grid) -> bool:
    """Whether a walker who knew the whole grid could reach the goal from some start."""
    best_health = dict.fromkeys(grid.starts, FULL_HEALTH)
    for cells, damage in zip(grid.rows[1:-1], grid.damage[1:-1], strict=True):
        arrivals = {
            column: max(best_health.get(column - move + STRAIGHT, 0) for move in MOVES) - damage[column]
            for column, cell in enumerate(cells)
            if cell not in SOLID
        }
        best_health = {column: health for column, health in arrivals.items() if health > 0}
    return bool(best_health)
