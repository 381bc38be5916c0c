"""A match's page, and the data of its curves and of its units over time."""

import base64
import json
import zlib
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bridge.reports.backdrops import Backdrops
from bridge.reports.judges import casebase_for
from bridge.reports.match_decisions import decision_data
from bridge.reports.match_ending import (
    difficulty_verdict,
    fallen_commanders,
    goal_verdict,
    held_verdict,
    last_field,
)
from bridge.reports.page import Page, records
from casebase import tables
from casebase.domain.arena import TOWER_ROLES, Arena, UnitType
from casebase.domain.observations import ELMOS_PER_SQUARE, Observations, Sight
from casebase.domain.recording import ADJUDGED, RESIGNED, Recording
from casebase.features.fitness import TIE_BAND
from casebase.features.summary import ENEMY, PHASE_NAMES
from casebase.models.casebase import CaseBase

_SERIES = ["frame", "phase"] + [
    f"{side}_{measure}"
    for side in tables.SIDES
    for measure in ("units", "combat_units", "value", "metal_income", "commander_health")
]
_JUDGED_SERIES = ["fitness", "win_chance"]
_DATA_BYTES = 4_800_000  # with the scripts, a page stays under 5 MB
_LEAST_REPLAY_BYTES = 1_000_000
_ROUNDING = 0.01  # of the fitness in a decision


def match_page(
    name: str, recording: Recording, casebase: CaseBase, backdrops: Backdrops | None = None
) -> Page:
    judge, notices = casebase_for(recording, casebase)
    observations, opponent = (
        tables.observation_table(recording, judge),
        tables.opponent_table(recording, judge),
    )
    if judge and not (
        np.isfinite(observations["fitness"]).all() and np.isfinite(opponent["membership"]).all()
    ):
        notices.append("The case base gives no number for parts of this match, so its fitness is left out.")
        judge, observations, opponent = None, tables.observation_table(recording), opponent[:0]

    ending = recording.ending
    if ending is None:
        notices.append("The recording is truncated. It is shown as far as it goes; the outcome is unknown.")
    elif ending.outcome.is_failure:
        cause = ending.detail or "no cause was recorded"
        notices.append(f"The match ended as {ending.outcome}, which is not a result: {cause}")
    elif ending.policy_failed:
        notices.append(f"A policy failed during the match, so its end ({ending.outcome}) is not a result.")
    elif ending.detail == ADJUDGED:
        notices.append("A training ended this match early, since the fitness was sure of its winner.")
    elif ending.detail == RESIGNED:
        notices.append("The bot resigned this match, and destroyed its own units.")
    if observations.empty:
        notices.append("The recording holds no observations.")
    if _saw_other_fitness(recording, observations):
        notices.append(
            "The policy saw other fitness values than the curve shows. "
            "It played from another case base, which you can pass as --casebase."
        )

    last, beliefs, style = last_field(recording), _opponent_rows(opponent), recording.theirs.style
    series = _SERIES + _JUDGED_SERIES * (judge is not None)
    data = {
        "match": records(tables.outcome_table(recording))[0],
        "allies": [seat.name for seat in recording.allies],
        "enemies": [seat.name for seat in recording.enemies],
        "style": style if any(row["name"] == style for row in beliefs) else "",
        "verdict": goal_verdict(recording, observations),
        "held": held_verdict(recording, observations),
        "difficulty": difficulty_verdict(recording, casebase),
        "fallen": fallen_commanders(recording),
        "tellsKillers": recording.combat is not None,
        "last": last and records(tables.observation_table(replace(recording, observations=last)))[0],
        "ground": (backdrops or Backdrops()).of(recording),
        "branch": None,
        "judged": judge is not None,
        "phases": PHASE_NAMES,
        "tieBand": TIE_BAND,
        # A chance is shown in whole percents, and must be rounded only once.
        "series": {
            name: observations[name].to_numpy(float).round(2 if name == "win_chance" else 3).tolist()
            for name in series
        },
        "players": _players(recording),
        "opponent": beliefs,
        **decision_data(recording, casebase),
    }
    room = max(_DATA_BYTES - len(json.dumps(data)), _LEAST_REPLAY_BYTES)
    shown = Observations.joined([recording.observations, last]) if last else recording.observations
    data["replay"] = replay = replay_data(recording.arena, shown, room)
    if replay["stride"] > 1:
        notices.append(f"To keep the file small, the map shows one observation in {replay['stride']}.")
    scripts = ("replay.js", "shapes.js", "map.js", "timelines.js", "cases.js", "decisions.js", "match.js")
    return Page(name, "match.html", scripts, data, notices)


