"""Reads a recording, up to its last whole block."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgpack
import numpy as np

from casebase.domain.arena import Arena, unpack_arena
from casebase.domain.errors import UserError
from casebase.domain.observations import MAX_UNITS, Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.domain.recording import Decision, Ending, Recording, Setup
from casebase.formats.recording.blocks import (
    MAX_RECORDING_BYTES,
    SIGNATURE,
    UnreadableRecording,
    unpack_blocks,
)
from casebase.formats.recording.columns import from_columns

SUFFIX = ".cbr"

Parsed = TypeVar("Parsed")


def read_content(path: Path) -> bytes:
    """A recording's bytes, or just the start of any other file."""
    try:
        if path.exists() and not path.is_file():
            raise UnreadableRecording("it is not a file")
        with path.open("rb") as file:
            start = file.read(len(SIGNATURE))
            if start == SIGNATURE and path.stat().st_size > MAX_RECORDING_BYTES:
                raise UnreadableRecording("it is beyond the limit on size")
            return start + file.read() if start == SIGNATURE else start
    except OSError as error:
        raise UnreadableRecording(f"it cannot be opened: {error.strerror}") from error


def load_recording(path: Path) -> Recording:
    try:
        return parse_recording(read_content(path))
    except UnreadableRecording as error:
        raise UserError(
            f"cannot read {path}: {error}. Name a {SUFFIX} file from `play` or `collect`."
        ) from error


def read_ending(path: Path) -> Ending | None:
    """Checks every block, but decodes no observation."""
    return _parse(read_content(path), _ending)


def parse_recording(content: bytes) -> Recording:
    return _parse(content, _assemble)


def _parse(content: bytes, interpret: Callable[[list[dict[str, Any]]], Parsed]) -> Parsed:
    try:
        return interpret(list(unpack_blocks(content)))
    except (KeyError, ValueError, TypeError, AttributeError, OverflowError) as error:
        raise UnreadableRecording(f"it is corrupt: {error!r}") from error


def _numbers(strategy: dict[str, Any]) -> Strategy:
    if not np.isfinite(np.array(list(strategy.values()), float)).all():
        raise ValueError("a parameter is not finite")
    return strategy


def _decision(fields: dict[str, Any]) -> Decision:
    moment = int(fields["frame"]), int(fields["phase"]), float(fields["fitness"])
    strategies = _numbers(fields["parameters"]), _numbers(fields["changed"])
    return Decision(*moment, *strategies, str(fields["reason"]), [dict(case) for case in fields["cases"]])


def _assemble(blocks: list[dict[str, Any]]) -> Recording:
    if not blocks:
        raise UnreadableRecording("it is truncated before its first block")
    arena, setup = unpack_arena(msgpack.packb(blocks[0]["arena"])), Setup(**blocks[0]["setup"])
    _numbers(dict(setup.opponent_parameters or {}))
    play = [block for block in blocks if block["kind"] == "play"]
    observations = Observations.joined([from_columns(block) for block in play])
    _check(observations, arena)
    return Recording(
        arena,
        setup,
        observations,
        [(int(frame), _numbers(strategy)) for block in play for frame, strategy in block["strategies"]],
        [_decision(decision) for block in play for decision in block["decisions"]],
        _ending(blocks),
    )


def _ending(blocks: list[dict[str, Any]]) -> Ending | None:
    fields = blocks[-1].get("ending") if blocks else None
    return Ending(**fields | {"outcome": Outcome(fields["outcome"])}) if fields else None


def _check(observations: Observations, arena: Arena) -> None:
    types, sides = observations.units["type"], observations.units["side"]
    if len(types) and (types.min() < 1 or types.max() > len(arena.unit_types) or sides.max() > 1):
        raise ValueError("a unit has an unknown type or side")
    if (np.diff(observations.frames, prepend=-1) <= 0).any() or (observations.sizes > MAX_UNITS).any():
        raise ValueError("frames are out of order, or hold too many units")
    if not np.isfinite(observations.income).all():
        raise ValueError("an income is not finite")
