"""Small archives that add the referee, or other files, to any game, which itself stays untouched."""

import codecs
import re
from collections.abc import Mapping
from pathlib import Path

from bridge.content.bundled import zipped
from bridge.content.lua import lua_file
from bridge.engine.plugin import SOURCES

_MENDS = "spring_cbr/engine_mends.lua"
# The options that give a game an older order of values, each with the Lua error of a game that lacks it.
_OLDER_ORDERS = {
    "cbr_older_team_info": r"attempt to index .*a number value",
    "cbr_older_ground_info": r"a string value|compare (string with number|number with string)|, got string",
}


def options_against(log: str) -> dict[str, str]:
    """The overlay's options that may mend the errors in an engine's log."""
    return {option: "1" for option, error in _OLDER_ORDERS.items() if re.search(error, log)}


def overlay_name(game: str) -> str:
    """It holds the game's, by which some bots decide whether they can play."""
    return " ".join(["spring-cbr overlay for", *re.findall(r"[\w.]+", game, re.ASCII)])


def overlay_archive(
    game: str, short_name: str, entry_points: Mapping[str, bytes], *, headless: bool
) -> bytes:
    """`entry_points` holds the game's files with which the engine starts its Lua."""
    # The game's short name is kept because bots choose their configuration by it.
    info = {"name": overlay_name(game), "shortname": short_name, "modtype": 1, "depend": [game]}
    files = {
        # Some games order their gadgets by name, and others by layer.
        "luarules/gadgets/0_spring_cbr_seed.lua": (SOURCES / "lua" / "first_seed.lua").read_bytes(),
        "luarules/gadgets/spring_cbr_referee.lua": (SOURCES / "lua" / "referee.lua").read_bytes(),
        _MENDS: Path(__file__).with_name("engine_mends.lua").read_bytes(),
    }
    for path, code in entry_points.items():
        # Without a line break, so that the game's errors keep their line numbers.
        files[path] = f'VFS.Include("{_MENDS}"); '.encode() + code.removeprefix(codecs.BOM_UTF8)
    return add_on_archive(info, files, headless=headless)


def add_on_archive(info: Mapping[str, object], files: Mapping[str, bytes], *, headless: bool) -> bytes:
    """Adds `files` to a game. `info` is the archive's modinfo."""
    # Drawing code for older engines often fails on this one, and takes the game's rules down with it.
    blanked = {"luarules/draw.lua": b"-- nothing to draw\n"}
    if headless:
        blanked |= {
            "luaui.lua": b"",
            "luaui/main.lua": b"",
            "gamedata/resources.lua": lua_file({"graphics": {}}),
        }
    return zipped({"modinfo.lua": lua_file(info), **files, **blanked})
