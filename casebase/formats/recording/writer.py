"""Writes a recording as the match goes on."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

from casebase.domain.arena import Arena
from casebase.domain.observations import Observations
from casebase.domain.parameters import Strategy
from casebase.domain.recording import Decision, Ending, Setup
from casebase.formats.recording.blocks import PREAMBLE, pack_block
from casebase.formats.recording.columns import to_columns
from casebase.formats.storage import cannot_write

OBSERVATIONS_PER_BLOCK = 64


class RecordingWriter:
    """The caller owns the stream. Each block is flushed, so a kill loses at most the last one."""

    def __init__(self, stream: BinaryIO, arena: Arena, setup: Setup) -> None:
        self._stream = stream
        self._observations: list[Observations] = []
        self._strategies: list[tuple[int, Strategy]] = []
        self._decisions: list[Decision] = []
        stream.write(PREAMBLE)
        self._write({"kind": "header", "arena": arena.to_fields(), "setup": asdict(setup)})

    def add_observation(self, observation: Observations) -> None:
        self._observations.append(observation)
        if len(self._observations) >= OBSERVATIONS_PER_BLOCK:
            self.flush()

    def add_strategy(self, frame: int, strategy: Strategy) -> None:
        self._strategies.append((frame, dict(strategy)))

    def add_decision(self, decision: Decision) -> None:
        self._decisions.append(decision)

    def flush(self) -> None:
        if not (self._observations or self._strategies or self._decisions):
            return
        columns = to_columns(Observations.joined(self._observations))
        decisions = [asdict(decision) for decision in self._decisions]
        block = {"kind": "play", **columns, "strategies": self._strategies, "decisions": decisions}
        self._observations, self._strategies, self._decisions = [], [], []
        self._write(block)

    def finish(self, ending: Ending) -> None:
        self.flush()
        self._write({"kind": "end", "ending": asdict(ending)})

    def _write(self, fields: dict[str, Any]) -> None:
        self._stream.write(pack_block(fields))
        self._stream.flush()


@contextmanager
def recording_file(path: Path | None) -> Iterator[BinaryIO | None]:
    """Writes beside `path` until the match is over, so that an earlier file survives a match that never starts."""
    if path is None:
        yield None
        return
    partial = path.with_name(f"{path.name}.part")
    try:
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, "it is a folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        stream = partial.open("wb")
    except OSError as error:
        raise cannot_write(path, error) from error
    try:
        with stream:
            yield stream
        if partial.stat().st_size:
            partial.replace(path)
    finally:
        if partial.exists() and not partial.stat().st_size:
            partial.unlink()
