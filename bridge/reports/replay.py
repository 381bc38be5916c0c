"""What the map of a match's page draws: the units over time, and the ground under them."""

import base64
import zlib
from typing import Any

import numpy as np

from bridge.content.map_archive import VERSION as MAP_VERSION
from bridge.content.terrain import GROUND_LEVEL, bundled_terrains
from casebase.domain.arena import TOWER_ROLES, Arena, UnitType
from casebase.domain.observations import ELMOS_PER_SQUARE, Observations

_FIELDS = ("id", "type", "side", "health", "built", "x", "z")
# Pale and greyish, so that the two armies are the only strong colours.
_GROUND_COLOURS = {
    -100: (176, 200, 214),
    -1: (203, 220, 228),
    1: (236, 234, 220),
    GROUND_LEVEL: (231, 234, 222),
    GROUND_LEVEL + 100: (208, 203, 188),
    GROUND_LEVEL + 300: (184, 178, 168),
}


def replay_data(arena: Arena, observations: Observations, room: int) -> dict[str, Any]:
    """If the units need more than `room` bytes, only every `stride`-th observation stays, and the last."""
    stride = 1
    while True:
        kept = np.arange(len(observations)) % stride == 0
        kept[-1:] = True
        units = _packed_units(observations, kept)
        if len(units) <= room or stride >= len(observations):
            break
        stride = max(stride + 1, stride * len(units) // room)
    return {
        "width": arena.width,
        "height": arena.height,
        "square": ELMOS_PER_SQUARE,
        "types": [{"title": kind.title, "shape": _shape(arena, kind)} for kind in arena.unit_types],
        "frames": observations.frames[kept].tolist(),
        "stride": stride,
        "fields": ["step", *_FIELDS],
        "units": units,
        "ground": _ground(arena),
    }


def _packed_units(observations: Observations, kept: np.ndarray) -> str:
    """Rows run unit by unit, so a column's differences are mostly zero. replay.js undoes this."""
    rows = np.flatnonzero(kept[observations.owners])
    rows = rows[np.argsort(observations.units["id"][rows], kind="stable")]
    steps = (np.cumsum(kept) - 1)[observations.owners[rows]]
    columns = np.stack([steps, *(observations.units[name][rows] for name in _FIELDS)]).astype(np.int16)
    changes = np.diff(columns, axis=1, prepend=np.int16(0))
    zigzag = ((changes << 1) ^ (changes >> 15)).view(np.uint16)
    return _deflated(np.stack([zigzag & 255, zigzag >> 8], axis=1))


def _shape(arena: Arena, kind: UnitType) -> str:
    if kind.id in arena.commanders:
        return "commander"
    if kind.motion == "static":
        return "tower" if kind.role in TOWER_ROLES else "factory" if kind.role == "factory" else "building"
    return "aircraft" if kind.motion == "air" else "fighter" if arena.is_combat[kind.id - 1] else "worker"


def _ground(arena: Arena) -> dict[str, Any] | None:
    """A recording holds no terrain, but a bundled map's follows from its name."""
    for terrain in bundled_terrains():
        side = terrain.squares * ELMOS_PER_SQUARE
        if (arena.map, arena.width, arena.height) == (f"{terrain.name} {MAP_VERSION}", side, side):
            heights = terrain.heights()[1::2, 1::2]
            channels = np.array(list(_GROUND_COLOURS.values())).T
            colour = np.dstack([np.interp(heights, list(_GROUND_COLOURS), channel) for channel in channels])
            south, east = np.gradient(np.maximum(heights, 0))
            lit = colour * (1 + 0.09 * np.tanh((0.3 * south + east) / 10))[..., None]
            pixels = np.dstack([lit.clip(0, 255), np.full(heights.shape, 255)])
            metal = {(x, z) for spot in terrain.metal for x, z in (spot, spot[::-1])}
            return {"size": len(heights), "pixels": _deflated(pixels), "metal": sorted(metal)}
    return None


def _deflated(values: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(values.astype(np.uint8).tobytes())).decode()
