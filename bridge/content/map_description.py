"""Reads a map's description, and says what is wrong with it."""

import math
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from bridge.content.folders import MAP_DATA
from bridge.content.terrain import GROUND_LEVEL, HIGHEST, LOWEST, Point, Ridge, Terrain
from casebase.domain.errors import UserError
from casebase.formats.inputs import read_text

SUFFIX = ".toml"
_SIZES = range(4, 33, 2)
_MARGIN = 0.01  # keeps a start or a spot of metal whole on the map
_LEAST_DISTANCE = 0.1  # between the starts
MAX_RIDGES = 200
# The parser's time and memory grow with the square of a dotted key's length, so the text is measured first.
_MAX_DOTS_AND_KEYS = 6000
_NUMBER_IN_LIST = re.compile(r"[\[,]\s*\d+\.")
_TOO_LARGE = f"it is too large. A map's description has at most 4 MiB and {MAX_RIDGES} ridges."


def bundled_terrains() -> list[Terrain]:
    return [read_terrain(path) for path in sorted(MAP_DATA.glob(f"*{SUFFIX}"))]


def read_terrain(path: Path) -> Terrain:
    text = read_text(path, "map description")
    keys = _NUMBER_IN_LIST.sub("", text)
    if keys.count(".") + keys.count("=") > _MAX_DOTS_AND_KEYS:
        raise UserError(f"{path}: {_TOO_LARGE}")
    try:
        terrain = _terrain(tomllib.loads(text))
        _check_places(terrain)
    except RecursionError:
        raise UserError(
            f"{path} is nested too deeply. A map needs only two levels, as in [[0.8, 0.1]]."
        ) from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}. Mend that line.") from None
    except ValueError as error:
        raise UserError(f"{path}: {error}") from None
    return terrain


def _terrain(fields: dict[str, Any]) -> Terrain:
    _check_keys(fields, "a map", ("name", "size", "start", "metal"), ("description", "ally_start", "ridges"))
    name, description, size = fields["name"], fields.get("description", ""), fields["size"]
    # The name is also that of the map's files, and goes into start scripts.
    if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z0-9]([\w -]{0,38}\w)?", name, re.ASCII)):
        raise ValueError(
            f"name is {name!r}. Give up to 40 ASCII letters, digits, spaces and hyphens, in quotes."
        )
    if not isinstance(description, str):
        raise ValueError(f"description is {description!r}. Give a text in quotes.")
    if type(size) is not int or size not in _SIZES:
        raise ValueError(f"size is {size!r}. Give an even number from {_SIZES[0]} to {_SIZES[-1]}.")
    metal, ridges = fields["metal"], fields.get("ridges", [])
    if not isinstance(metal, list):
        raise ValueError(f"metal is {metal!r}. Give a list of places, such as [[0.8, 0.1], [0.6, 0.3]].")
    if not (isinstance(ridges, list) and all(isinstance(ridge, dict) for ridge in ridges)):
        raise ValueError("ridges is not a list of tables. Start each ridge with the line [[ridges]].")
    if len(ridges) > MAX_RIDGES:
        raise ValueError(_TOO_LARGE)
    return Terrain(
        name,
        description,
        size,
        _point(fields["start"], "start", _MARGIN),
        tuple(_point(spot, f"metal spot {number}", _MARGIN) for number, spot in enumerate(metal, 1)),
        tuple(_ridge(ridge, f"ridge {number}") for number, ridge in enumerate(ridges, 1)),
        _point(fields["ally_start"], "ally_start", _MARGIN) if "ally_start" in fields else None,
    )


def _ridge(fields: dict[str, Any], what: str) -> Ridge:
    _check_keys(fields, what, ("from", "to", "width", "height"))
    for key, low, high in (("width", 0.001, 1), ("height", LOWEST - GROUND_LEVEL, HIGHEST - GROUND_LEVEL)):
        if not _is_within(fields[key], low, high):
            raise ValueError(
                f"the {key} of {what} is {fields[key]!r}. Give a number from {low:g} to {high:g}."
            )
    start, end = (_point(fields[key], f"`{key}` of {what}", 0) for key in ("from", "to"))
    return Ridge(start, end, float(fields["width"]), float(fields["height"]))


def _check_keys(
    fields: dict[str, Any], what: str, needed: Collection[str], optional: Collection[str] = ()
) -> None:
    known = [*needed, *optional]
    if unknown := [key for key in fields if key not in known]:
        order = "" if optional else " The map's own keys go above the first [[ridges]]."
        raise ValueError(f"{what} takes no key {unknown[0]!r}. Use {', '.join(known)}.{order}")
    if missing := [key for key in needed if key not in fields]:
        order = " above the first [[ridges]]" if "ridges" in fields else ""
        raise ValueError(f"{what} needs {', '.join(missing)}. Add `{missing[0]} = ...`{order}.")


def _is_within(value: object, low: float, high: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high


def _point(value: object, what: str, margin: float) -> Point:
    if isinstance(value, list) and len(value) == 2 and all(_is_within(v, margin, 1 - margin) for v in value):
        return float(value[0]), float(value[1])
    raise ValueError(
        f"{what} is {value!r}. Give [x, z], as fractions of the map's side from {margin:g} to {1 - margin:g}."
    )


def _check_ally_start(ally: Point, start: Point) -> None:
    """A duel takes the two starts that lie furthest apart, which must stay `start` and its mirror image."""
    to_enemies = [math.dist(ally, enemy[::-1]) for enemy in (start, ally)]
    if not _LEAST_DISTANCE <= math.dist(ally, start) < to_enemies[0] or to_enemies[1] < _LEAST_DISTANCE:
        remedy = (
            f"Put it on the same side of the diagonal, at least {_LEAST_DISTANCE} from every other start."
        )
    elif max(to_enemies) >= math.dist(start, start[::-1]):
        remedy = "Move it nearer to the enemy than start is, since a duel takes the starts furthest apart."
    else:
        return
    raise ValueError(f"ally_start at {list(ally)} does not suit start at {list(start)}. {remedy}")


def _check_places(terrain: Terrain) -> None:
    x, z = terrain.start
    if math.dist((x, z), (z, x)) < _LEAST_DISTANCE:
        raise ValueError(
            f"start is {[x, z]}, so the other start is its mirror image {[z, x]}, which is too close. "
            "Move it away from the diagonal, as in [0.8, 0.2]."
        )
    spots = {f"metal spot {number}": spot for number, spot in enumerate(terrain.metal, 1)}
    places = {"start": terrain.start, **spots}
    if terrain.ally_start:
        _check_ally_start(terrain.ally_start, terrain.start)
        places["ally_start"] = terrain.ally_start
    heights = terrain.height_at(*np.array(list(places.values())).T)
    for (what, place), height in zip(places.items(), heights, strict=True):
        if height <= 0:
            raise ValueError(
                f"{what} at {list(place)} is under water. Move it, or the lake; lakes are mirrored too."
            )
