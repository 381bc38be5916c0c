"""Makes another game ready for a lobby's matches, with a small archive that depends on it."""

import re
from dataclasses import dataclass
from pathlib import Path

from bridge.content.bundled import GAMES, zipped
from bridge.content.lookup import ask_unitsync, find_content, searched_folders
from bridge.content.lua import lua_file
from bridge.defaults import DEFAULT_MAP
from bridge.engine.cache import source_files
from casebase.domain.errors import UserError
from casebase.formats.inputs import user_path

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


def lobby_game(wanted: str, spring_folder: Path) -> LobbyGame:
    """A game that is given by its path is copied, unless the engine already finds it."""
    given = (spring_folder,) if spring_folder.is_dir() else ()
    content = find_content(wanted, DEFAULT_MAP, given)
    game = original_game(content.game)
    if game in GAMES:
        return LobbyGame(game, game, {})
    known = ask_unitsync(content.folders)["games"]
    if game not in known:
        raise UserError(f"{content.game} needs {game}, which is gone. Give --game the path of that game.")
    stem = PREFIX + "-".join(re.findall(r"\w+", game.lower()))
    files = {f"{stem}-lobby.sdz": _archive(game, known[game][1])}
    if game not in ask_unitsync(searched_folders(given))["games"]:
        files |= _copy(user_path(wanted), stem)
    return LobbyGame(game, game + _SUFFIX, files)


def _archive(game: str, short_name: str) -> bytes:
    # The game's short name is kept because bots choose their configuration by it.
    info = {"name": game + _SUFFIX, "shortname": short_name, "modtype": 1, "depend": [game]}
    return zipped(
        {
            "modinfo.lua": lua_file(info),
            "luarules/gadgets/spring_cbr_result.lua": _RESULT_GADGET,
            # Drawing code and loading screens for older engines often fail on this one, or abort it.
            "luarules/draw.lua": b"-- nothing to draw\n",
            "luaintro/main.lua": b"",
            # A lobby offers only the bots that this file lists.
            "validais.lua": b'return { { name = ".*" } }\n',
        }
    )


def _copy(archive: Path, stem: str) -> dict[str, bytes]:
    if archive.is_file():
        return {stem + archive.suffix.lower(): archive.read_bytes()}
    inside = (path.relative_to(archive) for path in source_files(archive))
    return {
        f"{stem}.sdd/{path.as_posix()}": (archive / path).read_bytes()
        for path in inside
        if ".git" not in path.parts
    }
