"""An ordinary start script, without the overlay or the launcher, as a lobby or an autohost would write it."""

import json
import re
import socket
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from bridge.content.bundled import GAMES
from bridge.content.edited import copy_bundled_game
from bridge.content.lookup import find_content
from bridge.content.map_archive import VERSION
from bridge.engine.sandbox import HERE
from bridge.engine.start_script import start_script
from bridge.lobby.files import SERVICE_LOG, lobby_files, service_starter
from bridge.lobby.installation import install_files
from bridge.protocol_constants import SOCKET_FOLDER_VARIABLE
from casebase.formats.recording.reader import load_recording
from tests.lobby.hosting import HOST, SETTINGS, players_home
from tests.lobby.policies import SCOUTS
from tests.lobby.running import DEADLINE, serving, started, wait_for

pytestmark = pytest.mark.engine

GOALS = ("win", "lose")


def two_bots(address):
    game = {
        "OnlyLocal": 1,
        "GameType": next(iter(GAMES)),
        "MapName": f"Steppe {VERSION}",
        "StartPosType": 0,
        "GameStartDelay": 0,
        "MODOPTIONS": {"minspeed": 10, "maxspeed": 10},
        "PLAYER0": {"Name": "Host", "Spectator": 1},
    }
    for team, goal in enumerate(GOALS):
        options = {"goal": goal, "target": "auto", "service": address.removeprefix("tcp://"), "keys": ""}
        game[f"AI{team}"] = {"ShortName": "AdaptiveAAI", "Team": team, "Host": 0, "OPTIONS": options}
        game[f"TEAM{team}"] = {"TeamLeader": 0, "AllyTeam": team}
        game[f"ALLYTEAM{team}"] = {"NumAllies": 0}
    return game


@contextmanager
def hosted(box, game, log, *, quits=True):
    """Yields a function that gives the server an autohost's command. Unless the engine `quits`, it is killed."""
    with socket.socket(type=socket.SOCK_DGRAM) as autohost:
        autohost.bind(("127.0.0.1", 0))
        autohost.settimeout(DEADLINE)
        link = {"AutohostIP": "127.0.0.1", "AutohostPort": autohost.getsockname()[1]}
        (box.folder / "settings.cfg").write_text(SETTINGS)
        (box.folder / "script.txt").write_text(start_script({"GAME": HOST | link | game}))
        line = [box.engine.program(headless=True), "--config", f"{HERE}/settings.cfg", f"{HERE}/script.txt"]
        with started(line, log, cwd=box.folder, env=box.environment) as engine:
            _, server = autohost.recvfrom(4096)
            wait_for("finished loading", log, engine)
            yield lambda order: autohost.sendto(order.encode(), server)
            assert not quits or engine.wait(DEADLINE) == 0


def wait_for_frame(frame, order, log):
    """The log gives the frame of each line of chat."""
    deadline = time.monotonic() + DEADLINE
    while max(map(int, re.findall(r"\[f=(-?\d+)\]", log.read_text(errors="replace")))) < frame:
        assert time.monotonic() < deadline
        order("which frame?")
        time.sleep(0.2)


def test_two_bots_adapt_are_recorded_and_leave_a_demo_that_replays(command, plugin, tmp_path):
    played, replayed = tmp_path / "match.txt", tmp_path / "replay.txt"
    flags = ("--policy", "tests.lobby.policies:ByGoal", "--goal", "tie")
    with players_home() as box, serving(command, tmp_path, *flags) as service:
        install_files(box.folder / ".spring", lobby_files(plugin))
        with hosted(box, two_bots(service.address), played) as order:
            # Both must have built something, and reported their new parameter, before the match is decided.
            for goal in GOALS:
                found = service.wait_for(rf"(?s)(?:{goal} owns (?:[3-9]|\d\d+), led by \[(\d+)\].*?){{4}}")
            order("/cheat 1")
            order(f"/destroy {found[1]}")
        matches = sorted(service.stop(), key=lambda match: match["team"])

        (demo,) = box.folder.glob("demos/*.sdfz")
        with hosted(box, {"DemoFile": f"{HERE}/demos/{demo.name}"}, replayed) as order:
            order("/setmaxspeed 20")
            order("/setminspeed 20")

    assert [match["outcome"] for match in matches] == ["win", "loss"]
    for match, goal in zip(matches, GOALS, strict=True):
        recording = load_recording(Path(match["recording"]))
        assert (recording.ours.goal, recording.ending.outcome) == (goal, match["outcome"])
        assert [strategy["MAX_SCOUTS"] for _, strategy in recording.strategies][1:] == [SCOUTS[goal]]

    match_log, replay_log = played.read_text(errors="replace"), replayed.read_text(errors="replace")
    assert re.search(r"The game ended in frame \d+\n", match_log)[0] in replay_log
    assert "DESYNC" not in replay_log
    assert "Downloading" not in match_log + replay_log


def test_the_bot_starts_a_service_that_steers_it_and_then_ends(plugin, tmp_path):
    with players_home() as box:
        spring, played = box.folder / ".spring", tmp_path / "match.txt"
        install_files(spring, lobby_files(plugin) | service_starter(idle_minutes=0.1))
        box.environment.update({"XDG_DATA_HOME": str(tmp_path), SOCKET_FOLDER_VARIABLE: str(tmp_path / "s")})
        with hosted(box, two_bots("auto"), played, quits=False) as order:
            wait_for(r"(?s)opening.*opening", spring / SERVICE_LOG)
            wait_for_frame(300, order, played)  # a match without an observation leaves no recording
        wait_for("Stopped, since no bot is connected", spring / SERVICE_LOG)
        assert f"Listening on ipc://{tmp_path}/s/service (" in (spring / SERVICE_LOG).read_text()
    assert (tmp_path / "s").stat().st_mode & 0o777 == 0o700
    assert played.read_text(errors="replace").count("starting the service") == 1
    recordings = map(load_recording, tmp_path.glob("spring-cbr/recordings/*.cbr"))
    assert sorted(recording.ours.goal for recording in recordings) == sorted(GOALS)


def test_an_installed_copy_of_the_game_is_played_with_a_service_that_was_started_by_hand(
    cli, command, tmp_path
):
    copy_bundled_game(copy := tmp_path / "my-game")
    (copy / "units.txt").write_text(
        (copy / "units.txt").read_text().replace(" 3000     40 ", " 3333     40 ")
    )
    with players_home() as box, serving(command, tmp_path, address=None) as service:
        done = cli("install", "--data-dir", box.folder / ".spring", "--game", copy, "--json")
        (game,) = json.loads(done.stdout)["games"]
        assert "no case base" not in done.stderr
        assert find_content("Slagfront", "Steppe", (box.folder / ".spring",)).game in GAMES
        box.environment[SOCKET_FOLDER_VARIABLE] = str(tmp_path / "s")
        with hosted(box, two_bots("auto") | {"GameType": game}, tmp_path / "match.txt", quits=False) as order:
            wait_for_frame(300, order, tmp_path / "match.txt")
        arena = load_recording(Path(service.stop()[0]["recording"])).arena
    assert (arena.game, arena.unit_types[arena.commanders[0] - 1].health) == (game, 3333)
