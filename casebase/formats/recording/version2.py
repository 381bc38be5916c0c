"""The blocks of version 2, key by key; see docs/formats.md. No stored name follows from a class."""

from collections.abc import Sequence
from typing import Any

import msgpack
import numpy as np

from casebase.domain.arena import unpack_arena
from casebase.domain.observations import Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.domain.recording import ControllerKind, Decision, Ending, Recording, SeatRecord
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.columns import from_columns, to_columns

Block = dict[str, Any]
SeatStrategy = tuple[int, int, Strategy]  # the seat's index, the frame, and the strategy
SeatDecision = tuple[int, Decision]


def header_block(recording: Recording) -> Block:
    return {
        "kind": "header",
        "arena": recording.arena.to_fields(),
        "seed": recording.seed,
        "seats": [_seat_fields(seat) for seat in recording.seats],
        "defaults": dict(recording.defaults),
        "disabled": list(recording.disabled),
        "builds": dict(recording.builds),
    }


def play_block(
    observations: Observations, strategies: Sequence[SeatStrategy], decisions: Sequence[SeatDecision]
) -> Block:
    return {
        "kind": "play",
        **to_columns(observations),
        "strategies": [[seat, frame, dict(strategy)] for seat, frame, strategy in strategies],
        "decisions": [_decision_fields(seat, decision) for seat, decision in decisions],
    }


def end_block(ending: Ending, last: Observations | None) -> Block:
    fields = {
        "outcome": str(ending.outcome),
        "frames": ending.frames,
        "digest": ending.digest,
        "reproducible": ending.reproducible,
        "detail": ending.detail,
        "units_built": ending.units_built,
        "policy_failed": ending.policy_failed,
    }
    return {"kind": "end", "ending": fields, "last": None if last is None else to_columns(last)}


def read_ending(blocks: list[Block]) -> Ending | None:
    if [block["index"] for block in blocks] != list(range(len(blocks))):
        raise UnreadableRecording("it is corrupt: a block is missing or out of place")
    if blocks[-1]["kind"] != "end":
        return None
    fields = blocks[-1]["ending"]
    return Ending(
        outcome=Outcome(fields["outcome"]),
        frames=int(fields["frames"]),
        digest=str(fields["digest"]),
        reproducible=bool(fields["reproducible"]),
        detail=str(fields["detail"]),
        units_built=int(fields["units_built"]),
        policy_failed=bool(fields["policy_failed"]),
    )


def read_recording(blocks: list[Block]) -> Recording:
    header, ending = blocks[0], read_ending(blocks)
    play = [block for block in blocks if block["kind"] == "play"]
    seats = tuple(map(_seat, header["seats"]))
    for block in play:
        for seat, frame, strategy in block["strategies"]:
            seats[seat].strategies.append((int(frame), _strategy(strategy)))
        for fields in block["decisions"]:
            seats[fields["seat"]].decisions.append(_decision(fields))
    last = blocks[-1].get("last")
    return Recording(
        arena=unpack_arena(msgpack.packb(header["arena"])),
        seats=seats,
        observations=Observations.joined([from_columns(block) for block in play if block["frames"]]),
        ending=ending,
        seed=None if header["seed"] is None else int(header["seed"]),
        defaults=_strategy(header["defaults"]),
        disabled=tuple(map(int, header["disabled"])),
        builds={str(part): str(build) for part, build in header["builds"].items()},
        last=from_columns(last) if last else None,
    )


def _seat_fields(seat: SeatRecord) -> dict[str, Any]:
    return {
        "team": seat.team,
        "ally": seat.ally,
        "controller": seat.controller.value,
        "name": seat.name,
        "faction": seat.faction,
        "handicap": seat.handicap,
        "policy": seat.policy,
        "goal": seat.goal,
        "target": seat.target,
        "style": seat.style,
        "play_style": seat.play_style,
    }


def _seat(fields: dict[str, Any]) -> SeatRecord:
    return SeatRecord(
        team=int(fields["team"]),
        ally=int(fields["ally"]),
        controller=ControllerKind(fields["controller"]),
        name=str(fields["name"]),
        faction=str(fields["faction"]),
        handicap=float(fields["handicap"]),
        policy=str(fields["policy"]),
        goal=str(fields["goal"]),
        target=float(fields["target"]),
        style=str(fields["style"]),
        play_style=str(fields["play_style"]),
    )


def _decision_fields(seat: int, decision: Decision) -> dict[str, Any]:
    return {
        "seat": seat,
        "frame": decision.frame,
        "phase": decision.phase,
        "fitness": decision.fitness,
        "parameters": dict(decision.parameters),
        "changed": dict(decision.changed),
        "reason": decision.reason,
        "cases": decision.cases,
        "strategy": decision.strategy,
    }


def _decision(fields: dict[str, Any]) -> Decision:
    return Decision(
        frame=int(fields["frame"]),
        phase=int(fields["phase"]),
        fitness=None if fields["fitness"] is None else float(fields["fitness"]),
        parameters=_strategy(fields["parameters"]),
        changed=_strategy(fields["changed"]),
        reason=str(fields["reason"]),
        cases=[dict(case) for case in fields["cases"]],
        strategy=str(fields["strategy"]),
    )


def _strategy(values: dict[str, Any]) -> Strategy:
    if not np.isfinite(np.array(list(values.values()), float)).all():
        raise ValueError("a parameter is not finite")
    return values
