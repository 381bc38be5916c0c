"""The service's half of the protocol in docs/protocol.md. Every message is checked here, once."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgpack
import numpy as np

from bridge.protocol_constants import MAX_MESSAGE_BYTES, PROTOCOL_VERSION
from casebase.domain.arena import Arena
from casebase.domain.observations import ELMOS_PER_SQUARE, MAX_UNITS, UNIT, Observations
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import DEFAULT_STRATEGY, PARAMETERS, Strategy

WIRE_UNIT = np.dtype(
    [
        ("id", "<u2"),
        ("type", "<u2"),
        ("team", "u1"),
        ("health", "u1"),
        ("built", "u1"),
        ("x", "<f4"),
        ("z", "<f4"),
    ]
)
MAX_FRAME = 30 * 60 * 60 * 48
RESULTS = ("win", "loss", "draw", "timeout", "team_died", "released")
MAX_TARGET = 100
_NO_SIDE = 2
_LONGEST_REASON = 500
_TEAMS = range(256)
_LEFT_TO_SERVICE = ("", "auto")


class Refusal(Exception):
    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason[:_LONGEST_REASON])  # it may quote the message
        self.code = code


@dataclass(frozen=True, eq=False)
class Hello:
    frame: int
    team: int
    arena: Arena
    side_of_team: np.ndarray[Any, np.dtype[np.uint8]]
    goal: Goal | None
    target: float | None
    defaults: Strategy
    parameters: Strategy

    @property
    def has_enemy(self) -> bool:
        return bool((self.side_of_team == 1).any())


@dataclass(frozen=True)
class Report:
    observation: Observations
    parameters: Strategy  # empty unless they have changed since the last report
    missed: int


def unpack(payload: bytes) -> dict[str, Any]:
    """A message's fields, with `type`, `version` and `frame` checked."""
    if len(payload) > MAX_MESSAGE_BYTES:
        raise Refusal("too_large", f"a message has at most {MAX_MESSAGE_BYTES} bytes")
    try:
        # Old games spell their units' names in other encodings.
        fields = msgpack.unpackb(payload, unicode_errors="replace", max_array_len=1 << 16, max_map_len=1024)
    except (ValueError, TypeError, OverflowError) as error:
        raise Refusal("malformed", "the message is not msgpack, or is beyond its limits") from error
    if not isinstance(fields, dict):
        raise Refusal("malformed", "the message is not a map")
    if fields.get("version") != PROTOCOL_VERSION:
        raise Refusal(
            "version", f"this service speaks protocol {PROTOCOL_VERSION}; run `spring-cbr install` again"
        )
    if fields.get("type") not in ("hello", "observation", "end"):
        raise Refusal("malformed", "the type is not hello, observation or end")
    if type(fields.get("frame")) is not int or not 0 <= fields["frame"] <= MAX_FRAME:
        raise Refusal("malformed", f"the frame is not a whole number from 0 to {MAX_FRAME}")
    return fields


def read_hello(fields: dict[str, Any]) -> Hello:
    try:
        sides = np.full(len(_TEAMS), _NO_SIDE, np.uint8)
        for side, key in enumerate(("allies", "enemies")):
            sides[[_TEAMS.index(team) for team in fields[key]]] = side
        return Hello(
            fields["frame"],
            _TEAMS.index(fields["team"]),
            Arena.from_fields(fields),
            sides,
            _goal(fields["goal"].strip().lower()),
            _target(fields["target"].strip().lower()),
            {**DEFAULT_STRATEGY, **_strategy(fields["defaults"])},
            {**DEFAULT_STRATEGY, **_strategy(fields["parameters"])},
        )
    except (KeyError, ValueError, TypeError, IndexError, AttributeError, OverflowError) as error:
        raise Refusal("malformed", f"bad hello: {error!r}") from error


def read_report(fields: dict[str, Any], hello: Hello) -> Report:
    try:
        income = np.array([_finite(value) for value in fields["income"]])
        income = (np.round(income.reshape(2, 2) * 8) / 8 + 0.0).astype(np.float32)
        observation = Observations.single(fields["frame"], _units(fields["units"], hello), income)
        return Report(observation, _strategy(fields["parameters"]), int(fields["missed"]))
    except (KeyError, ValueError, TypeError, AttributeError, OverflowError) as error:
        raise Refusal("malformed", f"bad observation: {error!r}") from error


def read_result(fields: dict[str, Any]) -> str:
    if fields.get("result") not in RESULTS:
        raise Refusal("malformed", f"the result is not one of {', '.join(RESULTS)}")
    return str(fields["result"])


def answer(kind: str, frame: int, parameters: Strategy) -> bytes:
    return bytes(
        msgpack.packb({"type": kind, "version": PROTOCOL_VERSION, "frame": frame, "parameters": parameters})
    )


def refuse(frame: int, refusal: Refusal) -> bytes:
    fields = {"type": "error", "version": PROTOCOL_VERSION, "frame": frame}
    return bytes(msgpack.packb(fields | {"code": refusal.code, "reason": str(refusal)}))


def _goal(option: str) -> Goal | None:
    if option in _LEFT_TO_SERVICE:
        return None
    if option not in tuple(Goal):
        raise Refusal("option", f"the AI option goal is {option[:40]!r}. Use win, lose, tie or auto")
    return Goal(option)


def _target(option: str) -> float | None:
    if option in _LEFT_TO_SERVICE:
        return None
    with suppress(ValueError):
        if abs(target := float(option)) <= MAX_TARGET:
            return target
    remedy = f"Use a fitness from -{MAX_TARGET} to {MAX_TARGET}, or auto"
    raise Refusal("option", f"the AI option target is {option[:40]!r}. {remedy}")


def _finite(value: Any) -> float:
    if not math.isfinite(number := float(value)) or abs(number) > 1e12:
        raise ValueError("a number is not finite")
    return number


def _strategy(values: dict[str, Any]) -> Strategy:
    return {
        name: PARAMETERS[name].kind(_finite(value)) for name, value in values.items() if name in PARAMETERS
    }


def _units(packed: bytes, hello: Hello) -> np.ndarray[Any, np.dtype[np.void]]:
    if len(packed) > MAX_UNITS * WIRE_UNIT.itemsize:
        raise Refusal("too_large", f"an observation has at most {MAX_UNITS} units")
    wire, arena = np.frombuffer(packed, WIRE_UNIT), hello.arena
    units = np.empty(len(wire), UNIT)
    for name in ("id", "type", "health", "built"):
        units[name] = wire[name]
    units["side"] = hello.side_of_team[wire["team"]]
    for axis, extent in (("x", arena.width), ("z", arena.height)):
        if not np.isfinite(wire[axis]).all():
            raise ValueError("a position is not finite")
        # Aircraft can leave the map.
        units[axis] = np.minimum(np.maximum(wire[axis], 0), extent - 1) / ELMOS_PER_SQUARE
    if (wire["type"] - np.uint16(1) >= len(arena.unit_types)).any():
        raise ValueError("a unit is of an unknown type")
    if (wire["health"] > 100).any() or (wire["built"] > 1).any():
        raise ValueError("a unit's health is above 100, or its `built` above 1")
    if (units["side"] == _NO_SIDE).any():
        raise ValueError("a unit belongs to a team that the hello did not name")
    if (wire["id"][1:] <= wire["id"][:-1]).any():
        raise ValueError("units are not in rising order of id")
    return units
