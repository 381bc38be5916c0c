"""One engine process."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from bridge.engine.log import EngineLog
from bridge.engine.plugin import Plugin
from bridge.engine.sandbox import HERE, Sandbox
from bridge.engine.system import find_program

_COMMON_SETTINGS = {"HangTimeout": -1, "LuaSocketEnabled": 0, "Water": 0, "Shadows": -1, "LogFlushLevel": 0}
_WINDOW_SETTINGS = {
    "Fullscreen": 0,
    "XResolutionWindowed": 1280,
    "YResolutionWindowed": 800,
    "WindowedEdgeMove": 0,  # or the view runs off whenever the pointer goes to the terminal
    "ScrollWheelSpeed": -25,  # forward zooms in, as in other games
    "ShowPlayerInfo": 0,
}
_SECONDS_TO_QUIT = 10
_HEADLESS_SETTINGS = {
    "WorkerThreadCount": 1,
    "PathingThreadCount": 1,
    "ServerSleepTime": 1,
    "SpeedControl": 2,
    "ROAM": 0,
    "Sound": 0,
    "MaxParticles": 0,
    "MaxNanoParticles": 0,
    "GroundDecals": 0,
    "GrassDetail": 0,
    "3DTrees": 0,
    "AdvSky": 0,
    "AdvUnitShading": 0,
    "AdvMapShading": 0,
    "UseFontConfigLib": 0,
    "LuaCollectGarbageOnSimFrame": 0,
}
# Half of the start-up is page faults. A heap that grows in large steps can use huge pages.
_HUGE_PAGES = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:glibc.malloc.mmap_threshold=33554432"


class EngineProcess:
    """The engine dies when this context ends, and also if this thread is killed."""

    def __init__(self, box: Sandbox, plugin: Plugin, script: str, *, headless: bool) -> None:
        settings = _COMMON_SETTINGS | (_HEADLESS_SETTINGS if headless else _WINDOW_SETTINGS)
        (box.folder / "settings.cfg").write_text(
            "".join(f"{key} = {value}\n" for key, value in settings.items())
        )
        (box.folder / "script.txt").write_bytes(os.fsencode(script))
        # A game's loading screen can change settings that then abort the engine. This file wins over it.
        (box.folder / "LuaIntro").mkdir()
        (box.folder / "LuaIntro" / "main.lua").touch()
        environment = dict(box.environment)
        if headless:
            (box.folder / "preload.so").symlink_to(plugin.preload)
            environment["LD_PRELOAD"] = f"{HERE}/preload.so"
            environment["GLIBC_TUNABLES"] = _HUGE_PAGES
        else:
            environment.setdefault("XAUTHORITY", str(Path.home() / ".Xauthority"))
            environment |= {key: os.environ[key] for key in ("XDG_RUNTIME_DIR",) if key in os.environ}
        engine = find_program("spring-headless" if headless else "spring")
        arguments = ["--write-dir", HERE, "--config", f"{HERE}/settings.cfg", f"{HERE}/script.txt"]
        self.log = EngineLog()
        self.has_exited = False
        self._process = subprocess.Popen(
            [str(plugin.launcher), str(os.getpid()), str(engine), *arguments],
            cwd=box.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        assert self._process.stdout
        self.output = self._process.stdout.fileno()
        os.set_blocking(self.output, False)

    def read_output(self) -> None:
        with suppress(BlockingIOError):
            output = os.read(self.output, 1 << 16)
            self.has_exited = not output
            self.log.feed(output)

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
        if self._process.returncode is None:
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.__exit__(None, None, None)
