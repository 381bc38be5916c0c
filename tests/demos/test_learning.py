"""What `build` makes of recordings whose strategies are unknown."""

from dataclasses import replace

import numpy as np
import pytest

from casebase.domain.recording import ControllerKind, SeatRecord
from casebase.formats.intake import list_files, take_in
from casebase.formats.recording.reader import load_recording
from casebase.formats.recording.writer import write_recording
from casebase.models.build import build_casebase


@pytest.fixture(scope="module")
def peoples_games(mock_recordings, tmp_path_factory):
    """The mock matches, as `import` would record them."""
    folder = tmp_path_factory.mktemp("people")
    for path in mock_recordings.iterdir():
        recording = load_recording(path)
        seats = tuple(
            SeatRecord(seat.team, seat.ally, ControllerKind.HUMAN, "Ann") for seat in recording.seats
        )
        with (folder / path.name).open("wb") as file:
            write_recording(file, replace(recording, seats=seats, seed=None))
    return folder


def built(files):
    intake = take_in(files, None)
    assert not intake.skipped
    return build_casebase(intake.matches)


def test_they_teach_the_fitness_function_but_give_no_cases(mock_recordings, peoples_games):
    known, unknown = list_files([mock_recordings]), list_files([peoples_games])
    few, mixed, whole = built(known[:14]), built(known[:14] + unknown[14:]), built(known)
    assert np.array_equal(mixed.fitness_function.unit_weights, whole.fitness_function.unit_weights)
    assert not np.array_equal(mixed.fitness_function.unit_weights, few.fitness_function.unit_weights)
    assert (len(mixed.matches), mixed.experience.games.max()) == (24, 13)
