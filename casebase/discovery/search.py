"""Strategies as points from 0 to 1, and an evolution strategy over them in which each candidate plays one match."""

import numpy as np

from casebase.domain.arrays import Floats
from casebase.domain.parameters import PARAMETERS, UNTRAINED_PLANNER, Strategy

# Over most of their declared ranges these would mean "never". Sparing the enemy's commander is for ties.
_SEARCHED = {
    "ATTACK_MINUTE": (0, 8),
    "ATTACK_ARMY": (0, 16),
    "INCOME_PER_FACTORY": (0, 25),
    "COMMANDER_PRIORITY": (0, 1),
}
# A budget only ever weakens a strategy. The goal `tie` sets them as the match goes.
_AXES = {name: each for name, each in PARAMETERS.items() if not name.endswith("_BUDGET")}
_LOW, _HIGH = np.array([_SEARCHED.get(name, (p.low, p.high)) for name, p in _AXES.items()], float).T

# Shares of the units that steering leads. They are searched as on or off, since either half does badly alone.
_SWITCHES = [list(_AXES).index(name) for name in ("PLANNED_ECONOMY", "SQUAD_SHARE")]
ARMIES = [f"PREFER_{kind}" for kind in ("RAIDERS", "ASSAULT", "LONG_RANGE", "ARTILLERY", "AIRCRAFT")]
_ARMY_AXES = [list(_AXES).index(name) for name in (*ARMIES, "PREFER_BOTS", "PREFER_VEHICLES")]

SPREADS: Floats = np.full(len(_AXES), 0.17)
SPREADS[_ARMY_AXES], SPREADS[_SWITCHES] = 0.22, 0.2


def strategy_at(point: Floats) -> dict[str, float]:
    """A coordinate beyond its range means the end of it, so that a search can settle there."""
    shares = np.clip(point, 0, 1)
    shares[_SWITCHES] = shares[_SWITCHES] > 0.5
    values = _LOW + shares * (_HIGH - _LOW)
    return {
        name: each.clamp(value) for (name, each), value in zip(_AXES.items(), values.tolist(), strict=True)
    }


def point_of(strategy: Strategy) -> Floats:
    values = np.array([strategy.get(name, each.default) for name, each in _AXES.items()])
    return np.asarray(np.clip((values - _LOW) / (_HIGH - _LOW), 0, 1))


def origin() -> Floats:
    """Where a search from scratch begins."""
    return point_of(UNTRAINED_PLANNER)


SEED_GROUPS, GROUP_SIZE = 4, 6  # the candidates of one group meet the same opponent, on the same seed
_EFFECTIVE_PARENTS = 7  # how many of a generation's 24 candidates the next centre is, in effect, the mean of


class Search:
    def __init__(self, start: Floats, spreads: Floats, seed: int) -> None:
        """`spreads` is how far the first candidates lie from `start`, along each axis."""
        self._start, self._spreads = start.copy(), spreads
        from cmaes import SepCMA  # slow to import, and only training needs it

        self._optimiser = SepCMA(
            np.zeros(len(start)), 1.0, seed=seed, population_size=SEED_GROUPS * GROUP_SIZE
        )
        self._steps = np.empty((0, len(start)))
        self._chance_drift = np.zeros(len(start))  # the variance of the centre, had the scores been random

    @property
    def best_guess(self) -> Floats:
        """The centre of the search, less the moves that chance explains. The best candidate was probably lucky."""
        moves = np.array(self._optimiser.mean)
        trust = np.clip(1 - self._chance_drift / (moves**2 + 1e-9), 0, 1)
        return np.asarray(self._start + self._spreads * moves * trust)

    def ask(self) -> Floats:
        """[seed group, candidate, axis]"""
        self._steps = np.array([self._optimiser.ask() for _ in range(SEED_GROUPS * GROUP_SIZE)])
        return (self._start + self._spreads * self._steps).reshape(SEED_GROUPS, GROUP_SIZE, -1)

    def tell(self, scores: Floats) -> None:
        """`scores` is [seed group, candidate], higher is better. Candidates are compared within a group."""
        leads = scores - scores.mean(axis=1, keepdims=True)
        self._chance_drift += self._steps.var(axis=0) / _EFFECTIVE_PARENTS
        self._optimiser.tell(list(zip(self._steps, (-leads).ravel().tolist(), strict=True)))
