"""How fast matches are played, and what the bridge costs."""

import subprocess
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

import spring_cbr
from bridge.content.lookup import find_content
from bridge.content.overlay import overlay_name
from bridge.content.prepared import prepare_content
from bridge.engine.log import EngineLog
from bridge.engine.sandbox import HERE, sandbox
from bridge.engine.start_script import start_script
from bridge.engine.system import SPRING_DATA, find_program
from bridge.experiments.collect import collect
from bridge.experiments.options import CollectOptions
from bridge.experiments.workers import core_count
from bridge.match import branching
from bridge.match.runner import play_match, prepare
from bridge.match.spec import Branch, Scenario, duel
from bridge.match.steering import Steering
from casebase.domain.arrays import Floats
from casebase.domain.parameters import UNTRAINED_PLANNER
from casebase.policies.base import Situation
from casebase.policies.pooled.policy import Pooled

_SEED = 5
_STOCK_MATCHES, _STOCK_SPEED = 4, 120
_BRIDGE_SEEDS, _BRIDGE_REPEATS = 3, 9
_STOCK_UNITS = (
    "SIDES 1\nSIDE_NAMES Slag\nSTART_UNITS commander\nSCOUTS runner\nBOMBERS condor\nMELEE jackal panther\n"
)


def throughput(folder: Path, games: int) -> None:
    seconds, _ = _timed(folder, CollectOptions(seed=_SEED, games=games))
    print(
        f"{games} games between random strategies on {core_count()} cores: {3600 * games / seconds:.0f} an hour"
    )


def against_the_stock_recipe(folder: Path, games: int) -> None:
    """Both play whole matches of plain AAI against itself, so that their armies are alike."""
    options = CollectOptions(seed=_SEED, games=games, strategies="default", opponents=["aai"])
    seconds, frames = _timed(folder, options)
    ours, stock = frames / seconds, _stock_frames_per_second()
    print(
        f"Plain AAI: {ours:.0f} frames a second against the stock recipe's {stock:.0f}: {ours / stock:.1f}x"
    )


def _timed(folder: Path, options: CollectOptions) -> tuple[float, int]:
    """The seconds that the matches take, and their frames."""
    prepare(Scenario(), print)
    began = time.perf_counter()
    frames = collect(folder, options).frames
    return time.perf_counter() - began, frames


def _stock_frames_per_second() -> float:
    """One engine at a time, default settings, Debian's AAI. The referee only ends the match and the engine."""
    scenario = Scenario()
    prepared = prepare_content(find_content(scenario.game, scenario.map, ()), headless=False)
    options = {
        "minspeed": _STOCK_SPEED,
        "maxspeed": _STOCK_SPEED,
        "cbr_last_frame": scenario.last_frame,
        "cbr_quit": 1,
    }
    game: dict[str, object] = {
        "GameType": overlay_name(prepared.game),
        "MapName": prepared.map,
        "IsHost": 1,
        "OnlyLocal": 1,
    }
    game |= {
        "StartPosType": 0,
        "MyPlayerName": "Host",
        "MODOPTIONS": options,
        "PLAYER0": {"Name": "Host", "Spectator": 1},
    }
    for team in (0, 1):
        game[f"AI{team}"] = {"ShortName": "AAI", "Version": "0.9", "Team": team, "Host": 0}
        game[f"TEAM{team}"] = {"TeamLeader": 0, "AllyTeam": team}
        game[f"ALLYTEAM{team}"] = {"NumAllies": 0}
    configuration = Path("AI/Skirmish/AAI/0.9/cfg/mod")
    lines = (SPRING_DATA / configuration / "BA.cfg").read_text().splitlines()
    numbers = [line for line in lines if line.startswith(("MAX_", "MIN_", "SCOUT_SPEED", "STATIONARY_"))]

    frames, seconds = 0, 0.0
    with sandbox(prepared.folders) as box:
        (box.folder / configuration).mkdir(parents=True)
        (box.folder / configuration / "SLAG.cfg").write_text(_STOCK_UNITS + "\n".join(numbers))
        (box.folder / "script.txt").write_text(start_script({"GAME": game}))
        command = [str(find_program("spring-headless")), "--write-dir", HERE, f"{HERE}/script.txt"]
        for match in range(_STOCK_MATCHES + 1):
            began, log = time.perf_counter(), EngineLog()
            run = subprocess.run(
                command, cwd=box.folder, env=box.environment, capture_output=True, timeout=600
            )
            log.feed(run.stdout + run.stderr)
            # The first match fills the engine's caches, as our rehearsal does. One that crashes is left out.
            if match > 0 and log.result:
                frames, seconds = frames + log.result.frame, seconds + time.perf_counter() - began
    return frames / seconds


class Unheeded(Pooled):
    """Does all the default policy's work but changes nothing, so the match is the one played with no service."""

    # So that it runs as the default policy does, and not in a user's guarded thread.
    __module__ = Pooled.__module__

    def decide(self, situation: Situation) -> None:
        super().decide(situation)


def bridge_cost() -> None:
    """Other work on the machine only ever adds time, so each match counts with its fastest run."""
    player = Steering().seat("unheeded", Unheeded)
    play_match(duel(0, Scenario(max_minutes=1), player))
    totals = {True: np.zeros(2), False: np.zeros(2)}  # the time that passed, and this process's own
    for seed in range(_BRIDGE_SEEDS):
        spec = duel(seed, Scenario(max_minutes=10), player)
        times: dict[bool, list[Floats]] = {True: [], False: []}
        lengths = set()
        for repeat in range(_BRIDGE_REPEATS):
            for service in (True, False)[:: 1 if repeat % 2 else -1]:
                began = _clocks()
                lengths.add(play_match(replace(spec, service=service)).frames)
                times[service].append(_clocks() - began)
        assert len(lengths) == 1, "the two arms played different matches"
        for service in totals:
            totals[service] += np.min(times[service], axis=0)
    waited, worked = (totals[True] - totals[False]) / totals[False][0]
    print(
        f"Bridge: {totals[True][0]:.2f} s with the service, {totals[False][0]:.2f} s without: {waited:+.1%}"
    )
    print(f"The service's processor time is {worked:.1%} of a match")


def _clocks() -> Floats:
    return np.array([time.perf_counter(), time.process_time()])


def branching_cost(folder: Path) -> None:
    """Sixteen continuations of three minutes from minute 8, of a match in which neither side attacks."""
    waiting, match = {**UNTRAINED_PLANNER, "ATTACK_MINUTE": 12}, folder / "match.cbr"
    spring_cbr.play(policy=waiting, opponent=waiting, max_minutes=11, record=match)
    seconds, digests = {}, set()
    for forks in (True, False):
        with patch.object(branching, "Branch", partial(Branch, forks=forks)):
            began = time.perf_counter()
            result = spring_cbr.branch(
                match, at=8, games=16, policies=[waiting], jobs=1, out=folder / str(forks)
            )
            seconds[forks] = time.perf_counter() - began
        digests.add(tuple(result.branches[0].digests))
    assert len(digests) == 1, "a fork played another match than a replay"
    forked, replayed = seconds.values()
    print(f"Branching: {forked:.1f} s by forking, {replayed:.1f} s by replaying: {forked / replayed:.0%}")
