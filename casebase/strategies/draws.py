"""Pseudo-random strategies."""

import random
from collections.abc import Iterable

from casebase.domain.parameters import AAI_SETTINGS, STEERING_PARAMETERS, Parameter

# Over their whole ranges these would nearly always mean "never".
_USEFUL_UP_TO = {"ATTACK_MINUTE": 15, "ATTACK_ARMY": 20, "INCOME_PER_FACTORY": 25, "ARMY_LIMIT": 40}
# A seed's wide strategy is published, so parameters that came later are not drawn.
_WIDE = STEERING_PARAMETERS[:23]

# The paper's 27 parameters, each with the values that are drawn; docs/paper.md says how they were chosen.
PAPER_VALUES: dict[str, tuple[float, ...]] = {
    # The three that the paper names.
    "AIRCRAFT_RATIO": (0, 0.2),
    "MAX_MEX_DEFENCE_DISTANCE": (0, 2),
    "MAX_SCOUTS": (1, 4),
    # The army. Most sides get a useless one, or too many of the losers would be good enough to beat plain AAI.
    "PREFER_ANTI_AIR": (-1, 1, 1),
    "PREFER_RAIDERS": (-0.3, 0),
    "PREFER_BOTS": (0, 0.1),
    "PREFER_VEHICLES": (0, 0.1),
    "ARMY_LIMIT": (10, 16),
    "PRODUCTION_PACE": (0.5, 1),
    # The economy.
    "OPENING_MINES": (3, 4),
    "MAX_MEX_DISTANCE": (2, 4),
    "POWER_PACE": (0.7, 1),
    "EXPANSION_PACE": (0, 0.4),
    "INCOME_PER_FACTORY": (0, 12),
    "MAX_BASE_SIZE": (2, 12),
    "MAX_BUILDERS_PER_TYPE": (1, 4),
    "MAX_ASSISTANTS": (0, 4),
    "MAX_NANO_TURRETS_PER_SECTOR": (0, 5),
    # The attack comes after most changes of phase, so that the stored matches still run at those.
    "ATTACK_MINUTE": (6, 7),
    "ATTACK_ARMY": (0, 4),
    "ATTACK_BOLDNESS": (10, 20),
    "ATTACK_COMMITMENT": (0.5, 1),
    "COMMANDER_PRIORITY": (0.5, 1),
    # The defence is light, since plain AAI cannot finish a match against towers.
    "PREFER_DEFENCES": (-1, -0.7),
    "MIN_FACTORIES_FOR_DEFENCES": (2, 4),
    "COMMANDER_GUARD": (0, 0.3),
    "COMMANDER_LEASH": (0.1, 0.2),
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
