"""The case base, and its file: NumPy arrays and one JSON manifest in a zip. See docs/formats.md."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from casebase.domain.arena import Arena
from casebase.domain.errors import UserError
from casebase.domain.parameters import PARAMETERS, Strategy
from casebase.features.fitness import Evaluation
from casebase.formats.storage import write_atomically
from casebase.models.experience import Experience
from casebase.models.history import History
from casebase.models.opponent_model import OpponentModel

VERSION = 1
FILE_NAME = "casebase.npz"
BUNDLED = Path(__file__).parents[1] / "bundled"
MAX_BYTES = 4 << 30  # decompressed

_MANIFEST = "manifest.json"
_PARTS = {"evaluation": Evaluation, "history": History, "opponents": OpponentModel, "experience": Experience}
# Stored as differences from the row before, which compress far better.
_DIFFERENCED = ("history.fitness_steps", "history.feature_steps")


@dataclass(frozen=True)
class StoredGame:
    name: str
    map: str
    seed: int | None
    opponent: str
    outcome: str
    digest: str


@dataclass(frozen=True, eq=False)
class CaseBase:
    arena: Arena  # of the first game; all have its unit types
    games: list[StoredGame]
    parameter_names: list[str]  # the columns of stored strategies
    measures: dict[str, Any]  # held-out accuracy, as `build` prints it
    evaluation: Evaluation
    history: History
    opponents: OpponentModel
    experience: Experience

    def strategy(self, row: np.ndarray[Any, np.dtype[np.float64]]) -> Strategy:
        return {
            name: PARAMETERS[name].kind(value)
            for name, value in zip(self.parameter_names, row.tolist(), strict=True)
        }

    def cite(self, game: int, side: int, frame: int, weight: float) -> dict[str, Any]:
        """One case, as a decision names it."""
        stored = self.games[game]
        outcome = (
            {"win": "loss", "loss": "win"}.get(stored.outcome, stored.outcome) if side else stored.outcome
        )
        return {
            "game": stored.name,
            "side": side,
            "frame": frame,
            "weight": round(weight, 3),
            "outcome": outcome,
        }

    def check(self, arena: Arena) -> str:
        """Refuses another game. Returns a notice for another map."""
        if arena.rules != self.arena.rules:
            raise UserError(
                f"the case base was built from {self.arena.game}, whose units differ from those of {arena.game}. "
                "Run `collect` and `build` for this game and pass --casebase, or use --policy none."
            )
        maps = sorted({game.map for game in self.games})
        return (
            ""
            if arena.map in maps
            else f"Notice: the case base has seen {', '.join(maps)}, but not {arena.map}"
        )


def save_casebase(casebase: CaseBase, folder: Path) -> None:
    manifest = {
        "version": VERSION,
        "arena": casebase.arena.to_fields(),
        "games": [asdict(game) for game in casebase.games],
        "parameter_names": casebase.parameter_names,
        "measures": casebase.measures,
    }
    members = {}
    for part, kind in _PARTS.items():
        for field in fields(kind):
            name, value = f"{part}.{field.name}", getattr(getattr(casebase, part), field.name)
            if isinstance(value, list):
                manifest[name] = value
                continue
            if name in _DIFFERENCED:
                value = np.asfortranarray(np.diff(value, axis=0, prepend=np.zeros_like(value[:1])))
            np.save(array := io.BytesIO(), value, allow_pickle=False)
            members[f"{name}.npy"] = array.getvalue()
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in {_MANIFEST: json.dumps(manifest).encode(), **members}.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED, 5)
    write_atomically(folder / FILE_NAME, content.getvalue())


def load_casebase(folder: Path) -> CaseBase:
    path = folder / FILE_NAME
    if not path.is_file():
        raise UserError(
            f"{folder} holds no case base. Make one with `spring-cbr build RECORDINGS --out {folder}`."
        )
    return _load(path.absolute(), path.stat().st_mtime_ns)


@lru_cache(2)
def _load(path: Path, modified: int) -> CaseBase:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError("it is beyond the limit on decompressed size")
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["version"] != VERSION:
                raise UserError(
                    f"{path} has format {manifest['version']}, newer than this release's. Upgrade spring-cbr."
                )

            def read(name: str) -> Any:
                if name in manifest:
                    return manifest[name]
                array = np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)
                return (
                    np.ascontiguousarray(array.cumsum(axis=0, dtype=array.dtype))
                    if name in _DIFFERENCED
                    else array
                )

            parts = {
                part: kind(*(read(f"{part}.{f.name}") for f in fields(kind))) for part, kind in _PARTS.items()
            }
            games = [StoredGame(**game) for game in manifest["games"]]
            arena = Arena.from_fields(manifest["arena"])
            return CaseBase(arena, games, manifest["parameter_names"], manifest["measures"], **parts)
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError) as error:
        raise UserError(
            f"{path} is not a readable case base ({error}). Run `spring-cbr build` again."
        ) from error
