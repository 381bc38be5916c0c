"""A seal lists what a folder held when it was made, so that any later damage shows. It lies beside the folder."""

import hashlib
import json
import os
import stat
from collections.abc import Iterator
from pathlib import Path

SUFFIX = ".seal"


def seal_of(folder: Path) -> Path:
    return folder.with_name(folder.name + SUFFIX)


def seal(folder: Path) -> None:
    seal_of(folder).write_text(json.dumps(dict(_contents(str(folder)))))


def damage(folder: Path) -> str:
    """In words, how the folder differs from its seal. Empty if it is whole."""
    try:
        sealed = dict(json.loads(seal_of(folder).read_bytes()))
    except (OSError, ValueError, TypeError):
        return "its seal cannot be read"
    try:
        found = dict(_contents(str(folder)))
    except OSError as error:
        return f"it cannot be read ({error.strerror})"
    faults = [
        *(f"{name!r} is missing" for name in sealed if name not in found),
        *(f"{name!r} has been added" for name in found if name not in sealed),
        *(f"{name!r} has changed" for name in found if sealed.get(name, found[name]) != found[name]),
    ]
    return faults[0] + (f", and {len(faults) - 1} more" if faults[1:] else "") if faults else ""


def _contents(folder: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Links are not followed."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        name, mode = prefix + entry.name, entry.stat(follow_symlinks=False).st_mode
        if stat.S_ISDIR(mode):
            yield name, "folder"
            yield from _contents(entry.path, name + "/")
        elif stat.S_ISLNK(mode):
            yield name, f"link to {Path(entry).readlink()}"
        elif stat.S_ISREG(mode):
            kind = "program" if mode & stat.S_IXUSR else "file"
            yield name, f"{kind} {hashlib.sha256(Path(entry).read_bytes()).hexdigest()}"
        else:
            yield name, "special file"
