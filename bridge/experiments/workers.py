"""Where a batch's work is done: in a pool of local processes, or on a Dask cluster."""

import ctypes
import multiprocessing
import os
import secrets
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import Any, TypeVar

import bridge
import casebase
from bridge.engine.cache import fingerprint
from bridge.engine.plugin import SOURCES
from casebase.domain.errors import UserError

Result = TypeVar("Result")
Job = Callable[[], Any]

_APART_FROM_PLAY = {"cli", "reports", "experiments", "lobby", "demos", "calibration", "tables.py"}
_PR_SET_PDEATHSIG = 1
_RECOUNT_SECONDS = 2  # after which workers that have joined get jobs
_QUEUED_PER_SLOT = 3
WORKER_LOST = (
    "a worker was killed or cut off; the machine may be short of memory, or a policy may have ended its process. "
    "Finished matches are kept: run the same command to resume, perhaps with fewer --jobs."
)

# Workers get a batch's jobs once, and are then sent only an index. Forked ones inherit them, with their case bases
# and with policies that cannot be pickled.
jobs_by_batch: dict[str, Sequence[Job]] = {}


def _code_build() -> str:
    """Of our own code and data that have a part in a match, and of the library that does its arithmetic."""
    files = [
        path
        for root in (Path(package.__path__[0]) for package in (bridge, casebase))
        for path in sorted(root.rglob("*"))
        if path.suffix in (".py", ".npz", ".lua") and path.relative_to(root).parts[0] not in _APART_FROM_PLAY
    ]
    return fingerprint(*files, *sorted((SOURCES / "lua").glob("*.lua")), version("numpy"))


# Taken as the code is loaded, since that is what plays even if the files change later. Every worker must have it.
CODE_BUILD = _code_build()


@dataclass(frozen=True)
class Resources:
    jobs: int | None = None  # None is one for each core
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, Integral) and self.jobs > 0):
            raise UserError(f"--jobs is {self.jobs}. Give 1 or more, or leave it out for one on each core.")

    @property
    def local(self) -> "Resources":
        """For work on files that lie on this machine."""
        return Resources(self.jobs)


@dataclass(frozen=True)
class Workers:
    executor: Executor
    slots: Callable[[], int]  # as many as there are now
    run: Callable[[str, int], Any]


def core_count() -> int:
    return len(os.sched_getaffinity(0))


def run_jobs(jobs: Sequence[Callable[[], Result]], resources: Resources) -> Generator[tuple[int, Result]]:
    """Yields each job's index and result as it ends."""
    if not jobs:
        return
    batch = secrets.token_hex(8)
    if resources.scheduler:
        from bridge.experiments.cluster import dask_workers

        hired = dask_workers(resources.scheduler, batch, jobs)
    else:
        hired = _local_workers(min(resources.jobs or core_count(), len(jobs)), batch, jobs)
    waiting = iter(range(len(jobs)))
    running: dict[Future[Result], int] = {}
    with hired as workers:
        try:
            while True:
                for index in islice(waiting, max(_QUEUED_PER_SLOT * workers.slots() - len(running), 0)):
                    running[workers.executor.submit(workers.run, batch, index)] = index
                if not running:
                    return
                for future in wait(running, _RECOUNT_SECONDS, FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        except (BrokenExecutor, CancelledError) as error:
            raise UserError(WORKER_LOST) from error


@contextmanager
def _local_workers(count: int, batch: str, jobs: Sequence[Job]) -> Iterator[Workers]:
    jobs_by_batch[batch] = jobs
    earlier = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _adopt, (os.getpid(),))
    try:
        yield Workers(pool, lambda: count, _run_locally)
    finally:
        for worker in set(multiprocessing.active_children()) - earlier:
            worker.terminate()
        pool.shutdown(cancel_futures=True)
        del jobs_by_batch[batch]


def _run_locally(batch: str, index: int) -> Any:
    """Only a job is unwound. The pool's own code would catch the dismissal, and go on with a broken queue."""
    try:
        signal.signal(signal.SIGTERM, _leave)
        try:
            return jobs_by_batch[batch][index]()
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
    except _Dismissed:
        os._exit(1)


def _adopt(parent: int) -> None:
    """A worker ends with its parent, however that ends, and its engine ends with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.getppid() != parent:
        os._exit(1)


class _Dismissed(SystemExit):
    """Unwinds a worker's match, so that its engine and its folder go before it does."""


def _leave(number: int, frame: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.alarm(3)  # ends the process if unwinding does not
    raise _Dismissed
