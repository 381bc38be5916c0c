"""The service's half of the protocol in docs/protocol.md. Every message is checked here, once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from dataclasses import fields as dataclass_fields
from typing import Annotated, Any

import msgpack
import numpy as np
from msgspec import Meta, Struct, convert
from numpy.typing import NDArray

from bridge.printable import one_line
from bridge.protocol_constants import MAX_MESSAGE_BYTES, PROTOCOL_VERSION
from casebase.domain.arena import Arena, unpack_arena
from casebase.domain.observations import ELMOS_PER_SQUARE, MAX_UNITS, NO_SIDE, UNIT, Observations
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import DEFAULT_STRATEGY, Strategy, parameter_named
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
_TEAMS = 256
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


_Team = Annotated[int, Meta(ge=0, lt=_TEAMS)]
_Amount = Annotated[float, Meta(ge=-1e12, le=1e12)]
_Amounts = Annotated[list[_Amount], Meta(min_length=4, max_length=4)]  # metal and energy of each side


class _WireTeam(Struct):
    team: _Team
    ally: _Team
    controller: str
    name: str
    faction: str
    handicap: _Amount


class _WireHello(Struct):
    """The arena's fields lie beside these."""

    frame: int
    team: _Team
    allies: list[_Team]
    enemies: list[_Team]
    teams: list[_WireTeam]
    goal: str
    target: str
    defaults: dict[str, _Amount]
    parameters: dict[str, _Amount]
    disabled: tuple[Annotated[int, Meta(ge=1)], ...]
    builds: dict[str, str]
    has_metal: bool
    options: dict[str, str] = {}


class _WireField(Struct):
    frame: int
    units: bytes
    neutral: bytes
    sight: bytes
    income: _Amounts
    stock: _Amounts


class _WireReport(_WireField):
    parameters: dict[str, _Amount]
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
            "version", "this bot is from another version of spring-cbr; run `spring-cbr install` again"
        )
    if fields.get("type") not in ("hello", "observation", "end"):
        raise Refusal("malformed", "the type is not hello, observation or end")
    if type(fields.get("frame")) is not int or not 0 <= fields["frame"] <= MAX_FRAME:
        raise Refusal("malformed", f"the frame is not a whole number from 0 to {MAX_FRAME}")
    return fields


_ARENA_KEYS = [each.name for each in dataclass_fields(Arena)]


def read_hello(fields: dict[str, Any]) -> Hello:
    with _malformed("hello"):
        wire, sides = convert(fields, _WireHello), np.full(_TEAMS, NO_SIDE, np.uint8)
        arena = unpack_arena(msgpack.packb({key: fields[key] for key in _ARENA_KEYS if key in fields}))
        sides[wire.allies], sides[wire.enemies] = 0, 1
        if max(wire.disabled, default=0) > len(arena.unit_types):
            raise ValueError("a disabled unit is of an unknown type")
        return Hello(
            wire.frame,
            wire.team,
            arena,
            sides,
            _goal(wire.goal.strip().lower()),
            _target(wire.target.strip().lower()),
            {**DEFAULT_STRATEGY, **_strategy(wire.defaults)},
            {**DEFAULT_STRATEGY, **_strategy(wire.parameters)},
            _seats(wire.teams, wire.team),
            wire.disabled,
            wire.builds,
            wire.has_metal,
            _given(wire.options),
        )


def read_report(fields: dict[str, Any], hello: Hello) -> Report:
    with _malformed("observation"):
        observation = _observation(wire := convert(fields, _WireReport), hello)
        return Report(observation, _strategy(wire.parameters), wire.missed, _ally_fights(observation, hello))


def read_end(fields: dict[str, Any], hello: Hello) -> tuple[str, Observations | None]:
    """The result, and the field at the last frame if the shim could still read it."""
    if fields.get("result") not in RESULTS:
        raise Refusal("malformed", f"the result is not one of {', '.join(RESULTS)}")
    with _malformed("end"):
        return str(fields["result"]), _observation(
            convert(fields, _WireField), hello
        ) if "units" in fields else None


def answer(
    asked: dict[str, Any],
    parameters: Strategy,
    lines: Sequence[str] = (),
    *,
    resigns: bool = False,
    stops: bool = False,
) -> bytes:
    """The shim shows `lines` on screen."""
    kind = "welcome" if asked["type"] == "hello" else "reply"
    fields = {"type": kind, "version": PROTOCOL_VERSION, "frame": asked["frame"]}
    if lines:
        fields["say"] = [one_line(line)[:_LONGEST_LINE] for line in lines[-_MOST_LINES:]]
    if resigns:
        fields["resign"] = True
    if stops:
        fields["stop"] = True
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


def _seats(teams: list[_WireTeam], own_team: int) -> tuple[SeatRecord, ...]:
    seats = [
        SeatRecord(
            team=each.team,
            ally=each.ally,
            controller=ControllerKind(each.controller or ControllerKind.UNKNOWN),
            name=each.name or "unknown",
            faction=each.faction,
            handicap=round(each.handicap, 4),
        )
        for each in teams
    ]
    (ours,) = (seat for seat in seats if seat.team == own_team)
    return tuple(sorted(seats, key=lambda seat: (seat is not ours, seat.ally == ours.ally)))


def _observation(wire: _WireField, hello: Hello) -> Observations:
    units, teams = _units(wire.units, hello), np.frombuffer(wire.units, WIRE_UNIT)["team"].copy()
    if (units["side"] == NO_SIDE).any():
        raise ValueError("a unit belongs to a team that the hello did not name")
    frames, sizes = np.array([wire.frame]), np.array([len(units)])
    sight = np.frombuffer(wire.sight, np.uint8).reshape(len(units))
    others = _units(wire.neutral, hello) if wire.neutral else _NO_UNITS
    neutral = Observations(frames, np.array([len(others)]), others, _NO_INCOME)
    return Observations(
        frames, sizes, units, _in_eighths(wire.income), sight, _in_eighths(wire.stock), neutral, teams
    )


def _ally_fights(seen: Observations, hello: Hello) -> bool:
    if len(hello.seats) <= 2:
        return False
    allied = seen.units["type"][(seen.units["side"] == 0) & (seen.teams != hello.team)]
    kinds = (hello.arena.unit_types[id - 1] for id in set(allied.tolist()))
    return any(kind.speed > 0 or kind.builds for kind in kinds)


def _in_eighths(amounts: list[float]) -> NDArray[np.float32]:
    return np.array([round(each * 8) / 8 for each in amounts], np.float32).reshape(1, 2, 2)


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


def _strategy(values: dict[str, float]) -> Strategy:
    return {name: each.kind(value) for name, value in values.items() if (each := parameter_named(name))}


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
