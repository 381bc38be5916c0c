"""Strategies as points that a search can move: one coordinate for each parameter, from 0 to 1."""

import numpy as np

from casebase.domain.arrays import Floats
from casebase.domain.parameters import PARAMETERS, Strategy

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
ROLE_AXES = [
    list(_AXES).index(f"PREFER_{kind}")
    for kind in ("RAIDERS", "ASSAULT", "LONG_RANGE", "ARTILLERY", "AIRCRAFT")
]
# With the likings for ways of moving, those for roles decide the army.
ARMY_AXES = [*ROLE_AXES, *(list(_AXES).index(f"PREFER_{kind}") for kind in ("BOTS", "VEHICLES"))]

SPREADS: Floats = np.full(len(_AXES), 0.17)
SPREADS[ARMY_AXES], SPREADS[_SWITCHES] = 0.22, 0.3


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
    """Where a search from scratch begins: default AAI, with each switch as likely on as off."""
    point = point_of({})
    point[_SWITCHES] = 0.5
    return point


def afresh(point: Floats) -> Floats:
    """Default AAI, with the switches of `point`."""
    fresh = point_of({})
    fresh[_SWITCHES] = point[_SWITCHES]
    return fresh
