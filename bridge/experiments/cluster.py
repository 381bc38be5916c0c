"""A Dask cluster as a batch's workers."""

import pickle
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from bridge.engine.system import BUILD_TOOLS, ENGINE, install_missing
from bridge.experiments import code_build
from bridge.experiments.pool import WORKER_LOST, Job, Workers, jobs_by_batch
from casebase.domain.errors import UserError

try:
    import cloudpickle
    from distributed import Client, KilledWorker, WorkerPlugin
except ImportError as error:
    raise UserError('--scheduler needs Dask. In a clone, run `pip install ".[dask]"`.') from error

_OUR_PACKAGES = ("bridge", "casebase", "spring_ai_plugin", "spring_cbr", "__main__", "__mp_main__")
_parcels: dict[str, tuple[str, bytes]] = {}  # on a worker: the sender's build, and its jobs


class _Parcel(WorkerPlugin):
    """Brings a batch's jobs to each worker, also to one that joins later."""

    def __init__(self, batch: str, jobs: bytes) -> None:
        self.batch, self.jobs, self.build = batch, jobs, code_build.CODE_BUILD

    def setup(self, worker: object) -> None:
        _parcels[self.batch] = self.build, self.jobs

    def teardown(self, worker: object) -> None:
        _parcels.pop(self.batch, None)
        jobs_by_batch.pop(self.batch, None)


@contextmanager
def dask_workers(address: str, batch: str, jobs: Sequence[Job]) -> Iterator[Workers]:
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
        try:
            client.register_plugin(_Parcel(batch, _packed(jobs)), batch)
        except (ImportError, AttributeError) as error:
            raise _another_build() from error
        try:
            executor = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
            yield Workers(executor, lambda: max(sum(client.nthreads().values()), 1), _run_remotely)  # type: ignore[no-untyped-call]
        except KilledWorker as error:
            raise UserError(WORKER_LOST) from error
        finally:
            with suppress(Exception):  # the scheduler may be gone
                client.unregister_worker_plugin(batch)  # type: ignore[no-untyped-call]


def _packed(jobs: Sequence[Job]) -> bytes:
    """The user's own modules travel whole, since a worker may have loaded an older version of them."""
    own = [module for name, module in list(sys.modules.items()) if _is_users(name, module)]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        with suppress(TypeError, pickle.PicklingError):
            return bytes(cloudpickle.dumps(jobs))
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)
    try:
        # It holds a lock or a connection, so the workers must import it.
        return bytes(cloudpickle.dumps(jobs))
    except (TypeError, pickle.PicklingError) as error:
        raise UserError(
            f"a policy cannot be sent to Dask ({error}). Install its module on the workers."
        ) from error


def _is_users(name: str, module: ModuleType) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    if (
        not file
        or not file.endswith(".py")
        or module.__name__ != name
        or name.partition(".")[0] in _OUR_PACKAGES
    ):
        return False
    is_installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return not (is_installed or Path(file).is_relative_to(sysconfig.get_path("stdlib")))


def _run_remotely(batch: str, index: int) -> Any:
    build, packed = _parcels[batch]
    if build != code_build.CODE_BUILD:
        raise _another_build()
    if batch not in jobs_by_batch:
        install_missing([ENGINE, *BUILD_TOOLS], print)
        try:
            jobs_by_batch[batch] = pickle.loads(packed)
        except ImportError as error:
            raise UserError(f"a Dask worker lacks what a policy needs ({error}). Install it there.") from None
    return jobs_by_batch[batch][index]()


def _another_build() -> UserError:
    return UserError(
        "a Dask worker runs another build of spring-cbr or NumPy, and would play other matches. "
        "Install the same versions on every machine, and restart the workers."
    )
