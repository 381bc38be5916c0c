"""Grids and situated weights as text. Both are laid out as the walker sees them, with the farthest row first."""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from casebase.calibration.grid import CELL_NAMES, EMPTY, GOAL, WALL, Grid
from casebase.domain.errors import UserError
from casebase.formats.inputs import read_text
from casebase.formats.settings import VIEW_DEPTH, WeightRows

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


def _error(source: object, line: int, column: int, problem: str) -> UserError:
    return UserError(f"{source}, line {line}, column {column}: {problem}")


# A spreadsheet's error cells, such as #N/A and #DIV/0!, are wrong values and not comments.
_COMMENT = re.compile(r"^\s*;.*|#(?!N/A|[A-Z/0]+[!?]).*")
# A comma divides numbers, unless something else in the line divides two numbers: then it is decimal.
_OTHER_DIVIDER = re.compile(r'\d"?\s*[;\s]\s*"?[-+.\d]|"\d+,\d+"')
_WORD = re.compile(r'[^\s;,"]+')
_WORD_WITH_DECIMAL_COMMA = re.compile(r'[^\s;,"]+(?:,\d[^\s;,"]*)?')
_COULD_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


class _Word(NamedTuple):
    line: int
    column: int
    text: str


def read_weights(path: Path) -> WeightRows:
    lines = enumerate(read_text(path, "weights file").split("\n"), 1)
    rows = [words for number, line in lines if (words := _words(number, line))]
    weights = tuple(tuple(_weight(word, path) for word in row) for row in rows)
    if len(rows) != VIEW_DEPTH:
        raise UserError(
            f"{path} has {len(rows)} rows of weights. Give {VIEW_DEPTH}, the row nearest the walker last."
        )
    _check_widths(rows, path)
    with_comma = [word for row in rows for word in row if "," in word.text]
    if with_comma and all(_COULD_BE_THOUSANDS.fullmatch(word.text) for word in with_comma):
        problem = f"{with_comma[0].text!r} could be read two ways. Drop the comma, or make it a point."
        raise _error(path, with_comma[0].line, with_comma[0].column, problem)
    if not any(map(any, weights)):
        raise UserError(f"the weights in {path} are all 0. Give at least one cell a weight.")
    return weights


def _words(number: int, line: str) -> list[_Word]:
    line = _COMMENT.sub("", line)
    pattern = _WORD_WITH_DECIMAL_COMMA if _OTHER_DIVIDER.search(line) else _WORD
    return [_Word(number, match.start() + 1, match.group()) for match in pattern.finditer(line)]


def _weight(word: _Word, path: Path) -> float:
    numerator, slash, denominator = word.text.replace(",", ".").partition("/")
    try:
        weight = float(numerator) / float(denominator if slash else 1)
    except (ValueError, ZeroDivisionError):
        problem = f"{word.text!r} is not a number. Write 0.25 or 1/4; a comment begins with '#'."
        raise _error(path, word.line, word.column, problem) from None
    if not 0 <= weight < sys.float_info.max:
        raise _error(
            path,
            word.line,
            word.column,
            f"{word.text} cannot be a weight. Give a finite number of 0 or more.",
        )
    return weight


def _check_widths(rows: list[list[_Word]], path: Path) -> None:
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for row in rows:
        if len(row) != width:
            last = row[-1]
            place = row[width] if len(row) > width else last._replace(column=last.column + len(last.text))
            problem = f"this row has {len(row)} weights, but others have {width}. Give one for each column."
            raise _error(path, place.line, place.column, problem)
