"""What could not be computed stays missing, and never passes for an ordinary number."""

import io
import math
from dataclasses import replace

import pytest

from bridge.match.advisers import context_for
from casebase import tables
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import DEFAULT_STRATEGY
from casebase.domain.recording import Decision
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.recording.blocks import PREAMBLE, SIGNATURE
from casebase.formats.recording.reader import load_recording, parse_recording
from casebase.formats.recording.writer import write_recording
from casebase.policies.adviser import Adviser
from tests.seats import under, with_our


@pytest.fixture(scope="module")
def duel(mock_recordings):
    return with_our(load_recording(mock_recordings / "00.cbr"), decisions=[Decision(127, 0, 3.0, {}, {}, "")])


def test_a_free_for_all_has_no_fitness_and_no_one_opponent_but_a_team_game_has(duel):
    casebase = load_casebase(BUNDLED)
    for ally, is_judged in ((duel.theirs.ally, True), (7, False)):
        recording = replace(duel, seats=(*duel.seats, replace(duel.theirs, team=2, ally=ally)))
        seen = tables.observation_table(recording, casebase)[["fitness", "win_chance", "material"]]
        assert (
            set(seen.notna().stack()) == set(tables.decision_table(recording).fitness.notna()) == {is_judged}
        )
        assert tables.opponent_table(recording, casebase).empty != is_judged


def test_a_failure_is_no_win_and_no_draw(duel):
    failed = replace(duel, ending=replace(duel.ending, outcome=Outcome.WIN, policy_failed=True))
    assert tables.outcome_table(failed).outcome.tolist() == ["policy_failed"]
    assert math.isnan(Outcome.CRASH.score)


@pytest.mark.parametrize("goal", ["win", "lose", "tie"])
@pytest.mark.parametrize(("match", "fitness"), [({}, 0), ({"frame": 9000}, None), ({"sides": 3}, None)])
def test_an_opening_is_level_only_at_the_start_of_a_match_of_two_sides(duel, goal, match, fitness):
    player = under("pooled", goal)
    context = context_for(player, duel.arena, DEFAULT_STRATEGY, 1, "", print)
    opening = Adviser(player.policy, context, DEFAULT_STRATEGY, **match).advise(None)
    assert opening.fitness == fitness
    assert "nan" not in opening.reason


@pytest.mark.parametrize(
    ("version", "stored", "read"), [(2, [0, 0], [None, None]), (2, [0, 4], [0, 4]), (3, [0, 0], [0, 0])]
)
def test_the_zeros_that_version_2_stored_without_a_case_base_are_no_fitness(duel, version, stored, read):
    decisions = [Decision(3000 * number, 0, fitness, {}, {}, "") for number, fitness in enumerate(stored)]
    write_recording(stream := io.BytesIO(), with_our(duel, decisions=decisions))
    content = SIGNATURE + bytes([version, 0]) + stream.getvalue().removeprefix(PREAMBLE)
    assert [made.fitness for made in parse_recording(content).decisions] == read
