"""Pseudo-random strategies."""

import random
from collections.abc import Iterable

from casebase.domain.parameters import PAPER_PARAMETERS, STEERING_PARAMETERS, Parameter

# Over their whole ranges these would nearly always mean "never".
_USEFUL_UP_TO = {"ATTACK_MINUTE": 15, "ATTACK_ARMY": 20, "INCOME_PER_FACTORY": 25, "ARMY_LIMIT": 40}
# A seed's wide strategy is published, so parameters that came later are not drawn.
_WIDE = STEERING_PARAMETERS[:23]


def _draw(parameters: Iterable[Parameter], source: random.Random) -> dict[str, float]:
    drawn = {}
    for parameter in parameters:
        # Only `random()` gives the same sequence in every version of Python.
        margin = 0.5 if parameter.kind is int else 0.0
        low, high = parameter.low - margin, _USEFUL_UP_TO.get(parameter.name, parameter.high) + margin
        drawn[parameter.name] = parameter.clamp(low + source.random() * (high - low))
    return drawn


def random_paper_strategy(source: random.Random) -> dict[str, float]:
    """Each of the paper's 27 parameters, uniform over its range."""
    return _draw(PAPER_PARAMETERS, source)


def random_wide_strategy(source: random.Random) -> dict[str, float]:
    """The 27 as above. Each of the first 23 steering parameters is drawn half of the time, or neutral."""
    neutral = {parameter.name: parameter.default for parameter in STEERING_PARAMETERS}
    steered = [parameter for parameter in _WIDE if source.random() < 0.5]
    return random_paper_strategy(source) | neutral | _draw(steered, source)
