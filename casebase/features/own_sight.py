"""A match as the observer's team knows it: its own units, and the enemies that it sees or remembers."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.observations import ELMOS_PER_SQUARE, UNIT, Observations, Sight, joined_units
from casebase.features.situations import BehaviourTracker, spending
from casebase.features.summary import ENEMY, OWN, Summary

_REMEMBERED_FRAMES = FRAMES_PER_MINUTE  # of a unit that can move
_SURE_SIGHT = 0.6  # of a unit's sight; hills may hide the rest
_OUR_BITS = np.uint8(Sight.OURS | Sight.OUR_RADAR | Sight.OURS_KNOWN)
_IN_SIGHT, _REMEMBERED = np.uint8(Sight.OURS), np.uint8(Sight.OURS_KNOWN)
_FITNESS_LIMIT = 60


class OwnSight:
    """Takes a match's observations in order. It never reads a row that the team cannot see."""

    def __init__(self, arena: Arena) -> None:
        kinds = arena.unit_types
        self._is_commander = np.append(False, arena.is_commander)
        self._stays = np.array([False, *(kind.speed == 0 for kind in kinds)])
        self._reach = np.array([0, *(_SURE_SIGHT * kind.sight / ELMOS_PER_SQUARE for kind in kinds)])
        self._apparent_type = np.array([0, *(kind.disguise or kind.id for kind in kinds)])
        self._hides_health = np.array([False, *(kind.hides_health for kind in kinds)])
        self._deceives = any(kind.disguise or kind.hides_health for kind in kinds)
        self._known, self._seen_at = np.empty(0, UNIT), np.empty(0, np.int64)

    def view(self, observation: Observations) -> Observations:
        """A remembered unit stands where it was last seen, without the flag `Sight.OURS`. The enemy's income is 0."""
        frame, units = int(observation.frames[0]), observation.units
        flags = np.zeros(len(units), np.uint8) if observation.sight is None else observation.sight & _OUR_BITS
        is_own = units["side"] == OWN
        if self._deceives:
            units = units.copy()
            units["type"][~is_own] = self._apparent_type[units["type"][~is_own]]
            units["health"][~is_own & self._hides_health[units["type"]]] = 100
        is_shown = is_own | (flags & _IN_SIGHT > 0)
        shown, enemies = units.compress(is_shown), units.compress(is_shown & ~is_own)
        is_kept = self._still_believed(frame, shown)
        remembered = self._known.compress(is_kept)
        self._known = joined_units([enemies, remembered])
        self._seen_at = np.concatenate([np.full(len(enemies), frame), self._seen_at[is_kept]])
        rows = joined_units([shown, remembered])
        flags = np.concatenate([flags[is_shown], _REMEMBERED.repeat(len(remembered))])
        order = rows["id"].argsort(kind="stable")
        stock = None if observation.stock is None else _ours_only(observation.stock)
        return Observations(
            observation.frames,
            np.array([len(rows)]),
            rows.take(order),
            _ours_only(observation.income),
            flags[order],
            stock,
        )

    def _still_believed(self, frame: int, shown: NDArray[np.void]) -> NDArray[np.bool_]:
        is_listed = np.zeros(1 << 16, bool)
        is_listed[shown["id"]] = True
        is_kept = ~is_listed[self._known["id"]]
        if is_kept.any():
            hidden = self._known.compress(is_kept)
            ours = shown.compress((shown["side"] == OWN) & (shown["built"] > 0))
            east, south = (np.subtract.outer(hidden[axis], ours[axis], dtype=np.float32) for axis in "xz")
            is_watched = (np.hypot(east, south) < self._reach[ours["type"]]).any(axis=1)
            is_fresh = self._stays[hidden["type"]] | (frame - self._seen_at[is_kept] <= _REMEMBERED_FRAMES)
            is_kept[is_kept] = self._is_commander[hidden["type"]] | (is_fresh & ~is_watched)
        return np.asarray(is_kept)


def _ours_only(by_side: NDArray[np.float32]) -> NDArray[np.float32]:
    hidden = by_side.copy()
    hidden[:, ENEMY] = 0
    return hidden


def as_seen(arena: Arena, observations: Observations) -> Observations:
    sight = OwnSight(arena)
    return Observations.joined([sight.view(observations[step]) for step in range(len(observations))])


def with_commander_assumed(seen: Summary) -> Summary:
    """An enemy commander that has not been seen is taken to be unhurt, and out of reach."""
    commander, threat = seen.commander.copy(), seen.threat.copy()
    is_unseen = commander[:, ENEMY] == 0
    commander[is_unseen, ENEMY], threat[is_unseen, OWN] = 1, 0
    return replace(seen, commander=commander, threat=threat)


class SeenTracker:
    """Takes the summaries of what was seen in order, one at a time or all at once."""

    def __init__(self, arena: Arena) -> None:
        self._arena, self._behaviour = arena, BehaviourTracker(arena)

    def clues(self, seen: Summary, fitness: Floats) -> Floats:
        """[observation, clue]: all that the unseen is estimated from. `fitness` is that of the seen alone."""
        by_side = [
            self._behaviour.traits(seen),
            np.log1p(seen.threat),
            np.sqrt(spending(self._arena, seen) / self._arena.factory_cost),
            seen.commander[..., None],
        ]
        return np.column_stack(
            [
                np.concatenate(by_side, axis=2).reshape(len(seen), -1),
                np.log1p(seen.economy[:, OWN].clip(0)),
                np.log1p(seen.frames / FRAMES_PER_MINUTE),
                fitness.clip(-_FITNESS_LIMIT, _FITNESS_LIMIT) / 10,
            ]
        )
