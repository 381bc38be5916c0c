"""The strategy parameters, declared once. The plugin's table and the manual's are generated from this."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

# Parameter name to value. A name that is left out keeps its default.
Strategy: TypeAlias = Mapping[str, float]

NO_BUDGET = 1_000_000


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: type[int] | type[float]
    low: float
    high: float
    default: float
    meaning: str

    def clamp(self, value: float) -> float:
        inside = min(max(value, self.low), self.high)
        return round(inside) if self.kind is int else round(float(inside), 3)


# Fields of AAI's own configuration. The defaults are what AAI uses for Balanced Annihilation.
AAI_SETTINGS = (
    Parameter("AIRCRAFT_RATIO", float, 0, 1, 0.2, "Share of aircraft in new combat units"),
    Parameter("FAST_UNITS_RATIO", float, 0, 1, 0.2, "How often speed counts in choosing a unit"),
    Parameter("HIGH_RANGE_UNITS_RATIO", float, 0, 1, 0.3, "How often range counts in choosing a unit"),
    Parameter("HEALTH_PER_BOMBER", float, 200, 3000, 750, "Target health for each bomber sent"),
    Parameter("MAX_AIR_GROUP_SIZE", int, 1, 12, 6, "Aircraft in a new group"),
    Parameter("MAX_ANTI_AIR_GROUP_SIZE", int, 1, 10, 4, "Anti-air units in a new group"),
    Parameter("MAX_ARTY_GROUP_SIZE", int, 1, 10, 4, "Artillery in a new group"),
    Parameter("MAX_ASSISTANTS", int, 0, 10, 4, "Builders that help one factory or site"),
    Parameter("MAX_BASE_SIZE", int, 2, 20, 12, "Map sectors in the base"),
    Parameter("MAX_BUILDERS_PER_TYPE", int, 1, 10, 4, "Builders of each type"),
    Parameter("MAX_BUILDQUE_SIZE", int, 2, 24, 12, "Length of a factory's queue"),
    Parameter("MAX_DEFENCES", int, 0, 16, 9, "Defences in a sector"),
    Parameter("MAX_ECONOMY_TARGETS", int, 1, 60, 30, "Economy buildings remembered as bombing targets"),
    Parameter("MAX_FACTORIES_PER_TYPE", int, 1, 6, 3, "Factories of each type"),
    Parameter("MAX_GROUP_SIZE", int, 2, 24, 10, "Ground units in a new group"),
    Parameter("MAX_MEX_DEFENCE_DISTANCE", int, 0, 12, 7, "Sectors from base within which mines get a tower"),
    Parameter("MAX_MEX_DISTANCE", int, 1, 12, 8, "Sectors from base within which metal is mined"),
    Parameter("MAX_MILITARY_TARGETS", int, 1, 30, 15, "Military buildings remembered as bombing targets"),
    Parameter("MAX_NANO_TURRETS_PER_SECTOR", int, 0, 10, 5, "Assisting turrets in a sector"),
    Parameter("MAX_SCOUTS", int, 1, 10, 4, "Scouts at one time"),
    Parameter("MAX_STAT_ARTY", int, 0, 6, 3, "Long-range guns"),
    Parameter("MAX_STORAGE", int, 0, 10, 6, "Storage buildings"),
    Parameter("MIN_AIR_SUPPORT_EFFICIENCY", float, 0.5, 8, 2.5, "Enemy strength that calls in aircraft"),
    Parameter("MIN_ASSISTANCE_BUILDTIME", int, 1, 60, 15, "Seconds of building that call for a helper"),
    Parameter("MIN_FACTORIES_FOR_DEFENCES", int, 0, 4, 1, "Factories before the first defence"),
    Parameter("MIN_FACTORIES_FOR_STORAGE", int, 0, 4, 1, "Factories before the first storage"),
    Parameter("MIN_FALLBACK_TURNRATE", float, 0, 1500, 250, "Turn rate a unit needs to keep its distance"),
)

# These steer AAI's decisions from outside. At their defaults they do nothing at all.
STEERING_PARAMETERS = (
    Parameter("PREFER_BOTS", float, -1, 1, 0, "Liking for walkers and their factories"),
    Parameter("PREFER_VEHICLES", float, -1, 1, 0, "Liking for vehicles and their factories"),
    Parameter("PREFER_AIRCRAFT", float, -1, 1, 0, "Liking for aircraft and their factories"),
    Parameter("PREFER_RAIDERS", float, -1, 1, 0, "Liking for fast ground units"),
    Parameter("PREFER_ASSAULT", float, -1, 1, 0, "Liking for front-line ground units"),
    Parameter("PREFER_LONG_RANGE", float, -1, 1, 0, "Liking for ground units that outrange the front line"),
    Parameter("PREFER_ARTILLERY", float, -1, 1, 0, "Liking for the longest-ranged ground units"),
    Parameter("PREFER_ANTI_AIR", float, -1, 1, 0, "Liking for anti-air units and fighters"),
    Parameter("PREFER_TECHNOLOGY", float, -1, 1, 0, "Liking for higher technology levels"),
    Parameter("PREFER_DEFENCES", float, -1, 1, 0, "Fewer or more towers than AAI would build"),
    Parameter("PRODUCTION_PACE", float, 0, 1, 0, "How promptly an empty factory queue is refilled"),
    Parameter("EXPANSION_PACE", float, 0, 1, 0, "How promptly builders and mines are added"),
    Parameter("INCOME_PER_FACTORY", float, 0, 40, 0, "Metal income for each factory before one more"),
    Parameter("ARMY_LIMIT", int, 5, 100, 100, "Combat units at one time; 100 is no limit"),
    Parameter("ATTACK_BOLDNESS", float, 0.5, 50, 2.5, "Enemy strength that an attack will still face"),
    Parameter("ATTACK_MINUTE", float, 0, 120, 0, "Game minute before which no ground attack starts"),
    Parameter("ATTACK_ARMY", int, 0, 40, 0, "Combat units needed before a ground attack starts"),
    Parameter("ATTACK_COMMITMENT", float, 0, 1, 0, "Chance that a group away from its rally point joins"),
    Parameter("COMMANDER_LEASH", float, 0.05, 1, 1, "Commander's range from its start, in map diagonals"),
    Parameter("COMMANDER_GUARD", float, 0, 1, 0, "From how far units rush to a threatened commander"),
    Parameter("COMMANDER_PRIORITY", float, -1, 1, 0, "Hunting the enemy commander; below 0, sparing it"),
    Parameter("OPENING_MINES", int, 0, 5, 0, "Mines, with power to match, before the first factory"),
    Parameter("POWER_PACE", float, 0, 1, 0, "How closely power plants follow the energy in store"),
)

# The eight after PLANNED_ECONOMY act only with that, and the three after SQUAD_SHARE only with that.
PLANNER_PARAMETERS = (
    Parameter("PLANNED_ECONOMY", float, 0, 1, 0, "Share of builders whose jobs follow costs and incomes"),
    Parameter("ENERGY_MARGIN", float, 0.5, 2, 1.1, "Planned energy income, over what spending needs"),
    Parameter("INCOME_PER_BUILDER", float, 2, 20, 8, "Planned metal income for each further builder"),
    Parameter("BUILDER_REACH", float, 0.2, 1, 0.55, "How far towards the enemy planned builders work"),
    Parameter("RECLAIM_REACH", float, 0, 1, 0.5, "How far planned builders walk for a wreck"),
    Parameter("TOWER_SHARE", float, 0, 0.6, 0, "Planned share of towers in the cost of all arms"),
    Parameter("RANGE_WORTH", float, 0, 2, 0.8, "How much range counts in a planned unit's worth"),
    Parameter("SPEED_WORTH", float, 0, 2, 0.5, "How much speed counts in a planned unit's worth"),
    Parameter("HEALTH_WORTH", float, 0, 1, 0.3, "How much bulk counts in a planned unit's worth"),
    Parameter("SQUAD_SHARE", float, 0, 1, 0, "Share of the army that moves and fights in squads"),
    Parameter("SQUAD_CAUTION", float, 0.3, 3, 1.3, "Strength that a squad wants, over the enemy's"),
    Parameter("SQUAD_DISTANCE", float, 0, 1, 0.85, "Share of its range that a squad's unit keeps clear"),
    Parameter("RAID_SHARE", float, 0, 0.5, 0, "Share of the squads' units that raid on their own"),
    # These two act only with PLANNED_ECONOMY too. A cost is metal plus a sixtieth of the energy.
    Parameter("ARMY_BUDGET", int, 0, NO_BUDGET, NO_BUDGET, "Cost of the planned army; the most is no limit"),
    Parameter(
        "BASE_BUDGET", int, 0, NO_BUDGET, NO_BUDGET, "Cost of planned buildings and builders, likewise"
    ),
)

PARAMETERS = {
    parameter.name: parameter for parameter in AAI_SETTINGS + STEERING_PARAMETERS + PLANNER_PARAMETERS
}
DEFAULT_STRATEGY: Strategy = {name: parameter.default for name, parameter in PARAMETERS.items()}
UNTRAINED_PLANNER: Strategy = {"PLANNED_ECONOMY": 1, "SQUAD_SHARE": 1}


LIKING_PREFIX = "PREFER_UNIT_"  # a unit type's name follows, so each game has its own parameters of this kind
MOST_LIKINGS = 500  # in one strategy, so that a message can hold them


def liking_name(unit_type: str) -> str:
    """The parameter that holds the liking for the unit type of this name."""
    return LIKING_PREFIX + re.sub(rb"[^A-Z0-9]", b"_", unit_type.encode().upper()).decode()


def is_liking(name: str) -> bool:
    return re.fullmatch(LIKING_PREFIX + "[A-Z0-9_]{1,80}", name) is not None


def parameter_named(name: str) -> Parameter | None:
    if is_liking(name):
        return Parameter(name, float, -1, 1, 0, "The planner's liking for one type of combat unit")
    return PARAMETERS.get(name)


def clamped(strategy: Strategy) -> dict[str, float]:
    """The strategy as the shim will apply it."""
    return {name: each.clamp(value) for name, value in strategy.items() if (each := parameter_named(name))}


def changes(before: Strategy, after: Strategy) -> dict[str, float]:
    """The entries of `after` that differ from `before`."""
    return {name: value for name, value in after.items() if before.get(name) != value}
