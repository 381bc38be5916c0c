"""Shims made of the mock's messages, and policies that misbehave."""

import sys

import msgpack

from bridge.mock import shim
from casebase.domain.arena import Arena, UnitType
from casebase.policies.base import Choice, Policy

CHIEF, TANK = 1, 2
TINY = Arena(
    "Tiny 1",
    "Flat 1",
    1024,
    512,
    (
        UnitType(CHIEF, "chief", "Chief", "builder", "bot", 0, 500, 0, 900, 40, 300, (TANK,)),
        UnitType(TANK, "tank", "Tank", "assault", "vehicle", 1, 100, 600, 400, 60, 300),
    ),
    (CHIEF,),
)
OURS, THEIRS = (1, CHIEF, 0, 100, 1, 100.0, 100.0), (2, CHIEF, 1, 100, 1, 900.0, 400.0)
INCOME = [2.0, 30.0, 2.0, 30.0]


def observation(frame, units=(OURS, THEIRS), **fields):
    return shim.observation(frame, units, INCOME) | fields


class Caller:
    """One shim, without a socket."""

    def __init__(self, dispatcher, name="a shim"):
        self._dispatcher, self._name = dispatcher, str(name).encode()

    def say(self, message):
        payload = message if isinstance(message, bytes) else shim.pack(message)
        reply = self._dispatcher.handle(self._name, payload)
        return reply and msgpack.unpackb(reply)

    def hello(self, arena=TINY, **fields):
        return self.say(shim.hello(arena) | fields)

    def observe(self, frame, units=(OURS, THEIRS)):
        return self.say(observation(frame, units))

    def end(self, frame, result):
        return self.say(shim.end(frame, result))


class Counting(Policy):
    """Sets one more scout at each call, so an answer shows which match it belongs to."""

    def decide(self, situation):
        return {"MAX_SCOUTS": situation.parameters["MAX_SCOUTS"] + 1}


class Noting(Counting):
    def finish(self, outcome):
        return {"outcome": str(outcome)}


class Fragile(Counting):
    """Fails in the second observation, in a way that the map's name chooses."""

    def decide(self, situation):
        fault = self.context.arena.map if situation.frame == 127 else None
        if fault == "raises":
            raise OSError("a fault in the policy")
        if fault == "exits":
            sys.exit(3)
        if fault == "cites nonsense":
            return Choice({}, cases=[{"game": object()}])
        return super().decide(situation)
