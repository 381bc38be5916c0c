"""Reads the game's two tables, or a maker's copy of them, and says what is wrong with a line."""

import difflib
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bridge.content.folders import GAME_DATA
from bridge.content.slagfront.models import MOTIONS, SHAPES
from casebase.domain.errors import UserError
from casebase.formats.inputs import read_text

Row = dict[str, str]  # without the cells that hold a dash
Check = Callable[[str], None]  # raises ValueError with what the cell should hold

UNITS_FILE, WEAPONS_FILE = "units.txt", "weapons.txt"
ARMOURS = ("light", "medium", "heavy", "building", "command", "air")
_WEAPON_KINDS = ("BeamLaser", "Cannon", "AircraftBomb")
_START_UNIT = "commander"
_LARGEST = 1_000_000
_DECIMAL = r"(?:[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)"


@dataclass(frozen=True)
class Tables:
    units: list[Row]
    weapons: list[Row]


def _matching(pattern: str, wanted: str) -> Check:
    def check(cell: str) -> None:
        if not re.fullmatch(pattern, cell):
            raise ValueError(f"Give {wanted}.")

    return check


def _number(least: float, *, whole: bool = True) -> Check:
    def check(cell: str) -> None:
        if not (re.fullmatch("[0-9]{1,9}" if whole else _DECIMAL, cell) and least <= float(cell) <= _LARGEST):
            raise ValueError(f"Give a {'whole ' * whole}number from {least} to {_LARGEST}.")

    return check


def _one_of(choices: Collection[str]) -> Check:
    return _matching("|".join(choices), f"one of {', '.join(choices)}")


_WORD = "[a-z][a-z0-9_]{0,39}"
_SETTING = f"{_WORD}=-?{_DECIMAL}"
_NAME = _matching(_WORD, "up to 40 lower-case letters, digits and underscores, starting with a letter")
_UNIT_COLUMNS: dict[str, Check] = {
    "name": _NAME,
    "title": _matching(".{1,40}", "up to 40 characters"),
    "motion": _one_of(MOTIONS),
    "armour": _one_of(ARMOURS),
    "shape": _one_of(SHAPES),
    **dict.fromkeys(("metal", "health", "speed", "sight", "work"), _number(1)),
    "weapon": _NAME,
    **dict.fromkeys(("dps", "range"), _number(1)),
    "made_by": _matching(f"{_WORD}(,{_WORD})*", "names of units, separated by commas"),
    "extra": _matching(f"{_SETTING}(,{_SETTING})*", "key=number in lower case, separated by commas"),
}
_WEAPON_COLUMNS: dict[str, Check] = {
    "name": _NAME,
    "kind": _one_of(_WEAPON_KINDS),
    "reload": _number(0.04, whole=False),  # a weapon fires at most once a frame
    "blast": _number(0),
    **dict.fromkeys(ARMOURS, _number(0, whole=False)),
}
_MAY_BE_EMPTY = {"speed", "work", "weapon", "dps", "range", "made_by", "extra", *ARMOURS}


def read_tables(folder: Path = GAME_DATA) -> Tables:
    units = _read(folder / UNITS_FILE, _UNIT_COLUMNS)
    weapons = _read(folder / WEAPONS_FILE, _WEAPON_COLUMNS)
    units_by_name = {unit["name"]: unit for unit in units.values()}
    for line, weapon in weapons.items():
        with _at(folder / WEAPONS_FILE, line):
            _check_weapon(weapon)
    for line, unit in units.items():
        with _at(folder / UNITS_FILE, line):
            _check_unit(unit, units_by_name, [weapon["name"] for weapon in weapons.values()])
    if not any(_START_UNIT in unit.get("made_by", "").split(",") for unit in units.values()):
        raise UserError(
            f"{folder / UNITS_FILE} has nothing that {_START_UNIT} makes, and each side starts with that unit "
            "alone. Keep its row, and name it in the made_by of some buildings."
        )
    return Tables(list(units.values()), list(weapons.values()))


@contextmanager
def _at(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise UserError(f"{path}, line {line}: {error}") from None


def _read(path: Path, columns: Mapping[str, Check]) -> dict[int, Row]:
    """The rows by the numbers of their lines. Spaces separate the columns."""
    lines = [
        (number, cells)
        for number, line in enumerate(read_text(path, "table").split("\n"), 1)
        if (cells := line.split()) and not cells[0].startswith("#")
    ]
    (first, header), *body = lines or [(1, [])]
    with _at(path, first):
        if sorted(header) != sorted(columns):
            raise ValueError(f"the header must name each of these columns once: {' '.join(columns)}.")
    rows: dict[int, Row] = {}
    line_of: dict[str, int] = {}
    for number, cells in body:
        with _at(path, number):
            row = rows[number] = _row(header, cells, columns)
            if (earlier := line_of.setdefault(row["name"], number)) != number:
                raise ValueError(f"line {earlier} is named {row['name']} too. Rename one of them.")
    return rows


def _row(header: list[str], cells: list[str], columns: Mapping[str, Check]) -> Row:
    if len(cells) != len(header):
        raise ValueError(
            f"it has {len(cells)} cells, and the header has {len(header)}. "
            "Write a dash for an empty cell, and no space inside one."
        )
    row = {}
    for column, cell in zip(header, cells, strict=True):
        if cell == "-" and column in _MAY_BE_EMPTY:
            continue
        try:
            columns[column](cell)
        except ValueError as wanted:
            raise ValueError(f"{column} is {cell!r}. {wanted}") from None
        row[column] = cell
    return row


def _check_weapon(weapon: Row) -> None:
    if "light" not in weapon and any(armour in weapon for armour in ARMOURS if armour != "air"):
        raise ValueError(
            f"{weapon['name']} has a dash for light, which keeps it from aiming at anything on the ground. "
            "Give light a number, or give dashes to all but air."
        )
    if not any(armour in weapon for armour in ARMOURS):
        raise ValueError(f"{weapon['name']} can aim at nothing. Give light or air a number.")


def _check_unit(unit: Row, units: Mapping[str, Row], weapons: Collection[str]) -> None:
    name = unit["name"]
    if ("speed" in unit) == (unit["motion"] == "static"):
        raise ValueError(
            f"{name} is {unit['motion']}. A static unit has a dash for speed, and any other a number."
        )
    if len({column in unit for column in ("weapon", "dps", "range")}) > 1:
        raise ValueError(f"{name} has only some of weapon, dps and range. Give all three, or three dashes.")
    if "weapon" in unit and unit["weapon"] not in weapons:
        raise ValueError(_unknown(unit["weapon"], weapons, WEAPONS_FILE))
    for maker in filter(None, unit.get("made_by", "").split(",")):
        if maker not in units:
            raise ValueError(_unknown(maker, units, UNITS_FILE))
        if "work" not in units[maker]:
            raise ValueError(
                f"{name} is made by {maker}, which cannot build. Give {maker} a number for work."
            )


def _unknown(name: str, known: Collection[str], table: str) -> str:
    closest = "".join(f", such as {each}" for each in difflib.get_close_matches(name, known, 1))
    return f"{table} has no row named {name}. Add one, or name one that it has{closest}."
