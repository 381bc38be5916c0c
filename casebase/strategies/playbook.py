"""The strategies that exploration tries: an army to build, times a plan for using it. No unit is named."""

from typing import NamedTuple

from casebase.domain.parameters import STEERING_PARAMETERS, Strategy

ARMIES: dict[str, Strategy] = {
    "raiders": {"PREFER_RAIDERS": 1, "PREFER_BOTS": 0.5},
    "assault": {"PREFER_ASSAULT": 1, "PREFER_VEHICLES": 0.5},
    "long_range": {"PREFER_LONG_RANGE": 1, "PREFER_BOTS": 0.5},
    "artillery": {"PREFER_ARTILLERY": 1, "PREFER_VEHICLES": 0.5},
    "aircraft": {"PREFER_AIRCRAFT": 1, "AIRCRAFT_RATIO": 1},
    "bots": {"PREFER_BOTS": 1},
    "anti_air": {"PREFER_ANTI_AIR": 1, "PREFER_RAIDERS": 0.55, "PREFER_AIRCRAFT": -0.5},
    "advanced": {"PREFER_TECHNOLOGY": 1, "PREFER_AIRCRAFT": -0.5},
    "mixed": {
        "PREFER_ASSAULT": 0.7,
        "PREFER_LONG_RANGE": 0.5,
        "PREFER_RAIDERS": 0.4,
        "PREFER_AIRCRAFT": -0.5,
        "PREFER_TECHNOLOGY": 0.3,
    },
}

# Every plan sets the same parameters, so that a switch leaves nothing of the one before.
_NEUTRAL = {parameter.name: parameter.default for parameter in STEERING_PARAMETERS}
_BRISK = _NEUTRAL | {
    "AIRCRAFT_RATIO": 0,
    "MAX_BUILDQUE_SIZE": 3,
    "MAX_MEX_DISTANCE": 8,
    "MAX_SCOUTS": 2,
    "MAX_STORAGE": 0,
    "OPENING_MINES": 3,
    "POWER_PACE": 1,
    "PRODUCTION_PACE": 1,
    "EXPANSION_PACE": 0.4,
    "INCOME_PER_FACTORY": 12,
    "PREFER_DEFENCES": -0.9,
    "ATTACK_BOLDNESS": 20,
    "ATTACK_COMMITMENT": 0.7,
    "COMMANDER_LEASH": 0.12,
    "COMMANDER_GUARD": 1,
    "COMMANDER_PRIORITY": 0.6,
}
_HOME = _BRISK | {
    "OPENING_MINES": 0,
    "EXPANSION_PACE": 0.7,
    "PREFER_DEFENCES": 0.2,
    "ATTACK_MINUTE": 120,
    "COMMANDER_PRIORITY": -0.7,
}
_FRUGAL = {
    "MAX_MEX_DISTANCE": 1,
    "OPENING_MINES": 0,
    "POWER_PACE": 0,
    "PRODUCTION_PACE": 0,
    "EXPANSION_PACE": 0,
    "PREFER_DEFENCES": -1,
    "ARMY_LIMIT": 5,
}
_WEAK = _BRISK | _FRUGAL | {"COMMANDER_LEASH": 1, "COMMANDER_GUARD": 0, "COMMANDER_PRIORITY": -1}

PLANS: dict[str, Strategy] = {
    "strike": _BRISK | {"ATTACK_ARMY": 3},
    "mass": _BRISK | {"ATTACK_ARMY": 11, "EXPANSION_PACE": 0.6},
    "press": _HOME | {"ATTACK_MINUTE": 0, "ATTACK_ARMY": 5, "OPENING_MINES": 3, "PREFER_DEFENCES": -0.5},
    "grow": _HOME,
    "hold": _HOME | {"ARMY_LIMIT": 6},
    "rest": _HOME | _FRUGAL,
    "falter": _WEAK | {"ATTACK_MINUTE": 120},
    "overreach": _WEAK | {"MAX_STORAGE": 6, "MAX_SCOUTS": 6},
}


class Play(NamedTuple):
    plan: str
    army: str

    @property
    def name(self) -> str:
        return f"{self.plan} with {self.army.replace('_', '-')}"

    @property
    def strategy(self) -> Strategy:
        return {**PLANS[self.plan], **ARMIES[self.army]}


_PAIRINGS = {
    "strike": ("raiders", "assault", "long_range", "aircraft", "bots", "anti_air"),
    "mass": ("bots",),
    "press": ("mixed",),
    "grow": ("mixed",),
    "hold": ("mixed",),
    "rest": ("mixed",),
    "falter": ("artillery",),
    "overreach": ("artillery", "anti_air"),
}
PLAYS = [Play(plan, army) for plan, armies in _PAIRINGS.items() for army in armies]
PLAYBOOK: dict[str, Strategy] = {play.name: play.strategy for play in PLAYS}
