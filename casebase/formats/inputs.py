"""Paths as people type them, and text files as their editors save them."""

import os
import re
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


MAX_BYTES = 4 * 2**20
# Of a file of settings. The time to parse one can grow with the square of each of these.
_SETTINGS_BYTES, _SETTINGS_LINES, _SETTINGS_LINE_LENGTH = 128 * 2**10, 5000, 5000

# Control characters that no editor writes. Tabs, line ends and form feeds are text.
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1f]")


def read_text(path: Path, what: str, limit: int = MAX_BYTES) -> str:
    """The file's text with "\\n" line ends. `what` names it in errors, such as "grid file"."""
    from ftfy import guess_bytes  # here, since most commands read no text file

    try:
        text = guess_bytes(_read_bytes(path, what, limit))[0].removeprefix("\ufeff")
    except UnicodeDecodeError:  # it begins as UTF-16 does, and goes on otherwise
        text = "\0"
    # DOS tools close a file with Ctrl-Z.
    if _BINARY.search(text := text.removesuffix("\x1a")):
        raise UserError(f"the {what} {path} is not plain text. Check the path, or save it as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_settings_text(path: Path, what: str) -> str:
    """`read_text`, for the small files that set names to values."""
    lines = (text := read_text(path, what, _SETTINGS_BYTES)).splitlines()
    if len(lines) > _SETTINGS_LINES:
        raise UserError(f"the {what} {path} has over {_SETTINGS_LINES} lines. Check the path, or shorten it.")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _SETTINGS_LINE_LENGTH:
            raise UserError(
                f"{path}, line {number}: it has over {_SETTINGS_LINE_LENGTH} characters. Split it."
            )
    return text


def _read_bytes(path: Path, what: str, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except IsADirectoryError:
        raise UserError(f"{path} is a folder, not a {what}. Name a file in it.") from None
    except FileNotFoundError:
        raise UserError(f"the {what} {path} does not exist. Check the path.") from None
    except OSError as error:
        raise UserError(
            f"cannot read the {what} {path}: {error.strerror}. Check the path and its permissions."
        ) from None
    if len(data) > limit:
        size = f"{limit >> 20} MB" if limit >> 20 else f"{limit >> 10} KB"
        raise UserError(f"the {what} {path} is too large: the limit is {size}. Check the path.")
    return data
