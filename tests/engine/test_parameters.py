"""Each parameter at both of its ends, in the real engine: it does what its description promises."""

from collections.abc import Callable
from typing import NamedTuple

import pytest

from bridge.engine.engines import SPRING, chosen_engine
from casebase.domain.parameters import PARAMETERS, UNTRAINED_PLANNER
from tests.engine import measures as m
from tests.engine.stage import BARREN, IDLE, REVEALED, Stage, enemy, give, pave, pay, strike, wreck

pytestmark = pytest.mark.engine

# Strategies. Most switch off what would hide the parameter's effect.
OurBot = {"ATTACK_MINUTE": 120}
NO_MINE_TOWERS, NO_BASE_TOWERS = OurBot | {"MAX_MEX_DEFENCE_DISTANCE": 0}, OurBot | {"MAX_DEFENCES": 0}
PLAIN = NO_MINE_TOWERS | NO_BASE_TOWERS | {"MAX_SCOUTS": 1, "MAX_STORAGE": 0}
SHORT_QUEUE = PLAIN | {"MAX_BUILDQUE_SIZE": 2, "MAX_NANO_TURRETS_PER_SECTOR": 0, "MAX_MEX_DISTANCE": 1}
ADVANCED = SHORT_QUEUE | {"PRODUCTION_PACE": 1, "PREFER_TECHNOLOGY": 1}
NO_TASTE = PLAIN | {
    "PRODUCTION_PACE": 1,
    "AIRCRAFT_RATIO": 0,
    "FAST_UNITS_RATIO": 0,
    "HIGH_RANGE_UNITS_RATIO": 0,
}
GROWING = PLAIN | {"EXPANSION_PACE": 1, "ARMY_LIMIT": 5, "OPENING_MINES": 5, "MAX_BUILDERS_PER_TYPE": 10}
SINGLY = OurBot | {"MAX_AIR_GROUP_SIZE": 1, "HEALTH_PER_BOMBER": 3000}
BOLD = {"ATTACK_BOLDNESS": 50}
PLANNER = UNTRAINED_PLANNER | {"ATTACK_MINUTE": 120, "PREFER_TECHNOLOGY": -1}
SQUADS = {"SQUAD_SHARE": 1}
RECKLESS = SQUADS | {"SQUAD_CAUTION": 0.3}

# Scenes of building
RICH = pay(100, 600)
HELPERS = give("builder", 4)
HEAD_START = RICH + give("factory", aside=-200)
WORKSHOP = HEAD_START + HELPERS
CROWD = RICH + give("builder", 8)
HANDWORK = CROWD + BARREN + give("factory", aside=-200)
ENGINEERS = RICH + give("builder", 8, most="level")
SLOW_WORK = ENGINEERS + BARREN + give("factory", aside=-300, most="cost")
PAVED = RICH + pave(1400) + give("builder", 4, second=5)
YARDS = IDLE + RICH + give("factory", 4, aside=-800, spacing=200)
RESERVES = pay(30) + give("power", 3, aside=-400, spacing=100) + give("support", 2, depth=-0.1)
# For its first six minutes, AAI ignores its ratios.
LATE_YARDS = IDLE + RICH
for row, product in enumerate(("raider", "artillery", "gunship")):
    LATE_YARDS += give("factory", 2, making=product, second=355, depth=0.07 * row, aside=-500, spacing=200)

# Scenes of fighting
TANKS = IDLE + REVEALED + give("assault", 16, every=5)
OUTWORKS = TANKS + enemy("defence", 4, depth=0.92, aside=-100, tough=True)
FORTRESS = TANKS + enemy("assault", 8, depth=0.92, aside=-100, most="cost", tough=True)
INTRUDER = TANKS + enemy("assault", depth=0, aside=-600, second=90, most="cost", tough=True)
PLATOON = IDLE + REVEALED + give("assault", 4)
EVEN_ODDS = PLATOON + enemy("assault", 4, depth=0.8, aside=0)
DECOYS = IDLE + REVEALED + give("assault", 12) + enemy("power", 4, depth=0.8, aside=900)
BEHIND_OUR_BACK = PLATOON + enemy("factory", depth=0.7, aside=0, tough=True)
BEHIND_OUR_BACK += enemy("raider", depth=0, aside=-500, second=40, tough=True)
TWO_MINES = IDLE + REVEALED + give("raider", 12, second=5)
TWO_MINES += enemy("extractor", 2, depth=0.7, aside=-1000, spacing=2000, tough=True)
OUTRANGED = (
    IDLE + give("long_range", second=6) + enemy("raider", close=True, second=50, tough=True) + strike(51)
)
CLOSE_QUARTERS = IDLE + give("long_range", depth=0.3, second=6) + enemy("raider", close=True, second=6)
LOSS = IDLE + give("gunship", 4) + give("assault", 2) + give("assault", depth=0.1, aside=-1200, second=39)
LOSS += enemy("assault", close=True, second=39, tough=True) + strike(40, damage=100_000)


