"""What an output may replace: nothing, an empty file, or an earlier output of its own kind."""

from collections.abc import Callable
from pathlib import Path

from casebase.domain.errors import UserError


def check_replaceable(path: Path, kind: str, is_of_kind: Callable[[Path], bool]) -> None:
    """`kind` names the output in the error, as in "a recording"."""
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
