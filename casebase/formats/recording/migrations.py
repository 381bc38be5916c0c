"""Turns the blocks of each earlier version into those of the next."""

import math
from typing import Any

import numpy as np

from casebase.domain.clock import FRAMES_PER_MINUTE, OBSERVATION_INTERVAL
from casebase.domain.observations import Digest, Observations
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.codec import Block
from casebase.formats.recording.columns import from_columns

# The style and the play style that each opponent's name stood for.
STYLES_BY_NAME = {
    "aai": ("unsteered", "balanced"),
    "random": ("unsteered", "balanced"),
    **{name: (name, "aggressive") for name in ("rush", "armour", "skirmish", "air", "siege")},
    **{name: (name, "defensive") for name in ("turtle", "technology", "swarm")},
}


def from_version_3(blocks: list[Block]) -> list[Block]:
    """It held neither the time limit nor the rules, and told only the side that a unit belonged to."""
    blocks[0] |= {"max_minutes": None, "rules": None, "start_units": {}}
    for columns in (*blocks, blocks[-1].get("last") or {}):
        columns["teams"] = None
    return blocks


def from_version_2(blocks: list[Block]) -> list[Block]:
    """It stored a fitness of 0 for a seat without a case base. A real match does not stay exactly level.

    Of a seat's aim it knew only the goal and the target.
    """
    for seat in blocks[0]["seats"]:
        seat |= {"play_out": math.inf, "sight": "all"}
    decisions = [each for block in blocks if block["kind"] == "play" for each in block["decisions"]]
    judged = {each["seat"] for each in decisions if each["fitness"]}
    unjudged = {each["seat"] for each in decisions if each["frame"] >= FRAMES_PER_MINUTE} - judged
    for each in decisions:
        if each["seat"] in unjudged:
            each["fitness"] = None
    return blocks


def from_version_1(blocks: list[Block]) -> list[Block]:
    """It knew one observer, and of the opponent only its name and its fixed strategy."""
    setup = blocks[0]["setup"]
    header = {"kind": "header", "arena": blocks[0]["arena"], "seed": setup["seed"], "seats": _seats(setup)}
    header |= {"defaults": {}, "disabled": [], "builds": {}}
    play = [_play(block) for block in blocks if block["kind"] == "play"]
    if play and setup["opponent_parameters"] is not None:
        play[0]["strategies"].append([1, 0, setup["opponent_parameters"]])
    end = [_end(blocks[-1]["ending"], play)] if blocks[-1]["kind"] == "end" else []
    return [block | {"index": index} for index, block in enumerate([header, *play, *end])]


def _seats(setup: dict[str, Any]) -> list[dict[str, Any]]:
    name, team = setup["opponent"], setup["team"]
    unknown = {"faction": "", "handicap": 0.0, "policy": "none", "goal": "win", "target": 0.0}
    ours = unknown | {key: setup[key] for key in ("policy", "goal", "target")}
    ours |= {"team": team, "ally": 0, "controller": "aai", "name": setup["policy"]}
    ours |= {"style": "", "play_style": ""}
    is_aai = setup["opponent_parameters"] is not None
    style, play_style = STYLES_BY_NAME.get(name, ("", ""))
    theirs = unknown | {"team": int(team == 0), "ally": 1, "name": name, "style": style}
    theirs |= {"play_style": play_style}
    theirs["controller"] = "aai" if is_aai else name if name in ("human", "unknown") else "ai"
    return [ours, theirs]


def _play(block: Block) -> Block:
    def decision(fields: dict[str, Any]) -> dict[str, Any]:
        # A policy could cite anything, and version 1 stored it as it came.
        cited = fields["cases"] if isinstance(fields["cases"], list) else []
        cases = [case if isinstance(case, dict) else {"game": str(case)} for case in cited]
        return fields | {"seat": 0, "cases": cases, "strategy": _strategy_name(str(fields["reason"]))}

    return block | {
        "sight": None,
        "teams": None,
        "stock": None,
        "neutral": None,
        "strategies": [[0, frame, strategy] for frame, strategy in block["strategies"]],
        "decisions": [decision(fields) for fields in block["decisions"]],
    }


def _strategy_name(reason: str) -> str:
    """Version 1 held a strategy's name only within the reasons that its own policies gave."""
    if reason.startswith("trying "):
        return reason.removeprefix("trying ")
    if reason.endswith(", throughout"):
        return reason.removesuffix(", throughout")
    return reason.partition(": ")[0] if " similar cases" in reason else ""


def _end(ending: dict[str, Any], play: list[Block]) -> Block:
    observations = Observations.joined([from_columns(block) for block in play])
    # Its blocks were not numbered. A lobby's match may have a true gap, which the digest tells from a lost block.
    if (np.diff([0, *observations.frames, ending["frames"]]) > OBSERVATION_INTERVAL).any():
        digest = Digest()
        for index in range(len(observations)):
            digest.add(observations[index])
        if str(digest) != ending["digest"]:
            raise UnreadableRecording("it is corrupt: a block is missing")
    own = np.unique(observations.units["id"][observations.units["side"] == 0])
    return {"kind": "end", "ending": ending | {"units_built": len(own) - 1, "policy_failed": False}}
