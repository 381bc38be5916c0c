"""What a tournament's folder remembers: how its matches are set up, its players, and the rounds so far."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from bridge.experiments.batch import BLOCK, EVALUATION_START
from bridge.experiments.result_file import file_in, read_result
from bridge.experiments.results import RatingResult
from casebase.domain.errors import UserError
from casebase.domain.rules import Rules
from casebase.formats.inputs import real_path, user_path
from casebase.formats.storage import write_atomically

VERSION = 2
FILE_NAME = "rounds.json"
_MOST_BYTES = 32 << 20


@dataclass(frozen=True)
class Named:
    """Something that the user named. A file is found again after it has moved or been copied with the folder."""

    typed: str  # for a file, its full path
    beside: str = ""  # for a file, its path as seen from the folder
    identity: str = ""  # what it came to, such as a game's full name or the fingerprint of a strategy

    @classmethod
    def of(cls, typed: object, folder: Path, identity: str = "", *, is_file: bool = True) -> "Named":
        if not (is_file and os.path.exists(path := user_path(str(typed)))):  # noqa: PTH110  pathlib raises for long text
            return cls(str(typed), "", identity)
        return cls(str(real_path(path)), os.path.relpath(real_path(path), real_path(folder)), identity)

    def found_from(self, folder: Path) -> str:
        nearby = real_path(real_path(folder) / self.beside)
        return str(nearby) if self.beside and nearby.exists() else self.typed


@dataclass(frozen=True)
class Setup:
    game: Named
    maps: list[Named]
    max_minutes: float
    seed: int
    data_dirs: list[Named] = field(default_factory=list)
    rules: Rules = field(default_factory=Rules)
    side: str | None = None
    casebase: Named | None = None  # its `typed` is empty if Python passed it loaded
    engine: Named | None = None  # None is Debian's Spring
    is_whole: bool = True  # an earlier release stored only the first four


@dataclass
class Record:
    version: int = VERSION
    setup: Setup | None = None
    entrants: dict[str, Named | None] = field(default_factory=dict)  # None for what only Python can pass
    rounds: list[tuple[str, str]] = field(default_factory=list)


def save_record(record: Record, folder: Path) -> None:
    write_atomically(folder / FILE_NAME, json.dumps(msgspec.to_builtins(record)).encode())


def load_record(folder: Path) -> Record:
    if not (file := folder / FILE_NAME).exists():
        return Record()
    try:
        if file.stat().st_size > _MOST_BYTES:
            raise ValueError(f"it is over {_MOST_BYTES >> 20} MB")
        stored = json.loads(file.read_bytes())
        if stored["version"] > VERSION:
            raise UserError(
                f"{file} has format {stored['version']}, newer than this release's. Upgrade spring-cbr."
            )
        record = msgspec.convert(_from_version_1(stored) if stored["version"] == 1 else stored, Record)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(
            f"{file} is not a tournament's list of rounds ({error!s:.100}), so it is left alone. Move it away."
        ) from None
    record.setup = record.setup or _setup_in_the_ratings(folder)
    return record


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    entrants = {name: typed and {"typed": typed} for name, typed in stored["entrants"].items()}
    return {"entrants": entrants, "rounds": stored["rounds"]}


def _setup_in_the_ratings(folder: Path) -> Setup | None:
    """Version 1 stored no set-up, but its ratings tell a part of it."""
    with suppress(UserError, OSError):
        result, _ = read_result(file_in(folder, RatingResult.kind), RatingResult.kind)
        if isinstance(result, RatingResult) and result.matches:
            game, *maps = (Named(name, identity=name) for name in (result.game, *result.maps))
            seed = (result.matches[0].seed - EVALUATION_START) // BLOCK
            return Setup(game, maps, result.max_minutes, seed, is_whole=False)
    return None
