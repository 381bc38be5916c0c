"""Keeps what `build` made of each recording, so that it is decoded only once. Any entry can be deleted."""

import hashlib
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import zstandard

from casebase.domain.arena import unpack_arena
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import PARAMETERS
from casebase.features import summary as summaries
from casebase.features.summary import Summary
from casebase.formats.storage import cannot_write
from casebase.models.training_match import Contender, Stretch, TrainingMatch

_VERSION = 4  # goes up when an entry's layout changes, or what `intake` makes of a recording


def entry_for(content: bytes, cache: Path) -> Path:
    """A strategy is kept as a vector, so the number of parameters is a part of the name too."""
    return (
        cache / f"{hashlib.sha256(content).hexdigest()[:32]}.{summaries.VERSION}.{_VERSION}.{len(PARAMETERS)}"
    )


def store(entry: Path, match: TrainingMatch) -> None:
    record = {
        "arena": match.arena.packed,
        "seed": match.seed,
        "sides": [
            [side.name, side.policy, side.style, side.play_style, side.stretches] for side in match.sides
        ],
        "outcome": match.outcome,
        "digest": match.digest,
        "summary": _packed(match.summary),
        "seen": match.seen and _packed(match.seen),
    }
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        # A torn entry fails its checksum and is made again.
        entry.write_bytes(zstandard.ZstdCompressor(1, write_checksum=True).compress(msgpack.packb(record)))
    except OSError as error:
        raise cannot_write(entry, error) from error


def recall(entry: Path, name: str) -> TrainingMatch | None:
    with suppress(OSError, zstandard.ZstdError, ValueError, TypeError, KeyError, MemoryError):
        record = msgpack.unpackb(zstandard.decompress(entry.read_bytes()), use_list=False)
        ours, theirs = (
            Contender(name, policy, style, play_style, [Stretch(*stretch) for stretch in stretches])
            for name, policy, style, play_style, stretches in record["sides"]
        )
        return TrainingMatch(
            name=name,
            arena=unpack_arena(record["arena"]),
            seed=record["seed"],
            sides=(ours, theirs),
            outcome=Outcome(record["outcome"]),
            digest=record["digest"],
            summary=_unpacked(record["summary"]),
            seen=record["seen"] and _unpacked(record["seen"]),
        )
    return None


def _packed(summary: Summary) -> list[Any]:
    arrays = (getattr(summary, field.name) for field in fields(Summary))
    return [(array.dtype.str, array.shape, array.tobytes()) for array in arrays]


def _unpacked(packed: list[Any]) -> Summary:
    return Summary(*(np.frombuffer(data, kind).reshape(shape) for kind, shape, data in packed))
