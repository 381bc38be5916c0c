import time
from pathlib import Path

import pytest


@pytest.fixture
def engines():
    """The ids of running engines whose folders lie under a test's own TMPDIR."""

    def under(folder):
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if b"spring-headless" in (process / "cmdline").read_bytes() and str(folder) in str(
                    (process / "cwd").readlink()
                ):
                    found.append(int(process.name))
            except OSError:
                continue
        return found

    return under


@pytest.fixture
def eventually():
    def wait(condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return value

    return wait
