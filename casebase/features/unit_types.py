"""Matches the unit types of two arenas by name. A map may bring types of its own, which shifts the ids."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import Arena

_Number = TypeVar("_Number", bound=np.generic)
_FACTS = ("metal", "energy", "health", "speed", "range", "damage", "build_time", "build_power", "sight")


def type_names(arena: Arena) -> list[str]:
    return [kind.name for kind in arena.unit_types]


def changed_types(before: Arena, after: Arena) -> dict[str, list[str]]:
    """The facts that differ, for each type that both have. A file of version 1 knows only the first five."""
    facts = (
        _FACTS if all(any(kind.sight for kind in each.unit_types) for each in (before, after)) else _FACTS[:5]
    )
    earlier = {kind.name: kind for kind in before.unit_types}
    changed = {
        kind.name: [
            fact.replace("_", " ")
            for fact in facts
            if not math.isclose(getattr(kind, fact), getattr(earlier[kind.name], fact), rel_tol=1e-4)
        ]
        for kind in after.unit_types
        if earlier.get(kind.name, kind) != kind
    }
    return {name: facts for name, facts in changed.items() if facts}


def in_order_of(target: Arena, source: Arena, values: NDArray[_Number]) -> NDArray[_Number]:
    """Lays a last axis of `source`'s types out for `target`. A type that `source` lacks gets 0."""
    places = {name: place for place, name in enumerate(type_names(source))}
    padded = np.concatenate([values, np.zeros_like(values[..., :1])], axis=-1)
    return padded.take([places.get(name, len(places)) for name in type_names(target)], axis=-1)


def with_all_types(arena: Arena, others: Iterable[Arena]) -> Arena:
    """`arena`, with the types that only the others have after its own."""
    kinds, ids = list(arena.unit_types), {kind.name: kind.id for kind in arena.unit_types}
    for other in others:
        added = [kind for kind in other.unit_types if kind.name not in ids]
        ids |= {kind.name: id for id, kind in enumerate(added, len(kinds) + 1)}
        renumbered = {kind.id: ids[kind.name] for kind in other.unit_types}
        kinds += [
            replace(
                kind,
                id=ids[kind.name],
                disguise=renumbered.get(kind.disguise, 0),
                builds=tuple(renumbered[id] for id in kind.builds if id in renumbered),
            )
            for kind in added
        ]
    return replace(arena, unit_types=tuple(kinds))
