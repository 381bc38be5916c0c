"""The obstacle course: its cells, what a walker sees of them, the rules of a walk, and random courses."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from casebase.formats.settings import VIEW_DEPTH

EMPTY, WALL, GOAL, TREE, TURRET, MINE = ".", "#", "G", "T", "U", "M"
CELL_NAMES = {EMPTY: "empty", WALL: "wall", GOAL: "goal", TREE: "tree", TURRET: "turret", MINE: "mine"}
SOLID = WALL + TREE + TURRET

TURRET_REACH = 3
TURRET_DAMAGE = 10
MINE_DAMAGE = 33

# The symbols of the five rows ahead, the farthest row first and each from left to right.
View = str


def walker_column(width: int) -> int:
    """The column, counted from 0, that the walker stands under in a relative view."""
    return (width - 1) // 2


@dataclass(frozen=True)
class Grid:
    """`rows[0]` is the bottom row, where walkers start, and `rows[-1]` is the goal row."""

    rows: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def starts(self) -> list[int]:
        return [column for column, cell in enumerate(self.rows[0]) if cell == EMPTY]

    def count(self, cell: str) -> int:
        return sum(row.count(cell) for row in self.rows)

    def relative_view(self, row: int, column: int) -> View:
        """Each row is rotated to put the walker in `walker_column`, so the two walls end up adjacent."""
        return self._relative_views[row][column]

    @cached_property
    def damage(self) -> list[list[int]]:
        """The health that entering each cell costs. Every turret in reach fires."""
        damage = [[MINE_DAMAGE if cell == MINE else 0 for cell in row] for row in self.rows]
        for row, cells in enumerate(self.rows):
            for column in (column for column, cell in enumerate(cells) if cell == TURRET):
                for near_row in _within_reach(row, self.height):
                    for near_column in _within_reach(column, self.width):
                        damage[near_row][near_column] += TURRET_DAMAGE
        return damage

    @cached_property
    def _relative_views(self) -> list[list[View]]:
        shifts = [(column - walker_column(self.width)) % self.width for column in range(self.width)]
        return [
            ["".join(cells[shift:] + cells[:shift] for cells in ahead) for shift in shifts]
            for ahead in map(self._rows_ahead, range(self.height))
        ]

    def _rows_ahead(self, row: int) -> list[str]:
        # Past the top of the grid, the walker sees the goal row again.
        ahead = (min(row + distance, self.height - 1) for distance in range(VIEW_DEPTH, 0, -1))
        return [self.rows[index].replace(MINE, EMPTY) for index in ahead]


def _within_reach(centre: int, size: int) -> range:
    return range(max(centre - TURRET_REACH, 0), min(centre + TURRET_REACH + 1, size))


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


WIDTH, HEIGHT = 12, 100
CLEAR_ROWS = 2  # at the bottom, so that no start is a trap


def random_grid(seed: str) -> Grid:
    """A grid that can be finished, of a random density."""
    rng = random.Random(seed)
    while True:
        grid = _scatter(rng)
        if can_be_finished(grid):
            return grid


def _scatter(rng: random.Random) -> Grid:
    """Trees stand side by side, in hedges of one up to `longest_hedge`."""
    trees, longest_hedge = rng.randint(30, 100), rng.randint(1, 3)
    turrets, mines = rng.randint(1, 4), rng.randint(1, 20)
    rows = [[WALL, *EMPTY * (WIDTH - 2), WALL] for _ in range(HEIGHT - 1)]
    for cell, remaining, longest in ((TREE, trees, longest_hedge), (TURRET, turrets, 1), (MINE, mines, 1)):
        while remaining:
            length = min(rng.randint(1, longest), remaining)
            row, left = rows[rng.randrange(CLEAR_ROWS, len(rows))], rng.randrange(1, WIDTH - length)
            if set(row[left : left + length]) == {EMPTY}:
                row[left : left + length] = cell * length
                remaining -= length
    return Grid((*map("".join, rows), WALL + GOAL * (WIDTH - 2) + WALL))
