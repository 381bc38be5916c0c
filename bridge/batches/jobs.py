"""What a worker does with one match of a batch."""

import io
from dataclasses import dataclass

from bridge.engine.launch import why_not_reproducible
from bridge.engine.system import Notify
from bridge.matches.result import MatchResult
from bridge.matches.runner import prepare, stage_of
from bridge.matches.sessions import Audience
from bridge.matches.spec import Field, MatchSpec
from bridge.matches.watch import Deadlines
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome

_ATTEMPTS = 3


@dataclass(frozen=True)
class Conditions:
    """What a field was like when the run began."""

    builds: dict[str, str]
    is_reproducible: bool  # whether this system lets a match in lockstep be


@dataclass(frozen=True)
class Played:
    result: MatchResult
    recording: bytes
    notices: list[str]


def conditions_of(field: Field, notify: Notify) -> Conditions:
    venue = prepare(field, notify)
    return Conditions(venue.builds, not why_not_reproducible(venue.plugin))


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
    venue = prepare(spec.field, lambda message: None)
    _check_unchanged(venue.builds, conditions)
    with venue.host(spec, recording, Audience(notices.append), Deadlines()) as match:
        result = match.play_out()
    _check_unchanged(stage_of(spec.field).checksums, conditions)
    return Played(result, recording.getvalue(), notices)


def _check_unchanged(builds: dict[str, str], conditions: Conditions) -> None:
    for part, build in builds.items():
        if build != conditions.builds[part]:
            raise UserError(
                f"the {part} is not the one that this run began with ({build}, not {conditions.builds[part]}): "
                "it was edited since, or a Dask worker has another. Make them the same, and run the command again."
            )
