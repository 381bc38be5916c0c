"""Reads a recording, up to its last whole block."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from casebase.domain.combat import Combat
from casebase.domain.errors import UserError
from casebase.domain.observations import MAX_UNITS, NO_SIDE, Observations
from casebase.domain.recording import Ending, Recording, with_played_factions
from casebase.formats.recording import codec, migrations
from casebase.formats.recording.blocks import (
    MAX_RECORDING_BYTES,
    SIGNATURE,
    UnreadableRecording,
    unpack_blocks,
    version_of,
)

SUFFIX = ".cbr"
# Each leads from its version to the next.
_MIGRATIONS = (migrations.from_version_1, migrations.from_version_2, migrations.from_version_3)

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
    """Checks every block, but decodes no more than it must."""
    return _parse(read_content(path), codec.read_ending)


def parse_recording(content: bytes) -> Recording:
    return _parse(content, lambda blocks: with_played_factions(_checked(codec.read_recording(blocks))))


def _parse(content: bytes, interpret: Callable[[list[codec.Block]], Parsed]) -> Parsed:
    version = version_of(content)
    try:
        if not (blocks := list(unpack_blocks(content))):
            raise UnreadableRecording("it is truncated before its first block")
        for migrate in _MIGRATIONS[version - 1 :]:
            blocks = migrate(blocks)
        return interpret(blocks)
    except (LookupError, ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise UnreadableRecording(f"it is corrupt: {error!r}") from error


def _checked(recording: Recording) -> Recording:
    kinds = len(recording.arena.unit_types)
    if not recording.seats or not all(1 <= id <= kinds for id in recording.disabled):
        raise ValueError("it has no seat, or disables an unknown unit type")
    for observations in (recording.observations, recording.last):
        if observations is not None:
            _check(observations, kinds, last_side=1)
            if observations.neutral is not None:
                _check(observations.neutral, kinds, last_side=NO_SIDE)
    if recording.combat:
        _check_combat(recording.combat, kinds)
    return recording


def _check_combat(combat: Combat, kinds: int) -> None:
    units = [(each.side, each.type) for each in combat.deaths]
    units += [(each.side, kind) for each in combat.harms for kind in (each.type, each.victim_type)]
    if not all(side in (0, 1) and 1 <= kind <= kinds for side, kind in units) or not all(
        0 <= each.killer_side <= NO_SIDE and 0 <= each.killer_type <= kinds for each in combat.deaths
    ):
        raise ValueError("a unit that fought has an unknown type or side")


def _check(observations: Observations, kinds: int, last_side: int) -> None:
    types, sides = observations.units["type"], observations.units["side"]
    if len(types) and (types.min() < 1 or types.max() > kinds or sides.max() > last_side):
        raise ValueError("a unit has an unknown type or side")
    if (np.diff(observations.frames, prepend=-1) <= 0).any() or (observations.sizes > MAX_UNITS).any():
        raise ValueError("frames are out of order, or hold too many units")
    if not all(
        np.isfinite(each).all() for each in (observations.income, observations.stock) if each is not None
    ):
        raise ValueError("an income or a stock is not finite")
