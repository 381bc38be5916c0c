"""Loads and saves a case base, in whichever version it was written. See docs/formats.md."""

import hashlib
from functools import lru_cache
from pathlib import Path

from casebase.domain.errors import UserError
from casebase.formats import casebase_v1, casebase_v2
from casebase.formats.array_archive import begins_an_archive, pack_archive, unpack_archive
from casebase.formats.outputs import check_replaceable
from casebase.formats.storage import write_atomically
from casebase.models.casebase import CaseBase

VERSION = casebase_v2.VERSION
FILE_NAME = "casebase.npz"
BUNDLED = Path(__file__).parents[1] / "bundled"
# By how their game's name begins, so that a later version of the game finds them too.
_SHIPPED = {"Slagfront": BUNDLED, "Balanced Annihilation": BUNDLED / "balanced-annihilation"}

# Each turns what one version stored into what the next would have.
_MIGRATIONS = {casebase_v1.VERSION: casebase_v1.migrate}


class _Newer(Exception):
    """Its argument is the file's version."""


def shipped_for(game: str) -> Path | None:
    """The folder of the case base that comes with spring-cbr for the game of this full name."""
    folders = (folder for name, folder in _SHIPPED.items() if game.startswith(name))
    return next((folder for folder in folders if (folder / FILE_NAME).is_file()), None)


def pack_casebase(casebase: CaseBase) -> bytes:
    return pack_archive(casebase_v2.encode(casebase))


def check_destination(folder: Path) -> None:
    """Call it before long work whose result `save_casebase` would refuse to store."""
    check_replaceable(folder / FILE_NAME, "a case base", begins_an_archive)


def save_casebase(casebase: CaseBase, folder: Path) -> None:
    check_destination(folder)
    write_atomically(folder / FILE_NAME, pack_casebase(casebase))


def read_casebase_bytes(folder: Path) -> bytes:
    path = folder / FILE_NAME
    try:
        if path.is_file():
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
        raise UserError(
            f"{name} is not a readable case base ({cause[:200]}). Run `spring-cbr build` again."
        ) from error


@lru_cache(4)
def _parse(content: bytes) -> CaseBase:
    archive = unpack_archive(content)
    while (version := archive.manifest["version"]) != VERSION:
        if version > VERSION:
            raise _Newer(version)
        if version not in _MIGRATIONS:
            raise ValueError(f"there is no version {version}")
        archive = _MIGRATIONS[version](archive)
    return casebase_v2.decode(archive, hashlib.sha256(content).hexdigest())
