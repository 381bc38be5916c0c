"""A fingerprint of our own code and data that have a part in a match. A stored match is reused only under the same."""

from importlib.metadata import version
from pathlib import Path

import bridge
import casebase
from bridge.engine.cache import fingerprint
from bridge.engine.plugin import SOURCES

_APART_FROM_PLAY = {"cli", "reports", "experiments", "lobby", "demos", "calibration", "tables"}


def _code_build() -> str:
    """NumPy counts too, since it does the policies' arithmetic."""
    files = [
        path
        for root in (Path(package.__path__[0]) for package in (bridge, casebase))
        for path in sorted(root.rglob("*"))
        if path.suffix in (".py", ".npz", ".lua") and path.relative_to(root).parts[0] not in _APART_FROM_PLAY
    ]
    return fingerprint(*files, *sorted((SOURCES / "lua").glob("*.lua")), version("numpy"))


# Taken as the code is loaded, since that is what plays even if the files change later. Every worker must have it.
CODE_BUILD = _code_build()
