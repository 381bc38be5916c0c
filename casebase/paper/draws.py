"""The pseudo-random strategies that both sides play in the games of the paper's case base."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

from casebase.domain.parameters import AAI_SETTINGS, PARAMETERS, STEERING_PARAMETERS

Ranges = Mapping[str, tuple[float, float]]  # the lowest and the highest value of each named parameter

# Over their whole ranges these would nearly always mean "never".
_USEFUL_UP_TO = {"ATTACK_MINUTE": 15, "ATTACK_ARMY": 20, "INCOME_PER_FACTORY": 25, "ARMY_LIMIT": 40}


@dataclass(frozen=True)
class Draws:
    """Each parameter is uniform over its range. Published results rest on the order of the random numbers."""

    always: Ranges
    half_of_the_time: Ranges = field(default_factory=dict)  # and otherwise at its default

    def strategy(self, source: random.Random) -> dict[str, float]:
        defaults = {name: PARAMETERS[name].default for name in self.half_of_the_time}
        chosen = {name: ends for name, ends in self.half_of_the_time.items() if source.random() < 0.5}
        return _uniform(self.always, source) | defaults | _uniform(chosen, source)


def _uniform(ranges: Ranges, source: random.Random) -> dict[str, float]:
    drawn = {}
    for name, (low, high) in ranges.items():
        parameter = PARAMETERS[name]
        margin = 0.5 if parameter.kind is int else 0.0  # so that the two ends are as likely as the rest
        low, high = low - margin, high + margin
        # Only `random()` gives the same sequence in every version of Python.
        drawn[name] = parameter.clamp(low + source.random() * (high - low))
    return drawn


AAI_DRAWS = Draws({each.name: (each.low, each.high) for each in AAI_SETTINGS})
WIDE_DRAWS = Draws(
    AAI_DRAWS.always,
    {each.name: (each.low, _USEFUL_UP_TO.get(each.name, each.high)) for each in STEERING_PARAMETERS},
)
NAMED_DRAWS = {"wide": WIDE_DRAWS, "aai": AAI_DRAWS}
