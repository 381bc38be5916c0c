"""Tells whether the games and maps in some data folders have changed."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from bridge.engine.cache import fingerprint


def archives_stamp(data_folders: Sequence[Path]) -> str:
    """Changes when an archive, or a file in an unpacked one, is added, removed or written."""
    kinds = ("games", "maps", "packages", "base")
    return fingerprint(
        "\n".join(line for folder in data_folders for kind in kinds for line in _stamps(folder / kind))
    )


def _stamps(top: Path) -> Iterator[str]:
    for parent, subfolders, names in os.walk(top, followlinks=True):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            with suppress(OSError):  # a broken link
                status = os.stat(f"{parent}/{name}")  # noqa: PTH116 (pathlib would triple the time)
                yield f"{parent}/{name} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
