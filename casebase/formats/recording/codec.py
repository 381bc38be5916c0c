"""The blocks of the present version, key by key. See docs/formats.md."""

from collections.abc import Sequence
from typing import Any

import msgpack

from casebase.domain.arena import unpack_arena
from casebase.domain.combat import Combat, Death, Harm
from casebase.domain.observations import Observations
from casebase.domain.outcomes import AUTO, Outcome
from casebase.domain.parameters import Strategy
from casebase.domain.recording import ControllerKind, Decision, Ending, Recording, Review, SeatRecord
from casebase.formats.fields import Layout, fields_of, numbers_by_name, or_none, read_fields
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.columns import from_columns, to_columns

Block = dict[str, Any]
SeatStrategy = tuple[int, int, Strategy]  # the seat's index, the frame, and the strategy
SeatDecision = tuple[int, Decision]
SeatReview = tuple[int, Review]

_SEAT: Layout = {
    "team": int,
    "ally": int,
    "controller": ControllerKind,
    "name": str,
    "faction": str,
    "handicap": float,
    "policy": str,
    "goal": str,
    "target": float,
    "play_out": float,
    "sight": str,
    "difficulty": or_none(lambda level: AUTO if level == AUTO else float(level)),
    "style": str,
    "play_style": str,
}
_DECISION: Layout = {
    "frame": int,
    "phase": int,
    "fitness": or_none(float),
    "parameters": numbers_by_name,
    "changed": numbers_by_name,
    "reason": str,
    "cases": lambda cases: [dict(case) for case in cases],
    "strategy": str,
}
_REVIEW: Layout = {"frame": int, "prospects": numbers_by_name, "chosen": str}
_ENDING: Layout = {
    "outcome": Outcome,
    "frames": int,
    "digest": str,
    "reproducible": bool,
    "detail": str,
    "units_built": int,
    "policy_failed": bool,
}


def header_block(recording: Recording) -> Block:
    return {
        "kind": "header",
        "arena": recording.arena.to_fields(),
        "seed": recording.seed,
        "seats": [fields_of(seat, _SEAT) for seat in recording.seats],
        "defaults": dict(recording.defaults),
        "disabled": list(recording.disabled),
        "builds": dict(recording.builds),
    }


def play_block(
    observations: Observations,
    strategies: Sequence[SeatStrategy],
    decisions: Sequence[SeatDecision],
    reviews: Sequence[SeatReview],
) -> Block:
    return {
        "kind": "play",
        **to_columns(observations),
        "strategies": [[seat, frame, dict(strategy)] for seat, frame, strategy in strategies],
        "decisions": [{"seat": seat, **fields_of(decision, _DECISION)} for seat, decision in decisions],
        "reviews": [{"seat": seat, **fields_of(review, _REVIEW)} for seat, review in reviews],
    }


def end_block(ending: Ending, last: Observations | None, combat: Combat | None) -> Block:
    return {
        "kind": "end",
        "ending": fields_of(ending, _ENDING),
        "last": None if last is None else to_columns(last),
        "combat": combat and combat._asdict(),
    }


def read_ending(blocks: list[Block]) -> Ending | None:
    if [block["index"] for block in blocks] != list(range(len(blocks))):
        raise UnreadableRecording("it is corrupt: a block is missing or out of place")
    return Ending(**read_fields(blocks[-1]["ending"], _ENDING)) if blocks[-1]["kind"] == "end" else None


def read_recording(blocks: list[Block]) -> Recording:
    header, ending = blocks[0], read_ending(blocks)
    play = [block for block in blocks if block["kind"] == "play"]
    seats = tuple(SeatRecord(**read_fields({"difficulty": None, **seat}, _SEAT)) for seat in header["seats"])
    for block in play:
        for seat, frame, strategy in block["strategies"]:
            seats[seat].strategies.append((int(frame), numbers_by_name(strategy)))
        for fields in block["decisions"]:
            seats[fields["seat"]].decisions.append(Decision(**read_fields(fields, _DECISION)))
        for fields in block.get("reviews", ()):
            seats[fields["seat"]].reviews.append(Review(**read_fields(fields, _REVIEW)))
    last, combat = blocks[-1].get("last"), blocks[-1].get("combat")
    return Recording(
        arena=unpack_arena(msgpack.packb(header["arena"])),
        seats=seats,
        observations=Observations.joined([from_columns(block) for block in play if block["frames"]]),
        ending=ending,
        seed=None if header["seed"] is None else int(header["seed"]),
        defaults=numbers_by_name(header["defaults"]),
        disabled=tuple(map(int, header["disabled"])),
        builds={str(part): str(build) for part, build in header["builds"].items()},
        last=from_columns(last) if last else None,
        combat=_read_combat(combat) if combat else None,
    )


def _read_combat(rows: Block) -> Combat:
    return Combat(
        [Death(*map(int, row)) for row in rows["deaths"]], [Harm(*map(int, row)) for row in rows["harms"]]
    )
