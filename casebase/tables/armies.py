"""The army that a decision asked for, and the army that was begun after it."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from casebase.domain.arena import Arena, UnitType
from casebase.domain.parameters import Strategy, is_liking, liking_name
from casebase.domain.recording import Decision, Recording
from casebase.features.summary import OWN

# The liking that applies to each role and way of moving, as in the plugin's shim/likings.hpp.
_LIKINGS = {
    "raider": "PREFER_RAIDERS",
    "assault": "PREFER_ASSAULT",
    "long_range": "PREFER_LONG_RANGE",
    "artillery": "PREFER_ARTILLERY",
    "anti_air": "PREFER_ANTI_AIR",
    "fighter": "PREFER_ANTI_AIR",
    "bot": "PREFER_BOTS",
    "vehicle": "PREFER_VEHICLES",
    "air": "PREFER_AIRCRAFT",
}
_CLEAR_LIKING = 0.3  # for a smaller difference, the planner builds no other factory
_MIXED_LIKING = 0.7  # a type whose liking is this far below the favourite's is no part of the wanted army
_BUDGETS = {"ARMY_BUDGET", "BASE_BUDGET"}


class Army(NamedTuple):
    asked: frozenset[UnitType]  # empty if the strategy likes all combat types about equally
    description: str | None  # of `asked`
    begun: Counter[UnitType] | None  # None in a team, since a recording does not tell whose a unit is

    @property
    def carried_out(self) -> float | None:
        if not (self.asked and self.begun):
            return None
        return sum(self.begun[kind] for kind in self.asked) / self.begun.total()


def adjusted_decisions(recording: Recording) -> dict[int, int]:
    """Maps each decision that only adjusts a strategy to the one that chose it. Both are numbers from 1."""
    adjusted: dict[int, int] = {}
    for number, made in enumerate(recording.decisions[1:], 2):
        if _only_adjusts(recording.decisions[number - 2], made):
            adjusted[number] = adjusted.get(number - 1, number - 1)
    return adjusted


def _only_adjusts(before: Decision, made: Decision) -> bool:
    if made.cases or not made.changed or made.strategy != before.strategy:
        return False
    # Without a name, only the parameters can tell that the strategy is still the same.
    return (
        made.changed.keys().isdisjoint(_LIKINGS.values()) and not any(map(is_liking, made.changed))
        if made.strategy
        else made.changed.keys() <= _BUDGETS
    )


def armies(recording: Recording) -> dict[int, Army]:
    """By the number of each decision that chose a strategy. It counts until the next such decision."""
    arena, adjusted = recording.arena, adjusted_decisions(recording)
    chosen = {number: made for number, made in enumerate(recording.decisions, 1) if number not in adjusted}
    begun = [Counter[UnitType]() for _ in chosen]
    frames, types = _first_seen(recording)
    # A decision answers the observation of its frame, so what that shows was begun before.
    places = np.searchsorted([made.frame for made in chosen.values()], frames) - 1
    for place, id in zip(places[places >= 0].tolist(), types[places >= 0].tolist(), strict=True):
        begun[place][arena.unit_types[id - 1]] += 1
    is_alone = all(seat.ally != recording.ours.ally for seat in recording.seats[1:])
    return {
        number: Army(
            asked := _asked(arena, made.parameters), _description(arena, asked), ours if is_alone else None
        )
        for (number, made), ours in zip(chosen.items(), begun, strict=True)
    }


def _first_seen(recording: Recording) -> tuple[np.ndarray, np.ndarray]:
    """The frame and type of each combat unit of ours that the observation before did not have. Ids are reused."""
    seen = recording.observations
    is_ours = (seen.units["side"] == OWN) & recording.arena.is_combat[seen.units["type"] - 1]
    units, steps = seen.units[is_ours], seen.owners[is_ours]
    keys = (units["id"].astype(np.int64) << 16 | units["type"]) * len(seen) + steps
    is_new = (steps > 0) & ~np.isin(keys - 1, keys)
    return seen.frames[steps[is_new]], units["type"][is_new]


def _combat_types(arena: Arena) -> list[UnitType]:
    return [kind for kind in arena.unit_types if arena.is_combat[kind.id - 1]]


def _asked(arena: Arena, strategy: Strategy) -> frozenset[UnitType]:
    """As in the planner, a positive liking for a single type overrules those for roles and ways of moving."""
    named = {kind: strategy.get(liking_name(kind.name), 0) for kind in _combat_types(arena)}
    if (best := max(named.values(), default=0)) > 0:
        return frozenset(kind for kind, liking in named.items() if liking > max(best - _MIXED_LIKING, 0))
    likings = {
        kind: liking + sum(strategy.get(_LIKINGS.get(trait, ""), 0) for trait in (kind.role, kind.motion))
        for kind, liking in named.items()
    }
    best = max(likings.values(), default=0)
    asked = frozenset(kind for kind, liking in likings.items() if round(best - liking, 3) < _CLEAR_LIKING)
    return asked if len(asked) < len(likings) else frozenset()


def _description(arena: Arena, asked: frozenset[UnitType]) -> str | None:
    """By roles or by ways of moving where either is exact, else by both, and else by the units' titles."""
    others = set(_combat_types(arena)) - asked

    def words(kinds: frozenset[UnitType] | set[UnitType], traits: tuple[str, ...]) -> set[str]:
        return {" ".join(getattr(kind, trait) for trait in traits).replace("_", "-") for kind in kinds}

    exact = [
        words(asked, traits)
        for traits in (("role",), ("motion",), ("role", "motion"))
        if words(asked, traits).isdisjoint(words(others, traits))
    ]
    shortest = min(exact, key=len, default={kind.title for kind in asked})
    return ", ".join(sorted(shortest)) or None
