import errno
import os
import shutil
import signal
import subprocess
import sys
import tempfile

import pytest

from bridge.engine.sandbox import sandbox, scratch_folder
from casebase.domain.errors import UserError

HOLDER = """
from bridge.engine.sandbox import sandbox
from pathlib import Path
import sys
with sandbox([Path(sys.argv[1])]) as box:
    print(box.folder, flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize("killer", [signal.SIGKILL, signal.SIGHUP])
def test_only_abandoned_sandboxes_are_swept(temporary, tmp_path, killer):
    (data := tmp_path / "data").mkdir()
    (data / "game.sdz").touch()
    foreign = temporary / "spring-cbr-notes"
    foreign.mkdir()
    (foreign / "name").write_text("mine")

    def holder():
        command = ["env", "--default-signal", sys.executable, "-c", HOLDER, data]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    with holder() as live, holder() as doomed:
        used, left = (process.stdout.readline().strip() for process in (live, doomed))
        doomed.send_signal(killer)
        doomed.wait()
        assert len(list(temporary.iterdir())) == 3
        with scratch_folder():
            assert [os.access(folder, os.F_OK) for folder in (used, left)] == [True, False]
    assert list(temporary.iterdir()) == [foreign]
    assert (data / "game.sdz").exists()


def no_space(*arguments):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_full_folder_is_refused(temporary, monkeypatch):
    monkeypatch.setattr(os, "posix_fallocate", no_space)
    with pytest.raises(UserError, match=r"No space left.*TMPDIR"), scratch_folder():
        pytest.fail("the work began")
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("work", [lambda: None, no_space], ids=["unnoticed", "noticed"])
def test_work_in_a_folder_that_has_filled_up_is_not_trusted(temporary, monkeypatch, work):
    def fill_up():
        with scratch_folder():
            monkeypatch.setattr(os, "posix_fallocate", no_space)
            work()

    with pytest.raises(UserError, match=r"No space left.*TMPDIR"):
        fill_up()


def test_too_little_room_for_the_engine_is_named(temporary, monkeypatch):
    usage = shutil.disk_usage(temporary)._replace(free=1024 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    with pytest.raises(UserError, match=r"1024 MB free.*TMPDIR"), sandbox([]):
        pytest.fail("the engine would have started")
