"""What a worker does with one match of a batch: it plays it, or checks that a stored one can stand for it."""

import io
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bridge.engine.launch import why_not_reproducible
from bridge.engine.system import Notify
from bridge.match.advisers import remember_duel, seat_adviser
from bridge.match.runner import content_of, prepare
from bridge.match.sessions import Callbacks, MatchResult
from bridge.match.spec import MatchSpec, Scenario
from bridge.match.watch import Deadlines
from bridge.service.guard import Guard
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Decision, Recording
from casebase.formats.recording.reader import load_recording
from casebase.policies.base import is_built_in

_ATTEMPTS = 3


@dataclass(frozen=True)
class Conditions:
    """What a scenario was like when the run began."""

    builds: dict[str, str]
    is_reproducible: bool  # whether this system lets a match in lockstep be


@dataclass(frozen=True)
class Played:
    result: MatchResult
    recording: bytes
    notices: list[str]


def conditions_of(scenario: Scenario, notify: Notify) -> Conditions:
    host = prepare(scenario, notify)
    return Conditions(host.builds, not why_not_reproducible(host.plugin))


def play_job(spec: MatchSpec, conditions: Conditions) -> Played:
    """A match that was disturbed from outside is played again. A crash is the match's own if it repeats."""
    crashes = 0
    for _ in range(_ATTEMPTS):
        played = play_once(spec, conditions)
        result = played.result
        if result.interrupted:
            continue
        if result.outcome == Outcome.CRASH and spec.in_lockstep and (crashes := crashes + 1) == 1:
            continue
        if (
            result.outcome.is_failure
            or result.reproducible
            or not (spec.in_lockstep and conditions.is_reproducible)
        ):
            return played
    raise UserError(
        f"the match of seed {spec.seed} was disturbed {_ATTEMPTS} times: {result.detail}. The machine may be short "
        "of memory. Finished matches are kept: run the same command to resume, perhaps with fewer --jobs."
    )


def play_once(spec: MatchSpec, conditions: Conditions) -> Played:
    recording, notices = io.BytesIO(), list[str]()
    host = prepare(spec.scenario, lambda message: None)
    _check_unchanged(host.builds, conditions)
    with host.start(spec, recording, Callbacks(notices.append), Deadlines()) as match:
        result = match.play_out()
    _check_unchanged(content_of(spec.scenario).checksums, conditions)
    return Played(result, recording.getvalue(), notices)


def _check_unchanged(builds: dict[str, str], conditions: Conditions) -> None:
    for part, build in builds.items():
        if build != conditions.builds[part]:
            raise UserError(
                f"the {part} is not the one that this run began with ({build}, not {conditions.builds[part]}): "
                "it was edited since, or a Dask worker has another. Make them the same, and run the command again."
            )


def foreign_seats(spec: MatchSpec) -> list[int]:
    return [
        seat for seat, our_bot in spec.served.items() if our_bot.policy and not is_built_in(our_bot.policy)
    ]


def decides_alike(spec: MatchSpec, stored: Path, seats: Sequence[int]) -> bool:
    """Whether the policies of these seats would play a stored match again as they did.

    A user's policy may depend on anything: modules that it imports, files that it reads, the values in its closure. So
    it is shown the stored observations. If it answers each as it did then, the engine would give the same match.
    """
    recording = load_recording(stored)
    return all(replayed(spec, seat, recording) == recording.seats[seat].decisions for seat in seats)


def replayed(spec: MatchSpec, seat: int, recording: Recording) -> list[Decision] | None:
    """What the seat's policy decides when it is shown the stored match to its end. None if it fails."""
    assert recording.ending
    outcome, (_, parameters) = recording.ending.outcome, recording.seats[seat].strategies[0]
    adviser = seat_adviser(
        spec, seat, recording.arena, recording.defaults, parameters, told=recording.seats[seat]
    )
    seen = recording.observations.mirrored() if spec.side_of(seat) else recording.observations
    with closing(Guard(adviser, spec.served[seat].timeout)) as guard:
        decisions = spec.earlier_decisions(seat) + guard.ask(None)
        for step in range(len(seen)):
            decisions += guard.ask(seen[step])
        guard.finish(outcome.for_the_enemy if spec.side_of(seat) else outcome)
    if seat == 0:
        remember_duel(spec, adviser, outcome)
    return None if guard.error else decisions
