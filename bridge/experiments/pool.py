"""What a batch needs of its workers, and a pool of local processes that gives it."""

import ctypes
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

Job = Callable[[], Any]

_PR_SET_PDEATHSIG = 1
WORKER_LOST = (
    "a worker was killed or cut off; the machine may be short of memory, or a policy may have ended its process. "
    "Finished matches are kept: run the same command to resume, perhaps with fewer --jobs."
)

# Workers get a batch's jobs once, and are then sent only an index. Forked ones inherit them, with their case bases
# and with policies that cannot be pickled.
jobs_by_batch: dict[str, Sequence[Job]] = {}


@dataclass(frozen=True)
class Workers:
    executor: Executor
    slots: Callable[[], int]  # as many as there are now
    run: Callable[[str, int], Any]


@contextmanager
def local_workers(count: int, batch: str, jobs: Sequence[Job]) -> Iterator[Workers]:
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
