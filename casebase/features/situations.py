"""How each side has been playing, and a situation as a row of comparable numbers."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import Arena, MapTraits, unpack_arena
from casebase.domain.arrays import Flags, Floats
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.features.fitness import FITNESS_PER_LOGIT
from casebase.features.summary import ENEMY, OUTER_RADIUS, OWN, Summary

DISCOUNT = 0.985  # for each observation; an event's weight halves in just over three minutes
_USUAL_MAP = MapTraits(distance=3000, metal=16, water=0)

ARMY_GROUPS = {
    "raiders": ("raider",),
    "assault": ("assault",),
    "long_range": ("long_range",),
    "artillery": ("artillery",),
    "anti_air": ("anti_air", "fighter", "air_defence"),
    "aircraft": ("bomber", "gunship"),
    "towers": ("defence",),
}
_OTHER_GROUPS = {
    "mines": ("extractor",),
    "builders": ("builder",),
    "storage": ("support",),
    "scouts": ("scout",),
}
FACTORY_GROUPS = ("bot", "vehicle", "air")
TRAIT_NAMES = (
    *ARMY_GROUPS,
    *_OTHER_GROUPS,
    *(f"{motion}_factories" for motion in FACTORY_GROUPS),
    "advanced",
    "pressure",
    *(f"standing_{group}" for group in ARMY_GROUPS),
)
FACTORY_TRAITS = slice(TRAIT_NAMES.index("bot_factories"), TRAIT_NAMES.index("advanced"))
ARMY, BASE = range(2)
STANDING_TRAITS = slice(-len(ARMY_GROUPS), None)


@lru_cache(16)
def _group_values(packed_arena: bytes) -> Floats:
    """[type, group]: what one unit adds to each group, in first factories' costs."""
    arena = unpack_arena(packed_arena)

    def makes(motion: str) -> Flags:
        fighters = {
            kind.id for kind in arena.unit_types if kind.motion == motion and arena.is_combat[kind.id - 1]
        }
        return np.array(
            [2 * len(fighters.intersection(kind.builds)) >= len(kind.builds) - 2 for kind in arena.unit_types]
        )

    members = [arena.has_role(*roles) for roles in (ARMY_GROUPS | _OTHER_GROUPS).values()]
    members += [arena.is_factory & makes(motion) for motion in FACTORY_GROUPS]
    members.append((arena.levels > 1) & (arena.is_factory | arena.is_combat))
    return np.stack(members, axis=1) * (arena.investment / arena.factory_cost)[:, None]


def army_types(arena: Arena) -> Flags:
    """Those that move and do not build."""
    return np.array([kind.speed > 0 and not kind.builds for kind in arena.unit_types])


@lru_cache(16)
def _spending_values(packed_arena: bytes) -> Floats:
    arena = unpack_arena(packed_arena)
    is_army = army_types(arena)
    return np.asarray(np.column_stack([is_army, ~is_army]) * arena.investment[:, None])


def spending(arena: Arena, summary: Summary) -> Floats:
    """[observation, side, ARMY or BASE]: the cost of what stands or is begun. Builders count as base."""
    return np.asarray((summary.counts + summary.unfinished) @ _spending_values(arena.packed))


class BehaviourTracker:
    """Takes a match's summaries in order, one at a time or all at once."""

    def __init__(self, arena: Arena) -> None:
        self._values = _group_values(arena.packed)
        self._counts: NDArray[np.integer] = np.zeros((1, 2, len(arena.unit_types)), np.int32)
        self._memory = np.zeros((2, self._values.shape[1] + 1))

    def traits(self, *summaries: Summary) -> Floats:
        """[observation, side, trait]. Square roots, so that the first unit of a kind says more than the tenth."""
        # What is still being built gives a plan away soonest.
        counts = np.concatenate([self._counts, *(each.counts + each.unfinished for each in summaries)])
        pressure = np.concatenate([each.threat for each in summaries])[..., OUTER_RADIUS, None]
        built = np.maximum(counts[1:] - counts[:-1], 0) @ self._values
        events = np.concatenate([built, (1 - DISCOUNT) * pressure], axis=2)
        for event in events:
            event += DISCOUNT * self._memory
            self._memory = event
        self._counts = counts[-1:]
        standing = counts[1:] @ self._values[:, : len(ARMY_GROUPS)]
        return np.asarray(np.sqrt(np.concatenate([events, standing], axis=2)))


TIME, LEAD, IS_OPENING = range(3)
MAP = slice(IS_OPENING + 1, IS_OPENING + 1 + len(MapTraits._fields))
OWN_ARMY = slice(MAP.stop, MAP.stop + len(ARMY_GROUPS))
OWN_FACTORIES = slice(OWN_ARMY.stop, OWN_ARMY.stop + len(FACTORY_GROUPS))
ENEMY_ARMY = slice(OWN_FACTORIES.stop, OWN_FACTORIES.stop + len(ARMY_GROUPS))
ENEMY_FACTORIES = slice(ENEMY_ARMY.stop, ENEMY_ARMY.stop + len(FACTORY_GROUPS))
MEMBERSHIPS = slice(ENEMY_FACTORIES.stop, None)  # one for each strategy of the opponent model
OWN_FORCES = slice(OWN_ARMY.start, OWN_FACTORIES.stop)
ENEMY_FORCES = slice(ENEMY_ARMY.start, ENEMY_FACTORIES.stop)  # these mean the same in every case base
ABOUT_THE_OPPONENT = slice(ENEMY_ARMY.start, None)


def column_names(kinds_of_opponent: Sequence[str]) -> list[str]:
    forces = [*ARMY_GROUPS, *TRAIT_NAMES[FACTORY_TRAITS]]
    of_the_sides = [f"{side}_{group}" for side in ("own", "enemy") for group in forces]
    of_the_map = [f"map_{trait}" for trait in MapTraits._fields]
    return [
        "time",
        "lead",
        "is_opening",
        *of_the_map,
        *of_the_sides,
        *(f"like {kind}" for kind in kinds_of_opponent),
    ]


def map_columns(arena: Arena) -> Floats:
    """All 0 on a usual map, and on one whose traits are not known."""
    distance, metal, water = arena.map_traits or _USUAL_MAP
    # Water matters once it leaves hardly a way round.
    return np.array([*np.log(np.maximum([distance, metal], 1) / _USUAL_MAP[:2]) / 2, water**4])


def describe(
    arena: Arena, frames: NDArray[np.int64], fitness: Floats, traits: Floats, memberships: Floats
) -> Floats:
    """[observation, column]. `traits` is [observation, side, trait], with our side first."""
    rows = np.empty((len(frames), MEMBERSHIPS.start + memberships.shape[1]))
    rows[:, TIME] = np.log1p(frames / FRAMES_PER_MINUTE)
    rows[:, LEAD] = np.tanh(fitness / FITNESS_PER_LOGIT / 2)
    rows[:, IS_OPENING] = frames < FRAMES_PER_MINUTE / 2
    rows[:, MAP] = map_columns(arena)
    # A factory is there or not; how long ago it was built does not matter.
    armies, factories = traits[..., STANDING_TRAITS] / 2, traits[..., FACTORY_TRAITS] > 0.05
    rows[:, OWN_ARMY], rows[:, ENEMY_ARMY] = armies[:, OWN], armies[:, ENEMY]
    rows[:, OWN_FACTORIES], rows[:, ENEMY_FACTORIES] = factories[:, OWN], factories[:, ENEMY]
    rows[:, MEMBERSHIPS] = memberships
    return rows
