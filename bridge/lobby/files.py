"""What a lobby needs of spring-cbr, by its path in the Spring folder."""

import os
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from bridge.content.bundled import GAMES, bundled_folder
from bridge.content.edited import game_from_tables, holds_tables
from bridge.content.lookup import ask_unitsync, find_content, searched_folders
from bridge.content.overlay import add_on_archive
from bridge.defaults import DEFAULT_MAP
from bridge.engine.cache import source_files
from bridge.engine.engines import Engine
from bridge.engine.plugin import BOT_FOLDER, BOT_NAME, SOURCES, Plugin
from casebase.domain.errors import UserError
from casebase.formats.inputs import user_path

# SpringLobby hides every bot whose name holds "AAI", so the bot is also installed under a name that does not.
SECOND_NAME = "AdaptiveAI"
BOT_FOLDERS = (BOT_FOLDER, BOT_FOLDER.parents[1] / SECOND_NAME / BOT_FOLDER.name)
SERVICE_LOG = "spring-cbr-service.log"
IDLE_MINUTES = 2

# A lobby shows text options above Difficulty, so only those who need them get them.
_REMOTE_OPTIONS = b"""
  { key = "service", name = "Service address", desc = "As HOST:PORT; or auto", type = "string", def = "auto" },
  { key = "keys", name = "Key file", desc = "The path of the service's client.key", type = "string", def = "" },"""


def lobby_files(plugin: Plugin, remote_service: bool = False) -> dict[str, bytes]:
    """The bot, the bundled game and its maps."""
    files = _files_in(bundled_folder())
    bot = _files_in(plugin.folder / BOT_FOLDER) | {"AIOptions.lua": ai_options(remote_service)}
    files |= {f"{folder}/{name}": content for name, content in bot.items() for folder in BOT_FOLDERS}
    info = f"{BOT_FOLDERS[1]}/AIInfo.lua"
    return files | {info: files[info].replace(BOT_NAME.encode(), SECOND_NAME.encode())}


def ai_options(remote_service: bool) -> bytes:
    usual = (SOURCES / "lua" / "AIOptions.lua").read_bytes()
    return usual.replace(b"\nreturn {", b"\nreturn {" + _REMOTE_OPTIONS) if remote_service else usual


def has_outdated_bot(spring_folder: Path) -> bool:
    """Such a bot may look for the service elsewhere, and then nothing else would tell the player."""
    options = spring_folder / BOT_FOLDER / "AIOptions.lua"
    return options.is_file() and options.read_bytes() not in (ai_options(False), ai_options(True))


def service_starter(idle_minutes: float = IDLE_MINUTES) -> dict[str, bytes]:
    """The script by which the bot starts the service, in the Python that is running now."""
    # With -P, a Python file in the engine's folder cannot take the place of a module.
    command = shlex.join([sys.executable, "-P", "-c", "from bridge.cli.entry import main; main()"])
    log = "${0%/*}/" + "../" * len(BOT_FOLDER.parts) + SERVICE_LOG
    script = (
        "# The bot runs this when its user's own service is not running.\n"
        f'exec {command} serve --idle-minutes {idle_minutes:g} >"{log}" 2>&1\n'
    )
    return {f"{folder}/start-service": os.fsencode(script) for folder in BOT_FOLDERS}


# Files of this kind stay when `install` is run again without their game.
PREFIX = "games/spring-cbr-"
_SUFFIX = " for AdaptiveAAI"
_RESULT_GADGET = b"""function gadget:GetInfo()
  return { name = "spring-cbr result", license = "GPL-2.0-or-later", layer = -1000, enabled = true }
end

if gadgetHandler:IsSyncedCode() then
  function gadget:GameOver(winners)
    Spring.SetGameRulesParam("spring_cbr_winner", #winners == 1 and winners[1] or -1)
    Spring.SetGameRulesParam("spring_cbr_ended", 1)
  end
end
"""


@dataclass(frozen=True)
class LobbyGame:
    game: str
    shown_as: str  # in the lobby's list of games
    files: dict[str, bytes]  # by their paths in the Spring folder


def original_game(name: str) -> str:
    """Case bases and recordings know a game by its own name."""
    return name.removesuffix(_SUFFIX)


def lobby_game(wanted: str, spring_folder: Path, engine: Engine) -> LobbyGame:
    """A game that is given by its path is copied, unless the engine already finds it."""
    given = (spring_folder,) if spring_folder.is_dir() else ()
    content = find_content(wanted, DEFAULT_MAP, given, engine)
    game = original_game(content.game)
    if game in GAMES:
        return LobbyGame(game, game, {})
    stem = PREFIX + "-".join(re.findall(r"\w+", game.lower()))
    if holds_tables(user_path(wanted)):
        # Like the bundled game, a copy of it suits a lobby as it is.
        (archive,) = _files_in(game_from_tables(user_path(wanted)).folder).values()
        return LobbyGame(game, game, {f"{stem}.sdz": archive})
    known = ask_unitsync(content.folders, engine=engine)["games"]
    if game not in known:
        raise UserError(f"{content.game} needs {game}, which is gone. Give --game the path of that game.")
    files = {f"{stem}-lobby.sdz": _archive(game, known[game][1])}
    if game not in ask_unitsync(searched_folders(given, engine), engine=engine)["games"]:
        files |= _copy(user_path(wanted), stem)
    return LobbyGame(game, game + _SUFFIX, files)


def _archive(game: str, short_name: str) -> bytes:
    """Makes another game ready for a lobby's matches."""
    # The game's short name is kept because bots choose their configuration by it.
    info = {"name": game + _SUFFIX, "shortname": short_name, "modtype": 1, "depend": [game]}
    files = {
        "luarules/gadgets/spring_cbr_result.lua": _RESULT_GADGET,
        "luaintro/main.lua": b"",  # a loading screen for an older engine can abort this one
        "validais.lua": b'return { { name = ".*" } }\n',  # a lobby offers only the bots that this lists
    }
    return add_on_archive(info, files, headless=False)


def _copy(archive: Path, stem: str) -> dict[str, bytes]:
    if archive.is_file():
        return {stem + archive.suffix.lower(): archive.read_bytes()}
    return {f"{stem}.sdd/{name}": content for name, content in _files_in(archive).items()}


def _files_in(folder: Path) -> dict[str, bytes]:
    inside = (path.relative_to(folder) for path in source_files(folder))
    return {path.as_posix(): (folder / path).read_bytes() for path in inside if ".git" not in path.parts}
