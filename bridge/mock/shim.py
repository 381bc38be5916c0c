"""The messages of the real shim, made in Python."""

from collections.abc import Sequence
from typing import Any

import msgpack
import numpy as np

from bridge.protocol_constants import PROTOCOL_VERSION
from bridge.service.protocol import WIRE_UNIT
from casebase.domain.arena import Arena
from casebase.domain.parameters import DEFAULT_STRATEGY, Strategy

# id, type, team, health, built, x, z
WireUnit = tuple[int, int, int, int, int, float, float]


def _message(kind: str, frame: int, **fields: Any) -> dict[str, Any]:
    return {"type": kind, "version": PROTOCOL_VERSION, "frame": frame, **fields}


def _floats(strategy: Strategy) -> dict[str, float]:
    return {name: float(value) for name, value in strategy.items()}


def hello(arena: Arena, parameters: Strategy = DEFAULT_STRATEGY, frame: int = 0) -> dict[str, Any]:
    teams = {"team": 0, "allies": [0], "enemies": [1]}
    strategies = {"defaults": _floats(DEFAULT_STRATEGY), "parameters": _floats(parameters)}
    return _message("hello", frame, **teams, **arena.to_fields(), goal="", target="", **strategies)


def observation(
    frame: int, units: Sequence[WireUnit], income: Sequence[float], changed: Strategy | None = None
) -> dict[str, Any]:
    packed = np.array(list(units), WIRE_UNIT).tobytes()
    return _message(
        "observation", frame, units=packed, income=list(income), parameters=_floats(changed or {}), missed=0
    )


def end(frame: int, result: str) -> dict[str, Any]:
    return _message("end", frame, result=result)


def pack(message: dict[str, Any]) -> bytes:
    return bytes(msgpack.packb(message))
