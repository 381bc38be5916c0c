"""Writes a recording as the match goes on."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO, TypeVar

from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.combat import Combat
from casebase.domain.errors import UserError
from casebase.domain.observations import Observations
from casebase.domain.parameters import Strategy
from casebase.domain.recording import ControllerKind, Decision, Ending, Recording, Review
from casebase.formats.recording import codec
from casebase.formats.recording.blocks import (
    PREAMBLE,
    SIGNATURE,
    UnreadableRecording,
    pack_block,
    unpack_blocks,
)
from casebase.formats.recording.reader import parse_recording, read_content
from casebase.formats.storage import cannot_write, check_replaceable, starts_with

OBSERVATIONS_PER_BLOCK = 64

Entry = TypeVar("Entry", codec.SeatStrategy, codec.SeatDecision, codec.SeatReview)


class RecordingWriter:
    """The caller owns the stream. Each block is flushed, so a kill loses at most the last one."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._blocks = 0
        self._observations: list[Observations] = []
        self._strategies: list[codec.SeatStrategy] = []
        self._decisions: list[codec.SeatDecision] = []
        self._reviews: list[codec.SeatReview] = []

    def begin(self, recording: Recording) -> None:
        """Writes the header, and takes whatever play the recording holds already."""
        self._stream.write(PREAMBLE)
        self._write(codec.header_block(recording))
        for index, seat in enumerate(recording.seats):
            self._strategies += [(index, frame, strategy) for frame, strategy in seat.strategies]
            self._decisions += [(index, decision) for decision in seat.decisions]
            self._reviews += [(index, review) for review in seat.reviews]
        for step in range(len(recording.observations)):
            self.add_observation(recording.observations[step])

    def add_observation(self, observation: Observations) -> None:
        self._observations.append(observation)
        if len(self._observations) >= OBSERVATIONS_PER_BLOCK:
            # Another seat's latest messages race with this one, and a match must always give the same bytes.
            self.flush(settled=int(observation.frames[0]) - 2 * OBSERVATION_INTERVAL)

    def add_strategy(self, seat: int, frame: int, strategy: Strategy) -> None:
        self._strategies.append((seat, frame, dict(strategy)))

    def add_decision(self, seat: int, decision: Decision) -> None:
        self._decisions.append((seat, decision))

    def add_review(self, seat: int, review: Review) -> None:
        self._reviews.append((seat, review))

    def flush(self, settled: float = math.inf) -> None:
        """What other seats than the observer's did after the frame `settled` waits for the next block."""
        strategies = _take(self._strategies, lambda entry: entry[0] == 0 or entry[1] <= settled)
        decisions = _take(self._decisions, lambda entry: entry[0] == 0 or entry[1].frame <= settled)
        reviews = _take(self._reviews, lambda entry: entry[0] == 0 or entry[1].frame <= settled)
        observations, self._observations = self._observations, []
        if self._blocks and (observations or strategies or decisions or reviews):
            self._write(codec.play_block(Observations.joined(observations), strategies, decisions, reviews))

    def finish(self, ending: Ending, last: Observations | None = None, combat: Combat | None = None) -> None:
        self.flush()
        self._write(codec.end_block(ending, last, combat))

    def _write(self, block: codec.Block) -> None:
        self._stream.write(pack_block(block | {"index": self._blocks}))
        self._stream.flush()
        self._blocks += 1


def _take(entries: list[Entry], is_due: Callable[[Entry], bool]) -> list[Entry]:
    """Removes the entries that are due, and returns them seat by seat."""
    due = sorted(filter(is_due, entries), key=itemgetter(0))
    entries[:] = [entry for entry in entries if not is_due(entry)]
    return due


def write_recording(stream: BinaryIO, recording: Recording) -> None:
    writer = RecordingWriter(stream)
    writer.begin(recording)
    if recording.ending:
        writer.finish(recording.ending, recording.last, recording.combat)
    else:
        writer.flush()


@contextmanager
def recording_file(path: Path | None) -> Iterator[BinaryIO | None]:
    """Writes beside `path` until the match is over, so that an earlier file survives a match that never starts."""
    if path is None:
        yield None
        return
    partial = path.parent / f"{path.name}.part"
    try:
        for place in (path, partial):
            check_replaceable(place, "a recording", starts_with(SIGNATURE))
            _check_repeatable(place)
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


def _check_repeatable(path: Path) -> None:
    """Only a match that its seed gives again may lose its recording."""
    if not (path.exists() and path.stat().st_size):
        return
    try:
        if not any(unpack_blocks(content := read_content(path))):
            return  # it was cut off before its header
        recording = parse_recording(content)
    except (UnreadableRecording, ValueError) as error:
        cause = f"is a recording that cannot be read ({error})"
    else:
        if recording.seed is not None and all(
            seat.controller != ControllerKind.HUMAN for seat in recording.seats
        ):
            return
        cause = "holds a match with a person or from a lobby, which cannot be played again"
    raise UserError(f"{path} {cause}, so it is left alone. Move it, or choose another name.")
