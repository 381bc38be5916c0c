"""A memory on disk: one small JSON file in a folder. See docs/formats.md."""

import json
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_data_path

from casebase.domain.errors import UserError
from casebase.domain.memory import Encounter, most_recent
from casebase.domain.outcomes import AUTO, HARDEST, Outcome
from casebase.formats.fields import Layout, check_nesting, fields_of, finite, or_none, read_fields
from casebase.formats.storage import cannot_write, remove_drafts, write_atomically

VERSION = 1
FILE_NAME = "memory.json"
_FORMAT = "spring-cbr memory"
_MAX_BYTES = 16 << 20
_ENCOUNTER: Layout = {
    **dict.fromkeys(("game", "policy", "opponent"), str),
    "outcome": lambda outcome: Outcome(outcome).value,
    "note": lambda note: {**note},
    "seed": or_none(operator.index),
    "fingerprint": str,
}
_POOLED = ("pooled", "pooled-held", "unmodelled")  # the policies whose notes are ours
_FORCES, _MOST_MOMENTS = 10, 3  # in such a note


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
            stored = json.loads(content or "null", parse_float=_finite, parse_constant=_finite)
            if stored is None:
                return ()
            if stored["format"] != _FORMAT:
                raise ValueError("it is of another kind")
            if stored["version"] > VERSION:
                raise UserError(
                    f"{path} has format {stored['version']}, newer than this release's. Upgrade spring-cbr."
                )
            return tuple(map(_decode, stored["encounters"]))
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
                encounters = [fields_of(each, _ENCOUNTER) for each in changed(self.encounters())]
                remove_drafts(self.folder, FILE_NAME)
                stored = {"format": _FORMAT, "version": VERSION, "encounters": encounters}
                write_atomically(self.folder / FILE_NAME, json.dumps(stored).encode())
        except OSError as error:
            raise cannot_write(self.folder, error) from error


def _finite(number: str) -> float:
    return float(finite(float(number)))


def _decode(stored: dict[str, Any]) -> Encounter:
    encounter = Encounter(**read_fields({"seed": None, "fingerprint": "", **stored}, _ENCOUNTER))
    check_nesting(note := encounter.note)
    if encounter.policy in _POOLED and "goal" in note and not _is_pooled_note(note):
        raise ValueError(f"a note on {encounter.opponent} is not as {encounter.policy} writes them")
    return encounter


def _is_pooled_note(note: dict[str, Any]) -> bool:
    match note:
        case {"played": dict(played), "looks": list(forces)}:
            return (
                len(forces) <= _MOST_MOMENTS
                and all(isinstance(row, list) and len(row) == _FORCES for row in forces)
                and all(
                    isinstance(each, int | float) and finite(each) >= 0
                    for each in chain(played.values(), *forces)
                )
                and 0 <= finite(note.get(AUTO) or 0) <= HARDEST
            )
    return False
