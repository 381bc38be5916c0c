"""Observations as columns that compress well: each unit's rows side by side, and only their changes."""

from typing import Any

import numpy as np

from casebase.domain.observations import UNIT, Observations

_COLUMNS = ("id", "type", "side", "health", "built", "x", "z")


def to_columns(observations: Observations) -> dict[str, Any]:
    units = observations.units
    order = np.argsort(units["id"], kind="stable")
    table = np.stack([observations.owners, *(units[name] for name in _COLUMNS)]).astype(np.int16)[:, order]
    steps = np.diff(table, axis=1, prepend=np.int16(0))
    zigzag = ((steps << 1) ^ (steps >> 15)).astype("<i2", order="C")
    planes = zigzag.view(np.uint8).reshape(len(table), -1, 2).transpose(0, 2, 1)
    return {
        "frames": observations.frames.tolist(),
        "income": observations.income.astype("<f4").tobytes(),
        "units": planes.tobytes(),
    }


def from_columns(fields: dict[str, Any]) -> Observations:
    frames = np.array(fields["frames"], np.int64)
    planes = np.frombuffer(fields["units"], np.uint8).reshape(
        1 + len(_COLUMNS), 2, len(fields["units"]) // 16
    )
    zigzag = planes[:, 0] | planes[:, 1].astype(np.uint16) << 8
    table = np.cumsum((zigzag >> 1) ^ -(zigzag & 1), axis=1, dtype=np.uint16)
    owners = table[0]
    order = np.argsort(owners, kind="stable")
    units = np.empty(len(order), UNIT)
    for name, column in zip(_COLUMNS, np.take(table[1:], order, axis=1), strict=True):
        units[name] = column
    sizes = np.bincount(owners, minlength=len(frames))
    if frames.ndim != 1 or len(sizes) != len(frames):
        raise ValueError("units belong to an observation that is not there")
    return Observations(
        frames, sizes, units, np.frombuffer(fields["income"], "<f4").reshape(len(frames), 2, 2)
    )
