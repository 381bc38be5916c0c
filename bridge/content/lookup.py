"""From what the user typed to the engine's exact names and the folders that hold them."""

import difflib
import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bridge.content.bundled import GAMES, bundled_folder, bundled_maps
from bridge.content.edited import EDIT_MARK, Generated, game_from_tables, holds_tables, map_from_description
from bridge.content.map_description import SUFFIX as DESCRIPTION_SUFFIX
from bridge.content.slagfront.tables import UNITS_FILE, WEAPONS_FILE
from bridge.engine.cache import archives_stamp, cached_folder, fingerprint, source_files
from bridge.engine.engines import SPRING, Engine
from bridge.engine.sandbox import sandbox
from bridge.engine.system import SPRING_DATA, UNITSYNC, require
from casebase.domain.errors import UserError
from casebase.formats.inputs import real_path, user_path

_SUFFIXES = (".sdd", ".sdz", ".sd7")
_VERSION = re.compile(r"[ _-]+v?\d[\w.\-]*$")


@dataclass(frozen=True)
class Content:
    game: str
    map: str
    folders: tuple[Path, ...]
    engine: Engine = SPRING


def user_folders() -> list[Path]:
    """Where the engine itself looks, the one that it writes to first."""
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    named = [
        path for key in ("SPRING_WRITEDIR", "SPRING_DATADIR") for path in os.environ.get(key, "").split(":")
    ]
    return [*map(Path, filter(None, named)), config / "spring", Path.home() / ".spring"]


def ask_unitsync(folders: tuple[Path, ...], *names: str, engine: Engine = SPRING) -> dict[str, Any]:
    """The answer is kept for as long as no archive changes."""
    return _answer(engine, folders, names, archives_stamp(folders))


@cache
def _answer(engine: Engine, folders: tuple[Path, ...], names: tuple[str, ...], stamp: str) -> dict[str, Any]:
    require(engine.packages)
    with sandbox(folders, engine) as box:
        script = Path(__file__).with_name("unitsync.py")
        command = [sys.executable, "-I", str(script), str(engine.unitsync), "answer.json", *names]
        remedy = "Move the damaged archive out of the data folders."
        try:
            run = subprocess.run(
                command, cwd=box.folder, env=box.environment, capture_output=True, timeout=300
            )
        except subprocess.TimeoutExpired as error:
            raise UserError(
                f"Spring did not finish reading its data folders in 5 minutes. {remedy}"
            ) from error
        if run.returncode != 0:
            raise UserError(
                f"Spring cannot read its data: {run.stderr.decode(errors='replace')[-400:]}\n{remedy}"
            )
        return dict(json.loads((box.folder / "answer.json").read_text()))


def searched_folders(data_folders: Sequence[Path], engine: Engine = SPRING) -> tuple[Path, ...]:
    for folder in data_folders:
        if not folder.is_dir():
            raise UserError(f"--data-dir {folder} is not a folder. Name one that holds games/ or maps/.")
    folders = [*data_folders, *engine.base_folders, *engine.lobby_folders, *user_folders()]
    return tuple(dict.fromkeys(real_path(each) for each in folders if each.is_dir()))


def is_bundled_game(name: str) -> bool:
    return bool(matching_names(name, GAMES))


def find_content(
    game: str, map_name: str, data_folders: tuple[Path, ...], engine: Engine = SPRING
) -> Content:
    searched = searched_folders(data_folders, engine)
    own_game, own_map = (
        matching_names(game, GAMES),
        matching_names(map_name, dict.fromkeys(bundled_maps(), ())),
    )
    if own_game and holds_tables(Path(game)):
        raise UserError(
            f"{game} names both the bundled game and a folder of tables here. "
            f"Write --game ./{game} for the folder, or rename it."
        )
    if own_game and own_map and not data_folders:
        return Content(own_game[0], own_map[0], (bundled_folder(),), engine)
    given: list[Path] = []
    names = []
    for kind, wanted in (("games", game), ("maps", map_name)):
        if generated := _generated(kind, wanted):
            given.append(generated.folder)
            names.append(generated.name)
        elif wanted.rstrip("/").lower().endswith(_SUFFIXES) or Path(wanted, f"{_INFO[kind]}.lua").is_file():
            given.append(_folder_for(user_path(wanted), kind))
            names.append(_only_name(given[-1], kind, wanted, engine))
        else:
            installed = ask_unitsync((bundled_folder(), *searched), engine=engine)[kind]
            names.append(
                choose_name(wanted, installed if kind == "games" else dict.fromkeys(installed, ()), kind)
            )
    return Content(names[0], names[1], (*given, bundled_folder(), *searched), engine)


