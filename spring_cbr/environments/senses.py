"""What an agent observes: named features that are the same for any game, and on request the units."""

from functools import lru_cache
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from bridge.match.planning import LONGEST_MINUTES
from casebase.domain.arena import ENERGY_PER_METAL, MAX_UNIT_TYPES, Arena, unpack_arena
from casebase.domain.arrays import Floats
from casebase.domain.clock import minutes
from casebase.domain.errors import UserError
from casebase.domain.observations import ELMOS_PER_SQUARE, MAX_UNITS
from casebase.features.fitness import FITNESS_PER_LOGIT
from casebase.features.situations import ARMY_GROUPS
from casebase.features.summary import (
    ENEMY,
    ENERGY,
    FOOTPRINT_CELL,
    INNER_RADIUS,
    METAL,
    OUTER_RADIUS,
    OWN,
    PHASE_NAMES,
)
from casebase.policies.base import Situation

GROUPS = ARMY_GROUPS | {
    "scouts": ("scout",),
    "builders": ("builder", "assistant"),
    "factories": ("factory",),
    "mines": ("extractor",),
    "power": ("power",),
    "support": ("support", "radar"),
}
_OF_THE_MATCH = ("is_opening", "minute", "phase", "lead", "fitness_logit")
_OF_A_SIDE = (
    *GROUPS,
    "unfinished",
    "metal_income",
    "energy_income",
    "footprint",
    "commander_health",
    "threat_near",
    "threat_far",
)
FEATURES = (*_OF_THE_MATCH, *(f"{side}_{name}" for side in ("own", "enemy") for name in _OF_A_SIDE))
UNIT_COLUMNS = ("type", "is_enemy", "health", "is_finished", "x", "z")

LARGEST = 10_000  # an amount is cut off there, since learners want finite bounds
_USUAL_ROWS = 256
_BOUNDS = {
    "is_opening": (0, 1),
    "minute": (0, LONGEST_MINUTES),
    "phase": (0, len(PHASE_NAMES) - 1),
    "lead": (-1, 1),
    "fitness_logit": (-LARGEST, LARGEST),
    **{f"{side}_{name}": (0, 1) for side in ("own", "enemy") for name in ("footprint", "commander_health")},
}
_LOWEST, _HIGHEST = np.array([_BOUNDS.get(name, (0, LARGEST)) for name in FEATURES], np.float32).T


class Senses:
    def __init__(self, units: bool | int) -> None:
        if not (isinstance(units, int | np.integer) and 0 <= int(units) <= MAX_UNITS):
            raise UserError(f"units is {units!r}. Give True, False, or a number of rows up to {MAX_UNITS}.")
        self._rows = _USUAL_ROWS if units is True else int(units)

    def parts(self) -> dict[str, spaces.Space[Any]]:
        highest = np.ones((self._rows, len(UNIT_COLUMNS)), np.float32)
        highest[:, UNIT_COLUMNS.index("type")] = MAX_UNIT_TYPES
        return {"features": spaces.Box(_LOWEST, _HIGHEST)} | (
            {"units": spaces.Box(0, highest)} if self._rows else {}
        )

    def observe(self, arena: Arena, situation: Situation) -> dict[str, Any]:
        table = {"units": self._units(arena, situation)} if self._rows else {}
        return {"features": features(arena, situation), **table}

    def remarks(self, situation: Situation) -> dict[str, int]:
        count = 0 if situation.observation is None else len(situation.observation.units)
        return {"units_left_out": max(count - self._rows, 0)} if self._rows else {}

    def _units(self, arena: Arena, situation: Situation) -> NDArray[np.float32]:
        """The commanders and then the dearest come first, so that those which do not fit matter least."""
        table = np.zeros((self._rows, len(UNIT_COLUMNS)), np.float32)
        if situation.observation is not None:
            units = situation.observation.units
            rank = np.where(arena.is_commander, np.inf, arena.costs)[units["type"] - 1]
            units = units[np.argsort(-rank, kind="stable")[: self._rows]]
            east, south = ELMOS_PER_SQUARE / arena.width, ELMOS_PER_SQUARE / arena.height
            shares = (
                units["side"],
                units["health"] / 100,
                units["built"],
                units["x"] * east,
                units["z"] * south,
            )
            table[: len(units)] = np.column_stack([units["type"], np.clip(shares, 0, 1).T])
        return table


def lead(arena: Arena, situation: Situation) -> float:
    """From -1 to 1: the difference in what the sides have standing, by cost, over their sum."""
    if situation.summary is None:
        return 0.0
    worth = situation.summary.counts[0] @ arena.investment + arena.factory_cost
    return float((worth[OWN] - worth[ENEMY]) / worth.sum())


def features(arena: Arena, situation: Situation) -> NDArray[np.float32]:
    return _features(arena, situation).clip(_LOWEST, _HIGHEST).astype(np.float32)


def _features(arena: Arena, situation: Situation) -> Floats:
    summary, observation = situation.summary, situation.observation
    if summary is None or observation is None:
        return np.array([name == "is_opening" for name in FEATURES], float)
    income = observation.income[0].clip(0) * 60 / arena.factory_cost
    of_each_side = [
        summary.counts[0] @ group_worths(arena.packed),
        summary.unfinished[0] @ arena.investment / arena.factory_cost,
        income[:, METAL],
        income[:, ENERGY] / ENERGY_PER_METAL,
        summary.footprint[0] * (FOOTPRINT_CELL**2 / (arena.width * arena.height)),
        summary.commander[0],
        summary.threat[0][:, [INNER_RADIUS, OUTER_RADIUS]],
    ]
    standing = lead(arena, situation), np.nan_to_num(situation.fitness) / FITNESS_PER_LOGIT
    return np.append([0, minutes(situation.frame), situation.phase, *standing], np.column_stack(of_each_side))


@lru_cache(16)
def group_worths(packed_arena: bytes) -> Floats:
    """[type, group], in first factories' costs."""
    arena = unpack_arena(packed_arena)
    members = np.column_stack([arena.has_role(*roles) for roles in GROUPS.values()])
    return np.asarray(members * (arena.investment / arena.factory_cost)[:, None])
