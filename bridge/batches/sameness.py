"""Whether a user's policy would play a stored match again as it did.

Such a policy may depend on anything: modules that it imports, files that it reads, the values in its closure. So it
is shown the stored observations. If it answers each as it did then, the engine would give the same match.
"""

from contextlib import closing
from pathlib import Path

from bridge.matches.spec import MatchSpec
from bridge.matches.steering import adviser_for
from bridge.service.guard import Guard
from casebase.domain.recording import Decision, Recording
from casebase.formats.recording.reader import load_recording
from casebase.policies.base import is_built_in


def foreign_seats(spec: MatchSpec) -> list[int]:
    return [seat for seat, aai in spec.served.items() if aai.policy and not is_built_in(aai.policy)]


def decides_alike(spec: MatchSpec, stored: Path) -> bool:
    recording = load_recording(stored)
    return all(_seat_decides_alike(spec, seat, recording) for seat in foreign_seats(spec))


def _seat_decides_alike(spec: MatchSpec, seat: int, recording: Recording) -> bool:
    return replayed(spec, seat, recording) == recording.seats[seat].decisions


def replayed(spec: MatchSpec, seat: int, recording: Recording) -> list[Decision] | None:
    """What the seat's policy decides when it is shown the stored match to its end. None if it fails."""
    aai, (first_frame, parameters) = spec.served[seat], recording.seats[seat].strategies[0]
    seed, opponent = spec.policy_seed(seat), spec.seats[1 - seat].controller.name
    adviser = adviser_for(
        aai, recording.arena, recording.defaults, parameters, seed, lambda _: None, first_frame, opponent
    )
    seen = recording.observations.mirrored() if seat else recording.observations
    with closing(Guard(adviser, aai.timeout)) as guard:
        decisions = guard.ask(None)
        for step in range(len(seen)):
            decisions += guard.ask(seen[step])
        if ending := recording.ending:
            guard.finish(ending.outcome.for_the_enemy if seat else ending.outcome)
        return None if guard.error else decisions
