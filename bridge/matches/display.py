"""Whether the graphical engine will get a window that someone can see."""

import os
import subprocess
import sys

from bridge.engine.system import ENGINE, require
from casebase.domain.errors import UserError

# Left to itself, SDL falls back to drawing off screen, and the match runs with nobody able to see it.
WINDOW_VARIABLES = {"SDL_VIDEODRIVER": "x11,wayland"}
_SECONDS_TO_ANSWER = 20
# Asks the engine's own window library, in a process of its own, since a display can keep it waiting.
_PROBE = "import ctypes, sys; sys.exit(ctypes.CDLL('libSDL2-2.0.so.0').SDL_VideoInit(None) != 0)"


def check_display(flag: str) -> None:
    remedy = "Run it on a desktop, or with `ssh -X`."
    named = [f"{key}={os.environ[key]}" for key in ("DISPLAY", "WAYLAND_DISPLAY") if os.environ.get(key)]
    if not named:
        raise UserError(f"{flag} opens a window, but DISPLAY is not set. {remedy}")
    require([ENGINE])  # which brings the window library
    if not _opens():
        raise UserError(f"{flag} opens a window, but cannot open the display ({', '.join(named)}). {remedy}")


def _opens() -> bool:
    try:
        probe = subprocess.run(
            [sys.executable, "-I", "-c", _PROBE],
            env=os.environ | WINDOW_VARIABLES,
            capture_output=True,
            timeout=_SECONDS_TO_ANSWER,
        )
    except subprocess.TimeoutExpired:
        return False
    return probe.returncode == 0
