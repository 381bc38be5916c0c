"""The settings and the command that start the engine in a sandbox."""

import os
import signal
import subprocess
from collections.abc import Mapping
from pathlib import Path

from bridge.engine.log import EngineLog
from bridge.engine.plugin import Plugin
from bridge.engine.sandbox import HERE, Sandbox

_COMMON_SETTINGS = {"HangTimeout": -1, "LuaSocketEnabled": 0, "Water": 0, "Shadows": -1, "LogFlushLevel": 0}
_WINDOW_SETTINGS = {
    "Fullscreen": 0,
    "XResolutionWindowed": 1280,
    "YResolutionWindowed": 800,
    "WindowedEdgeMove": 0,  # or the view runs off whenever the pointer goes to the terminal
    "ScrollWheelSpeed": -25,  # forward zooms in, as in other games
    "ShowPlayerInfo": 0,
    "InfoMessageTime": 30,  # seconds, to read a decision
    "InfoConsoleGeometry": "0.26 0.96 0.68 0.3",
}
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


def furnish(box: Sandbox, plugin: Plugin, script: str, *, headless: bool) -> None:
    """Writes the files that the engine starts from."""
    settings = _COMMON_SETTINGS | (_HEADLESS_SETTINGS if headless else _WINDOW_SETTINGS)
    (box.folder / "settings.cfg").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
    (box.folder / "script.txt").write_bytes(os.fsencode(script))
    # A game's loading screen can change settings that then abort the engine. This file wins over it.
    (box.folder / "LuaIntro").mkdir()
    (box.folder / "LuaIntro" / "main.lua").touch()
    if headless:
        (box.folder / "preload.so").symlink_to(plugin.preload)


def launch(
    box: Sandbox,
    plugin: Plugin,
    output: int,
    *,
    headless: bool,
    control: int = subprocess.DEVNULL,
    variables: Mapping[str, str] | None = None,
) -> subprocess.Popen[bytes]:
    """The engine leads a process group of its own, and dies when the calling thread does."""
    environment = {**box.environment, **(variables or {})}
    if headless:
        environment["LD_PRELOAD"] = f"{HERE}/preload.so"
        environment["GLIBC_TUNABLES"] = _HUGE_PAGES
    else:
        environment.setdefault("XAUTHORITY", str(Path.home() / ".Xauthority"))
        environment |= {key: os.environ[key] for key in ("XDG_RUNTIME_DIR",) if key in os.environ}
    engine = box.engine.program(headless=headless)
    arguments = ["--write-dir", HERE, "--config", f"{HERE}/settings.cfg", f"{HERE}/script.txt"]
    return subprocess.Popen(
        [str(plugin.launcher), str(os.getpid()), str(engine), *arguments],
        cwd=box.folder,
        env=environment,
        stdin=control,
        stdout=output,
        stderr=output,
        start_new_session=True,
    )


def why_not_reproducible(plugin: Plugin) -> str:
    """What this system forbids of the launcher's and the preload's work. Empty if it allows all."""
    command = [str(plugin.launcher), str(os.getpid()), "/bin/true"]
    environment = {"LD_PRELOAD": f"./{plugin.preload.name}"}
    trial = subprocess.run(command, cwd=plugin.folder, env=environment, capture_output=True, check=False)
    (log := EngineLog()).feed(trial.stdout + trial.stderr)
    return log.not_reproducible


def kill(process: subprocess.Popen[bytes]) -> None:
    """With whatever it has started."""
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
