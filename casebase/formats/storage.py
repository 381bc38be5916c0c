"""Writing files, so that a kill or a full disk leaves the old ones whole, and no file of another kind is replaced."""

import os
from collections.abc import Callable
from pathlib import Path

from casebase.domain.errors import UserError

_DRAFT = ".spring-cbr-draft"


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.parent / f".{path.name[:40]}.{os.getpid()}{_DRAFT}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from error


def remove_drafts(folder: Path, name: str = "") -> None:
    """Those that a kill left behind. Nobody else may be writing to the folder, or to the file named."""
    for draft in folder.glob(f".{name}*{_DRAFT}"):
        draft.unlink()


def cannot_write(path: Path, error: OSError) -> UserError:
    return UserError(
        f"cannot write {path}: {error.strerror}. Nothing stored earlier is lost; "
        "free some space or choose another place, and run the command again."
    )


def check_replaceable(path: Path, kind: str, is_of_kind: Callable[[Path], bool]) -> None:
    """Every output is checked here before it replaces a file. `kind` names it, as in "a recording"."""
    if not path.exists():
        return
    if not path.is_file():
        raise UserError(f"{path} is a folder or a device, so {kind} cannot go there. Name a file.")
    if path.stat().st_size and not is_of_kind(path):
        raise UserError(
            f"{path} exists and is not {kind}, so it is left alone. Move it, or choose another name."
        )


def starts_with(*beginnings: bytes) -> Callable[[Path], bool]:
    def is_of_kind(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(max(map(len, beginnings))).startswith(beginnings)

    return is_of_kind
