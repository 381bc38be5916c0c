"""What each side showed in a comparison's match."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from bridge.batches.batch import Finished
from bridge.comparisons.schedule import Fixture
from casebase.domain.arena import UnitType
from casebase.domain.clock import minutes
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Recording
from casebase.formats.recording.reader import load_recording

_FOR_THE_ENEMY = {Outcome.WIN: Outcome.LOSS, Outcome.LOSS: Outcome.WIN}


@dataclass(frozen=True)
class Showing:
    """One side of one match."""

    candidate: int
    round: int
    strategy: str
    against: str
    team: int
    outcome: Outcome
    minutes: float
    units: Counter[str] = field(default_factory=Counter)  # finished, by name
    roles: Counter[str] = field(default_factory=Counter)


def showings(fixture: Fixture, match: Finished) -> Iterator[Showing]:
    ending, seats = match.ending, fixture.spec.seats
    recording = load_recording(match.recording) if match.recording and not ending.outcome.is_failure else None
    for side, seat in enumerate(seats):
        built = finished_units(recording, side) if recording else []
        yield Showing(
            fixture.candidates[side],
            fixture.round,
            seat.controller.name,
            seats[1 - side].controller.name,
            seat.team,
            _FOR_THE_ENEMY.get(ending.outcome, ending.outcome) if side else ending.outcome,
            minutes(ending.frames),
            Counter(kind.name for kind in built),
            Counter(kind.role for kind in built),
        )


def finished_units(recording: Recording, side: int) -> list[UnitType]:
    """The type of each unit that the side was seen to finish. Its start units are none of them."""
    seen = recording.observations
    is_finished = (seen.units["side"] == side) & (seen.units["built"] == 1)
    units = np.column_stack([seen.units["id"], seen.units["type"]])[is_finished]
    distinct, first_rows = np.unique(units, axis=0, return_index=True)
    is_new = seen.owners[is_finished][first_rows] > 0
    return [recording.arena.unit_types[id - 1] for id in distinct[is_new, 1]]
