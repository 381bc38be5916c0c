"""Reads the game's two tables, or a maker's copy of them, and says what is wrong with a line."""

import difflib
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from bridge.content.folders import GAME_DATA
from bridge.content.slagfront.models import MOTIONS, SHAPES
from bridge.content.slagfront.table_file import CellReader, Row, at_line, read_table
from casebase.domain.errors import UserError

UNITS_FILE, WEAPONS_FILE = "units.txt", "weapons.txt"
ARMOURS = ("light", "medium", "heavy", "building", "command", "air")
_WEAPON_KINDS = ("BeamLaser", "Cannon", "AircraftBomb")
_START_UNIT = "commander"
_LARGEST = 1_000_000
_DECIMAL = r"(?:[0-9]{1,9}(?:[.,][0-9]*)?|[.,][0-9]+)"
_THOUSANDS_OR_DECIMALS = re.compile("-?[1-9][0-9]{0,2}[.,][0-9]{3}")


@dataclass(frozen=True)
class Tables:
    units: list[Row]
    weapons: list[Row]


def _matching(pattern: str, wanted: str) -> CellReader:
    def read(cell: str) -> str:
        if not re.fullmatch(pattern, cell):
            raise ValueError(f"Give {wanted}.")
        return cell

    return read


def _with_point(number: str, *, whole: bool = False) -> str:
    if _THOUSANDS_OR_DECIMALS.fullmatch(number) and (whole or "," in number):
        thousands, decimals = re.sub("[.,]", "", number), float(number.replace(",", "."))
        raise ValueError(
            f"{number} can mean {thousands} or {decimals:g}. "
            "Save numbers without a thousands separator, and not with exactly three digits after a comma."
        )
    return number.replace(",", ".")


def _number(least: float, *, whole: bool = True) -> CellReader:
    def read(cell: str) -> str:
        is_number = re.fullmatch(f"{_DECIMAL}([eE][+-]?[0-9]+)?", cell)
        value = float(_with_point(cell, whole=whole)) if is_number else math.nan
        if not least <= value <= _LARGEST or (whole and not value.is_integer()):
            raise ValueError(
                f"Give a {'whole ' * whole}number from {least} to {_LARGEST}, without a thousands separator."
            )
        return str(int(value) if whole else value)

    return read


def _one_of(choices: Collection[str]) -> CellReader:
    return _matching("|".join(choices), f"one of {', '.join(choices)}")


def _title(cell: str) -> str:
    return _matching(".{1,40}", "up to 40 characters")(cell).replace(" ", "_")


def _makers(cell: str) -> str:
    return _matching(f"{_WORD}(, *{_WORD})*", "names of units, separated by commas")(cell).replace(" ", "")


def _settings(cell: str) -> str:
    setting = f"({_WORD})=(-?{_DECIMAL})"
    _matching(f"{setting}(, *{setting})*", "key=number in lower case, separated by commas")(cell)
    pairs = (each.split("=") for each in re.split(", *(?=[a-z])", cell))
    return ",".join(f"{key}={_with_point(number)}" for key, number in pairs)


_WORD = "[a-z][a-z0-9_]{0,39}"
_NAME = _matching(_WORD, "up to 40 lower-case letters, digits and underscores, starting with a letter")
# Each reader gives one spelling for a value, because an edit's version is made from the rows.
_UNIT_COLUMNS: dict[str, CellReader] = {
    "name": _NAME,
    "title": _title,
    "motion": _one_of(MOTIONS),
    "armour": _one_of(ARMOURS),
    "shape": _one_of(SHAPES),
    **dict.fromkeys(("metal", "health", "speed", "sight", "work"), _number(1)),
    "weapon": _NAME,
    **dict.fromkeys(("dps", "range"), _number(1)),
    "made_by": _makers,
    "extra": _settings,
}
_WEAPON_COLUMNS: dict[str, CellReader] = {
    "name": _NAME,
    "kind": _one_of(_WEAPON_KINDS),
    "reload": _number(0.04, whole=False),  # a weapon fires at most once a frame
    "blast": _number(0),
    **dict.fromkeys(ARMOURS, _number(0, whole=False)),
}
_MAY_BE_EMPTY = {"speed", "work", "weapon", "dps", "range", "made_by", "extra", *ARMOURS}


def read_tables(folder: Path = GAME_DATA) -> Tables:
    units = read_table(folder / UNITS_FILE, _UNIT_COLUMNS, _MAY_BE_EMPTY)
    weapons = read_table(folder / WEAPONS_FILE, _WEAPON_COLUMNS, _MAY_BE_EMPTY)
    units_by_name = {unit["name"]: unit for unit in units.values()}
    for line, weapon in weapons.items():
        with at_line(folder / WEAPONS_FILE, line):
            _check_weapon(weapon)
    for line, unit in units.items():
        with at_line(folder / UNITS_FILE, line):
            _check_unit(unit, units_by_name, [weapon["name"] for weapon in weapons.values()])
    if not any(_START_UNIT in unit.get("made_by", "").split(",") for unit in units.values()):
        raise UserError(
            f"{folder / UNITS_FILE} has nothing that {_START_UNIT} makes, and each side starts with that unit "
            "alone. Keep its row, and name it in the made_by of some buildings."
        )
    return Tables(list(units.values()), list(weapons.values()))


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
