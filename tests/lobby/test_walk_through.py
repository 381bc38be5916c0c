"""Runs the commands at the top of docs/playing.md as a new user, with the headless engine in the window's place."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from bridge.content.bundled import GAMES, zipped
from bridge.content.lookup import ask_unitsync
from bridge.content.lua import lua_file
from bridge.engine.system import UNITSYNC, find_program
from bridge.lobby.files import SECOND_NAME
from tests.lobby.running import DEADLINE, ROOT

pytestmark = pytest.mark.engine

WITH_DISPLAY = (
    "import bridge.match.window as d; d._opens = lambda: True; from bridge.cli.entry import main; main()"
)
GAME = {"name": "Balanced Annihilation", "version": "0", "modtype": 1, "depend": list(GAMES)}


def test_the_players_walk_through(plugin, tmp_path):
    (tmp_path / "Downloads").mkdir()
    (tmp_path / "Downloads/ba.sdz").write_bytes(zipped({"modinfo.lua": lua_file(GAME)}))
    window, screen = tmp_path / "spring", tmp_path / "screen.txt"
    window.write_text(
        "#!/bin/sh\nsed -i 's/cbr_seed=/cbr_quit=1; &/' script.txt\n"
        f'{find_program("spring-headless")} "$@" 2>&1 | tee {shlex.quote(str(screen))}\n'
    )
    window.chmod(0o755)
    user = {key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "SPRING_"))}
    user |= {"HOME": str(tmp_path), "SPRING_CBR_CACHE": str(plugin.folder.parents[1]), "DISPLAY": "unused"}
    user["PATH"] = f"{tmp_path}:{user['PATH']}"

    walk_through = (ROOT / "docs/playing.md").read_text().partition("\n## The bot's options")[0]
    printed, shown = {}, {}
    for line in re.findall(r"(?m)^spring-cbr ([^#\n]*?) *(?:#.*)?$", walk_through):
        is_match = line.startswith("play")
        arguments = shlex.split(line + " --max-minutes 0.01" * is_match)
        done = subprocess.run(
            [sys.executable, "-c", WITH_DISPLAY, *arguments],
            env=user,
            capture_output=True,
            text=True,
            timeout=DEADLINE,
        )
        assert done.returncode == 0, done.stderr
        printed[line], shown[line] = done.stdout, screen.read_text(errors="replace") if is_match else ""

    assert "Sight: only what its team sees" in shown["play --human"]
    assert "Blue" not in shown["play --human"]
    assert "Goal: win, at the difficulty easy" in shown["play --human --difficulty easy"]
    assert re.search(r"0:00 opening \+0 Blue: \w", shown["play --watch"])
    assert re.search(r"human +Slagfront", printed["memory"])

    spring = tmp_path / ".spring"
    listed = ask_unitsync((spring,))
    assert SECOND_NAME in listed["bots"]
    assert {"Balanced Annihilation 0", "Balanced Annihilation 0 for AdaptiveAAI"} <= set(listed["games"])
    assert (spring / "engine/linux64/debian/libunitsync.so").readlink() == UNITSYNC
