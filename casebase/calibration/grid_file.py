"""Grids as text: one line for each row, the goal row first."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from casebase.calibration.grid import CELL_NAMES, EMPTY, GOAL, WALL, Grid
from casebase.domain.errors import UserError
from casebase.formats.inputs import read_text

COMMENT = ";"
LEGEND = ", ".join(f"{symbol} {name}" for symbol, name in CELL_NAMES.items())

# What a spreadsheet puts between and around cells. White space is skipped as well.
_SEPARATORS = ',;"'
_COMMENT_LINE = re.compile(rf'[\s,"]*{COMMENT}')


class _Line(NamedTuple):
    number: int
    cells: str
    columns: list[int]  # where each cell stands in the line, counted from 1 as editors do


def read_grid(path: Path) -> Grid:
    return parse_grid(read_text(path, "grid file"), str(path))


def parse_grid(text: str, source: str) -> Grid:
    """`source` names the text in errors."""
    lines = [
        line
        for number, typed in enumerate(text.split("\n"), 1)
        if not _COMMENT_LINE.match(typed) and (line := _scan(typed, number, source)).cells
    ]
    if len(lines) < 2:
        raise UserError(f"{source} is too short for a grid. Give at least a goal row and a start row.")
    # Taking the commonest width blames the odd row, even when that is the first.
    width = Counter(len(line.cells) for line in lines).most_common(1)[0][0]
    for line in lines:
        _check_width(line, width, source)
        _check_cells(line, line is lines[0], source)
    if EMPTY not in lines[-1].cells:
        raise _error(source, lines[-1].number, 1, f"walkers cannot start. Put a '{EMPTY}' in the last row.")
    return Grid(tuple(line.cells for line in reversed(lines)))


def format_grid(grid: Grid, title: str) -> str:
    return "\n".join([f"{COMMENT} {title}", f"{COMMENT} {LEGEND}", *reversed(grid.rows)]) + "\n"


def _scan(typed: str, number: int, source: str) -> _Line:
    cells, columns = "", []
    for column, symbol in enumerate(typed, 1):
        if symbol.upper() in CELL_NAMES:
            cells += symbol.upper()
            columns.append(column)
        elif not symbol.isspace() and symbol not in _SEPARATORS:
            problem = f"unknown symbol {symbol!r}. Use {LEGEND}; a comment line begins with '{COMMENT}'."
            raise _error(source, number, column, problem)
    return _Line(number, cells, columns)


def _check_width(line: _Line, width: int, source: str) -> None:
    if len(line.cells) != width:
        column = line.columns[width] if len(line.cells) > width else line.columns[-1] + 1
        problem = (
            f"this row has {len(line.cells)} cells, but others have {width}. "
            f"Make all rows equally long, with '{EMPTY}' for an empty cell."
        )
        raise _error(source, line.number, column, problem)


def _check_cells(line: _Line, is_top: bool, source: str) -> None:
    for index, (cell, column) in enumerate(zip(line.cells, line.columns, strict=True)):
        if index in (0, len(line.cells) - 1):
            wrong, remedy = cell != WALL, f"Begin and end each row with a wall, '{WALL}'."
        elif is_top:
            wrong, remedy = cell not in (GOAL, WALL), f"The first row is the goal row: fill it with '{GOAL}'."
        else:
            wrong, remedy = cell == GOAL, "Keep goals to the first row."
        if wrong:
            raise _error(source, line.number, column, f"'{cell}' cannot stand here. {remedy}")
    if is_top and GOAL not in line.cells:
        raise _error(source, line.number, 1, f"the first row has no goal. Put '{GOAL}' between its walls.")


def _error(source: str, line: int, column: int, problem: str) -> UserError:
    return UserError(f"{source}, line {line}, column {column}: {problem}")
