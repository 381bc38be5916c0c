"""Observations as columns that compress well: each unit's rows side by side, and only their changes.

The rows are sorted by unit id and then by time. The first column is the observation's place in the block, and
`_COLUMNS` follow. Each is stored as zigzag-coded 16-bit differences from the row before, with all low bytes first.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from casebase.domain.observations import UNIT, Observations

_COLUMNS = ("id", "type", "side", "health", "built", "x", "z")


def to_columns(observations: Observations) -> dict[str, Any]:
    order = np.argsort(observations.units["id"], kind="stable")
    sight, stock, neutral = observations.sight, observations.stock, observations.neutral
    return {
        "frames": observations.frames.tolist(),
        "income": observations.income.astype("<f4").tobytes(),
        "units": _pack_units(observations),
        "sight": None if sight is None else sight[order].tobytes(),
        "teams": None if observations.teams is None else observations.teams[order].tobytes(),
        "stock": None if stock is None else stock.astype("<f4").tobytes(),
        "neutral": None if neutral is None else _pack_units(neutral),
    }


def from_columns(fields: dict[str, Any]) -> Observations:
    frames = np.array(fields["frames"], np.int64)

    def amounts(packed: bytes) -> NDArray[np.float32]:
        return np.frombuffer(packed, "<f4").reshape(len(frames), 2, 2)

    income, stock, neutral = amounts(fields["income"]), None, None
    sizes, units, order = _unpack_units(fields["units"], frames)
    sight, teams = (
        None if packed is None else np.frombuffer(packed, np.uint8).reshape(len(order))[order]
        for packed in (fields["sight"], fields["teams"])
    )
    if fields["stock"] is not None:
        stock = amounts(fields["stock"])
    if fields["neutral"] is not None:
        neutral = Observations(frames, *_unpack_units(fields["neutral"], frames)[:2], np.zeros_like(income))
    return Observations(frames, sizes, units, income, sight, stock, neutral, teams)


def _pack_units(observations: Observations) -> bytes:
    units = observations.units
    order = np.argsort(units["id"], kind="stable")
    table = np.stack([observations.owners, *(units[name] for name in _COLUMNS)]).astype(np.int16)[:, order]
    steps = np.diff(table, axis=1, prepend=np.int16(0))
    zigzag = ((steps << 1) ^ (steps >> 15)).astype("<i2", order="C")
    return bytes(zigzag.view(np.uint8).reshape(len(table), -1, 2).transpose(0, 2, 1).tobytes())


def _unpack_units(
    packed: bytes, frames: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.void], NDArray[np.intp]]:
    """The observations' sizes, their units, and the stored row of each unit."""
    planes = np.frombuffer(packed, np.uint8).reshape(1 + len(_COLUMNS), 2, len(packed) // 16)
    zigzag = planes[:, 0] | planes[:, 1].astype(np.uint16) << 8
    owners, *columns = np.cumsum((zigzag >> 1) ^ -(zigzag & 1), axis=1, dtype=np.uint16)
    order = np.argsort(owners, kind="stable")
    units = np.empty(len(order), UNIT)
    for name, column in zip(_COLUMNS, columns, strict=True):
        units[name] = column[order]
    sizes = np.bincount(owners, minlength=len(frames))
    if frames.ndim != 1 or len(sizes) != len(frames):
        raise ValueError("units belong to an observation that is not there")
    return sizes, units, order