def _players(recording: Recording) -> list[dict[str, Any]]:
    """Of a match of teams, each with its commander's health at each observation. A duel needs only its sides."""
    seen = recording.observations
    if len(recording.seats) <= 2 or seen.teams is None:
        return []
    is_commander, players = recording.arena.is_commander[seen.units["type"] - 1], []
    for seat in recording.seats:
        rows, health = is_commander & (seen.teams == seat.team), np.zeros(len(seen), int)
        health[seen.owners[rows]] = seen.units["health"][rows]
        side = int(seat.ally != recording.ours.ally)
        players.append({"team": seat.team, "side": side, "name": seat.name, "commander": health.tolist()})
    return players


def _saw_other_fitness(recording: Recording, observations: pd.DataFrame) -> bool:
    shown = dict(zip(observations["frame"].tolist(), observations["fitness"].tolist(), strict=True))
    # Every policy sees 0 at the opening. In older recordings, one without a case base sees 0 throughout.
    return recording.ours.sight == "all" and any(
        made.fitness and abs(made.fitness - shown.get(made.frame, np.nan)) > _ROUNDING
        for made in recording.decisions
    )


def _opponent_rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Each play style, followed by its strategies."""
    styles, strategies, memberships = (
        table[name].to_numpy() for name in ("play_style", "strategy", "membership")
    )
    steps = np.unique(table["frame"], return_inverse=True)[1]

    def row(name: str, chosen: np.ndarray, *, is_style: bool) -> dict[str, Any]:
        values = np.bincount(steps[chosen], memberships[chosen]).round(2).tolist()
        return {"name": name, "isStyle": is_style, "values": values}

    rows = []
    for style in sorted(set(styles)):
        rows.append(row(style, members := styles == style, is_style=True))
        rows += [
            row(name, members & (strategies == name), is_style=False)
            for name in sorted(set(strategies[members]))
        ]
    return rows


_FIELDS = ("id", "type", "side", "health", "built", "x", "z")
_HIDDEN, _ON_RADAR, _IN_SIGHT = range(3)  # as map.js knows them


def replay_data(arena: Arena, observations: Observations, room: int) -> dict[str, Any]:
    """If the units need more than `room` bytes, only every `stride`-th observation stays, and the last."""
    known = {"seen": _seen_by_us(observations), "team": observations.teams}
    stride, extras = 1, {name: column for name, column in known.items() if column is not None}
    while True:
        kept = np.arange(len(observations)) % stride == 0
        kept[-1:] = True
        units = _packed_units(observations, [*extras.values()], kept)
        if len(units) <= room or stride >= len(observations):
            break
        stride = max(stride + 1, stride * len(units) // room)
    return {
        "width": arena.width,
        "height": arena.height,
        "square": ELMOS_PER_SQUARE,
        "types": [
            {"title": kind.title, "shape": _shape(arena, kind), "sight": kind.sight}
            for kind in arena.unit_types
        ],
        "frames": observations.frames[kept].tolist(),
        "stride": stride,
        "fields": ["step", *_FIELDS, *extras],
        "units": units,
    }


def _packed_units(observations: Observations, extras: list[np.ndarray], kept: np.ndarray) -> str:
    """Rows run unit by unit, so a column's differences are mostly zero. replay.js undoes this."""
    rows = np.flatnonzero(kept[observations.owners])
    rows = rows[np.argsort(observations.units["id"][rows], kind="stable")]
    steps = (np.cumsum(kept) - 1)[observations.owners[rows]]
    fields = [observations.units[name] for name in _FIELDS] + extras
    columns = np.stack([steps, *(field[rows] for field in fields)]).astype(np.int16)
    changes = np.diff(columns, axis=1, prepend=np.int16(0))
    zigzag = ((changes << 1) ^ (changes >> 15)).view(np.uint16)
    return _deflated(np.stack([zigzag & 255, zigzag >> 8], axis=1))


def _shape(arena: Arena, kind: UnitType) -> str:
    if kind.id in arena.commanders:
        return "commander"
    if kind.motion == "static":
        return "tower" if kind.role in TOWER_ROLES else "factory" if kind.role == "factory" else "building"
    if kind.role == "transport":
        return "transport"
    return "aircraft" if kind.motion == "air" else "fighter" if arena.is_combat[kind.id - 1] else "worker"


def _seen_by_us(observations: Observations) -> np.ndarray | None:
    """For each row of the units; None if the recording does not tell."""
    sight, is_enemy = observations.sight, observations.units["side"] == ENEMY
    if sight is None or not (sight[is_enemy] & Sight.OURS_KNOWN).all():
        return None
    in_sight, on_radar = ~is_enemy | (sight & Sight.OURS > 0), sight & Sight.OUR_RADAR > 0
    return np.select([in_sight, on_radar], [_IN_SIGHT, _ON_RADAR], _HIDDEN)


def _deflated(values: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(values.astype(np.uint8).tobytes())).decode()
