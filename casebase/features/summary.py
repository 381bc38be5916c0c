"""What an observation comes to before any learned weight is applied."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import ENERGY_PER_METAL, Arena
from casebase.domain.observations import ELMOS_PER_SQUARE, Observations
from casebase.features.phases import phases

VERSION = 2  # goes up when a summary would come out differently, so that cached ones are made again
THREAT_RADII = (400, 800, 1600)  # elmos
FOOTPRINT_CELL = 256  # elmos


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

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "Summary":
        return Summary(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: list["Summary"]) -> "Summary":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def summarise(arena: Arena, observations: Observations, earlier_phase: int = 0) -> Summary:
    slots, kinds = 2 * len(observations), len(arena.unit_types)
    built = np.flatnonzero(observations.units["built"])
    units = np.take(observations.units, built)
    # A slot is one side in one observation.
    slot = 2 * observations.owners[built] + units["side"]
    kind = units["type"].astype(np.intp) - 1
    x, z = (units[axis].astype(np.int32) * ELMOS_PER_SQUARE for axis in "xz")

    counts = np.bincount(slot * kinds + kind, minlength=slots * kinds).astype(np.uint16).reshape(-1, 2, kinds)

    sites = np.flatnonzero(observations.units["built"] == 0)
    begun = np.take(observations.units, sites)
    places = (2 * observations.owners[sites] + begun["side"]) * kinds + begun["type"] - 1
    unfinished = np.bincount(places, minlength=slots * kinds).astype(np.uint8).reshape(-1, 2, kinds)

    leads = np.flatnonzero(arena.is_commander[kind])
    commander = np.zeros((3, slots))
    commander[:, slot[leads]] = x[leads], z[leads], units["health"][leads] / 100

    fights = np.flatnonzero(arena.is_combat[kind])
    own = slot[fights]
    squared = (x[fights] - commander[0, own ^ 1]) ** 2 + (z[fights] - commander[1, own ^ 1]) ** 2
    rings = len(THREAT_RADII) + 1
    ring = np.searchsorted(np.square(THREAT_RADII), squared)
    force = np.bincount(own * rings + ring, arena.costs[kind[fights]], slots * rings).reshape(-1, 2, rings)

    cells = np.sort(slot << 24 | x // FOOTPRINT_CELL << 12 | z // FOOTPRINT_CELL)
    footprint = np.bincount(cells[np.diff(cells, prepend=-1) > 0] >> 24, minlength=slots)

    return Summary(
        observations.frames,
        phases(arena, counts, earlier_phase),
        counts,
        unfinished,
        (force[..., :-1].cumsum(axis=2) / arena.factory_cost).astype(np.float32),
        commander[2].reshape(-1, 2).astype(np.float32),
        footprint.reshape(-1, 2).astype(np.float32),
        (observations.income[..., 0] + observations.income[..., 1] / ENERGY_PER_METAL).astype(np.float32),
    )