def alarm(defender, attacker, count=12):
    """A distant mine is hit once, which calls one group."""
    outpost = give("extractor", depth=0.1, aside=-1200, second=6)
    return (
        IDLE
        + give(defender, count)
        + outpost
        + enemy(attacker, close=True, second=39, tough=True)
        + strike(40)
    )


def air_raid(target, **details):
    targets = enemy(target, 8, depth=0.8, aside=-450, spacing=300, second=20, **details)
    return IDLE + REVEALED + give("bomber", 12, second=1) + targets


# What a measure is at the low end and at the high end
def rises(at_most, at_least):
    return lambda low, high: low <= at_most and high >= at_least


def falls(at_least, at_most):
    return lambda low, high: low >= at_least and high <= at_most


def grows(times):
    return lambda low, high: high >= times * low > 0


def shrinks(times):
    return lambda low, high: low >= times * high > 0


class Promise(NamedTuple):
    parameter: str
    strategy: dict
    scene: str
    minutes: float
    measure: Callable
    holds: Callable


# fmt: off
PROMISES = [Promise(*row) for row in (
    ("AIRCRAFT_RATIO", NO_TASTE, LATE_YARDS, 7.5, m.share("motion == 'air'"), rises(0, 0.2)),
    ("FAST_UNITS_RATIO", NO_TASTE, LATE_YARDS, 9, m.share("role == 'raider'"), grows(1.15)),
    ("HIGH_RANGE_UNITS_RATIO", NO_TASTE, LATE_YARDS, 8, m.mean("range"), grows(1.05)),
    ("HEALTH_PER_BOMBER", SINGLY, air_raid("power", most="health"), 1.2, m.largest_raid, falls(8, 3)),
    ("MAX_AIR_GROUP_SIZE", SINGLY, air_raid("extractor"), 1.2, m.largest_raid, rises(3, 12)),
    ("MAX_ANTI_AIR_GROUP_SIZE", OurBot, alarm("anti_air", "gunship"), 1.5, m.rescuers, rises(1, 10)),
    ("MAX_ARTY_GROUP_SIZE", OurBot, alarm("artillery", "assault", 10), 1.5, m.rescuers, rises(1, 8)),
    ("MAX_ASSISTANTS", SHORT_QUEUE, HANDWORK, 3, m.finished(*m.ARMY, "scout"), rises(0, 1)),
    ("MAX_BASE_SIZE", OurBot, PAVED, 2, m.begun("factory", "power"), rises(0, 1)),
    ("MAX_BUILDERS_PER_TYPE", GROWING, HEAD_START, 4, m.most_of_a_type("builder"), rises(1, 2)),
    ("MAX_BUILDQUE_SIZE", OurBot, YARDS, 3, m.begun(*m.ARMY), grows(2)),
    ("MAX_DEFENCES", NO_MINE_TOWERS, WORKSHOP, 4, m.begun(*m.TOWERS), rises(0, 3)),
    ("MAX_ECONOMY_TARGETS", SINGLY, air_raid("extractor"), 2, m.harmed("extractor"), rises(1, 2)),
    ("MAX_FACTORIES_PER_TYPE", ADVANCED, SLOW_WORK, 5, m.most_of_a_type("factory"), rises(1, 2)),
    ("MAX_GROUP_SIZE", OurBot, alarm("assault", "raider"), 1.5, m.rescuers, rises(2, 12)),
    ("MAX_MEX_DEFENCE_DISTANCE", NO_BASE_TOWERS, HELPERS, 5, m.begun(*m.TOWERS), rises(0, 2)),
    ("MAX_MEX_DISTANCE", PLAIN, HELPERS, 4, m.most("from_home", "extractor"), grows(2)),
    ("MAX_MILITARY_TARGETS", SINGLY, air_raid("defence", most="range"), 2, m.harmed("defence"), rises(1, 2)),
    ("MAX_NANO_TURRETS_PER_SECTOR", SHORT_QUEUE, WORKSHOP, 3, m.begun("assistant"), rises(0, 2)),
    ("MAX_SCOUTS", OurBot, YARDS, 3, m.begun("scout"), rises(1, 5)),
    ("MAX_SCOUTS", PLANNER, "", 4, m.begun("scout"), rises(1, 3)),
    ("MAX_STAT_ARTY", GROWING, ENGINEERS, 9, m.begun("defence"), rises(0, 1)),
    ("MAX_STORAGE", PLAIN, WORKSHOP, 3, m.begun("support"), rises(0, 2)),
    ("MIN_AIR_SUPPORT_EFFICIENCY", OurBot, LOSS, 1.3, m.gap("gunship", "assault", min), rises(400, 1000)),
    ("MIN_ASSISTANCE_BUILDTIME", SHORT_QUEUE, CROWD, 3, m.factory_build_minutes, grows(1.2)),
    ("MIN_FACTORIES_FOR_DEFENCES", OurBot, RICH + HELPERS, 2, m.begun(*m.TOWERS), falls(1, 0)),
    ("MIN_FACTORIES_FOR_STORAGE", OurBot, RICH + HELPERS, 2, m.begun("support"), falls(1, 0)),
    ("MIN_FALLBACK_TURNRATE", OurBot, OUTRANGED, 1.1, m.gap("long_range", "raider", max), shrinks(1.3)),

    ("PREFER_BOTS", PLANNER, "", 4, m.share("motion == 'bot'"), rises(0.1, 0.7)),
    ("PREFER_VEHICLES", PLANNER, "", 4, m.share("motion == 'vehicle'"), rises(0.1, 0.7)),
    ("PREFER_AIRCRAFT", PLANNER, "", 4, m.share("motion == 'air'"), rises(0.1, 0.7)),
    ("PREFER_AIRCRAFT", NO_TASTE, LATE_YARDS, 7, m.share("motion == 'air'"), rises(0.1, 0.7)),
    ("PREFER_RAIDERS", PLANNER, "", 4, m.share("role == 'raider'"), rises(0.1, 0.7)),
    ("PREFER_ASSAULT", PLANNER, "", 4, m.share("role == 'assault'"), rises(0.1, 0.7)),
    ("PREFER_LONG_RANGE", PLANNER, "", 4, m.share("role == 'long_range'"), rises(0.1, 0.7)),
    ("PREFER_ARTILLERY", PLANNER, "", 4, m.share("role == 'artillery'"), rises(0.1, 0.7)),
    ("PREFER_ARTILLERY", NO_TASTE, LATE_YARDS, 7, m.share("role == 'artillery'"), rises(0.1, 0.6)),
    ("PREFER_ANTI_AIR", PLANNER, "", 4, m.share("role in ('anti_air', 'fighter')"), rises(0.1, 0.7)),
    ("PREFER_TECHNOLOGY", PLANNER, "", 8, m.most("level", *m.ARMY), rises(1, 2)),
    ("PREFER_DEFENCES", OurBot, WORKSHOP, 3, m.begun(*m.TOWERS), rises(0, 3)),
    ("PRODUCTION_PACE", PLAIN, YARDS, 1, m.begun(*m.ARMY), grows(1.4)),
    ("EXPANSION_PACE", PLAIN, HEAD_START, 2, m.begun("extractor", "builder"), grows(2)),
    ("INCOME_PER_FACTORY", PLAIN, WORKSHOP, 5, m.begun("factory"), shrinks(1.4)),
    # AAI orders up to three units at once.
    ("ARMY_LIMIT", OurBot, YARDS, 1.5, m.begun(*m.ARMY), rises(7, 12)),
    ("ARMY_LIMIT", PLANNER, "", 5, m.begun(*m.ARMY), rises(5, 8)),
    ("ATTACK_BOLDNESS", {}, FORTRESS, 2.5, m.attackers, rises(0, 10)),
    ("ATTACK_MINUTE", BOLD, OUTWORKS, 2.5, m.attackers, falls(10, 0)),
    ("ATTACK_MINUTE", SQUADS, PLATOON, 1.3, m.attackers, falls(4, 0)),
    ("ATTACK_ARMY", BOLD, OUTWORKS, 2.5, m.attackers, falls(10, 0)),
    ("ATTACK_ARMY", SQUADS, PLATOON, 1.3, m.attackers, falls(4, 0)),
    ("ATTACK_COMMITMENT", BOLD, OUTWORKS, 2.5, m.minute_of_attack, shrinks(1.3)),
    ("COMMANDER_LEASH", GROWING, BARREN + give("builder"), 1.4, m.most("from_home", "commander"), rises(290, 580)),
    ("COMMANDER_GUARD", OurBot, INTRUDER, 2.1, m.rescuers, rises(3, 12)),
    ("COMMANDER_GUARD", SQUADS, BEHIND_OUR_BACK, 1.7, m.rescuers, rises(0, 4)),
    ("COMMANDER_PRIORITY", BOLD, OUTWORKS, 3, m.commander_damage, rises(0, 15)),
    ("COMMANDER_PRIORITY", SQUADS, DECOYS, 1.6, m.commander_damage, rises(0, 5)),
    ("OPENING_MINES", OurBot, "", 2, m.opening_mines, rises(1, 3)),
    ("OPENING_MINES", PLANNER, "", 3, m.opening_mines, rises(3, 5)),
    ("POWER_PACE", PLAIN, pay(0, 200), 5, m.begun("power"), lambda low, high: high < low),

    ("PLANNED_ECONOMY", OurBot, "", 4, m.income("metal"), grows(1.3)),
    ("ENERGY_MARGIN", PLANNER, RESERVES, 2.5, m.income("energy"), grows(1.4)),
    ("INCOME_PER_BUILDER", PLANNER, "", 5, m.begun("builder"), shrinks(1.5)),
    ("BUILDER_REACH", PLANNER, "", 5, m.most("depth", "extractor"), rises(0.25, 0.55)),
    ("RECLAIM_REACH", PLANNER, wreck(depth=0.2), 3.5, m.spent, grows(1.15)),
    ("TOWER_SHARE", PLANNER, "", 5, m.tower_share, rises(0.1, 0.45)),
    ("RANGE_WORTH", PLANNER, "", 3.5, m.mean("range"), grows(1.3)),
    ("SPEED_WORTH", PLANNER, "", 3.5, m.mean("speed"), grows(1.15)),
    ("HEALTH_WORTH", PLANNER, "", 3.5, m.mean("bulk"), grows(1.3)),
    # AAI's own groups do not attack with fewer than three units.
    ("SQUAD_SHARE", {}, IDLE + REVEALED + give("assault", 2), 1.5, m.most("depth", "assault"), rises(0.5, 0.7)),
    ("SQUAD_CAUTION", SQUADS, EVEN_ODDS, 1.3, m.harmed("assault"), falls(3, 0)),
    ("SQUAD_DISTANCE", RECKLESS, CLOSE_QUARTERS, 0.5, m.gap("long_range", "raider", max), grows(1.3)),
    ("RAID_SHARE", SQUADS, TWO_MINES, 1, m.harmed("extractor"), rises(1, 2)),
    ("ARMY_BUDGET", PLANNER, "", 4, m.begun(*m.ARMY), rises(0, 5)),
    ("BASE_BUDGET", PLANNER, "", 3, m.begun("extractor", "builder"), rises(0, 5)),
)]
# fmt: on


def case_of(promise):
    player = "planner" if promise.strategy.get("SQUAD_SHARE") else "AAI"
    return pytest.param(promise, id=f"{promise.parameter}-{player}")


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    return Stage(tmp_path_factory.mktemp("stage"), [promise.scene for promise in PROMISES])


def test_no_parameter_is_missing_from_the_table():
    assert {promise.parameter for promise in PROMISES} == PARAMETERS.keys()


@pytest.mark.parametrize("promise", [case_of(promise) for promise in PROMISES])
def test_a_parameter_keeps_its_promise(stage, promise):
    parameter = PARAMETERS[promise.parameter]
    if parameter.name == "MAX_NANO_TURRETS_PER_SECTOR" and chosen_engine() != SPRING:
        pytest.skip("only Spring takes the bundled game's Crane for an assisting turret")
    low, high = (
        promise.measure(stage.play(promise.strategy | {parameter.name: end}, promise.minutes, promise.scene))
        for end in (parameter.low, parameter.high)
    )
    assert promise.holds(low, high), f"{parameter.meaning}: {low:g} at the low end, {high:g} at the high end"
