"""A training's judge ends a match in the real engine."""

import io
from dataclasses import replace

import pytest

from bridge.match.runner import play_match
from bridge.match.spec import OurBot, Scenario, duel
from casebase.discovery.verdicts import Judge
from casebase.domain.parameters import UNTRAINED_PLANNER
from casebase.domain.recording import ADJUDGED
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.recording.reader import parse_recording

pytestmark = pytest.mark.engine


@pytest.mark.parametrize("outcome", ["win", "loss"])
def test_a_sure_match_ends_sooner_with_the_same_winner_and_its_harm_counted(outcome):
    casebase, players = load_casebase(BUNDLED), [OurBot(parameters=UNTRAINED_PLANNER), OurBot()]
    spec = duel(3, Scenario(max_minutes=15), *(players if outcome == "win" else players[::-1]))
    whole = play_match(spec)
    judge = Judge(casebase.arena, casebase.fitness_function, sure_lead=4)
    judged = play_match(replace(spec, judge=judge), record := io.BytesIO())
    assert (whole.outcome, judged.outcome, judged.detail) == (outcome, outcome, ADJUDGED)
    assert judged.frames < whole.frames
    assert judged.reproducible
    assert parse_recording(record.getvalue()).combat is not None
