"""Marks the reports and tables that we write, so that a later run replaces those and nobody else's file."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

from casebase.domain.errors import UserError
from casebase.formats.storage import cannot_write

MARK = "spring-cbr"
# A CSV has no room for a mark. So this file beside it lists its checksum, which any edit spoils.
LIST_NAME = ".spring-cbr-written"


def check_marked(paths: Iterable[Path], kind: str, is_marked: Callable[[Path], bool]) -> None:
    """Refuses unless each path is free, an empty file or ours. `kind` is as in "a report"."""
    taken = [p for p in paths if p.exists() and not (p.is_file() and (not p.stat().st_size or is_marked(p)))]
    if taken:
        others = f" The same goes for {len(taken) - 1} more, up to {taken[-1].name}." * (len(taken) > 1)
        raise UserError(
            f"{taken[0]} exists and is not {kind} with spring-cbr's mark, so it is left alone.{others} "
            "Edited tables and the files of earlier releases have no mark. "
            "Move or delete what is in the way, or give --out another name."
        )


def is_listed(path: Path) -> bool:
    listing = path.with_name(LIST_NAME)
    return listing.is_file() and _checksum(path) in listing.read_bytes()


def add_to_list(file: Path, folder: Path) -> None:
    """Marks the file's present content as ours, under any name in `folder`."""
    try:
        with (folder / LIST_NAME).open("a+b") as listing:
            listing.seek(0)
            if (checksum := _checksum(file)) not in listing.read():
                listing.write(checksum + b"\n")
    except OSError as error:
        raise cannot_write(folder / LIST_NAME, error) from error


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode()
