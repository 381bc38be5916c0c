"""What an observation comes to before any learned weight is applied: by side, and with the phase."""

from dataclasses import dataclass, fields
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import ENERGY_PER_METAL, Arena, unpack_arena
from casebase.domain.arrays import Floats, Indices
from casebase.domain.observations import ELMOS_PER_SQUARE, Observations

# Along an array's axis of sides. The own side is the one that observed the match.
OWN, ENEMY = SIDES = (0, 1)


@dataclass(frozen=True, eq=False)
class Lead:
    """How far `side` is ahead, in fitness or in features. The other side is as far behind."""

    values: Floats
    side: int = OWN

    def __getitem__(self, rows: Indices) -> "Lead":
        return Lead(self.values[rows], self.side)

    def seen_by(self, side: int | Indices) -> Floats:
        """An array of sides is broadcast against the values."""
        return np.where(side == self.side, self.values, -self.values)

    def seen_by_both(self) -> Floats:
        """With a last axis of sides."""
        return np.multiply.outer(self.values, (1, -1) if self.side == OWN else (-1, 1))


def own_side_first(by_side: Floats, side: int) -> Floats:
    """An array of [observation, side, ...] as `side` would have observed it."""
    return by_side if side == OWN else by_side[:, ::-1]


PHASE_NAMES = ("opening", "first army", "expansion", "advanced", "endgame")
OPENING, FIRST_ARMY, EXPANSION, ADVANCED, ENDGAME = range(len(PHASE_NAMES))

# What the two sides together have standing, in first factories' costs, when a phase begins.
_INVESTMENTS = np.array([7.0, 11.0, 22.0])
_PHASE_OF_INVESTMENT = np.array([OPENING, EXPANSION, ADVANCED, ENDGAME], np.uint8)


def phases(arena: Arena, standing: NDArray[np.uint16], earlier: int = OPENING) -> NDArray[np.uint8]:
    """`standing` is [observation, type], of both sides. A phase never falls back, nor below `earlier`."""
    if earlier == ENDGAME:
        return np.full(len(standing), ENDGAME, np.uint8)
    invested = (standing * arena.investment).sum(axis=1) / arena.factory_cost
    by_investment = _PHASE_OF_INVESTMENT[_INVESTMENTS.searchsorted(invested, "right")]
    by_type = np.maximum.reduce((standing > 0) * _phase_of_type(arena.packed), axis=1, initial=earlier)
    return np.maximum.accumulate(np.maximum(by_investment, by_type))


@lru_cache(16)
def _phase_of_type(packed_arena: bytes) -> NDArray[np.uint8]:
    """The phase that the first unit of each type begins. Bytes are a far quicker key than an `Arena`."""
    arena = unpack_arena(packed_arena)
    levels = arena.levels * arena.is_factory
    return np.select([levels > 2, levels == 2, arena.is_combat], [ENDGAME, ADVANCED, FIRST_ARMY]).astype(
        np.uint8
    )


VERSION = 2  # goes up when a summary would come out differently, so that cached ones are made again
THREAT_RADII = (400, 800, 1600)  # elmos
INNER_RADIUS, MIDDLE_RADIUS, OUTER_RADIUS = range(len(THREAT_RADII))
FOOTPRINT_CELL = 256  # elmos
METAL, ENERGY = range(2)  # along the last axis of an income

_SQUARED_RADII = np.square(THREAT_RADII) // ELMOS_PER_SQUARE**2
_CELL_SQUARES = FOOTPRINT_CELL // ELMOS_PER_SQUARE


@dataclass(frozen=True, eq=False)
class Summary:
    """Each array starts [observation, side], except `frames` and `phases`."""

    frames: NDArray[np.int64]
    phases: NDArray[np.uint8]
    counts: NDArray[np.uint16]  # finished units of each type
    unfinished: NDArray[np.uint8]  # those still being built
    threat: NDArray[np.float32]  # this side's force within each radius of the other's commander
    commander: NDArray[np.float32]  # its health, from 0 (dead) to 1
    footprint: NDArray[np.float32]  # map cells occupied
    economy: NDArray[np.float32]  # income, with energy at its worth in metal

    @property
    def counts_of_both(self) -> NDArray[np.uint16]:
        """[observation, type]"""
        return self.counts[:, OWN] + self.counts[:, ENEMY]

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "Summary":
        return Summary(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: list["Summary"]) -> "Summary":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def summarise(arena: Arena, observations: Observations, earlier_phase: int = 0) -> Summary:
    """A live match calls this for every observation, so it makes as few NumPy calls as it can."""
    units, slots, kinds = observations.units, 2 * len(observations), len(arena.unit_types)
    # A slot is one side in one observation.
    slot = np.arange(0, slots, 2).repeat(observations.sizes) + units["side"]
    kind, is_built = np.subtract(units["type"], 1, dtype=np.intp), units["built"].astype(bool)
    x, z = units["x"].astype(np.intp), units["z"].astype(np.intp)

    stages = np.bincount((is_built * slots + slot) * kinds + kind, minlength=2 * slots * kinds)
    unfinished, finished = stages.reshape(2, -1, 2, kinds)
    counts = finished.astype(np.uint16)

    (leads,) = (arena.is_commander[kind] & is_built).nonzero()
    led, health = slot[leads], np.zeros(slots, np.float32)
    health[led] = units["health"][leads] / 100
    # Where the commander stands that each slot is out to destroy.
    quarry_x, quarry_z, hunters = np.zeros(slots, np.intp), np.zeros(slots, np.intp), led ^ 1
    quarry_x[hunters], quarry_z[hunters] = x[leads], z[leads]

    east, south = x - quarry_x[slot], z - quarry_z[slot]
    ring, rings = _SQUARED_RADII.searchsorted(east * east + south * south), len(THREAT_RADII) + 1
    strength = (arena.costs * arena.is_combat)[kind] * is_built
    force = np.bincount(slot * rings + ring, strength, slots * rings).reshape(-1, 2, rings)

    cells = (slot << 24 | x // _CELL_SQUARES << 12 | z // _CELL_SQUARES)[is_built]
    cells.sort()
    is_new = np.empty(len(cells), bool)
    is_new[:1], is_new[1:] = True, cells[1:] != cells[:-1]
    footprint = np.bincount(cells[is_new] >> 24, minlength=slots)

    income = observations.income
    return Summary(
        observations.frames,
        phases(arena, counts[:, OWN] + counts[:, ENEMY], earlier_phase),
        counts,
        unfinished.astype(np.uint8),
        (force[..., :-1].cumsum(axis=2) / arena.factory_cost).astype(np.float32),
        health.reshape(-1, 2),
        footprint.reshape(-1, 2).astype(np.float32),
        (income[..., METAL] + income[..., ENERGY] / ENERGY_PER_METAL).astype(np.float32, copy=False),
    )
