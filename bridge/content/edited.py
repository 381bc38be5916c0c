"""A maker's own content: an editable copy of the bundled game, and archives made from tables and descriptions.

Each takes its version from its contents, so that two edits never go by one name.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from bridge.content.bundled import generators_build, zipped
from bridge.content.folders import GAME_DATA, MAP_DATA
from bridge.content.map_archive import map_files
from bridge.content.map_description import SUFFIX, read_terrain
from bridge.content.slagfront.archive import NAME, RULES_FOLDER, game_files, rule_files
from bridge.content.slagfront.tables import UNITS_FILE, WEAPONS_FILE, read_tables
from bridge.engine.cache import cached_folder, fingerprint
from casebase.domain.errors import UserError
from casebase.formats.storage import write_atomically

EDIT_MARK = "edit-"  # starts the version


class Generated(NamedTuple):
    name: str  # as the engine knows it
    folder: Path  # a data folder that holds the archive


def holds_tables(folder: Path) -> bool:
    """An unpacked archive is none, whatever else lies in it."""
    has_table = any((folder / name).is_file() for name in (UNITS_FILE, WEAPONS_FILE))
    return has_table and not (folder / "modinfo.lua").exists()


def game_from_tables(folder: Path) -> Generated:
    version = _version(read_tables(folder), rule_files(folder))
    return _generated("games", NAME, version, lambda: game_files(folder, version))


def map_from_description(path: Path) -> Generated:
    version = _version(terrain := read_terrain(path))
    return _generated("maps", terrain.name, version, lambda: map_files(terrain, version))


def _version(*contents: object) -> str:
    return EDIT_MARK + fingerprint(repr(contents))[:8]


def _generated(kind: str, name: str, version: str, files: Callable[[], Mapping[str, bytes]]) -> Generated:
    def fill(folder: Path) -> None:
        (folder / kind).mkdir()
        (folder / kind / f"{version}.sdz").write_bytes(zipped(files()))

    key = fingerprint(generators_build(), kind, name, version)
    return Generated(f"{name} {version}", cached_folder(f"edited/{key}", fill))


def copy_bundled_game(folder: Path) -> list[str]:
    """Returns the names of the files. It writes none if it would replace one that differs."""
    files = {
        **{name: (GAME_DATA / name).read_bytes() for name in (UNITS_FILE, WEAPONS_FILE)},
        **{f"{RULES_FOLDER}/{name}": content for name, content in rule_files(GAME_DATA).items()},
        **{f"maps/{path.name}": path.read_bytes() for path in sorted(MAP_DATA.glob(f"*{SUFFIX}"))},
    }
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Name a new folder for the copy.")
    for name, content in files.items():
        path = folder / name
        if path.is_symlink() or (path.exists() and not (path.is_file() and path.read_bytes() == content)):
            raise UserError(
                f"{path} exists and differs from the bundled game's, so nothing was written. "
                "Name a new folder for the copy."
            )
    for name, content in files.items():
        write_atomically(folder / name, content)
    return list(files)
