"""How much army and base a team may have, if its fitness is to come to an aim."""

from functools import lru_cache

import numpy as np

from casebase.domain.arena import Arena, unpack_arena
from casebase.domain.arrays import Floats
from casebase.features.fitness import war_scale
from casebase.features.situations import ARMY, ARMY_GROUPS, BASE, army_types, spending
from casebase.features.summary import ENEMY, OWN
from casebase.models.fitness_function import FitnessFunction
from casebase.policies.base import Situation

_USUAL_UNIT, _SMALLEST_BASE = 0.4, 2.0  # in first factories' costs
_LEAST_RATE = 0.4  # of the first combat units' rate, since a learned weight can be near 0 or below it
# An army protects the commander, and a surplus of it is lost in fights, where one of buildings stays.
_ARMY_FIRST = 1.7
_LATENT_ARMY = 0.35  # of its base: what an opponent could soon have
_ANTI_AIR_SHARE = 0.5  # of the enemy's aircraft; a little less than the plugin builds
_SIZES = np.geomspace(0.05, 20, 120)  # as multiples of the opponent's


class _Types:
    """What a ledger needs to know of each unit type. It is the same at every observation."""

    def __init__(self, arena: Arena) -> None:
        is_army, is_tower = army_types(arena), arena.has_role("defence")
        self.costs = arena.investment / arena.factory_cost
        self.budgeted = np.array([is_army, ~is_army & ~is_tower])  # as the plugin's budgets count them
        self.growing = (self.budgeted & ~arena.is_factory).T
        self.is_first_army = arena.is_combat & is_army & (arena.levels <= 1)
        self.tower_costs = self.costs * is_tower
        self.aircraft_costs = self.costs * arena.has_role(*ARMY_GROUPS["aircraft"])
        self.anti_air_costs = self.costs * arena.has_role(*ARMY_GROUPS["anti_air"])


@lru_cache(16)
def _types_of(packed_arena: bytes) -> _Types:
    return _Types(unpack_arena(packed_arena))


class Ledger:
    """Both sides' accounts at one observation. Arrays are [ARMY or BASE], and costs are in first factories'."""

    def __init__(self, arena: Arena, function: FitnessFunction, situation: Situation) -> None:
        summary = situation.summary
        assert summary is not None
        types = _types_of(arena.packed)
        costs, first, growing = types.costs, types.is_first_army, types.growing
        scale = function.phase_weights[situation.phase] * war_scale(summary, function.unit_costs)[0, 0]
        points, begun = scale * function.unit_weights, summary.unfinished[0].astype(float)
        held = summary.counts[0] + begun
        seen = spending(arena, summary)[0, ENEMY] / arena.factory_cost
        self.ours: Floats = types.budgeted @ (held[OWN] * costs)
        self.theirs: Floats = situation.estimate.spending if situation.estimate else seen
        self.towers = float(held[OWN] @ types.tower_costs)
        self.lacking_anti_air = float(
            _ANTI_AIR_SHARE * held[ENEMY] @ types.aircraft_costs - held[OWN] @ types.anti_air_costs
        )
        self._coming_fitness = situation.fitness + float((begun[OWN] - begun[ENEMY]) @ points)

        # A rate is the fitness that a cost buys. One usual unit is counted in, for a side that has none yet.
        usual = max(points[first].sum() / max(costs[first].sum(), _USUAL_UNIT), 1.0)
        rates = ((held * points) @ growing + _USUAL_UNIT * usual) / ((held * costs) @ growing + _USUAL_UNIT)
        self._rates, their_rates = np.maximum(rates, _LEAST_RATE * usual)
        # The cost of an army like ours that counts for as much fitness as theirs.
        self.matching_army = float(self.theirs[ARMY] * their_rates[ARMY] / self._rates[ARMY])

    def budgets_for(self, aim: float, least_army: float, least_base: float) -> Floats:
        """What is missing goes first to whichever of the two is smaller against the opponent's."""
        least, room = np.array([least_army, least_base]), aim - self._coming_fitness
        if room <= 0:
            return np.asarray(np.maximum(self.ours * (1 + room / max(self.ours @ self._rates, 1.0)), least))
        base = max(self.theirs[BASE], _SMALLEST_BASE)
        army = _ARMY_FIRST * max(self.theirs[ARMY], _LATENT_ARMY * base)
        sizes = np.maximum(np.outer(_SIZES, [army, base]), least)
        gains = np.maximum(sizes - self.ours, 0) @ self._rates
        return np.asarray(sizes[max(int(gains.searchsorted(room, "right")) - 1, 0)])
