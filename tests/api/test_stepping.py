"""A match that its caller advances is the match that a policy with the same answers plays."""

import pytest

import spring_cbr
from casebase.formats.recording.reader import load_recording

ENGINES = [pytest.param(True, id="mock"), pytest.param(False, id="real", marks=pytest.mark.engine)]


def ours(situation):
    return {0: {"PREFER_RAIDERS": 1, "PRODUCTION_PACE": 1}, 20 * 127: {"MAX_MEX_DISTANCE": 2}}.get(
        situation.frame
    )


def theirs(situation):
    own_units = (situation.observation.units["side"] == 0).sum() if situation.observation else 0
    return {"MAX_MEX_DISTANCE": 1 + own_units % 5, "PREFER_ASSAULT": 1}


def as_policy(answer):
    return type("Scripted", (spring_cbr.Policy,), {"decide": lambda self, situation: answer(situation)})


@pytest.mark.parametrize("mock", ENGINES)
@pytest.mark.parametrize("team", [0, 1])
def test_both_seats_can_be_stepped(tmp_path, mock, team):
    options, frames = {"seed": 4, "team": team, "max_minutes": 3}, []
    with spring_cbr.Match(opponent="caller", record=tmp_path / "m.cbr", mock=mock, **options) as match:
        assert match.context.arena.game == "Slagfront 1"
        while match.result is None:
            frames.append(match.situation.frame)
            assert match.opponent_situation.frame == frames[-1]
            match.step(ours(match.situation), theirs(match.opponent_situation))
    assert frames == [0, *range(0, 3 * 1800, 127)]

    play = spring_cbr.play_mock if mock else spring_cbr.play
    played = play(policy=as_policy(ours), opponent=as_policy(theirs), **options)
    assert (match.result.digest, match.result.reproducible) == (played.digest, True)
    assert played.digest != play(policy=as_policy(ours), **options).digest
    seats = load_recording(tmp_path / "m.cbr").seats
    assert [seat.decisions for seat in seats] == [played.decisions, played.opponent_decisions]
    assert [seat.strategies[-1][1]["PREFER_ASSAULT"] for seat in seats] == [0, 1]


def test_a_policys_match_can_be_followed_step_by_step():
    with spring_cbr.Match(policy="pooled", max_minutes=1, mock=True) as match:
        steps = len(list(iter(lambda: match.step() is None, False)))
    assert steps == match.result.observations
    assert match.result.digest == spring_cbr.play_mock(max_minutes=1).digest


def test_a_bad_answer_is_refused_and_the_match_waits():
    with spring_cbr.Match(mock=True) as match:
        with pytest.raises(ValueError, match="SCOUTS"):
            match.step({"SCOUTS": 1})
        with pytest.raises(spring_cbr.UserError, match="not yours"):
            match.step(None, {"MAX_SCOUTS": 1})
        match.step({"MAX_SCOUTS": 1})
        assert match.situation.parameters["MAX_SCOUTS"] == 1
    with pytest.raises(spring_cbr.UserError, match="closed"):
        match.step()


@pytest.mark.parametrize("team", [0, 1])
@pytest.mark.parametrize("mock", ENGINES)
def test_each_seat_has_its_own_context_from_the_opening(mock, team):
    with spring_cbr.Match("lose", opponent="caller", opponent_target=5, team=team, mock=mock) as match:
        contexts = match.context, match.opponent_context
        assert [(each.goal, each.target) for each in contexts] == [("lose", 0), ("tie", 5)]
        match.step()
        assert match.context.random is contexts[0].random
        assert match.opponent_context.random is contexts[1].random
