"""A memory on disk: one small JSON file in a folder. See docs/formats.md."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_data_path

from casebase.domain.errors import UserError
from casebase.domain.memory import Encounter, most_recent
from casebase.formats.storage import cannot_write, remove_drafts, write_atomically

VERSION = 1
FILE_NAME = "memory.json"
_FORMAT = "spring-cbr memory"


def default_folder() -> Path:
    return user_data_path("spring-cbr") / "memory"


@dataclass(frozen=True)
class MemoryFolder:
    """Any number of matches may use it at once: each change is made under a lock, and replaces the file whole."""

    folder: Path

    def encounters(self) -> tuple[Encounter, ...]:
        path = self.folder / FILE_NAME
        try:
            stored = json.loads(path.read_bytes() or "null")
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
        except (ValueError, KeyError, TypeError):
            raise UserError(
                f"{path} is not a readable memory. Move it away, or name another folder for the memory."
            ) from None

    def keep(self, encounter: Encounter) -> None:
        self.change(lambda held: most_recent([*held, encounter]))

    def change(self, changed: Callable[[Sequence[Encounter]], Sequence[Encounter]]) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / f".{FILE_NAME}.lock"):
                encounters = list(map(_encode, changed(self.encounters())))
                remove_drafts(self.folder, FILE_NAME)
                stored = {"format": _FORMAT, "version": VERSION, "encounters": encounters}
                write_atomically(self.folder / FILE_NAME, json.dumps(stored).encode())
        except OSError as error:
            raise cannot_write(self.folder, error) from error


def _encode(each: Encounter) -> dict[str, Any]:
    return {
        "game": each.game,
        "policy": each.policy,
        "opponent": each.opponent,
        "outcome": each.outcome,
        "note": each.note,
        "seed": each.seed,
        "fingerprint": each.fingerprint,
    }


def _decode(stored: dict[str, Any]) -> Encounter:
    game, policy, opponent, outcome = (str(stored[key]) for key in ("game", "policy", "opponent", "outcome"))
    return Encounter(
        game,
        policy,
        opponent,
        outcome,
        dict(stored["note"]),
        stored.get("seed"),
        str(stored.get("fingerprint", "")),
    )
