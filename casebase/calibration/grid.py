"""The obstacle course: what its cells hold, and what a walker sees of them."""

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

    def absolute_view(self, row: int) -> View:
        return "".join(self._rows_ahead(row))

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
