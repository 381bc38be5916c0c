"""Chooses the three bundled grids: `python -m scripts.choose_grids` writes them again, in a few minutes.

The paper's grids are lost. Ours are the random grids whose results lie closest to its Table 1.
"""

import sys
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from statistics import fmean

from bridge.content.folders import GRID_FILES
from casebase.calibration.comparisons import ORDERINGS, comparisons_in
from casebase.calibration.grid import TREE, Grid, random_grid
from casebase.calibration.input_files import format_grid
from casebase.calibration.study import (
    PAPER_METHODS,
    PUBLISHED,
    Condition,
    Row,
    Table,
    mean_absolute_difference,
    measure,
)
from casebase.formats.settings import GridSettings

CANDIDATES = 500
# Repetitions in each round, and how many candidates it keeps for each of the three places.
ROUNDS = ((10, 25), (50, 5))
FINAL_REPETITIONS = 200

Trio = tuple[Grid, ...]


def choose_grids() -> Trio:
    """The closest trio of those that rise in difficulty and show the paper's orderings."""
    candidates = [random_grid(f"candidate {number}") for number in range(CANDIDATES)]
    trios = product(*(_shortlist(candidates, place) for place in (1, 2, 3)))
    tables = dict(_eligible(trios))
    return min(tables, key=lambda trio: mean_absolute_difference(tables[trio], PUBLISHED))


def _shortlist(grids: list[Grid], place: int) -> list[Grid]:
    for repetitions, keep in ROUNDS:
        misfit = {
            grid: mean_absolute_difference(_own_rows(grid, place, repetitions), PUBLISHED) for grid in grids
        }
        grids = sorted(grids, key=misfit.__getitem__)[:keep]
    return grids


def _eligible(trios: Iterator[Trio]) -> Iterator[tuple[Trio, Table]]:
    orderings = [comparison for comparison in comparisons_in(PUBLISHED) if comparison.claim in ORDERINGS]
    for trio in filter(_rises_in_difficulty, trios):
        table = {
            row: _row(trio[row.train - 1], trio[row.test - 1], row.walkers, FINAL_REPETITIONS)
            for row in PUBLISHED
        }
        if all(comparison.difference(table) > 0 for comparison in orderings):
            yield trio, table


def _rises_in_difficulty(trio: Trio) -> bool:
    return all(
        easier.count(TREE) < harder.count(TREE) and _level(easier) > _level(harder)
        for easier, harder in pairwise(trio)
    )


def _level(grid: Grid) -> float:
    rows = _own_rows(grid, 1, FINAL_REPETITIONS).values()
    return fmean(row.scores[method].mean for row in rows for method in PAPER_METHODS)


def _own_rows(grid: Grid, place: int, repetitions: int) -> Table:
    return {
        row: _row(grid, grid, row.walkers, repetitions) for row in PUBLISHED if row.train == row.test == place
    }


@cache
def _row(train: Grid, test: Grid, walkers: int, repetitions: int) -> Row:
    # No --seed reaches the "choice" streams, so the study never measures on these trials.
    return measure(
        [train, test], Condition(1, 2, walkers), GridSettings(), f"choice {repetitions}", repetitions
    )


def main() -> None:
    for number, (path, grid) in enumerate(zip(GRID_FILES, choose_grids(), strict=True), 1):
        title = f"Grid {number} of the grid study. A reconstruction: the paper's own grids are lost."
        path.write_text(format_grid(grid, title), encoding="utf-8")
        print(f"wrote {path}", file=sys.stderr)


if __name__ == "__main__":
    main()
