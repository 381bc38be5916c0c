"""The army that the enemy is expected to have, from the units and the factories that the team has seen."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import Arena, unpack_arena
from casebase.domain.arrays import Flags, Floats, Indices, read_only
from casebase.models.unit_worth import Worth, fighting_types
from casebase.policies.army.mixture import Enemy

_FADING = 0.95  # for each observation; a sighting's weight halves in about a minute
_FORGOTTEN = 0.1  # of a unit
_FACTORY_HINT = 0.3  # first factories' costs that a factory adds to the expected army
_TOWERS_WEIGHT = 0.3  # of their cost, since an army can often keep away from them


@lru_cache(4)
def _build_table(packed_arena: bytes) -> NDArray[np.bool_]:
    kinds = unpack_arena(packed_arena).unit_types
    makes = np.zeros((len(kinds), len(kinds)), bool)
    for kind in kinds:
        makes[kind.id - 1, [id - 1 for id in kind.builds if 0 < id <= len(kinds)]] = True
    return read_only(makes)


def build_table(arena: Arena) -> NDArray[np.bool_]:
    """[maker, product]"""
    return _build_table(arena.packed)


def fighters_of(arena: Arena, makers: Flags | Indices) -> Indices:
    """The combat types that any of these types can build."""
    return np.flatnonzero(build_table(arena)[makers].any(axis=0) & arena.is_combat)


class Sightings:
    def __init__(self, arena: Arena, worth: Worth) -> None:
        self._arena = arena
        self._weights = arena.costs * np.where(arena.is_combat, 1, _TOWERS_WEIGHT * fighting_types(arena))
        # Anti-air comes only in answer to aircraft, however often it has fought.
        is_unprompted = arena.is_combat & ~arena.has_role("anti_air", "fighter")
        self._popularity = is_unprompted * (worth.evidence.sum(axis=1) + 1)
        self.counts = np.zeros(len(arena.unit_types))  # of each type, fading

    def add(self, counts: NDArray[np.uint16]) -> None:
        """Takes the enemy's units of every observation, with the unfinished ones."""
        self.counts = np.maximum(_FADING * self.counts * (self.counts > _FORGOTTEN), counts)

    def enemy(self) -> Enemy | None:
        """None until it has shown a fighter or a factory. A factory is expected to make what such ones mostly did."""
        arena, makes, expected = self._arena, build_table(self._arena), self.counts * self._weights
        factories = arena.is_factory & (self.counts >= 1)
        for usual in makes[factories] * self._popularity:
            expected += _FACTORY_HINT * arena.factory_cost * usual / max(usual.sum(), 1)
        if not expected[arena.is_combat].any():
            return None
        unseen_factories = makes[:, arena.is_combat & (self.counts > 0)].any(axis=1)
        return Enemy(expected / expected.sum(), fighters_of(arena, factories | unseen_factories))

    def in_words(self) -> str:
        """The fighters if it has shown any, or else its factories."""
        arena, costs = self._arena, self.counts * self._weights
        if costs[arena.is_combat].any():
            return f"the enemy's {mixture_in_words(arena, costs)}"
        titles = (
            arena.unit_types[each].title for each in np.flatnonzero(arena.is_factory & (self.counts >= 1))
        )
        return f"what the enemy's {' and '.join(dict.fromkeys(titles))} can make"


def mixture_in_words(arena: Arena, costs: Floats) -> str:
    """Its three largest parts, with their shares of its cost."""
    shares = costs / costs.sum()
    first, *others = map(int, np.argsort(-shares, kind="stable")[:3])
    if not (others := [each for each in others if shares[each] >= 0.1]):
        return arena.unit_types[first].title
    *parts, last = (f"{arena.unit_types[each].title} ({shares[each]:.0%})" for each in (first, *others))
    return f"{', '.join(parts)} and {last}"
