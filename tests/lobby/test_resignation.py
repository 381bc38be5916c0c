"""When the service tells a bot to resign."""

from dataclasses import replace

import pytest

from bridge.match.sessions import QUIET, Sessions
from bridge.match.spec import Human, OurBot, duel
from bridge.mock import shim
from casebase.domain.arena import UnitType
from casebase.domain.observations import Sight
from casebase.domain.recording import RESIGNED
from tests.lobby.test_ai_options import ALICE, BOT, KAIK
from tests.service.mock_shims import CHIEF, OURS, TANK, THEIRS, TINY, Caller, observation

YARD, WALL = 3, 4
ARENA = replace(
    TINY,
    unit_types=(
        *TINY.unit_types,
        UnitType(YARD, "yard", "Yard", "factory", "static", 1, 300, 0, 900, 0, 0, (TANK,)),
        UnitType(WALL, "wall", "Wall", "support", "static", 1, 10, 0, 900, 0, 0),
    ),
)
PARTNER = BOT | {"team": 2}
WITH_A_PARTNER = {"teams": [BOT, ALICE, PARTNER], "allies": [0, 2]}


def unit(id, kind, team):
    return id, kind, team, 100, 1, 150.0, 150.0


OVERRUN = [OURS, THEIRS, *(unit(id, TANK, 1) for id in range(10, 15))]


def resigns(caller, fields, **hello):
    """At each observation."""
    caller.hello(ARENA, **{"teams": [BOT, ALICE]} | hello)
    return [caller.observe(127 * step, units).get("resign", False) for step, units in enumerate(fields)]


def test_it_resigns_once_it_has_been_overrun_for_a_while_and_that_is_a_loss(stand):
    caller, relieved = stand.caller(), [*OVERRUN, unit(20, YARD, 0)]
    assert resigns(caller, [OVERRUN, OVERRUN, relieved, *[OVERRUN] * 3]) == [False] * 5 + [True]
    caller.end(1000, "released")
    assert (stand.recording().ending.outcome, stand.recording().ending.detail) == ("loss", RESIGNED)


@pytest.mark.parametrize(
    ("units", "hello", "expected"),
    [
        ([THEIRS, unit(3, WALL, 0)], {}, True),  # nothing is left to fight or build with
        (OVERRUN[:4], {}, False),
        ([*OVERRUN, unit(20, CHIEF, 1)], {}, False),  # its blast could kill their commander
        (OVERRUN, {"teams": [BOT, KAIK]}, False),
        (OVERRUN, {"options": {"resign": "off"}}, False),
        (OVERRUN, {"teams": [BOT | {"controller": "human"}, ALICE]}, False),
        (OVERRUN, {"teams": [BOT, ALICE, KAIK | {"team": 2, "ally": 2}], "enemies": [1, 2]}, False),
        ([*OVERRUN, unit(20, TANK, 2)], WITH_A_PARTNER, False),
        ([*OVERRUN, unit(20, WALL, 2)], WITH_A_PARTNER, True),
    ],
)
def test_only_a_hopeless_match_against_a_person_is_resigned(stand, units, hello, expected):
    assert resigns(stand.caller(), [units] * 4, **hello)[-1] == expected


@pytest.mark.parametrize(("opponent", "expected"), [(Human(), True), (OurBot(), False)])
def test_a_private_match_is_resigned_only_to_a_person(opponent, expected):
    sessions = Sessions(duel(0, theirs=opponent), None, QUIET)
    assert resigns(Caller(sessions.dispatcher), [OVERRUN] * 4)[-1] == expected


def test_an_army_that_it_has_not_seen_does_not_count(stand):
    caller, sight = stand.caller(), bytes([sum(Sight), *[sum(Sight) - Sight.OURS] * (len(OVERRUN) - 1)])
    caller.hello(ARENA, teams=[BOT, ALICE])
    answers = [caller.say(shim.pack(observation(127 * step, OVERRUN, sight=sight))) for step in range(4)]
    assert [(each["type"], "resign" in each) for each in answers] == [("reply", False)] * 4
