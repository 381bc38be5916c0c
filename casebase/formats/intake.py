"""Turns a folder of files into usable games, and says why it leaves each of the others out."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import zstandard

from casebase.domain.arena import Arena, unpack_arena
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.domain.recording import Setup
from casebase.features import summary as summaries
from casebase.features.summary import Summary, summarise
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import parse_recording, read_content
from casebase.formats.storage import cannot_write


@dataclass(frozen=True, eq=False)
class Game:
    """A recording, reduced to what learning needs."""

    name: str
    arena: Arena
    setup: Setup
    outcome: Outcome
    digest: str
    strategies: list[tuple[int, Strategy]]
    summary: Summary  # up to the last observation in which both commanders live


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str


@dataclass(frozen=True)
class Intake:
    games: list[Game]
    skipped: list[Skipped]
    decoded: int  # recordings that were not in the cache


def list_files(folders: Sequence[Path], leave_out: Path | None = None) -> list[Path]:
    for folder in folders:
        if not folder.is_dir():
            raise UserError(f"{folder} is not a folder. Name the one that `spring-cbr collect` filled.")
    return [
        path
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if not (path.is_dir() or any(part.startswith(".") for part in path.relative_to(folder).parts))
        and not (leave_out and path.resolve() == leave_out.resolve())
    ]


def take_in(
    files: Sequence[Path], cache: Path | None, on_progress: Callable[[int, int], None] = lambda *_: None
) -> Intake:
    """`cache` keeps each recording's summary, so that it is decoded only once."""
    games: dict[str, tuple[Path, Game]] = {}
    skipped, decoded = [], 0
    for number, path in enumerate(files, 1):
        try:
            content = read_content(path)
            entry = (
                cache / f"{hashlib.sha256(content).hexdigest()[:32]}.{summaries.VERSION}" if cache else None
            )
            if not (game := _cached(entry, path.name)):
                game = _decode(content, path.name)
                decoded += 1
                _store(entry, game)
            if game.digest in games:
                raise UnreadableRecording(f"it is a duplicate of {games[game.digest][0].name}")
            games[game.digest] = path, game
        except UnreadableRecording as error:
            skipped.append(Skipped(str(path), str(error)))
        on_progress(number, len(files))

    rules = Counter(game.arena.rules for _, game in games.values())
    usable = [game for _, game in games.values() if game.arena.rules == rules.most_common(1)[0][0]]
    skipped += [
        Skipped(str(path), f"it is of another game ({game.arena.game}) than most ({usable[0].arena.game})")
        for path, game in games.values()
        if game.arena.rules != usable[0].arena.rules
    ]
    return Intake(usable, skipped, decoded)


def _decode(content: bytes, name: str) -> Game:
    recording = parse_recording(content)
    if recording.ending is None:
        raise UnreadableRecording("it is truncated, so its outcome is unknown")
    if recording.ending.outcome.is_failure:
        raise UnreadableRecording(f"its match ended as {recording.ending.outcome}, which is not a result")
    observations = recording.observations
    if len(observations) == 0 or not recording.strategies:
        raise UnreadableRecording("it holds no observations")
    if observations.frames[0] > 300:
        raise UnreadableRecording("it begins in the middle of its match")
    summary = summarise(recording.arena, observations)
    (alive,) = np.nonzero((summary.commander > 0).all(axis=1))
    if len(alive) < 2:
        raise UnreadableRecording("it has fewer than two observations with both commanders")
    ending, played = recording.ending, summary[: alive[-1] + 1]
    return Game(
        name,
        recording.arena,
        recording.setup,
        ending.outcome,
        str(ending.digest),
        recording.strategies,
        played,
    )


def _store(entry: Path | None, game: Game) -> None:
    if entry is None:
        return
    arrays = [getattr(game.summary, field.name) for field in fields(Summary)]
    record = {
        "arena": game.arena.packed,
        "setup": asdict(game.setup),
        "ending": [game.outcome, game.digest],
        "strategies": game.strategies,
        "summary": [(array.dtype.str, array.shape, array.tobytes()) for array in arrays],
    }
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        # A torn entry fails its checksum and is made again.
        entry.write_bytes(zstandard.ZstdCompressor(1, write_checksum=True).compress(msgpack.packb(record)))
    except OSError as error:
        raise cannot_write(entry, error) from error


def _cached(entry: Path | None, name: str) -> Game | None:
    if entry is not None:
        with suppress(OSError, zstandard.ZstdError, ValueError, TypeError):
            record: dict[str, Any] = msgpack.unpackb(zstandard.decompress(entry.read_bytes()))
            summary = Summary(
                *(np.frombuffer(data, kind).reshape(shape) for kind, shape, data in record["summary"])
            )
            outcome, digest = record["ending"]
            arena, setup = unpack_arena(record["arena"]), Setup(**record["setup"])
            return Game(name, arena, setup, Outcome(outcome), digest, record["strategies"], summary)
    return None
