"""Loads and saves a case base, in whichever version it was written. See docs/formats.md."""

import hashlib
import os
import re
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import count
from pathlib import Path

import tomlkit

from casebase.domain.arena import Arena
from casebase.domain.errors import UserError
from casebase.formats.array_archive import MAX_BYTES, begins_an_archive, pack_archive, unpack_archive
from casebase.formats.casebase_codec import VERSION, decode, encode
from casebase.formats.casebase_migrations import MIGRATIONS
from casebase.formats.storage import check_replaceable, starts_with, write_atomically
from casebase.models.casebase import CaseBase
from casebase.models.naming import unused

FILE_NAME = "casebase.npz"
BUNDLED = Path(__file__).parents[1] / "bundled"
# Each stands in place of a folder: for the case base that `train` made for a game, and for that of `reproduce`.
SHIPPED, SHIPPED_PAPER = "shipped", "paper"
_SHIPPED_FOLDERS = (BUNDLED, BUNDLED / "balanced-annihilation")
_STRATEGIES = "strategies"
_HEADING = "# Found by `spring-cbr train`, which writes this file again. Edit a copy.\n"


class _Newer(Exception):
    """Its argument is the file's version."""


def shipped_name(given: object) -> str | None:
    """The name of a shipped case base, if `given` is one and the user has no folder of that name."""
    name = str(given)
    return name if name in (SHIPPED, SHIPPED_PAPER) and not Path(name).exists() else None


def casebase_folder(given: Path) -> Path:
    """The name of a shipped case base stands for that of the bundled game."""
    return _within(BUNDLED, name) if (name := shipped_name(given)) else given


def shipped_for(arena: Arena, name: str = SHIPPED) -> CaseBase | None:
    """The case base of that name that comes with spring-cbr for these units."""
    folders = (_within(folder, name) for folder in _SHIPPED_FOLDERS)
    return next(
        (each for each in map(_load_shipped, filter(Path.is_dir, folders)) if each.can_judge(arena)), None
    )


def _within(game_folder: Path, name: str) -> Path:
    return game_folder if name == SHIPPED else game_folder / name


@cache
def _load_shipped(folder: Path) -> CaseBase:
    return load_casebase(folder)


def pack_casebase(casebase: CaseBase) -> bytes:
    try:
        return pack_archive(encode(casebase))
    except ValueError as error:
        raise UserError(
            f"the case base cannot be stored: {error}. Build it from fewer recordings."
        ) from error


def check_destination(folder: Path) -> None:
    """Call it before long work whose result `save_casebase` would refuse to store."""
    check_replaceable(folder / FILE_NAME, "a case base", begins_an_archive)


def save_casebase(casebase: CaseBase, folder: Path, *, with_strategies: bool = False) -> Path | None:
    """A different case base in the folder is moved aside with its strategy files. Returns where to."""
    check_destination(folder)
    stored = [folder / FILE_NAME, *filter(_is_written_strategy, (folder / _STRATEGIES).glob("*.toml"))]
    old = {path: path.read_bytes() for path in stored if path.is_file() and path.stat().st_size}
    new = {folder / FILE_NAME: pack_casebase(casebase)}
    if with_strategies:
        new |= _strategy_files(casebase, folder / _STRATEGIES, old)
    if old == new:
        return None
    # Written before anything moves, so that a full disk leaves the folder as it was.
    write_atomically(draft := folder / f".new-{FILE_NAME}", new.pop(folder / FILE_NAME))
    aside = next(path for number in count(1) if not os.path.lexists(path := folder / f"replaced-{number}"))
    for path in old:
        (place := aside / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        path.rename(place)
    draft.replace(folder / FILE_NAME)
    for path, content in new.items():
        write_atomically(path, content)
    return aside if old else None


def _is_written_strategy(path: Path) -> bool:
    return path.is_file() and starts_with(_HEADING.encode())(path)


def _strategy_files(casebase: CaseBase, folder: Path, ours: Collection[Path]) -> dict[Path, bytes]:
    """A name that a file of the user's has is passed over."""
    stems, files = [path.stem for path in folder.glob("*.toml") if path not in ours], {}
    for name, strategy in casebase.repertoire.items():
        stems.append(unused("-".join(re.findall(r"\w+", name))[:100], stems))
        files[folder / f"{stems[-1]}.toml"] = (_HEADING + tomlkit.dumps(strategy)).encode()
    return files


def read_casebase_bytes(folder: Path) -> bytes:
    path = casebase_folder(folder) / FILE_NAME
    try:
        if path.is_file():
            if path.stat().st_size > MAX_BYTES:
                raise UserError(f"{path} is over {MAX_BYTES >> 20} MB. Build it from fewer recordings.")
            return path.read_bytes()
    except OSError as error:
        raise UserError(
            f"cannot read {path}: {error.strerror}. Check the path and its permissions."
        ) from None
    raise UserError(
        f"{folder} holds no case base. Make one with `spring-cbr build RECORDINGS --out {folder}`."
    )


def load_casebase(folder: Path) -> CaseBase:
    """The file is read every time, so the answer is never an earlier file's."""
    return parse_casebase(read_casebase_bytes(folder), str(folder / FILE_NAME))


def parse_casebase(content: bytes, name: str = FILE_NAME) -> CaseBase:
    """`name` stands for the file in errors. The same bytes give the same object, whose arrays are read-only."""
    try:
        return _parse(content)
    except _Newer as version:
        raise UserError(
            f"{name} has format {version}, newer than this release's. Upgrade spring-cbr."
        ) from None
    # zipfile, its decompressors and NumPy answer damage with a dozen kinds of error, and document few of them.
    except Exception as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error) or "it is cut off"
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else cause
        raise UserError(
            f"{name} is not a readable case base ({cause[:200]}). Run `spring-cbr build` again."
        ) from error


@lru_cache(4)
def _parse(content: bytes) -> CaseBase:
    archive = unpack_archive(content)
    while (version := archive.manifest["version"]) != VERSION:
        if version > VERSION:
            raise _Newer(version)
        if version not in MIGRATIONS:
            raise ValueError(f"there is no version {version}")
        archive = MIGRATIONS[version](archive)
    return decode(archive, hashlib.sha256(content).hexdigest())
