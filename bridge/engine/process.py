"""The engine process of one match."""

import os
import signal
import subprocess
from contextlib import ExitStack, suppress
from types import TracebackType
from typing import Self

from bridge.engine.launch import furnish, kill, launch
from bridge.engine.loaded import LoadedEngine, start_match
from bridge.engine.log import EngineLog
from bridge.engine.plugin import Plugin
from bridge.engine.sandbox import Sandbox
from bridge.engine.start_script import with_blanks

_SECONDS_TO_QUIT = 10


class EngineProcess:
    """The process dies when this context ends, and also if this thread is killed.

    With `fork`, it is forked from a headless engine that has "loaded" the game and map, or played up to a "branch".
    """

    def __init__(
        self, box: Sandbox, plugin: Plugin, script: str, *, headless: bool, fork: str | None = "loaded"
    ) -> None:
        furnish(box, plugin, script, headless=headless)
        self.log = EngineLog()
        self.has_exited = False
        self._process: LoadedEngine | subprocess.Popen[bytes]
        self.output, theirs = os.pipe()
        with ExitStack() as cleanup, os.fdopen(theirs, "wb"):
            cleanup.callback(os.close, self.output)
            os.set_blocking(self.output, False)
            if headless and fork and (blank_script := with_blanks(script, at_branch=fork == "branch")):
                self._process = start_match(box, plugin, blank_script, theirs)
                cleanup.callback(self._process.end_match)
                self.log.feed(bytes(self._process.loading_output))
            else:
                self._process = launch(box, plugin, theirs, headless=headless)
                cleanup.callback(kill, self._process)
            self._cleanup = cleanup.pop_all()

    def read_output(self) -> None:
        with suppress(BlockingIOError):
            output = os.read(self.output, 1 << 16)
            self.has_exited = not output
            self.log.feed(output)
            if isinstance(self._process, LoadedEngine):
                self._process.note_output(output)

    def quit_normally(self) -> bool:
        """As it does when its window is closed."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_SECONDS_TO_QUIT) == 0
        return False

    def exit_status(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            code = self._process.wait(1)
            return f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with status {code}"
        return "closed its output"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._cleanup.close()
