"""When a match is hopeless. It is judged by costs and by the team's own sight, so it needs no case base."""

import numpy as np

from casebase.domain.arena import Arena
from casebase.domain.observations import ELMOS_PER_SQUARE, Observations, Sight
from casebase.features.own_sight import OwnSight
from casebase.features.summary import ENEMY, OWN

_PATIENCE = 3  # observations in a row
_BLAST = 800  # elmos; in some games a commander that gives up would take a nearby one with it


class Resignation:
    """Takes a match's observations in order."""

    def __init__(self, arena: Arena) -> None:
        self._arena, self._sight = arena, OwnSight(arena)
        self._can_recover = arena.is_combat | np.array([bool(kind.builds) for kind in arena.unit_types])
        self._hopeless_for = 0

    def is_due(self, observation: Observations) -> bool:
        seen = self._sight.view(observation)
        self._hopeless_for = self._hopeless_for + 1 if self._is_hopeless(seen) else 0
        return self._hopeless_for >= _PATIENCE and not self._commanders_meet(seen)

    def _is_hopeless(self, seen: Observations) -> bool:
        """A bot that holds back for a difficulty is far behind on purpose, but it keeps its factory."""
        arena, finished = self._arena, seen.units[seen.units["built"] > 0]
        ours, theirs = (finished["type"][finished["side"] == side] - 1 for side in (OWN, ENEMY))
        if arena.is_factory[ours].any():
            return False
        their_army = arena.investment[theirs[arena.is_combat[theirs]]].sum()
        is_overrun = their_army > arena.investment[ours].sum() + arena.factory_cost
        return bool(is_overrun or not self._can_recover[ours].any())

    def _commanders_meet(self, seen: Observations) -> bool:
        assert seen.sight is not None
        units = seen.units
        is_commander = self._arena.is_commander[units["type"] - 1]
        ours = units[is_commander & (units["side"] == OWN)]
        theirs = units[is_commander & (units["side"] == ENEMY) & (seen.sight & Sight.OURS > 0)]
        east, south = (np.subtract.outer(ours[axis], theirs[axis], dtype=float) for axis in "xz")
        return bool((np.hypot(east, south) * ELMOS_PER_SQUARE < _BLAST).any())
