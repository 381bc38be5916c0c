"""A lobby's match in the real engine, followed through the messages of its bots."""

import time
from collections import defaultdict
from contextlib import closing, contextmanager
from dataclasses import dataclass

import numpy as np

from bridge.content.bundled import GAMES, zipped
from bridge.content.lua import lua_file
from bridge.content.map_archive import VERSION
from bridge.engine.engines import chosen_engine
from bridge.engine.plugin import SOURCES
from bridge.engine.sandbox import HERE, sandbox
from bridge.engine.start_script import start_script
from bridge.lobby.files import lobby_files
from bridge.lobby.installation import install_files
from bridge.service.protocol import WIRE_UNIT
from tests.lobby.running import DEADLINE, started
from tests.shim.driver import ScriptedService

HOST = {"IsHost": 1, "MyPlayerName": "Host", "HostIP": "127.0.0.1", "HostPort": 0}
SETTINGS = "HangTimeout = -1\nWorkerThreadCount = 1\nWater = 0\nShadows = -1\nROAM = 0\nLogFlushLevel = 0\n"
SPEED = 200


@dataclass
class Conversation:
    """All that one bot has said."""

    messages: list

    @property
    def hello(self):
        return self.messages[0]

    def units(self, index=-1):
        return np.frombuffer(self.messages[index]["units"], WIRE_UNIT)

    def finished(self, index=-1):
        """The names of its team's finished units."""
        units = self.units(index)
        ours = units[(units["team"] == self.hello["team"]) & (units["built"] == 1)]
        return [self.hello["unit_types"][kind - 1]["name"] for kind in ours["type"]]


def script(teams=2, **options):
    """One AdaptiveAAI on each team, and even teams against odd ones. `options` are team 0's."""
    game = {
        "GameType": "Variant 1",
        "MapName": f"Divide {VERSION}",
        "StartPosType": 0,
        "GameStartDelay": 0,
        "RecordDemo": 0,
        "MODOPTIONS": {"minspeed": SPEED, "maxspeed": SPEED, "cbr_seed": 1},
        "PLAYER0": {"Name": "Host", "Spectator": 1},
        "ALLYTEAM0": {"NumAllies": 0},
        "ALLYTEAM1": {"NumAllies": 0},
    }
    for team in range(teams):
        chosen = {"orders": "lockstep", "seed": team, "wait_ms": -1} | (options if team == 0 else {})
        game[f"AI{team}"] = {"ShortName": "AdaptiveAAI", "Team": team, "Host": 0, "OPTIONS": chosen}
        game[f"TEAM{team}"] = {"TeamLeader": 0, "AllyTeam": team % 2}
    return game


def variant(gadget="", short_name="VAR", *, referee=True):
    """The bundled game with one more gadget. The referee's lockstep orders let a test run at high speed."""
    info = {"name": "Variant", "version": "1", "shortname": short_name, "modtype": 1, "depend": list(GAMES)}
    files = {"modinfo.lua": lua_file(info), "luarules/gadgets/variant.lua": gadget.encode()}
    if referee:
        files["luarules/gadgets/referee.lua"] = (SOURCES / "lua" / "referee.lua").read_bytes()
    return {"games/variant.sdz": zipped(files)}


def at_frame(frame, action):
    return f"function gadget:GameFrame(frame) if frame == {frame} then {action} end end"


class Lobby:
    def __init__(self, box, service):
        self.folder, self._box, self._service = box.folder, box, service

    @property
    def log(self):
        return (self.folder / "log.txt").read_text(errors="replace")

    def play(self, game, last_frame):
        """The bots' conversations, in the order of their hellos, up to an observation at `last_frame` or an end."""
        for section in game.values():
            if isinstance(section, dict) and "OPTIONS" in section:
                section["OPTIONS"].setdefault("service", self._service.address)
        (self.folder / "settings.cfg").write_text(SETTINGS)
        (self.folder / "script.txt").write_text(start_script({"GAME": HOST | {"OnlyLocal": 1} | game}))
        line = [
            self._box.engine.program(headless=True),
            "--config",
            f"{HERE}/settings.cfg",
            f"{HERE}/script.txt",
        ]
        with started(line, self.folder / "log.txt", cwd=self.folder, env=self._box.environment) as engine:
            return self._listen(engine, last_frame)

    def _listen(self, engine, last_frame):
        heard, deadline = defaultdict(list), time.monotonic() + DEADLINE
        while True:
            if not (message := self._service.receive(0.2)):
                assert engine.poll() is None, self.log[-3000:]
                assert time.monotonic() < deadline, self.log[-3000:]
                assert "[spring-cbr] failure" not in self.log
                continue
            heard[self._service.client].append(message)
            if message["frame"] >= last_frame or message.get("result", "released") != "released":
                return [Conversation(messages) for messages in heard.values()]
            if message["type"] == "hello":
                self._service.welcome(message["frame"])
            elif message["type"] == "observation":
                self._service.reply(message["frame"])


@contextmanager
def players_home():
    """A sandbox whose engine reads `.spring`, even if it is isolated."""
    with sandbox([], chosen_engine()) as box:
        box.environment["SPRING_DATADIR"] += f":{HERE}/.spring"
        yield box


@contextmanager
def lobby(plugin, archives):
    """The bot is installed, with `archives` beside the bundled game and maps."""
    with players_home() as box, closing(ScriptedService()) as service:
        install_files(box.folder / ".spring", lobby_files(plugin))
        for name, content in archives.items():
            (box.folder / ".spring" / name).write_bytes(content)
        yield Lobby(box, service)
