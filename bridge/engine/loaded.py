"""Headless engines that load a game and a map once, and then fork for each match.

For the continuations of one match, loading includes playing it up to the branch.

The other half is spring_ai_plugin/launcher/fork_matches.cpp, which also describes the messages.
"""

import os
import signal
import socket
import struct
import subprocess
import threading
import weakref
from contextlib import suppress

from bridge.engine.cache import archives_stamp, fingerprint, folder_fingerprint
from bridge.engine.launch import kill, launch
from bridge.engine.plugin import Plugin
from bridge.engine.sandbox import Sandbox
from bridge.engine.start_script import PREFIX, BlankScript

_LOADED = b"[spring-cbr] loaded\n"
_MOST_IDLE = 4  # for each thread
_SECONDS_TO_ANSWER = 10
_NUMBER = struct.Struct("i")


class LoadedEngine:
    """It plays one match at a time. Until it has loaded, and if it cannot fork, it is itself that match."""

    def __init__(self, key: str, box: Sandbox, plugin: Plugin, output: int, *, at_branch: bool) -> None:
        self.key = key
        self._thread = threading.current_thread()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            variables = {"SPRING_CBR_BLANK": PREFIX} | (
                {"SPRING_CBR_FORK_AT_BRANCH": "1"} if at_branch else {}
            )
            self._process = launch(
                box, plugin, output, headless=True, control=theirs.fileno(), variables=variables
            )
        self._close = weakref.finalize(self, _close, os.getpid(), self._process, self._control)
        self.loading_output = bytearray()
        self._has_loaded = False
        self._answers: list[int] = []  # the present match's process id, then its exit code

    def request(self, box: Sandbox, script: BlankScript, output: int) -> None:
        fields = [os.fsencode(box.folder), *(field for pair in script.values.items() for field in pair)]
        self._answers.clear()
        with suppress(ConnectionError):  # the engine has ended, which its output and exit code will show
            socket.send_fds(
                self._control, [b"".join(_NUMBER.pack(len(field)) + field for field in fields)], [output]
            )

    def has_forked(self) -> bool:
        return self._await_answers(1, _SECONDS_TO_ANSWER)

    def note_output(self, output: bytes) -> None:
        """Keeps what the engine says as it loads, which belongs in the log of every match."""
        if not self._has_loaded:
            self.loading_output += output
            end = self.loading_output.find(_LOADED, -len(output) - len(_LOADED))
            self._has_loaded = end >= 0
            del self.loading_output[end if self._has_loaded else 1 << 22 :]

    def wait(self, timeout: float) -> int:
        """The match's exit code, like `Popen.wait`."""
        if self._has_loaded and self._await_answers(2, timeout):
            return self._answers[1]
        return self._process.wait(timeout)

    def end_match(self) -> None:
        """The engine is kept for the next match if it can play one."""
        has_ended = False
        try:
            if self._has_loaded and self.has_forked() and self._process.poll() is None:
                with suppress(ProcessLookupError):
                    os.kill(self._answers[0], signal.SIGKILL)
                has_ended = self._await_answers(2, _SECONDS_TO_ANSWER)
        finally:
            if has_ended and threading.current_thread() is self._thread:
                _idle.keep(self)
            else:
                self.close()

    def close(self) -> None:
        self._close()

    def _await_answers(self, count: int, timeout: float) -> bool:
        self._control.settimeout(timeout)
        with suppress(TimeoutError, ConnectionError):
            while len(self._answers) < count and (answer := self._control.recv(_NUMBER.size)):
                self._answers += _NUMBER.unpack(answer)
        return len(self._answers) >= count


def _close(owner: int, process: subprocess.Popen[bytes], control: socket.socket) -> None:
    control.close()
    if os.getpid() == owner:
        kill(process)
    else:
        process.returncode = 0  # a forked worker leaves it to its owner


class _IdleEngines(threading.local):
    """Each thread has its own, because an engine dies with the thread that started it."""

    def __init__(self) -> None:
        self._engines: list[LoadedEngine] = []

    def take(self, key: str) -> LoadedEngine | None:
        found = next((engine for engine in self._engines if engine.key == key), None)
        if found:
            self._engines.remove(found)
        return found

    def keep(self, engine: LoadedEngine) -> None:
        self._engines.append(engine)
        if len(self._engines) > _MOST_IDLE:
            self._engines.pop(0).close()

    def clear(self) -> None:
        while self._engines:
            self._engines.pop().close()


_idle = _IdleEngines()
os.register_at_fork(after_in_child=_idle.clear)


def close_idle_engines() -> None:
    """Those of this thread. They also end by themselves, after half a minute without a match."""
    _idle.clear()


def start_match(box: Sandbox, plugin: Plugin, script: BlankScript, output: int) -> LoadedEngine:
    """Plays in an engine that has loaded from the very same files, or else in a new one."""
    complete = box.folder / "script.txt"
    key = fingerprint(
        script.text,
        repr((plugin, box.data_folders, box.environment, box.engine.build)),
        archives_stamp(box.data_folders),
        folder_fingerprint(box.folder, but=complete),
    )
    if engine := _idle.take(key):
        engine.request(box, script, output)
        if engine.has_forked():
            return engine
        engine.close()
    (box.folder / "script-with-blanks.txt").write_bytes(os.fsencode(script.text))
    engine = LoadedEngine(key, box, plugin, output, at_branch=script.at_branch)
    engine.request(box, script, output)
    return engine
