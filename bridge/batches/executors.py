"""Where a batch's matches run: a pool of local processes or a Dask cluster, both as an Executor."""

import ctypes
import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bridge.engine.cache import cache_root, fingerprint
from casebase.domain.errors import UserError
from casebase.formats.storage import write_atomically

_PR_SET_PDEATHSIG = 1
_UPLOADS = Path("uploads")


@dataclass(frozen=True)
class Workers:
    executor: Executor
    slots: int
    casebase: Path | None  # where the workers find the batch's case base; see `on_this_machine`


def core_count() -> int:
    return len(os.sched_getaffinity(0))


def on_this_machine(casebase: Path | None) -> Path | None:
    """An uploaded case base lies in each worker's own cache."""
    return cache_root() / casebase if casebase and not casebase.is_absolute() else casebase


@contextmanager
def local_workers(jobs: int, casebase: Path | None) -> Iterator[Workers]:
    # Forked workers share the loaded case base, and know policies that a script defines for itself.
    earlier = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _adopt, (os.getpid(),))
    try:
        yield Workers(pool, jobs, casebase)
    finally:
        for worker in set(multiprocessing.active_children()) - earlier:
            worker.terminate()
        pool.shutdown(cancel_futures=True)


def _adopt(parent: int) -> None:
    """A worker ends with its parent, however that ends, and its engine ends with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _leave)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.getppid() != parent:
        os._exit(1)


class Dismissed(SystemExit):
    """Unwinds a worker's match, so that its engine and its folder go before it does."""


def _leave(number: int, frame: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.alarm(3)  # ends the process if unwinding does not
    raise Dismissed


@contextmanager
def dask_workers(address: str, casebase_file: Path | None) -> Iterator[Workers]:
    try:
        from distributed import Client, WorkerPlugin
    except ImportError as error:
        raise UserError('--scheduler needs Dask. In a clone, run `pip install ".[dask]"`.') from error

    class Upload(WorkerPlugin):
        """Also reaches workers that join later."""

        def __init__(self, place: Path, content: bytes) -> None:
            self.place, self.content = place, content

        def setup(self, worker: object) -> None:
            write_atomically(cache_root() / self.place, self.content)

    try:
        client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UserError(
            f"no Dask scheduler answers at {address}. Start one with `dask scheduler`."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError as error:
            raise UserError(
                f"the scheduler has no workers. Start some with `dask worker {address}`."
            ) from error
        folder = None
        if casebase_file:
            folder = _UPLOADS / fingerprint(casebase_file)
            client.register_plugin(
                Upload(folder / casebase_file.name, casebase_file.read_bytes()), str(folder)
            )
        slots = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        yield Workers(client.get_executor(pure=False), slots, folder)  # type: ignore[no-untyped-call]
