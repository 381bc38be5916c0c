"""Strategies as points that a search can move: one coordinate for each parameter, from 0 to 1."""

import numpy as np

from casebase.domain.arrays import Floats
from casebase.domain.parameters import DEFAULT_STRATEGY, PARAMETERS, Strategy

# Over most of their declared ranges these would mean "never". Sparing the enemy's commander is for ties.
_SEARCHED = {
    "ATTACK_MINUTE": (0, 8),
    "ATTACK_ARMY": (0, 16),
    "INCOME_PER_FACTORY": (0, 25),
    "COMMANDER_PRIORITY": (0, 1),
}
_LOW, _HIGH = np.array([_SEARCHED.get(name, (p.low, p.high)) for name, p in PARAMETERS.items()], float).T

MIDDLE: Floats = np.full(len(PARAMETERS), 0.5)
# The likings for ways of moving and for roles, which together decide the army.
_ARMY = [
    f"PREFER_{kind}"
    for kind in ("BOTS", "VEHICLES", "AIRCRAFT", "RAIDERS", "ASSAULT", "LONG_RANGE", "ARTILLERY")
]
ARMY_AXES = [list(PARAMETERS).index(name) for name in _ARMY]


def strategy_at(point: Floats) -> dict[str, float]:
    """A coordinate beyond its range means the end of it, so that a search can settle there."""
    values = _LOW + np.clip(point, 0, 1) * (_HIGH - _LOW)
    return {
        name: each.clamp(value)
        for (name, each), value in zip(PARAMETERS.items(), values.tolist(), strict=True)
    }


def point_of(strategy: Strategy) -> Floats:
    values = np.array([strategy.get(name, default) for name, default in DEFAULT_STRATEGY.items()])
    return np.asarray(np.clip((values - _LOW) / (_HIGH - _LOW), 0, 1))
