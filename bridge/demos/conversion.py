"""Turns a replay's transcript into a recording, through the messages that a bot on team 0 would have sent."""

from dataclasses import replace
from typing import Any

import numpy as np

from bridge.demos.demo_file import Demo, UnusableDemo
from bridge.demos.replay import IN_SIGHT, ON_RADAR, Scene, Transcript
from bridge.demos.sample import SampleMatch
from bridge.protocol_constants import PROTOCOL_VERSION
from bridge.service.protocol import WIRE_UNIT, Hello, read_hello, read_report
from bridge.service.session import CommanderWatch
from casebase.domain.arena import Arena
from casebase.domain.clock import clock_time
from casebase.domain.observations import NO_SIDE, Digest, Observations, Sight
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import ControllerKind, Ending, Recording

_OUR_TEAM = 0


def recording_of(demo: Demo, sample: SampleMatch, transcript: Transcript) -> Recording:
    _check_types(sample.recording.arena, transcript)
    hello = _hello(demo, sample, transcript)
    seen = [_observation(scene, hello) for scene in transcript.scenes if scene.frame >= hello.frame]
    digest, commanders = Digest(), CommanderWatch(hello.arena)
    for observation in seen:
        digest.add(observation)
        commanders.see(observation)
    outcome = _stated_outcome(transcript) or commanders.outcome
    if outcome is None:
        raise UnusableDemo(f"it is cut off at {clock_time(demo.last_frame)}, before its match was decided")
    observations, last = Observations.joined(seen), transcript.last
    ours = observations.units["side"] == 0
    built = len(np.unique(observations.units["id"][ours])) - np.count_nonzero(seen[0].units["side"] == 0)
    frames = last.frame if last else demo.last_frame
    return Recording(
        hello.arena,
        hello.seats,
        observations,
        Ending(outcome, frames, str(digest), reproducible=False, detail="a demo", units_built=int(built)),
        defaults=sample.recording.defaults,
        disabled=hello.disabled,
        builds=sample.recording.builds,
        start_units=sample.recording.start_units,
        last=_observation(last, hello) if last else None,
    )


def _check_types(arena: Arena, transcript: Transcript) -> None:
    known = [(kind.name, *map(int, (kind.metal, kind.energy, kind.health))) for kind in arena.unit_types]
    if known != transcript.types:
        raise UnusableDemo(
            f"its unit types are not those of {arena.game}: a mutator or an option of the map has changed them"
        )


def _stated_outcome(transcript: Transcript) -> Outcome | None:
    if transcript.winners is None:
        return None
    if not transcript.winners or {team.ally for team in transcript.teams.values()} <= {*transcript.winners}:
        return Outcome.DRAW
    return Outcome.WIN if transcript.teams[_OUR_TEAM].ally in transcript.winners else Outcome.LOSS


def _hello(demo: Demo, sample: SampleMatch, transcript: Transcript) -> Hello:
    """The match begins with the first scene in which both sides have a builder."""
    arena, teams = sample.recording.arena, transcript.teams
    for scene in transcript.scenes:
        owned = scene.units[scene.units["neutral"] == 0][["team", "type"]].tolist()
        builders = [(team, id) for team, id in owned if team in teams and arena.unit_types[id - 1].builds]
        playing = sorted({team for team, _ in builders})
        allies = [team for team in playing if teams[team].ally == teams[_OUR_TEAM].ally]
        if allies and (enemies := [team for team in playing if team not in allies]):
            break
    else:
        raise UnusableDemo("it is no match: team 0's side and another never both have a builder")
    commanders = dict.fromkeys(id for _, id in builders if arena.unit_types[id - 1].level == 0)
    disabled = demo.setup.disabled
    fields = {
        **replace(arena, commanders=tuple(commanders)).to_fields(),
        **{"version": PROTOCOL_VERSION, "frame": scene.frame, "goal": "", "target": ""},
        **{
            "team": _OUR_TEAM,
            "allies": allies,
            "enemies": enemies,
            "teams": _seats(demo, sample, transcript),
        },
        **{"defaults": {}, "parameters": {}, "builds": {}, "has_metal": True},
        "disabled": [kind.id for kind in arena.unit_types if kind.name in disabled],
    }
    return read_hello(fields)


def _seats(demo: Demo, sample: SampleMatch, transcript: Transcript) -> list[dict[str, Any]]:
    def kind(is_human: bool, name: str) -> ControllerKind:
        if is_human or not name:
            return ControllerKind.HUMAN if is_human else ControllerKind.UNKNOWN
        return ControllerKind.LUA_AI if name in sample.host.prepared.lua_ais else ControllerKind.SKIRMISH_AI

    controllers = dict(enumerate(demo.setup.controllers()))
    return [
        {"team": number, **team._asdict(), "controller": kind(is_human, name), "name": name}
        for number, team in transcript.teams.items()
        for is_human, name in [controllers.get(number, (False, ""))]
    ]


def _observation(scene: Scene, hello: Hello) -> Observations:
    units = scene.units
    wire = np.empty(len(units), WIRE_UNIT)
    for name in WIRE_UNIT.names or ():
        wire[name] = units[name]
    sides = hello.side_of_team[wire["team"]]
    takes_part = (sides != NO_SIDE) & (units["neutral"] == 0)
    # A side sees all that is its own, and whatever is in sight also counts as on radar.
    ours, theirs = (
        np.where(sides == 0, IN_SIGHT, units["our_view"]),
        np.where(sides == 1, IN_SIGHT, units["their_view"]),
    )
    sight = (
        int(Sight.OURS_KNOWN | Sight.THEIRS_KNOWN)
        | (ours >= IN_SIGHT) * int(Sight.OURS)
        | (ours >= ON_RADAR) * int(Sight.OUR_RADAR)
        | (theirs >= IN_SIGHT) * int(Sight.THEIRS)
        | (theirs >= ON_RADAR) * int(Sight.THEIR_RADAR)
    )
    totals = np.zeros((2, 2, 2), np.float32)  # [income or stock, side, metal or energy]
    for team, amounts in scene.resources.items():
        if (side := hello.side_of_team[team]) != NO_SIDE:
            totals[:, side] += amounts
    income, stock = totals.reshape(2, 4).tolist()
    fields = {
        **{"version": PROTOCOL_VERSION, "frame": scene.frame, "parameters": {}, "missed": 0},
        "units": wire[takes_part].tobytes(),
        "neutral": wire[~takes_part].tobytes(),
        "sight": sight[takes_part].astype(np.uint8).tobytes(),
        "income": income,
        "stock": stock,
    }
    return read_report(fields, hello).observation
