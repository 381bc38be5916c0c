"""The messages of the real shim, made in Python."""

from collections.abc import Sequence
from typing import Any

import msgpack
import numpy as np

from bridge.protocol_constants import PROTOCOL_VERSION
from bridge.service.protocol import WIRE_UNIT
from casebase.domain.arena import Arena
from casebase.domain.observations import Sight
from casebase.domain.parameters import DEFAULT_STRATEGY, Strategy

# id, type, team, health, built, x, z
WireUnit = tuple[float, ...]


def _message(kind: str, frame: int, **fields: Any) -> dict[str, Any]:
    return {"type": kind, "version": PROTOCOL_VERSION, "frame": frame, **fields}


def _floats(strategy: Strategy) -> dict[str, float]:
    return {name: float(value) for name, value in strategy.items()}


def hello(
    arena: Arena, parameters: Strategy = DEFAULT_STRATEGY, frame: int = 0, team: int = 0
) -> dict[str, Any]:
    teams: dict[str, Any] = {"team": team, "allies": [team], "enemies": [1 - team]}
    strategies = {"defaults": _floats(DEFAULT_STRATEGY), "parameters": _floats(parameters)}
    seat = {"faction": "", "handicap": 0.0, "controller": "ai", "name": "AdaptiveAAI"}
    lineup = [seat | {"team": each, "ally": each} for each in (0, 1)]
    teams |= {"teams": lineup, "disabled": [], "builds": {"engine": "mock"}, "has_metal": True}
    return _message(
        "hello", frame, **teams, **arena.to_fields(), goal="", target="", options={}, **strategies
    )


def observation(
    frame: int, units: Sequence[WireUnit], income: Sequence[float], changed: Strategy | None = None
) -> dict[str, Any]:
    field = {
        "units": np.array(list(units), WIRE_UNIT).tobytes(),
        "sight": bytes([sum(Sight)]) * len(units),  # the mock has no fog of war
        "neutral": b"",
        "income": list(income),
        "stock": [0.0] * 4,
    }
    return _message("observation", frame, **field, parameters=_floats(changed or {}), missed=0)


def end(frame: int, result: str) -> dict[str, Any]:
    return _message("end", frame, result=result)


def pack(message: dict[str, Any]) -> bytes:
    return bytes(msgpack.packb(message))
