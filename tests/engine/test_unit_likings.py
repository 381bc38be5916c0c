"""A liking for one unit type, on its way from a strategy to the factories and into the recording."""

import pytest

import spring_cbr
from casebase.domain.parameters import UNTRAINED_PLANNER, liking_name
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.intake import training_match
from casebase.formats.recording.reader import load_recording

pytestmark = pytest.mark.engine

ARENA = load_casebase(BUNDLED).arena
ARTILLERY = [kind.name for kind in ARENA.unit_types if (kind.role, kind.level) == ("artillery", 1)]
LIKINGS = {liking_name(name): 1 for name in ARTILLERY}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("liking") / "match.cbr"
    strategy = {**UNTRAINED_PLANNER, **LIKINGS, "ATTACK_MINUTE": 10}
    spring_cbr.play(policy=strategy, opponent="turtle", max_minutes=4, record=path)
    return path


def test_the_planner_builds_the_liked_type(recorded):
    decision = spring_cbr.load_recording(recorded).decisions().iloc[0]
    assert decision["asked"] == "artillery"
    assert decision["begun"] >= 5
    assert decision["carried_out"] > 0.9


def test_the_shim_reports_the_liking(recorded):
    strategies = spring_cbr.load_recording(recorded).strategies().query("side == 'own'")
    assert LIKINGS.items() <= dict(strategies[["parameter", "value"]].to_numpy()).items()


def test_a_unit_that_the_game_lacks_is_refused_in_either_seat():
    misspelt = {**UNTRAINED_PLANNER, liking_name(ARTILLERY[0] + "x"): 1}
    for seat in ("policy", "opponent"):
        with pytest.raises(spring_cbr.UserError, match=f"nearest valid name is {liking_name(ARTILLERY[0])}"):
            spring_cbr.play(**{seat: misspelt}, max_minutes=0.2)


def test_a_case_base_does_not_credit_the_rest_of_such_a_strategy(recorded):
    assert [bool(side.periods) for side in training_match(load_recording(recorded), "a").sides] == [
        False,
        True,
    ]


def test_an_answer_counts_as_carried_out_whatever_the_strategy_likes(tmp_path):
    spring_cbr.play(opponent="armour", record=tmp_path / "match.cbr")
    opening, answer, *_ = spring_cbr.load_recording(tmp_path / "match.cbr").decisions().itertuples()
    assert (opening.asked, answer.asked) == ("raider", "Lancer, Skywatch")
    assert answer.carried_out > 0.9
