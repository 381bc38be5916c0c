"""Where a batch's work is done: in a pool of local processes, or on a Dask cluster."""

import os
import secrets
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Future,
    wait,
)
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from typing import TypeVar

from bridge.experiments.pool import WORKER_LOST, local_workers
from casebase.domain.errors import UserError

Result = TypeVar("Result")

_RECOUNT_SECONDS = 2  # after which workers that have joined get jobs
_QUEUED_PER_SLOT = 3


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
        hired = local_workers(min(resources.jobs or core_count(), len(jobs)), batch, jobs)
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
