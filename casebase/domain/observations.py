"""Observations of the field. A live match makes them one at a time, a recording all at once."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

ELMOS_PER_SQUARE = 8
MAX_UNITS = 32_000  # the engine's own limit

# Side 0 is the observer's and side 1 the enemy's. Health is a percentage; x and z count map squares.
UNIT = np.dtype(
    [
        ("id", "<u2"),
        ("type", "<u2"),
        ("side", "u1"),
        ("health", "u1"),
        ("built", "u1"),
        ("x", "<u2"),
        ("z", "<u2"),
    ]
)


@dataclass(frozen=True, eq=False)
class Observations:
    frames: NDArray[np.int64]
    sizes: NDArray[np.int64]  # units in each observation
    units: NDArray[np.void]  # all observations' units, one observation after the other, each by id
    income: NDArray[np.float32]  # [observation, side, metal or energy], per second

    @classmethod
    def single(cls, frame: int, units: NDArray[np.void], income: NDArray[np.float32]) -> "Observations":
        return cls(np.array([frame]), np.array([len(units)]), units, income.reshape(1, 2, 2))

    @classmethod
    def joined(cls, parts: Sequence["Observations"]) -> "Observations":
        if not parts:
            return cls(np.empty(0, int), np.empty(0, int), np.empty(0, UNIT), np.empty((0, 2, 2), np.float32))
        return cls(
            np.concatenate([part.frames for part in parts]),
            np.concatenate([part.sizes for part in parts]),
            np.frombuffer(b"".join(part.units.tobytes() for part in parts), UNIT),
            np.concatenate([part.income for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, index: int) -> "Observations":
        start = self._starts[index]
        return self.single(
            int(self.frames[index]), self.units[start : start + self.sizes[index]], self.income[index]
        )

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        return np.cumsum(self.sizes) - self.sizes

    @property
    def owners(self) -> NDArray[np.int64]:
        """For each row of `units`, the index of its observation."""
        return np.repeat(np.arange(len(self)), self.sizes)


class Digest:
    """A running hash of all the observations of a match."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()

    def add(self, one: Observations) -> None:
        self._hash.update(
            b"%d %d " % (one.frames[0], one.sizes[0]) + one.units.tobytes() + one.income.tobytes()
        )

    def __str__(self) -> str:
        return self._hash.hexdigest()[:32]
