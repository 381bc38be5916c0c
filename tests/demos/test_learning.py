"""What `build` makes of recordings whose strategies are unknown."""

from dataclasses import replace

import numpy as np
import pytest

from bridge.match.options import MatchOptions
from bridge.match.planning import plan_match
from bridge.mock.engine import play_mock_match
from casebase.domain.errors import UserError
from casebase.domain.recording import ControllerKind, SeatRecord
from casebase.formats.casebase_file import load_casebase
from casebase.formats.intake import list_files, take_in
from casebase.formats.recording.reader import load_recording
from casebase.formats.recording.writer import write_recording
from casebase.models.build import build_casebase
from casebase.models.extension import extend_casebase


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
    assert (len(mixed.matches), mixed.pooled_cases.games.max()) == (24, 13)


def test_alone_they_make_a_case_base_that_judges_and_plays_plain_aai(peoples_games, cli, tmp_path):
    assert "offers only plain AAI" in cli("build", peoples_games, "--out", "people").stderr
    casebase = load_casebase(tmp_path / "people")
    assert casebase.pooled_cases.names == ["default"]
    assert casebase.measures["winner"]["games"] >= 10
    for policy, goal in (("pooled", "win"), ("pooled", "lose"), ("pooled", "tie"), ("paper", "win")):
        options = MatchOptions(goal=goal, policy=policy, casebase=tmp_path / "people", max_minutes=3)
        result = play_mock_match(plan_match(options), None)
        assert (result.policy_error, len(result.fitness)) == ("", result.observations)


def test_they_teach_the_opponent_model(mock_recordings, peoples_games, monkeypatch):
    monkeypatch.setattr("casebase.models.opponent_model._MATCHES_PER_KIND", 8)
    known, unknown = list_files([mock_recordings]), list_files([peoples_games])
    mixed = built(known[:14] + unknown[14:]).opponents
    assert (built(known[:14]).opponents.strategies, len(mixed.strategies)) == ([], 3)


def test_alone_they_cannot_extend_a_case_base(mock_recordings, peoples_games):
    earlier = built(list_files([mock_recordings])[:14])
    with pytest.raises(UserError, match="no case to add"):
        extend_casebase(earlier, take_in(list_files([peoples_games]), None).matches)
