"""What the PATH of `report` or `export` is, and where their output may go."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from bridge.experiments.result_file import KINDS, file_in, kind_of
from bridge.printable import as_text
from casebase.domain.errors import UserError
from casebase.formats.casebase_file import (
    BUNDLED,
    FILE_NAME,
    SHIPPED,
    casebase_folder,
)
from casebase.formats.recording.reader import SUFFIX

_INPUT_SUFFIXES = (SUFFIX, ".npz", ".json", ".jsonl")


class Kind(StrEnum):
    RECORDING = "recording"
    RECORDINGS = "recordings"
    CASEBASE = "casebase"
    EVALUATION = "evaluation"
    BRANCHES = "branches"
    RATINGS = "ratings"
    COMPARISON = "comparison"


RESULT_FILES = {Kind(kind): file_in(Path(), kind).name for kind in KINDS}
_KINDS = {name: kind for kind, name in RESULT_FILES.items()} | {FILE_NAME: Kind.CASEBASE}


@dataclass(frozen=True)
class Source:
    kind: Kind
    path: Path  # the file that holds it; for RECORDINGS, the folder
    is_folder: bool = False  # whether the user named the folder that holds it

    @property
    def name(self) -> str:
        if self.path.parent == BUNDLED:
            return SHIPPED
        path = self.path.resolve() if self.kind is Kind.RECORDINGS else self.path.absolute()
        return as_text(path.parent.name if path.name in _KINDS else path.name)

    def default_output(self, suffix: str) -> Path:
        """In the working folder."""
        return Path(self.name.removesuffix(SUFFIX).removesuffix(".json") + suffix)


def find_source(path: Path) -> Source:
    commands = "`collect`, `build`, `evaluate`, `rate`, `branch` or `compare`"
    remedy = f"Name a {SUFFIX} recording, or a folder from {commands}."
    if not (path := casebase_folder(path)).exists():
        raise UserError(f"{path} does not exist. {remedy}")
    if not path.is_dir():
        is_result = path.suffix == ".json" and path.is_file()
        usual = _KINDS.get(path.name, Kind.EVALUATION if is_result else Kind.RECORDING)
        return Source(Kind(kind_of(path) or usual) if is_result else usual, path)
    found = [
        Source(kind, path / name, is_folder=True) for name, kind in _KINDS.items() if (path / name).is_file()
    ]
    if len(results := [each.path.name for each in found if each.kind in RESULT_FILES]) > 1:
        raise UserError(
            f"{path} holds {' and '.join(results)}. Name the one that you mean, as {found[0].path}."
        )
    if found:
        return found[0]
    if not recordings_in(path):
        raise UserError(f"{path} holds no recording, case base or evaluation. {remedy}")
    return Source(Kind.RECORDINGS, path)


def recordings_in(folder: Path) -> list[Path]:
    return sorted(folder.rglob(f"*{SUFFIX}"))


def check_outputs(outputs: Iterable[Path], source: Source) -> None:
    """Refuses to replace the input, or anything else that took matches to make."""
    for path in outputs:
        if path.exists() and not path.is_file():
            raise UserError(f"{path} is a folder or a device. Give --out the name of a file.")
        if path.exists() and path.samefile(source.path):
            raise UserError(f"{path} is the input, and would be overwritten. Give --out another name.")
        if path.suffix.lower() in _INPUT_SUFFIXES:
            raise UserError(
                f"{path} is named like a recording, a case base or an evaluation. Give --out another name."
            )
