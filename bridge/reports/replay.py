"""The units over time, as the map of a match's page draws them."""

import base64
import zlib
from typing import Any

import numpy as np

from casebase.domain.arena import TOWER_ROLES, Arena, UnitType
from casebase.domain.observations import ELMOS_PER_SQUARE, Observations, Sight
from casebase.features.sides import ENEMY

_FIELDS = ("id", "type", "side", "health", "built", "x", "z")
_HIDDEN, _ON_RADAR, _IN_SIGHT = range(3)  # as map.js knows them


def replay_data(arena: Arena, observations: Observations, room: int) -> dict[str, Any]:
    """If the units need more than `room` bytes, only every `stride`-th observation stays, and the last."""
    stride, seen = 1, _seen_by_us(observations)
    while True:
        kept = np.arange(len(observations)) % stride == 0
        kept[-1:] = True
        units = _packed_units(observations, seen, kept)
        if len(units) <= room or stride >= len(observations):
            break
        stride = max(stride + 1, stride * len(units) // room)
    return {
        "width": arena.width,
        "height": arena.height,
        "square": ELMOS_PER_SQUARE,
        "types": [
            {"title": kind.title, "shape": _shape(arena, kind), "sight": kind.sight}
            for kind in arena.unit_types
        ],
        "frames": observations.frames[kept].tolist(),
        "stride": stride,
        "fields": ["step", *_FIELDS, *["seen"] * (seen is not None)],
        "units": units,
    }


def _packed_units(observations: Observations, seen: np.ndarray | None, kept: np.ndarray) -> str:
    """Rows run unit by unit, so a column's differences are mostly zero. replay.js undoes this."""
    rows = np.flatnonzero(kept[observations.owners])
    rows = rows[np.argsort(observations.units["id"][rows], kind="stable")]
    steps = (np.cumsum(kept) - 1)[observations.owners[rows]]
    fields = [observations.units[name] for name in _FIELDS] + ([] if seen is None else [seen])
    columns = np.stack([steps, *(field[rows] for field in fields)]).astype(np.int16)
    changes = np.diff(columns, axis=1, prepend=np.int16(0))
    zigzag = ((changes << 1) ^ (changes >> 15)).view(np.uint16)
    return _deflated(np.stack([zigzag & 255, zigzag >> 8], axis=1))


def _shape(arena: Arena, kind: UnitType) -> str:
    if kind.id in arena.commanders:
        return "commander"
    if kind.motion == "static":
        return "tower" if kind.role in TOWER_ROLES else "factory" if kind.role == "factory" else "building"
    return "aircraft" if kind.motion == "air" else "fighter" if arena.is_combat[kind.id - 1] else "worker"


def _seen_by_us(observations: Observations) -> np.ndarray | None:
    """For each row of the units; None if the recording does not tell."""
    sight, is_enemy = observations.sight, observations.units["side"] == ENEMY
    if sight is None or not (sight[is_enemy] & Sight.OURS_KNOWN).all():
        return None
    in_sight, on_radar = ~is_enemy | (sight & Sight.OURS > 0), sight & Sight.OUR_RADAR > 0
    return np.select([in_sight, on_radar], [_IN_SIGHT, _ON_RADAR], _HIDDEN)


def _deflated(values: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(values.astype(np.uint8).tobytes())).decode()
