"""What a batch says when a Dask worker cannot do its part."""

import os
import subprocess
import sys
import threading
import time
from functools import partial

import dask
import pytest
from distributed import KilledWorker, LocalCluster

from bridge.experiments import code_build
from bridge.experiments.workers import Resources, run_jobs
from spring_cbr import UserError

pytestmark = pytest.mark.engine  # a worker makes sure of it before its first job

LOCAL = "127.0.0.1"


@pytest.fixture
def scheduler(tmp_path):
    """With one worker, in a process of its own, whose build is called `theirs`."""
    (preload := tmp_path / "other_build.py").write_text(
        "from bridge.experiments import code_build\ncode_build.CODE_BUILD = 'theirs'"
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

    monkeypatch.setattr(code_build, "CODE_BUILD", "theirs")
    list(run_jobs(work, scheduler))
    assert done.exists()

    with pytest.raises(UserError, match=r"a worker was killed.*same command to resume") as failure:
        list(run_jobs([partial(os._exit, 1)], scheduler))
    assert isinstance(failure.value.__cause__, KilledWorker)


def test_workers_that_join_later_get_jobs(tmp_path):
    def meet(number):
        """Ends only once all are running at the same time."""
        (tmp_path / f"job{number}").touch()
        deadline = time.monotonic() + 30
        while len(list(tmp_path.glob("job*"))) < 5 and time.monotonic() < deadline:
            time.sleep(0.05)
        return len(list(tmp_path.glob("job*")))

    def join_later():
        while not list(tmp_path.glob("job*")):
            time.sleep(0.05)
        cluster.scale(5)

    options = {
        "threads_per_worker": 1,
        "processes": False,
        "protocol": "tcp",
        "local_directory": str(tmp_path),
    }
    with LocalCluster(n_workers=1, host=LOCAL, dashboard_address=f"{LOCAL}:0", **options) as cluster:
        threading.Thread(target=join_later, daemon=True).start()
        jobs = [partial(meet, number) for number in range(5)]
        assert [seen for _, seen in run_jobs(jobs, Resources(scheduler=cluster.scheduler_address))] == [5] * 5
