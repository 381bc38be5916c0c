"""Observations of the field. A live match makes them one at a time, a recording all at once."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from enum import IntFlag
from functools import cached_property
from typing import Any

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


NO_SIDE = 2  # of a neutral unit that neither side owns


class Sight(IntFlag):
    """Who could see a unit."""

    OURS = 1
    THEIRS = 2
    OUR_RADAR = 4
    THEIR_RADAR = 8
    OURS_KNOWN = 16
    THEIRS_KNOWN = 32


@dataclass(frozen=True, eq=False)
class Observations:
    """The last four are None where a bot or an earlier release's recording did not report them."""

    frames: NDArray[np.int64]
    sizes: NDArray[np.int64]  # units in each observation
    units: NDArray[np.void]  # all observations' units, one observation after the other, each by id
    income: NDArray[np.float32]  # [observation, side, metal or energy], per second
    sight: NDArray[np.uint8] | None = None  # `Sight`, for each row of `units`
    stock: NDArray[np.float32] | None = None  # what is in store, laid out like `income`
    neutral: "Observations | None" = None  # walls and wildlife, which are no part of `units`
    teams: NDArray[np.uint8] | None = None  # the owner, for each row of `units`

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
            joined_units([part.units for part in parts]),
            np.concatenate([part.income for part in parts]),
            _if_all_known(np.concatenate, [part.sight for part in parts]),
            _if_all_known(np.concatenate, [part.stock for part in parts]),
            _if_all_known(cls.joined, [part.neutral for part in parts]),
            _if_all_known(np.concatenate, [part.teams for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, index: int) -> "Observations":
        index = range(len(self))[index]
        one, rows = (
            slice(index, index + 1),
            slice(self._starts[index], self._starts[index] + self.sizes[index]),
        )
        return Observations(
            self.frames[one],
            self.sizes[one],
            self.units[rows],
            self.income[one],
            None if self.sight is None else self.sight[rows],
            None if self.stock is None else self.stock[one],
            None if self.neutral is None else self.neutral[index],
            None if self.teams is None else self.teams[rows],
        )

    def copy(self) -> "Observations":
        parts = (getattr(self, each.name) for each in fields(self))
        return Observations(*(part if part is None else part.copy() for part in parts))  # type: ignore[arg-type]

    def mirrored(self) -> "Observations":
        """As the enemy's seat is told them."""
        units, sight = self.units.copy(), self.sight
        units["side"] ^= units["side"] != NO_SIDE
        if sight is not None:
            ours = np.uint8(Sight.OURS | Sight.OUR_RADAR | Sight.OURS_KNOWN)
            sight = ((sight & ours) << 1 | (sight >> 1) & ours).astype(np.uint8)
        stock = None if self.stock is None else self.stock[:, ::-1]
        neutral = None if self.neutral is None else self.neutral.mirrored()
        return Observations(
            self.frames, self.sizes, units, self.income[:, ::-1], sight, stock, neutral, self.teams
        )

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        return np.cumsum(self.sizes) - self.sizes

    @property
    def tells_sight(self) -> bool:
        """Whether it is known which of the enemy's units the observer could see."""
        return self.sight is not None and bool((self.sight & Sight.OURS_KNOWN)[self.units["side"] == 1].all())

    @property
    def owners(self) -> NDArray[np.int64]:
        """For each row of `units`, the index of its observation."""
        return np.repeat(np.arange(len(self)), self.sizes)


def joined_units(parts: Sequence[NDArray[np.void]]) -> NDArray[np.void]:
    """Many times quicker than `np.concatenate`, which compares the parts' fields."""
    return np.frombuffer(b"".join(part.tobytes() for part in parts), UNIT)


def _if_all_known(join: Callable[[Any], Any], parts: list[Any]) -> Any:
    return None if any(part is None for part in parts) else join(parts)


class Digest:
    """A running hash of the frames, units and incomes of a match."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()

    def add(self, one: Observations) -> None:
        self._hash.update(
            b"%d %d " % (one.frames[0], one.sizes[0]) + one.units.tobytes() + one.income.tobytes()
        )

    def __str__(self) -> str:
        return self._hash.hexdigest()[:32]
