"""A memory on disk: one small JSON file in a folder. See docs/formats.md."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NotRequired, TypedDict

import msgspec
from filelock import FileLock
from msgspec import Meta
from platformdirs import user_data_path

from casebase.domain.errors import UserError
from casebase.domain.memory import Encounter, most_recent
from casebase.domain.outcomes import HARDEST, Outcome
from casebase.formats.fields import check_nesting, fields_of, finite
from casebase.formats.storage import cannot_write, remove_drafts, write_atomically

VERSION = 1
FILE_NAME = "memory.json"
_FORMAT = "spring-cbr memory"
_MAX_BYTES = 16 << 20
_POOLED = ("pooled", "pooled-held", "unmodelled")  # the policies whose notes are ours
_Amount = Annotated[float, Meta(ge=0, le=sys.float_info.max)]


class _Encounter(TypedDict):
    game: str
    policy: str
    opponent: str
    outcome: Outcome
    note: dict[str, Any]
    seed: NotRequired[int | None]
    fingerprint: NotRequired[str]


class _PooledNote(TypedDict):
    played: dict[str, _Amount]
    looks: Annotated[list[Annotated[list[_Amount], Meta(min_length=10, max_length=10)]], Meta(max_length=3)]
    auto: NotRequired[Annotated[float, Meta(ge=0, le=HARDEST)] | None]


def default_folder() -> Path:
    return user_data_path("spring-cbr") / "memory"


@dataclass(frozen=True)
class MemoryFolder:
    """Any number of matches may use it at once: each change is made under a lock, and replaces the file whole."""

    folder: Path

    def encounters(self) -> tuple[Encounter, ...]:
        path = self.folder / FILE_NAME
        try:
            with path.open("rb") as file:
                if len(content := file.read(_MAX_BYTES + 1)) > _MAX_BYTES:
                    raise ValueError(f"it is over {_MAX_BYTES >> 20} MB")
            stored = json.loads(content or "null", parse_float=finite, parse_constant=finite)
            if stored is None:
                return ()
            if stored["format"] != _FORMAT:
                raise ValueError("it is of another kind")
            if stored["version"] > VERSION:
                raise UserError(
                    f"{path} has format {stored['version']}, newer than this release's. Upgrade spring-cbr."
                )
            return tuple(map(_decode, msgspec.convert(stored["encounters"], list[_Encounter])))
        except FileNotFoundError:
            return ()
        except OSError as error:
            raise UserError(
                f"cannot read {path}: {error.strerror}. Name another folder for the memory."
            ) from None
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            causes = {KeyError: f"it has no {error}", RecursionError: "it is nested too deeply"}
            raise UserError(
                f"{path} is not a readable memory ({causes.get(type(error), str(error))[:200]}). "
                "Move it away, or name another folder for the memory."
            ) from None

    def keep(self, encounter: Encounter) -> None:
        self.change(lambda held: most_recent([*held, encounter]))

    def change(self, changed: Callable[[Sequence[Encounter]], Sequence[Encounter]]) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / f".{FILE_NAME}.lock"):
                encounters = [fields_of(each, _Encounter) for each in changed(self.encounters())]
                remove_drafts(self.folder, FILE_NAME)
                stored = {"format": _FORMAT, "version": VERSION, "encounters": encounters}
                write_atomically(self.folder / FILE_NAME, json.dumps(stored).encode())
        except OSError as error:
            raise cannot_write(self.folder, error) from error


def _decode(stored: _Encounter) -> Encounter:
    encounter = Encounter(**dict[str, Any](stored, outcome=stored["outcome"].value))
    check_nesting(note := encounter.note)
    if encounter.policy in _POOLED and "goal" in note:
        try:
            msgspec.convert(note, _PooledNote)
        except msgspec.ValidationError:
            raise ValueError(
                f"a note on {encounter.opponent} is not as {encounter.policy} writes them"
            ) from None
    return encounter
