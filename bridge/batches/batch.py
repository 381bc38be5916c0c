"""Plays many matches, for `collect` and `evaluate` alike."""

import fcntl
import io
import os
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bridge.batches.executors import Dismissed, core_count, dask_workers, local_workers, on_this_machine
from bridge.engine.cache import cache_root, fingerprint
from bridge.engine.system import BUILD_TOOLS, ENGINE, Notify, install_missing
from bridge.matches.result import MatchResult
from bridge.matches.runner import Audience, CannotStart, play_match, prepare
from bridge.matches.spec import MatchSpec
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.formats.casebase_file import FILE_NAME
from casebase.formats.storage import cannot_write, write_atomically

_FAILED_STARTS_IN_A_ROW = 4
_QUEUED_PER_SLOT = 3


@dataclass(frozen=True)
class Resources:
    jobs: int | None = None  # None is one for each core
    scheduler: str | None = None


class Played(NamedTuple):
    spec: MatchSpec
    result: MatchResult
    recording: bytes


class NothingStarts(UserError):
    pass


def keep_log(result: MatchResult, place: Path | None = None) -> Path:
    path = place or cache_root() / "logs" / f"{fingerprint(result.log)}.log"
    write_atomically(path, f"{result.log}\n\nspring-cbr: {result.outcome}: {result.detail}\n".encode())
    return path


def play_job(spec: MatchSpec, *, remote: bool) -> tuple[MatchResult, bytes]:
    """Runs in a worker. A remote one first sets itself up."""
    if remote:
        install_missing([ENGINE, *BUILD_TOOLS], print)
    spec = replace(spec, player=replace(spec.player, casebase=on_this_machine(spec.player.casebase)))
    recording = io.BytesIO()
    try:
        return play_match(spec, recording, Audience()), recording.getvalue()
    except Dismissed:
        os._exit(1)


def play_batch(specs: Iterable[MatchSpec], resources: Resources, notify: Notify) -> Generator[Played]:
    """Yields each match as it ends. All of them use one case base, or none."""
    specs = list(specs)
    if not specs:
        return
    casebase = next((spec.player.casebase for spec in specs if spec.player.casebase), None)
    if resources.scheduler:
        hired = dask_workers(resources.scheduler, casebase / FILE_NAME if casebase else None)
    else:
        for field in dict.fromkeys(spec.field for spec in specs):
            try:
                prepare(field, notify)
            except CannotStart as failure:
                raise _nothing_starts(failure.result) from None
        hired = local_workers(min(resources.jobs or core_count(), len(specs)), casebase)

    waiting, failed_starts = iter(specs), 0
    running: dict[Future[tuple[MatchResult, bytes]], MatchSpec] = {}
    with hired as workers:
        try:
            while True:
                for spec in islice(waiting, _QUEUED_PER_SLOT * workers.slots - len(running)):
                    sent = replace(
                        spec, player=replace(spec.player, casebase=spec.player.casebase and workers.casebase)
                    )
                    running[workers.executor.submit(play_job, sent, remote=bool(resources.scheduler))] = spec
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    result, recording = future.result()
                    failed_starts = failed_starts + 1 if result.outcome == Outcome.NOT_STARTED else 0
                    if failed_starts >= min(_FAILED_STARTS_IN_A_ROW, len(specs)):
                        raise _nothing_starts(result)
                    yield Played(running.pop(future), result, recording)
        except (BrokenExecutor, CancelledError) as error:
            raise UserError(
                "a worker was killed or cut off; the machine may be short of memory. "
                "Finished matches are kept: run the same command to resume, perhaps with fewer --jobs."
            ) from error


def _nothing_starts(result: MatchResult) -> NothingStarts:
    return NothingStarts(f"not_started: {result.detail}. The engine's log is {keep_log(result)}.")


@contextmanager
def exclusive(folder: Path, notify: Notify) -> Iterator[None]:
    """One batch at a time writes to a folder; another waits for its turn."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / ".lock").open("w")
    except OSError as error:
        raise cannot_write(folder, error) from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            notify(f"Another batch is using {folder}; waiting for it to end")
            fcntl.flock(lock, fcntl.LOCK_EX)
        for draft in folder.glob(".*.draft"):
            draft.unlink()
        yield