def _generated(kind: str, wanted: str) -> Generated | None:
    """None unless it is a folder of tables or a map's description."""
    path = user_path(wanted)
    if kind == "maps":
        return map_from_description(path) if path.suffix.lower() == DESCRIPTION_SUFFIX else None
    if path.name in (UNITS_FILE, WEAPONS_FILE):
        raise UserError(f"{path} is one of a game's tables. Give --game their folder, {path.parent}.")
    return game_from_tables(path) if holds_tables(path) else None


_OWN_FORMS = {"games": "a folder from `copy-game`", "maps": f"a {DESCRIPTION_SUFFIX} description"}
_INFO = {"games": "modinfo", "maps": "mapinfo"}


def _folder_for(archive: Path, kind: str) -> Path:
    """A data folder that links to this one archive."""
    if not archive.exists():
        raise UserError(f"{archive} does not exist. Give the path of an .sdd, .sdz or .sd7, or a name.")
    target = real_path(archive)

    def link(folder: Path) -> None:
        (folder / kind).mkdir()
        # Of two archives with one name, the engine takes the one whose file sorts first.
        (folder / kind / f"!{kind}{'.sdd' if target.is_dir() else archive.suffix.lower()}").symlink_to(target)

    return cached_folder("links/" + fingerprint(str(target), kind), link)


def _only_name(folder: Path, kind: str, shown: str, engine: Engine) -> str:
    if names := list(ask_unitsync((folder,), engine=engine)[kind]):
        return str(names[0])
    raise UserError(
        f"Spring finds no {kind[:-1]} in {shown}. Check that the archive is whole and has a valid "
        f"{_INFO[kind]}.lua at its top, and that --game and --map are not swapped."
    )


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name.casefold())


def matching_names(wanted: str, installed: Mapping[str, Sequence[str]]) -> list[str]:
    """The exact name if it is there; else every version of it, the newest first."""
    for spellings in (
        lambda name: [name, re.sub(r"(?i)\bv(?=\d)", "", name)],
        # An edit that `install` put among the user's games is no newer version of the original.
        lambda name: [] if f" {EDIT_MARK}" in name else [_VERSION.sub("", name.casefold()), *installed[name]],
    ):
        if found := [
            name for name in installed if _plain(wanted) in map(_plain, filter(None, spellings(name)))
        ]:
            return sorted(
                found, key=lambda name: [int(part) for part in re.findall(r"\d+", name)], reverse=True
            )
    return []


def choose_name(wanted: str, installed: Mapping[str, Sequence[str]], kind: str) -> str:
    if found := matching_names(wanted, installed):
        return found[0]
    ranked = sorted(
        installed, key=lambda name: -difflib.SequenceMatcher(None, _plain(wanted), _plain(name)).ratio()
    )
    raise UserError(
        f"no {kind[:-1]} is named {wanted!r}. The closest: {', '.join(map(repr, ranked[:5]))}. "
        f"Use one of those, give the path of an archive or of {_OWN_FORMS[kind]}, "
        f"or add the --data-dir that holds it in {kind}/."
    )


def installed_bots(data_folders: tuple[Path, ...], engine: Engine) -> dict[str, str]:
    """Each Skirmish AI's version, by its short name."""
    folders = searched_folders(data_folders, engine)
    stamp = repr([sorted(folder.glob("AI/Skirmish/*/*")) for folder in folders])
    return dict(_answer(engine, folders, (), stamp)["bots"])


def bot_files(name: str, folders: Sequence[Path]) -> list[Path]:
    """All that a Skirmish AI consists of, wherever the engine may find it."""
    places = (folder / "AI" / "Skirmish" / name for folder in (*folders, SPRING_DATA, UNITSYNC.parent))
    return [path for place in places for path in source_files(place)]
