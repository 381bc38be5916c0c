"""The strategies that exploration tries: an army to build, times a plan for using it. No unit is named."""

from casebase.parameters import STEERING_PARAMETERS, Strategy

ARMIES: dict[str, Strategy] = {
    "raiders": {"PREFER_RAIDERS": 1, "PREFER_BOTS": 0.5},
    "assault": {"PREFER_ASSAULT": 1, "PREFER_VEHICLES": 0.5},
    "long_range": {"PREFER_LONG_RANGE": 1, "PREFER_BOTS": 0.5},
    "artillery": {"PREFER_ARTILLERY": 1, "PREFER_VEHICLES": 0.5},
    "aircraft": {"PREFER_AIRCRAFT": 1, "AIRCRAFT_RATIO": 1},
    "bots": {"PREFER_BOTS": 1},
    "anti_air": {"PREFER_ANTI_AIR": 1, "PREFER_RAIDERS": 0.55, "PREFER_AIRCRAFT": -0.5},
    "advanced": {"PREFER_TECHNOLOGY": 1, "PREFER_AIRCRAFT": -0.5},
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
    "INCOME_PER_FACTORY": 9,
    "PREFER_DEFENCES": -0.9,
    "ATTACK_BOLDNESS": 20,
    "ATTACK_COMMITMENT": 0.7,
    "COMMANDER_LEASH": 0.12,
    "COMMANDER_PRIORITY": 0.7,
}
_HOME = _BRISK | {"ATTACK_MINUTE": 120, "COMMANDER_PRIORITY": 0}
_MERCIFUL = {"COMMANDER_GUARD": 1, "COMMANDER_PRIORITY": -0.7}
_FRUGAL = {"PRODUCTION_PACE": 0, "EXPANSION_PACE": 0, "MAX_MEX_DISTANCE": 1, "PREFER_DEFENCES": -1}

PLANS: dict[str, Strategy] = {
    "strike": _BRISK | {"ATTACK_ARMY": 4},
    "mass": _BRISK | {"ATTACK_ARMY": 11, "EXPANSION_PACE": 0.6},
    "hold": _HOME | {"PREFER_DEFENCES": 0.2},
    "guard": _HOME | {"PREFER_DEFENCES": -0.5, "ARMY_LIMIT": 14},
    "ease": _HOME | {"ARMY_LIMIT": 6, "EXPANSION_PACE": 0, "MAX_MEX_DISTANCE": 2},
    "contain": _BRISK | _MERCIFUL | {"ATTACK_ARMY": 5, "PREFER_DEFENCES": -0.5},
    "stand": _HOME | _MERCIFUL | {"PREFER_DEFENCES": -0.3, "ARMY_LIMIT": 30},
    "rest": _HOME | _MERCIFUL | _FRUGAL | {"ARMY_LIMIT": 9, "INCOME_PER_FACTORY": 40},
    "falter": _HOME | _FRUGAL | {"ARMY_LIMIT": 5, "COMMANDER_PRIORITY": -1, "COMMANDER_LEASH": 1},
    "overreach": _BRISK
    | {
        "ARMY_LIMIT": 5,
        "PRODUCTION_PACE": 0,
        "EXPANSION_PACE": 0,
        "MAX_MEX_DISTANCE": 1,
        "MAX_STORAGE": 6,
        "MAX_SCOUTS": 6,
        "PREFER_DEFENCES": -1,
        "COMMANDER_LEASH": 1,
        "COMMANDER_PRIORITY": 0,
    },
}

_PAIRINGS = {
    "strike": ("raiders", "assault", "long_range", "artillery", "aircraft", "bots", "anti_air"),
    "mass": ("raiders", "assault", "long_range", "bots", "advanced"),
    "hold": ("bots",),
    "guard": ("bots",),
    "ease": ("bots",),
    "overreach": ("artillery", "anti_air"),
    "contain": ("assault",),
    "stand": ("assault",),
    "rest": ("assault",),
    "falter": ("artillery",),
}
PLAYBOOK: dict[str, Strategy] = {
    f"{plan} with {army.replace('_', '-')}": {**PLANS[plan], **ARMIES[army]}
    for plan, armies in _PAIRINGS.items()
    for army in armies
}
