"""Replays one demo in the headless engine, and reads what observer.lua prints."""

import os
import re
import secrets
import select
import shutil
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridge.content.lookup import ask_unitsync
from bridge.content.lua import lua_file
from bridge.content.overlay import add_on_archive
from bridge.demos.demo_file import Demo, UnusableDemo
from bridge.engine.launch import furnish, kill, launch
from bridge.engine.log import EngineLog
from bridge.engine.sandbox import HERE, Sandbox, sandbox
from bridge.engine.start_script import start_script
from bridge.match.runner import MatchHost
from bridge.service.stopwatch import Stopwatch
from casebase.domain.clock import OBSERVATION_INTERVAL, clock_time

# A view is 2 for a unit in sight, 1 for one that is only on radar, and else 0.
_UNIT_COLUMNS = ("id", "type", "team", "health", "built", "x", "z", "neutral", "our_view", "their_view")
SEEN_UNIT = np.dtype([(name, np.int32) for name in _UNIT_COLUMNS])
IN_SIGHT, ON_RADAR = 2, 1


class Team(NamedTuple):
    ally: int
    handicap: float
    faction: str


class SeenType(NamedTuple):
    name: str
    metal: int
    energy: int
    health: int


@dataclass(frozen=True)
class Scene:
    frame: int
    units: NDArray[np.void]  # of SEEN_UNIT, by id
    resources: dict[int, NDArray[np.float32]]  # by team: [income or stock, metal or energy]


@dataclass
class Transcript:
    types: list[SeenType] = field(default_factory=list)
    teams: dict[int, Team] = field(default_factory=dict)
    scenes: list[Scene] = field(default_factory=list)
    last: Scene | None = None  # at the game's end
    winners: list[int] | None = None  # ally teams; None if the game never ended
    _units: list[str] = field(default_factory=list)
    _resources: dict[int, NDArray[np.float32]] = field(default_factory=dict)

    def take(self, kind: str, text: str) -> None:
        fields = text.split()
        match kind:
            case "type":
                # The game's rules may be loaded anew in mid-match, and the observer with them.
                self.types[int(fields[0]) - 1 :] = [SeenType(" ".join(fields[4:]), *map(int, fields[1:4]))]
            case "team":
                handicap = float(_floats(fields[2:6])[0])
                self.teams[int(fields[0])] = Team(int(fields[1]), handicap, " ".join(fields[6:]))
            case "units":
                self._units += fields
            case "resources":
                self._resources[int(fields[0])] = _floats(fields[1:]).reshape(2, 2)
            case "observation":
                self.scenes.append(self._scene(int(text)))
            case "last":
                self.last = self._scene(int(text))
            case "winners":
                self.winners = list(map(int, fields))

    def _scene(self, frame: int) -> Scene:
        scene = Scene(
            frame, np.sort(np.array(self._units, np.int32).view(SEEN_UNIT), order="id"), self._resources
        )
        self._units, self._resources = [], {}
        return scene


def _floats(their_bytes: list[str]) -> NDArray[np.float32]:
    return np.frombuffer(bytes(map(int, their_bytes)), np.float32)


_MUTATOR = "spring-cbr observer"
_SILENT_SECONDS = 180
# A replay's server ignores OnlyLocal and always opens a port, so that port is on this machine alone.
_SCRIPT = {"IsHost": 1, "HostIP": "127.0.0.1", "HostPort": 0, "MyPlayerName": "spring-cbr"}
_STAMP = r"(?:\[t=[^\]]*\])?(?:\[f=[^\]]*\])? ?"
_DESYNC = re.compile(_STAMP + r"Error: \[DESYNC WARNING\].* frame-number (\d+)")
_RUNNING = re.compile(r"\[t=[^\]]*\]\[f=0*[1-9]")


def replay(demo: Demo, host: MatchHost) -> Transcript:
    if not demo.witnesses:
        raise UnusableDemo(
            f"it ends at {clock_time(max(demo.last_frame, 0))} without any checksum that a replay could be checked by"
        )
    # A mark that nothing in the demo can know, so that no chat line passes for the observer's.
    mark, transcript, log = secrets.token_hex(8), Transcript(), EngineLog()
    ours = re.compile(rf"{_STAMP}{mark} (\w+) ?(.*)")
    with sandbox([host.plugin.folder, *host.prepared.folders]) as box:
        _lay_out(box, demo, host, mark)
        silence = Stopwatch()
        with closing(_engine_output(box, host)) as output:
            for line in output:
                if said := ours.match(line):
                    if said[1] == "done":
                        return transcript
                    transcript.take(said[1], said[2])
                    silence = Stopwatch()
                elif desync := _DESYNC.match(line):
                    raise UnusableDemo(
                        f"it desynchronises by {clock_time(int(desync[1]))}: the replay no longer matches what "
                        f"its players saw. It needs their very copies of {demo.setup.game!r} and {demo.setup.map!r}, "
                        "and their build of the engine"
                    )
                elif line:
                    log.feed(line.encode() + b"\n")
                if silence.seconds > _SILENT_SECONDS or (_RUNNING.match(line) and not transcript.teams):
                    break
    if transcript.winners is not None:  # some games quit the engine when they end
        return transcript
    reached = clock_time(transcript.scenes[-1].frame) if transcript.scenes else "its start"
    said_why = f". The engine said: {log.relevant_error}" * bool(log.relevant_error)
    raise UnusableDemo(
        f"its replay stopped at {reached}, because the engine or the game's rules failed{said_why}"
    )


def _lay_out(box: Sandbox, demo: Demo, host: MatchHost, mark: str) -> None:
    """A mutator leaves the game its name and its files, but for those that only draw."""
    settings = {"mark": mark, "interval": OBSERVATION_INTERVAL, "lastFrame": demo.last_frame}
    files = {
        "spring_cbr_replay.lua": lua_file(settings),
        "luarules/gadgets/0_spring_cbr_observer.lua": Path(__file__).with_name("observer.lua").read_bytes(),
    }
    observer = add_on_archive({"name": _MUTATOR, "modtype": 0}, files, headless=True)
    shutil.copytree(host.warm, box.folder, dirs_exist_ok=True)
    (box.folder / "games").mkdir()
    (box.folder / "games" / "spring-cbr-observer.sdz").write_bytes(observer)
    # The engine takes only a demo that spells the version as it does. The checksums show if the builds differ.
    version = ask_unitsync(host.prepared.folders[1:])["engine"]
    (box.folder / "demo.sdfz").write_bytes(demo.for_replay(_MUTATOR, version))
    script = start_script({"GAME": _SCRIPT | {"DemoFile": f"{HERE}/demo.sdfz"}})
    furnish(box, host.plugin, script, headless=True)


def _engine_output(box: Sandbox, host: MatchHost) -> Generator[str]:
    """The engine lives as long as this generator."""
    ours, theirs = os.pipe()
    with ExitStack() as cleanup:
        cleanup.callback(os.close, ours)
        with os.fdopen(theirs, "wb"):
            cleanup.callback(kill, launch(box, host.plugin, theirs, headless=True))
        yield from _lines(ours)


def _lines(pipe: int) -> Iterator[str]:
    """Each second of silence gives an empty one."""
    unfinished = b""
    while True:
        if not select.select([pipe], [], [], 1)[0]:
            yield ""
        elif output := os.read(pipe, 1 << 16):
            *lines, unfinished = (unfinished + output).split(b"\n")
            yield from (line.decode(errors="replace") for line in lines)
        else:
            return
