"""Marks the reports and tables that we write, so that a later run replaces those and nobody else's file."""

import hashlib
from pathlib import Path

from casebase.formats.storage import cannot_write

MARK = "spring-cbr"
# A CSV has no room for a mark. So this file beside it lists its checksum, which any edit spoils.
LIST_NAME = ".spring-cbr-written"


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
