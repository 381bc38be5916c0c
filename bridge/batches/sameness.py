"""Whether a user's policy would play a stored match again as it did.

Such a policy may depend on anything: modules that it imports, files that it reads, the values in its closure. So it
is shown the stored observations. If it answers each as it did then, the engine would give the same match.
"""

from contextlib import closing
from pathlib import Path

from bridge.matches.spec import MatchSpec
from bridge.matches.steering import adviser_for
from bridge.service.guard import Guard
from casebase.domain.recording import Recording
from casebase.formats.recording.reader import load_recording
from casebase.policies.base import is_built_in


def foreign_seats(spec: MatchSpec) -> list[int]:
    return [seat for seat, aai in spec.served.items() if aai.policy and not is_built_in(aai.policy)]


def decides_alike(spec: MatchSpec, stored: Path) -> bool:
    recording = load_recording(stored)
    return all(_seat_decides_alike(spec, seat, recording) for seat in foreign_seats(spec))


def _seat_decides_alike(spec: MatchSpec, seat: int, recording: Recording) -> bool:
    aai, played = spec.served[seat], recording.seats[seat]
    first_frame, parameters = played.strategies[0]
    seed = spec.policy_seed(seat)
    adviser = adviser_for(
        aai, recording.arena, recording.defaults, parameters, seed, lambda _: None, first_frame
    )
    seen = recording.observations.mirrored() if seat else recording.observations
    with closing(Guard(adviser, aai.timeout)) as guard:
        decisions = guard.ask(None)
        for step in range(len(seen)):
            decisions += guard.ask(seen[step])
        return not guard.error and decisions == played.decisions
