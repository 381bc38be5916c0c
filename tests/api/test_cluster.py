"""What a batch says when a Dask worker cannot do its part."""

import os
import subprocess
import sys
from functools import partial

import dask
import pytest
from distributed import KilledWorker, LocalCluster

from bridge.batches import identity
from bridge.batches.executors import Resources, run_jobs
from spring_cbr import UserError

pytestmark = pytest.mark.engine  # a worker makes sure of it before its first job

LOCAL = "127.0.0.1"


@pytest.fixture
def scheduler(tmp_path):
    """With one worker, in a process of its own, whose build is called `theirs`."""
    (preload := tmp_path / "other_build.py").write_text(
        "from bridge.batches import identity\nidentity.CODE_BUILD = 'theirs'"
    )
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0, "temporary-directory": str(tmp_path)}),
        LocalCluster(n_workers=0, host=LOCAL, dashboard_address=f"{LOCAL}:0") as cluster,
    ):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--host", LOCAL, "--no-dashboard", "--dashboard-address", f"{LOCAL}:0", "--no-nanny"]
        command += ["--nthreads", "1", "--preload", preload, "--local-directory", tmp_path]
        with subprocess.Popen(command) as worker:
            try:
                yield Resources(scheduler=cluster.scheduler_address)
            finally:
                worker.kill()


def test_a_worker_of_another_build_is_refused_and_one_that_dies_is_explained(
    scheduler, tmp_path, monkeypatch
):
    work = [(done := tmp_path / "done").touch]
    with pytest.raises(UserError, match=r"another build.*Install the same versions"):
        list(run_jobs(work, scheduler))
    assert not done.exists()

    monkeypatch.setattr(identity, "CODE_BUILD", "theirs")
    list(run_jobs(work, scheduler))
    assert done.exists()

    with pytest.raises(UserError, match=r"a worker was killed.*same command to resume") as failure:
        list(run_jobs([partial(os._exit, 1)], scheduler))
    assert isinstance(failure.value.__cause__, KilledWorker)
