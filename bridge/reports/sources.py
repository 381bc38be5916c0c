"""What the PATH of `report` or `export` is, and where their output may go."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from bridge.experiments import branch, evaluate
from bridge.experiments.rate import schedule as rate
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


RESULT_FILES = {
    Kind.EVALUATION: evaluate.FILE_NAME,
    Kind.BRANCHES: branch.FILE_NAME,
    Kind.RATINGS: rate.FILE_NAME,
}
_KINDS = {name: kind for kind, name in RESULT_FILES.items()} | {FILE_NAME: Kind.CASEBASE}


@dataclass(frozen=True)
class Source:
    kind: Kind
    path: Path  # the file that holds it; for RECORDINGS, the folder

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
    remedy = (
        f"Name a {SUFFIX} recording, or a folder from `collect`, `build`, `evaluate`, `rate` or `branch`."
    )
    if not (path := casebase_folder(path)).exists():
        raise UserError(f"{path} does not exist. {remedy}")
    if not path.is_dir():
        return Source(
            _KINDS.get(path.name, Kind.EVALUATION if path.suffix == ".json" else Kind.RECORDING), path
        )
    found = [Source(kind, path / name) for name, kind in _KINDS.items() if (path / name).is_file()]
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
