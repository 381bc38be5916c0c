"""What a lobby needs of spring-cbr, by its path in the Spring folder."""

import os
import shlex
import sys
from pathlib import Path

from bridge.content.bundled import bundled_folder
from bridge.engine.cache import source_files
from bridge.engine.plugin import BOT_FOLDER, BOT_NAME, Plugin
from bridge.engine.system import UNITSYNC, find_program

# SpringLobby hides every bot whose name holds "AAI", so the bot is also installed under a name that does not.
SECOND_NAME = "AdaptiveAI"
BOT_FOLDERS = (BOT_FOLDER, BOT_FOLDER.parents[1] / SECOND_NAME / BOT_FOLDER.name)
SERVICE_LOG = "spring-cbr-service.log"
IDLE_MINUTES = 2
_ENGINE_FOLDER = "engine/linux64/debian"


def lobby_files(plugin: Plugin) -> dict[str, bytes]:
    """The bot, the bundled game and its maps."""
    content = bundled_folder()
    files = {path.relative_to(content).as_posix(): path.read_bytes() for path in source_files(content)}
    for path in source_files(plugin.folder / BOT_FOLDER):
        files |= {f"{folder}/{path.name}": path.read_bytes() for folder in BOT_FOLDERS}
    info = f"{BOT_FOLDERS[1]}/AIInfo.lua"
    return files | {info: files[info].replace(BOT_NAME.encode(), SECOND_NAME.encode())}


def service_starter(idle_minutes: float = IDLE_MINUTES) -> dict[str, bytes]:
    """The script by which the bot starts the service, in the Python that is running now."""
    # With -P, a Python file in the engine's folder cannot take the place of a module.
    command = shlex.join([sys.executable, "-P", "-c", "from bridge.cli.entry import main; main()"])
    log = "${0%/*}/" + "../" * len(BOT_FOLDER.parts) + SERVICE_LOG
    script = (
        "# The bot runs this when nothing listens at its address, which is $1.\n"
        f'exec {command} serve --address "$1" --idle-minutes {idle_minutes:g} >"{log}" 2>&1\n'
    )
    return {f"{folder}/start-service": os.fsencode(script) for folder in BOT_FOLDERS}


def engine_links() -> dict[str, Path]:
    """SpringLobby looks for engines only among those that it has downloaded, so it misses Debian's."""
    engine = find_program("spring")
    return {f"{_ENGINE_FOLDER}/{path.name}": path for path in (engine, UNITSYNC)} if engine else {}
