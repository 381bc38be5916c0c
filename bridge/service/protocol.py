"""The service's half of the protocol in docs/protocol.md. Every message is checked here, once."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from bridge.printable import one_line
from bridge.protocol_constants import MAX_MESSAGE_BYTES, PROTOCOL_VERSION
from casebase.domain.arena import Arena
from casebase.domain.observations import ELMOS_PER_SQUARE, MAX_UNITS, NO_SIDE, UNIT, Observations
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import DEFAULT_STRATEGY, PARAMETERS, Strategy
from casebase.domain.recording import ControllerKind, SeatRecord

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
_LONGEST_REASON = 500
_LONGEST_LINE, _MOST_LINES = 300, 16  # so that an answer stays within its limit
_TEAMS = range(256)
_LEFT_TO_SERVICE = ("", "auto")
_NO_UNITS, _NO_INCOME = np.empty(0, UNIT), np.zeros((1, 2, 2), np.float32)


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
    seats: tuple[SeatRecord, ...]  # this bot's first, then its enemies', then its allies'
    disabled: tuple[int, ...]
    builds: dict[str, str]
    has_metal: bool
    options: dict[str, str]  # the other AI options for the service, without those that are left to it

    @property
    def has_enemy(self) -> bool:
        return bool((self.side_of_team == 1).any())

    @property
    def sides(self) -> int:
        return len({seat.ally for seat in self.seats})


@dataclass(frozen=True)
class Report:
    observation: Observations
    parameters: Strategy  # empty unless they have changed since the last report
    missed: int
    ally_fights: bool  # another team of the side has a unit that can move or build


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
            "version", "this bot is from another version of spring-cbr; run `spring-cbr install` again"
        )
    if fields.get("type") not in ("hello", "observation", "end"):
        raise Refusal("malformed", "the type is not hello, observation or end")
    if type(fields.get("frame")) is not int or not 0 <= fields["frame"] <= MAX_FRAME:
        raise Refusal("malformed", f"the frame is not a whole number from 0 to {MAX_FRAME}")
    return fields


def read_hello(fields: dict[str, Any]) -> Hello:
    with _malformed("hello"):
        sides = np.full(len(_TEAMS), NO_SIDE, np.uint8)
        for side, key in enumerate(("allies", "enemies")):
            sides[[_TEAMS.index(team) for team in fields[key]]] = side
        arena = Arena.from_fields(fields)
        return Hello(
            fields["frame"],
            _TEAMS.index(fields["team"]),
            arena,
            sides,
            _goal(fields["goal"].strip().lower()),
            _target(fields["target"].strip().lower()),
            {**DEFAULT_STRATEGY, **_strategy(fields["defaults"])},
            {**DEFAULT_STRATEGY, **_strategy(fields["parameters"])},
            _seats(fields["teams"], fields["team"]),
            tuple(1 + range(1, len(arena.unit_types) + 1).index(id) for id in fields["disabled"]),
            {str(part): str(build) for part, build in fields["builds"].items()},
            bool(fields["has_metal"]),
            _given(fields.get("options", {})),
        )


def read_report(fields: dict[str, Any], hello: Hello) -> Report:
    with _malformed("observation"):
        observation, parameters = _observation(fields, hello), _strategy(fields["parameters"])
        return Report(observation, parameters, int(fields["missed"]), _ally_fights(fields["units"], hello))


def read_end(fields: dict[str, Any], hello: Hello) -> tuple[str, Observations | None]:
    """The result, and the field at the last frame if the shim could still read it."""
    if fields.get("result") not in RESULTS:
        raise Refusal("malformed", f"the result is not one of {', '.join(RESULTS)}")
    with _malformed("end"):
        return str(fields["result"]), _observation(fields, hello) if "units" in fields else None


def answer(
    asked: dict[str, Any], parameters: Strategy, lines: Sequence[str] = (), *, resigns: bool = False
) -> bytes:
    """The shim shows `lines` on screen."""
    kind = "welcome" if asked["type"] == "hello" else "reply"
    fields = {"type": kind, "version": PROTOCOL_VERSION, "frame": asked["frame"]}
    if lines:
        fields["say"] = [one_line(line)[:_LONGEST_LINE] for line in lines[-_MOST_LINES:]]
    if resigns:
        fields["resign"] = True
    return bytes(msgpack.packb(fields | {"parameters": parameters}))


def refuse(asked: dict[str, Any] | None, refusal: Refusal) -> bytes:
    """A shim of any version reads this, so its fields never change."""
    frame = asked["frame"] if asked else -1
    fields = {"type": "error", "version": PROTOCOL_VERSION, "frame": frame, "code": refusal.code}
    return bytes(msgpack.packb(fields | {"reason": str(refusal)}, unicode_errors="backslashreplace"))


@contextmanager
def _malformed(kind: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, ValueError, TypeError, AttributeError, OverflowError) as error:
        raise Refusal("malformed", f"bad {kind}: {error!r}") from error


def _seats(teams: list[dict[str, Any]], own_team: int) -> tuple[SeatRecord, ...]:
    seats = [
        SeatRecord(
            team=_TEAMS.index(team["team"]),
            ally=_TEAMS.index(team["ally"]),
            controller=ControllerKind(team["controller"] or ControllerKind.UNKNOWN),
            name=str(team["name"]) or "unknown",
            faction=str(team["faction"]),
            handicap=round(_finite(team["handicap"]), 4),
        )
        for team in teams
    ]
    (ours,) = (seat for seat in seats if seat.team == own_team)
    return tuple(sorted(seats, key=lambda seat: (seat is not ours, seat.ally == ours.ally)))


def _observation(fields: dict[str, Any], hello: Hello) -> Observations:
    units = _units(fields["units"], hello)
    if (units["side"] == NO_SIDE).any():
        raise ValueError("a unit belongs to a team that the hello did not name")
    frames, sizes, income = np.array([fields["frame"]]), np.array([len(units)]), _amounts(fields["income"])
    sight = np.frombuffer(fields["sight"], np.uint8).reshape(len(units))
    others = _units(fields["neutral"], hello) if fields["neutral"] != b"" else _NO_UNITS
    neutral = Observations(frames, np.array([len(others)]), others, _NO_INCOME)
    return Observations(frames, sizes, units, income, sight, _amounts(fields["stock"]), neutral)


def _ally_fights(packed: bytes, hello: Hello) -> bool:
    if len(hello.seats) <= 2:
        return False
    wire = np.frombuffer(packed, WIRE_UNIT)
    allied = wire["type"][(hello.side_of_team[wire["team"]] == 0) & (wire["team"] != hello.team)]
    kinds = (hello.arena.unit_types[id - 1] for id in set(allied.tolist()))
    return any(kind.speed > 0 or kind.builds for kind in kinds)


def _amounts(values: list[Any]) -> NDArray[np.float32]:
    """Metal and energy of each side, in eighths."""
    return np.array([round(_finite(value) * 8) / 8 for value in values], np.float32).reshape(1, 2, 2)


def _given(options: dict[str, str]) -> dict[str, str]:
    values = {key: value.strip().lower() for key, value in options.items()}
    return {key: value for key, value in values.items() if value not in _LEFT_TO_SERVICE}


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
    if (wire["id"][1:] <= wire["id"][:-1]).any():
        raise ValueError("units are not in rising order of id")
    return units
