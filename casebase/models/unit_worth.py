"""What each type of fighting unit is worth against each other one, for its cost.

A *rate* is how quickly one type destroys another: the victim's cost, for each of the attacker's own. The unit
definitions give a first guess, and the harm that was done in recorded matches corrects it.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from casebase.domain.arena import COMBAT_ROLES, TOWER_ROLES, Arena, UnitType, unpack_arena
from casebase.domain.arrays import Flags, Floats, Indices, read_only
from casebase.features.training_match import TrainingMatch
from casebase.features.unit_types import with_all_types

_Pairs = tuple[Indices, Indices]  # the places of the attackers and of their victims

_RARELY = 0.02  # times the rate, against a target that a role is not made for
_BALANCE = 0.5  # the power of what the definitions suggest, since a game's maker balances more than they show
# The harm, in first factories' costs, that each factor of a correction must rest on to count half.
_DOUBTS = (2.0, 2.0, 2.0, 4.0)
_SWEEPS, _ROUNDS = 12, 3


def fighting_types(arena: Arena) -> Flags:
    return arena.has_role(*COMBAT_ROLES, *TOWER_ROLES)


@lru_cache(4)
def _defined_rates(packed_arena: bytes) -> Floats:
    """[attacker, victim], about 1 between ordinary units."""
    arena = unpack_arena(packed_arena)
    fights, costs = fighting_types(arena), arena.costs.clip(1)
    damage, health, reach = np.array([(kind.damage, kind.health, kind.range) for kind in arena.unit_types]).T

    def unusual(values: Floats) -> Floats:
        values = values.clip(1e-3)
        return np.asarray(values / np.median(values[fights] if fights.any() else values)).clip(1 / 4, 4)

    outranges = np.divide.outer(reach.clip(1), reach.clip(1)).clip(1 / 2, 2)
    rates = (np.outer(unusual(damage / costs), 1 / unusual(health / costs)) * outranges) ** _BALANCE
    flies = np.array([kind.motion == "air" for kind in arena.unit_types])
    aims = arena.has_role("anti_air", "fighter", "air_defence")[:, None] == flies
    return np.asarray(rates * np.where(aims, 1, _RARELY))


class Exchange(NamedTuple):
    """The harm that one type did to another, in first factories' costs. Types are named, so any map can use it."""

    attacker: str
    victim: str
    done: float
    expected: float  # by the definitions, in the same fights


Exchanges = tuple[Exchange, ...]


class Worth(NamedTuple):
    """Over all unit types of an arena."""

    rates: Floats  # [attacker, victim]
    evidence: Floats  # [type, type]: the harm that the two did to each other

    @property
    def ratios(self) -> Floats:
        """[type, enemy type]: the cost of the second that the first is a match for, for each of its own."""
        return np.asarray(np.sqrt(self.rates / self.rates.T))


def worth_in(arena: Arena, exchanges: Exchanges) -> Worth:
    return _worth(arena.packed, exchanges)


@lru_cache(4)
def _worth(packed_arena: bytes, exchanges: Exchanges) -> Worth:
    arena = unpack_arena(packed_arena)
    pairs, done, expected = _as_arrays(exchanges, arena)
    harm = np.zeros((len(arena.unit_types),) * 2)
    harm[pairs] = done
    rates = _defined_rates(packed_arena) * _corrections(arena, pairs, done, expected)
    return Worth(read_only(rates), read_only(harm + harm.T))


def _as_arrays(exchanges: Sequence[Exchange], arena: Arena) -> tuple[_Pairs, Floats, Floats]:
    """Without the types that the arena lacks."""
    places = {kind.name: place for place, kind in enumerate(arena.unit_types)}
    rows = [(places[a], places[b], *harm) for a, b, *harm in exchanges if a in places and b in places]
    attackers, victims, done, expected = np.reshape(rows, (-1, 4)).T
    return (attackers.astype(np.intp), victims.astype(np.intp)), done, expected


def _corrections(arena: Arena, pairs: _Pairs, done: Floats, expected: Floats) -> Floats:
    """[attacker, victim]: a product of factors for the attacker, the victim, their roles and the pair itself.

    So a pair that has seldom met borrows from each type's other fights, and from the other types of those roles.
    """
    count = len(arena.unit_types)
    _, roles = np.unique([kind.role for kind in arena.unit_types], return_inverse=True)
    rows, columns = np.indices((count, count))
    groupings = [rows, columns, roles[rows] * count + roles[columns], rows * count + columns]
    factors, fitted = [np.ones(each.max() + 1) for each in groupings], expected
    for _ in range(_SWEEPS):
        for factor, grouping, doubt in zip(factors, groupings, _DOUBTS, strict=True):
            group = grouping[pairs]
            others = fitted / factor[group]
            factor[:] = np.bincount(group, done, len(factor)) + doubt
            factor /= np.bincount(group, others, len(factor)) + doubt
            fitted = others * factor[group]
    return np.asarray(np.prod([each[by] for each, by in zip(factors, groupings, strict=True)], axis=0))


def learn_exchanges(matches: Sequence[TrainingMatch], earlier: Exchanges = ()) -> Exchanges:
    """Adds the matches' fights to the `earlier` ones. A match that had no referee to count the harm adds nothing."""
    # Squads beat AAI's groups whatever their units are, so both armies must have been led alike.
    told = [each for each in matches if each.harms and each.sides[0].has_squads == each.opponent.has_squads]
    if not told:
        return earlier
    arena = with_all_types(told[0].arena, {each.arena.rules: each.arena for each in told}.values())
    fights = [_as_arrays(_exchanges_in(each), arena) for each in told]
    exchanges, (known, *amounts) = earlier, _as_arrays(earlier, arena)
    # How hard a match was fought and what its units are worth explain each other, so they are fitted in turn.
    for _ in range(_ROUNDS):
        corrections = _corrections(arena, *_as_arrays(exchanges, arena))
        totals = np.zeros((2, *corrections.shape))
        totals[:, *known] = amounts
        for pairs, done, expected in fights:
            fierceness = done.sum() / max((expected * corrections[pairs]).sum(), 1e-9)
            totals[:, *pairs] += done, expected * fierceness
        exchanges = _listed(arena.unit_types, *totals.round(3))
    return exchanges


def _listed(kinds: Sequence[UnitType], done: Floats, expected: Floats) -> Exchanges:
    return tuple(
        Exchange(kinds[a].name, kinds[b].name, float(done[a, b]), float(expected[a, b]))
        for a, b in np.argwhere(expected > 0).tolist()
    )


def _exchanges_in(match: TrainingMatch) -> Exchanges:
    """A type is expected to do harm by its share of all that stood while units died, spread over its enemies."""
    arena = match.arena
    (types,) = np.nonzero(fighting_types(arena) & match.summary.counts.any(axis=(0, 1)))
    armies = match.summary.counts[..., types] * arena.costs[types]
    before = armies[:-1]
    dying = (before - armies[1:]).clip(0).sum(axis=(1, 2)) / before.sum(axis=(1, 2)).clip(1)
    shares = before / before.sum(axis=2, keepdims=True).clip(1)
    met = np.einsum("o,osa,osb->ab", dying, before, shares[:, ::-1])
    harm = np.zeros((len(arena.unit_types),) * 2)
    for _, attacker, victim, damage in match.harms:
        kind = arena.unit_types[victim - 1]
        harm[attacker - 1, victim - 1] += damage / max(kind.health, 1) * kind.cost / arena.factory_cost
    among = np.ix_(types, types)
    kinds = [arena.unit_types[each] for each in types]
    return _listed(kinds, harm[among], met * _defined_rates(arena.packed)[among])
