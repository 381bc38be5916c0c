"""Paths as users type them."""

import os
from pathlib import Path

from casebase.domain.errors import UserError


def user_path(given: str | os.PathLike[str]) -> Path:
    """With `~` expanded. As in a shell, the name of a user who does not exist stays as it is."""
    if not (text := os.fspath(given)) or "\0" in text:
        raise UserError(f"{text!r} is not a path. Name a file or a folder.")
    return Path(os.path.expanduser(text))  # noqa: PTH111  Path.expanduser raises


def real_path(path: Path) -> Path:
    """Absolute, with links followed. Unlike `Path.resolve`, it leaves a loop for the next read to report."""
    return Path(os.path.realpath(path))
