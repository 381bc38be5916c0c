"""A bad message is refused by itself: its own match and all others go on."""

import math

import msgpack
import pytest

from bridge.mock import shim
from bridge.protocol_constants import MAX_MESSAGE_BYTES, PROTOCOL_VERSION
from bridge.service.dispatcher import MAX_MATCHES, SECONDS_TO_LOSE_PLACE, Dispatcher
from bridge.service.protocol import MAX_FRAME
from bridge.service.session import Session
from casebase.domain.arena import MAX_MAP_SIDE, MAX_UNIT_TYPES
from casebase.domain.observations import MAX_UNITS
from tests.service.mock_shims import OURS, TANK, THEIRS, TINY, Caller, observation

HELLO = shim.hello(TINY)


def with_unit(id=3, kind=TANK, team=0, health=100, built=1, x=5.0, z=5.0):
    return observation(254, [OURS, THEIRS, (id, kind, team, health, built, x, z)])


def army(size):
    return [(id, TANK, id % 2, 100, 1, 5.0, 5.0) for id in range(size)]


BAD_MESSAGES = {
    "empty": (b"", "malformed", "not msgpack"),
    "text": (b"GET / HTTP/1.1\r\n\r\n", "malformed", "not msgpack"),
    "cut off": (shim.pack(observation(254))[:-5], "malformed", "not msgpack"),
    "deeply nested": (b"\x91" * 100_000, "malformed", "not msgpack"),
    "claims a vast array": (b"\xdd\xff\xff\xff\xff", "malformed", "limits"),
    "not a map": (msgpack.packb([1]), "malformed", "not a map"),
    "too long": (bytes(MAX_MESSAGE_BYTES + 1), "too_large", str(MAX_MESSAGE_BYTES)),
    "newer version": (observation(254, version=PROTOCOL_VERSION + 1), "version", "spring-cbr install"),
    "unknown type": (observation(254, type="goodbye"), "malformed", "type"),
    "frame as text": (observation("254"), "malformed", "frame"),
    "frame beyond the limit": (observation(MAX_FRAME + 1), "malformed", str(MAX_FRAME)),
    "repeated frame": (observation(127), "order", "127 does not come after"),
    "earlier frame": (observation(50), "order", "50 does not come after"),
    "NaN position": (with_unit(x=math.nan), "malformed", "position"),
    "infinite position": (with_unit(z=-math.inf), "malformed", "position"),
    "unit type 0": (with_unit(kind=0), "malformed", "unknown type"),
    "unit type beyond the last": (with_unit(kind=3), "malformed", "unknown type"),
    "unknown team": (with_unit(team=7), "malformed", "team"),
    "one unit twice": (with_unit(id=2), "malformed", "rising order"),
    "impossible health": (with_unit(health=101), "malformed", "health"),
    "half a unit": (observation(254) | {"units": bytes(7)}, "malformed", "bad observation"),
    "too many units": (observation(254, army(MAX_UNITS + 1)), "too_large", str(MAX_UNITS)),
    "NaN income": (observation(254, income=[1, 1, 1, math.nan]), "malformed", "income[3]"),
    "unknown result": (shim.end(254, "triumph"), "malformed", "result"),
    "hello without units": (HELLO | {"unit_types": []}, "malformed", "unit types"),
    "hello with too many": (HELLO | {"unit_types": [0] * (MAX_UNIT_TYPES + 1)}, "malformed", "10000"),
    "hello with a vast map": (HELLO | {"width": MAX_MAP_SIDE + 1}, "malformed", str(MAX_MAP_SIDE)),
    "hello with team -1": (HELLO | {"enemies": [-1]}, "malformed", "bad hello"),
    "mistyped goal": (HELLO | {"goal": "wni"}, "option", "'wni'. Use win, lose, tie"),
    "mistyped target": (HELLO | {"target": "nan"}, "option", "from -100 to 100"),
}


@pytest.mark.parametrize("name", BAD_MESSAGES)
def test_a_bad_message_is_refused_and_leaves_no_trace(stand, name):
    message, code, cause = BAD_MESSAGES[name]
    victim, bystander = stand.caller("victim"), stand.caller("bystander")
    for caller in (victim, bystander):
        caller.hello()
        caller.observe(127)

    reply = victim.say(message)

    assert (reply["type"], reply["code"]) == ("error", code)
    assert cause in reply["reason"]
    assert stand.said[-1] == f"Refused a message: {reply['reason']}"
    for index, caller in enumerate((victim, bystander)):
        assert caller.observe(254)["parameters"] == {"MAX_SCOUTS": 7}
        caller.end(300, "win")
        assert stand.recording(index).observations.frames.tolist() == [127, 254]


def test_the_most_units_that_the_engine_allows_are_accepted(stand):
    stand.caller().hello()
    assert stand.caller().observe(0, army(MAX_UNITS))["type"] == "reply"


def test_a_stranger_is_asked_for_its_hello(stand):
    reply = stand.caller().observe(508)
    assert (reply["code"], reply["frame"]) == ("unknown_match", 508)
    assert stand.said == []


def test_a_shim_that_keeps_trying_is_complained_of_once(stand):
    for _ in range(5):
        assert stand.caller().hello(version=0)["code"] == "version"
    assert len(stand.said) == 1


def test_a_full_service_refuses_a_newcomer_and_keeps_its_matches(stand):
    for number in range(MAX_MATCHES):
        assert stand.caller(number).hello()["type"] == "welcome"
    assert stand.caller("newcomer").hello()["code"] == "busy"

    stand.now += SECONDS_TO_LOSE_PLACE
    assert stand.caller(0).observe(0)["type"] == "reply"
    assert stand.caller("newcomer").hello()["type"] == "welcome"
    assert stand.caller(0).observe(127)["type"] == "reply"


def test_an_unexpected_fault_costs_one_message_only_if_someone_is_told():
    def broken(hello):
        raise ZeroDivisionError

    faults = []
    assert Caller(Dispatcher(broken, on_fault=faults.append)).hello()["code"] == "internal"
    assert "ZeroDivisionError" in faults[0]
    with pytest.raises(ZeroDivisionError):
        Caller(Dispatcher(broken)).hello()


def test_a_fault_in_closing_one_match_leaves_none_of_the_others_open(stand, monkeypatch):
    for name in ("first", "second"):
        stand.caller(name).hello()
        stand.caller(name).observe(0)
    faults = [None, ZeroDivisionError]

    def abandon(session):
        if fault := faults.pop():
            raise fault

    monkeypatch.setattr(Session, "abandon", abandon)
    stand.lobby.dispatcher.expire(0)
    assert "ZeroDivisionError" in stand.said[-1]
    assert [match.match for match in stand.closed] == [2]
