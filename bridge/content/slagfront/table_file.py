"""Reads a table of named rows, as an editor or a spreadsheet saved it."""

import csv
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from casebase.domain.errors import UserError
from casebase.formats.inputs import read_text

Row = dict[str, str]  # without the empty cells
CellReader = Callable[[str], str]  # raises ValueError with what the cell should hold

MAX_ROWS, MAX_LINES, MAX_LINE_LENGTH = 1000, 10_000, 10_000
_SEPARATORS = ("\t", ";", ",", " ")
_EMPTY = ("", "-", "\N{EN DASH}")  # a spreadsheet may correct the one dash to the other


def read_table(path: Path, columns: Mapping[str, CellReader], optional: Collection[str]) -> dict[int, Row]:
    """The rows by the numbers of their lines. The header shows what separates the cells."""
    lines = read_text(path, "table").split("\n")
    if len(lines) > MAX_LINES or max(map(len, lines)) > MAX_LINE_LENGTH:
        raise UserError(
            f"{path} is too large. A table has at most {MAX_LINES:,} lines of {MAX_LINE_LENGTH:,} characters."
        )
    start = max(range(len(lines)), key=lambda index: len(columns.keys() & _words(lines[index])))
    headers = {
        separator: header
        for separator in _SEPARATORS
        if sorted(filter(None, header := _header(lines[start], separator))) == sorted(columns)
    }
    with at_line(path, start + 1):
        if not headers:
            raise ValueError(
                f"the header must name each of these columns once: {' '.join(columns)}."
                + _header_fault(lines[start], columns)
            )

    def read_row(line: str) -> Row:
        """A header with tabs has two readings, since tabs may also just align the cells."""
        complaints = []
        for separator, header in headers.items():
            try:
                cells = _by_column(_cells(line, separator), header, separator)
                return {
                    column: _read_cell(column, cells[column], read)
                    for column, read in columns.items()
                    if cells and not (column in optional and cells[column] in _EMPTY)
                }
            except ValueError as complaint:
                complaints.append(complaint)
        raise complaints[0]

    rows: dict[int, Row] = {}
    line_of: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        with at_line(path, number):
            if number <= start and _is_like_a_row(line, headers, len(columns)):
                raise ValueError(
                    f"this row is above the header. Move line {start + 1} up, or start this with #."
                )
            if number > start + 1 and (row := read_row(line)):
                rows[number] = row
                if (earlier := line_of.setdefault(row["name"], number)) != number:
                    raise ValueError(f"line {earlier} is named {row['name']} too. Rename one of them.")
                if len(rows) > MAX_ROWS:
                    raise ValueError(f"a table has at most {MAX_ROWS} rows. Remove some.")
    return rows


@contextmanager
def at_line(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise UserError(f"{path}, line {line}: {error}") from None


def _cells(line: str, separator: str) -> list[str]:
    """A line that is a comment has none."""
    if separator == " ":
        # A spreadsheet that took each line for one cell may have quoted it, and added empty ones.
        line = re.sub(r'^"([^"]*)"$', r"\1", " ".join(line.split()).rstrip(",; "))
    cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    return [] if next(filter(None, cells), "#").startswith("#") else cells


def _words(line: str) -> list[str]:
    """Those before any comment."""
    return re.findall(r"\w+", line.partition("#")[0].lower())


def _header_fault(line: str, columns: Collection[str]) -> str:
    words = _words(line)
    faults = [f" Add {name}." for name in columns if name not in words][:1]
    return "".join(faults + [f" Remove {word!r}." for word in words if word not in columns][:1])


def _header(line: str, separator: str) -> list[str]:
    """With the nameless columns before its last name."""
    names = [cell.lower() for cell in _cells(line.partition("#")[0], separator)]
    while names and not names[-1]:
        names.pop()
    return names


def _is_like_a_row(line: str, separators: Collection[str], columns: int) -> bool:
    """It must not pass for a title, as when a spreadsheet has sorted the header in among the rows."""
    rows = (_cells(line, separator) for separator in separators)
    return any(len(cells) >= columns and sum(cell[:1].isdigit() for cell in cells) >= 3 for cells in rows)


def _by_column(cells: list[str], header: list[str], separator: str) -> dict[str, str]:
    if not cells:
        return {}
    own, rest = cells[: len(header)], cells[len(header) :]
    # Between separators, a comment is part of the last cell. A spreadsheet's errors, such as #N/A, are none.
    if separator != " " and (comment := re.search(r"^#\s|\s#", own[-1])):
        own[-1], rest = own[-1][: comment.start()].strip(), []
    is_stray = any(cell and not name for name, cell in zip(header, own, strict=False))
    if len(own) < len(header) or is_stray or not next(filter(None, rest), "#").startswith("#"):
        remedy = {" ": "no space inside one", ",": "double quotes around one that holds a comma"}
        raise ValueError(
            f"it has {len(cells)} cells, and the header has {len(header)}. Write a dash for an empty cell, "
            f"{remedy.get(separator, 'the same separator as in the header')}, and # before a comment."
        )
    return dict(zip(header, own, strict=True))


def _read_cell(column: str, cell: str, read: CellReader) -> str:
    try:
        return read(cell)
    except ValueError as wanted:
        raise ValueError(f"{column} is {cell[:80]!r}. {wanted}") from None
