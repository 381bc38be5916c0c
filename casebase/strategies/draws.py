"""Pseudo-random strategies."""

import random
from collections.abc import Iterable

from casebase.domain.parameters import AAI_SETTINGS, STEERING_PARAMETERS, Parameter

# Over their whole ranges these would nearly always mean "never".
_USEFUL_UP_TO = {"ATTACK_MINUTE": 15, "ATTACK_ARMY": 20, "INCOME_PER_FACTORY": 25, "ARMY_LIMIT": 40}
# A seed's wide strategy is published, so parameters that came later are not drawn.
_WIDE = STEERING_PARAMETERS[:23]

# The paper's 27 parameters, each with the values that are drawn. The paper names the first three.
PAPER_VALUES: dict[str, tuple[float, ...]] = {
    "AIRCRAFT_RATIO": (0, 0.5, 1),
    "MAX_MEX_DEFENCE_DISTANCE": (0, 7),
    "MAX_SCOUTS": (1, 4),
    "OPENING_MINES": (0, 3),
    "MAX_MEX_DISTANCE": (1, 8),
    "MIN_FACTORIES_FOR_DEFENCES": (1, 4),
    "POWER_PACE": (0, 1),
    "ATTACK_MINUTE": (0, 10),
    "ATTACK_ARMY": (0, 8),
    "ARMY_LIMIT": (5, 100),
    "EXPANSION_PACE": (0, 1),
    "COMMANDER_PRIORITY": (0, 1),
    "PREFER_RAIDERS": (0, 1),
    "PREFER_VEHICLES": (-0.5, 0.5),
    "MAX_NANO_TURRETS_PER_SECTOR": (0, 5),
    "PREFER_BOTS": (-0.5, 0.5),
    "MAX_BASE_SIZE": (2, 12),
    "ATTACK_COMMITMENT": (0.5, 1),
    "MAX_BUILDERS_PER_TYPE": (1, 4),
    "COMMANDER_LEASH": (0.1, 1),
    "MAX_ASSISTANTS": (0, 4),
    "INCOME_PER_FACTORY": (0, 12),
    "PRODUCTION_PACE": (0, 1),
    "ATTACK_BOLDNESS": (2.5, 20),
    "PREFER_DEFENCES": (-1, 0),
    "COMMANDER_GUARD": (0, 1),
    "MAX_STORAGE": (0, 6),
}


def _draw(parameters: Iterable[Parameter], source: random.Random) -> dict[str, float]:
    drawn = {}
    for parameter in parameters:
        # Only `random()` gives the same sequence in every version of Python.
        margin = 0.5 if parameter.kind is int else 0.0
        low, high = parameter.low - margin, _USEFUL_UP_TO.get(parameter.name, parameter.high) + margin
        drawn[parameter.name] = parameter.clamp(low + source.random() * (high - low))
    return drawn


def random_paper_strategy(source: random.Random) -> dict[str, float]:
    return {name: values[int(source.random() * len(values))] for name, values in PAPER_VALUES.items()}


def random_settings(source: random.Random) -> dict[str, float]:
    """Each of AAI's own settings, uniform over its range."""
    return _draw(AAI_SETTINGS, source)


def random_wide_strategy(source: random.Random) -> dict[str, float]:
    """AAI's settings as above. Each of the first 23 steering parameters is drawn half of the time, or neutral."""
    neutral = {parameter.name: parameter.default for parameter in STEERING_PARAMETERS}
    steered = [parameter for parameter in _WIDE if source.random() < 0.5]
    return random_settings(source) | neutral | _draw(steered, source)
