"""The data of a match's page."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bridge.reports.ending import fallen_commanders, goal_verdict, last_field
from bridge.reports.ground import Grounds
from bridge.reports.page import Page, records
from bridge.reports.replay import replay_data
from bridge.reports.sources import casebase_for
from casebase import tables
from casebase.domain.observations import Observations
from casebase.domain.parameters import PARAMETERS
from casebase.domain.recording import Recording
from casebase.features.fitness import TIE_BAND
from casebase.features.phases import PHASE_NAMES
from casebase.models.casebase import CaseBase

_SERIES = ["frame", "phase", "fitness", "win_chance"] + [
    f"{side}_{measure}"
    for side in tables.SIDES
    for measure in ("units", "combat_units", "value", "metal_income", "commander_health")
]
_DATA_BYTES = 4_800_000  # with the scripts, a page stays under 5 MB
_LEAST_REPLAY_BYTES = 1_000_000
_ROUNDING = 0.01  # of the fitness in a decision


def match_page(name: str, recording: Recording, casebase: CaseBase, grounds: Grounds | None = None) -> Page:
    judge, notices = casebase_for(recording.arena, casebase)
    observations, decisions = tables.observation_table(recording, judge), tables.decision_table(recording)

    if recording.ending is None:
        notices.append("The recording is truncated. It is shown as far as it goes; the outcome is unknown.")
    elif recording.ending.outcome.is_failure:
        cause = recording.ending.detail or "no cause was recorded"
        notices.append(f"The match ended as {recording.ending.outcome}, which is not a result: {cause}")
    if observations.empty:
        notices.append("The recording holds no observations.")
    if _saw_other_fitness(decisions, observations):
        notices.append(
            "The policy saw other fitness values than the curve shows. Either it estimated them, with --sight own, "
            "or it played from another case base, which you can pass as --casebase."
        )

    last, opponent = last_field(recording), _opponent_rows(tables.opponent_table(recording, judge))
    style = recording.theirs.style
    data = {
        "match": records(tables.outcome_table(recording))[0],
        "style": style if any(row["name"] == style for row in opponent) else "",
        "verdict": goal_verdict(recording, observations),
        "fallen": fallen_commanders(recording),
        "last": last and records(tables.observation_table(replace(recording, observations=last)))[0],
        "ground": (grounds or Grounds()).of(recording),
        "judged": judge is not None,
        "phases": PHASE_NAMES,
        "tieBand": TIE_BAND,
        "series": {
            column: observations[column].astype(float).fillna(0).round(3).tolist() for column in _SERIES
        },
        "opponent": opponent,
        "decisions": records(decisions),
        # As arrays, because a policy may change every parameter at every observation.
        "changes": _by_decision(tables.change_table(recording).drop(columns="frame")),
        "cases": _by_decision(tables.cited_case_table(recording)),
        "parameters": {each.name: [each.low, each.high, each.meaning] for each in PARAMETERS.values()},
    }
    room = max(_DATA_BYTES - len(json.dumps(data)), _LEAST_REPLAY_BYTES)
    shown = Observations.joined([recording.observations, last]) if last else recording.observations
    data["replay"] = replay = replay_data(recording.arena, shown, room)
    if replay["stride"] > 1:
        notices.append(f"To keep the file small, the map shows one observation in {replay['stride']}.")
    scripts = ("replay.js", "shapes.js", "map.js", "timelines.js", "decisions.js", "match.js")
    return Page(name, "match.html", scripts, data, notices)


def _saw_other_fitness(decisions: pd.DataFrame, observations: pd.DataFrame) -> bool:
    both = decisions.dropna(subset="frame").merge(observations, on="frame", suffixes=("_seen", ""))
    # A policy without a case base sees 0 throughout, and so does every policy at the opening.
    both = both[both["fitness_seen"] != 0]
    return bool((np.abs(both["fitness_seen"] - both["fitness"]) > _ROUNDING).any())


def _opponent_rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Each play style, followed by its strategies."""

    def row(name: object, part: pd.DataFrame, *, is_style: bool) -> dict[str, Any]:
        values = part.groupby("frame")["membership"].sum().round(3).tolist()
        return {"name": name, "isStyle": is_style, "values": values}

    rows = []
    for style, members in table.groupby("play_style", observed=True):
        rows.append(row(style, members, is_style=True))
        rows += [row(name, one, is_style=False) for name, one in members.groupby("strategy", observed=True)]
    return rows


def _by_decision(table: pd.DataFrame) -> dict[int, list[list[Any]]]:
    grouped: dict[int, list[list[Any]]] = {}
    for row in records(table):
        grouped.setdefault(row.pop("decision"), []).append(list(row.values()))
    return grouped
