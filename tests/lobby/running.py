"""A running `spring-cbr serve`, as a user would start it."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from bridge.protocol_constants import SOCKET_FOLDER_VARIABLE

DEADLINE = 180  # seconds; only a failing test ever waits this long
ROOT = Path(__file__).parents[2]


def wait_for(pattern, file, process=None):
    """The first match in what the process writes to the file."""
    deadline = time.monotonic() + DEADLINE
    while True:
        has_exited, text = process and process.poll() is not None, file.read_text(errors="replace")
        if found := re.search(pattern, text):
            return found
        assert not has_exited, text[-3000:]
        assert time.monotonic() < deadline, text[-3000:]
        time.sleep(0.02)


@contextmanager
def started(command, output, **options):
    with (
        output.open("w") as sink,
        subprocess.Popen(command, stderr=sink, **{"stdout": sink} | options) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


class Service:
    def __init__(self, process, messages):
        self._process, self._messages = process, messages
        self.address = self.wait_for(r"Listening on (\S+) ")[1]

    def wait_for(self, pattern):
        return wait_for(pattern, self._messages, self._process)

    def stop(self, how=signal.SIGINT):
        """The matches that it has printed."""
        self._process.send_signal(how)
        results, _ = self._process.communicate(timeout=DEADLINE)
        assert self._process.returncode == 0, self._messages.read_text()
        assert "Traceback" not in self._messages.read_text()
        return [json.loads(line) for line in results.splitlines()]


@contextmanager
def serving(command, folder, *arguments, address="127.0.0.1:*"):
    """The user's data folder is `folder`/data, and their socket's is `folder`/s."""
    environment = os.environ | {
        "XDG_DATA_HOME": str(folder / "data"),
        SOCKET_FOLDER_VARIABLE: str(folder / "s"),
    }
    line = [*command, "serve", "--json", *(["--address", address] if address else []), *map(str, arguments)]
    with started(line, folder / "serve.txt", cwd=ROOT, env=environment, stdout=subprocess.PIPE) as process:
        yield Service(process, folder / "serve.txt")
