"""The blocks of the present version, key by key. See docs/formats.md."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NotRequired, TypedDict

import msgpack
from msgspec import Meta, convert

from casebase.domain.arena import unpack_arena
from casebase.domain.combat import Combat
from casebase.domain.observations import Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.domain.recording import ControllerKind, Decision, Ending, Recording, Review, SeatRecord
from casebase.domain.rules import Rules
from casebase.formats.fields import Finite, Number, fields_of
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.columns import from_columns, to_columns

Block = dict[str, Any]
SeatStrategy = tuple[int, int, Strategy]  # the seat's index, the frame, and the strategy
SeatDecision = tuple[int, Decision]
SeatReview = tuple[int, Review]


class _Seat(TypedDict):
    team: int
    ally: int
    controller: ControllerKind
    name: str
    faction: str
    handicap: float
    policy: str
    goal: str
    target: float
    play_out: float
    sight: str
    difficulty: NotRequired[float | Literal["auto"] | None]
    style: str
    play_style: str


class _Rules(TypedDict):
    roles: tuple[tuple[str, str], ...]
    modoptions: tuple[tuple[str, str], ...]
    starts: tuple[tuple[Finite, Finite], ...]
    aai_config: str
    opponent_bonus: NotRequired[Finite]


class _Header(TypedDict):
    seed: int | None
    seats: list[_Seat]
    defaults: dict[str, Number]
    disabled: tuple[int, ...]
    builds: dict[str, str]
    max_minutes: Annotated[float, Meta(gt=0, le=1e6)] | None
    rules: _Rules | None
    start_units: dict[str, str]


class _Decision(TypedDict):
    frame: int
    phase: int
    fitness: float | None
    parameters: dict[str, Number]
    changed: dict[str, Number]
    reason: str
    cases: list[dict[str, Any]]
    strategy: str


class _Review(TypedDict):
    frame: int
    prospects: dict[str, Number]
    chosen: str


class _Ending(TypedDict):
    outcome: Outcome
    frames: int
    digest: str
    reproducible: bool
    detail: str
    units_built: int
    policy_failed: bool


def header_block(recording: Recording) -> Block:
    return {
        "kind": "header",
        "arena": recording.arena.to_fields(),
        "seed": recording.seed,
        "seats": [
            fields_of(seat, _Seat) | {"faction": seat.given_faction or seat.faction}
            for seat in recording.seats
        ],
        "defaults": dict(recording.defaults),
        "disabled": list(recording.disabled),
        "builds": dict(recording.builds),
        "max_minutes": recording.max_minutes,
        "rules": recording.rules and fields_of(recording.rules, _Rules),
        "start_units": dict(recording.start_units),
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
        "decisions": [{"seat": seat, **fields_of(decision, _Decision)} for seat, decision in decisions],
        "reviews": [{"seat": seat, **fields_of(review, _Review)} for seat, review in reviews],
    }


def end_block(ending: Ending, last: Observations | None, combat: Combat | None) -> Block:
    return {
        "kind": "end",
        "ending": fields_of(ending, _Ending),
        "last": None if last is None else to_columns(last),
        "combat": combat and combat._asdict(),
    }


def read_ending(blocks: list[Block]) -> Ending | None:
    if [block["index"] for block in blocks] != list(range(len(blocks))):
        raise UnreadableRecording("it is corrupt: a block is missing or out of place")
    return Ending(**convert(blocks[-1]["ending"], _Ending)) if blocks[-1]["kind"] == "end" else None


def read_recording(blocks: list[Block]) -> Recording:
    header, ending = convert(blocks[0], _Header), read_ending(blocks)
    play = [block for block in blocks if block["kind"] == "play"]
    seats = tuple(SeatRecord(**seat) for seat in header["seats"])
    for block in play:
        for seat, frame, strategy in convert(block["strategies"], list[tuple[int, int, dict[str, Number]]]):
            seats[seat].strategies.append((frame, strategy))
        for fields in block["decisions"]:
            seats[fields["seat"]].decisions.append(Decision(**convert(fields, _Decision)))
        for fields in block.get("reviews", ()):
            seats[fields["seat"]].reviews.append(Review(**convert(fields, _Review)))
    last, combat = blocks[-1].get("last"), blocks[-1].get("combat")
    return Recording(
        arena=unpack_arena(msgpack.packb(blocks[0]["arena"])),
        seats=seats,
        observations=Observations.joined([from_columns(block) for block in play if block["frames"]]),
        ending=ending,
        seed=header["seed"],
        defaults=header["defaults"],
        disabled=header["disabled"],
        builds=header["builds"],
        last=from_columns(last) if last else None,
        combat=convert((combat["deaths"], combat["harms"]), Combat) if combat else None,
        max_minutes=header["max_minutes"],
        rules=Rules(**header["rules"]) if header["rules"] else None,
        start_units=header["start_units"],
    )
