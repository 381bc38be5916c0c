from itertools import pairwise

import pytest

import spring_cbr
from bridge.match.players import distinct_players
from bridge.match.spec import Scenario
from bridge.match.steering import Steering
from bridge.match.window import without_repeats
from casebase.strategies.styles import STYLES


@pytest.mark.parametrize(
    "spellings",
    [
        ["rush", "RUSH", " Rush ", "policy:rush"],
        ["pooled", "policy:pooled", "Policy: POOLED"],
        ["aai", "none", "policy:none"],
        ["untrained", "Untrained"],
        ["level:easy", "level:25", "LEVEL:Easy"],
        ["strategy:rush with raiders", "strategy:Rush-with-raiders"],
        ["strategy:push with long-range", "strategy:rush with long-range", "strategy:long range"],
    ],
)
def test_a_player_has_one_name(spellings):
    assert [each.name for each in distinct_players(spellings, Steering(), Scenario())] == spellings[:1]


def test_an_army_that_several_strategies_have_names_none_of_them():
    with pytest.raises(spring_cbr.UserError, match=r"no strategy 'assault'\. Use one of"):
        distinct_players(["strategy:assault"], Steering(), Scenario())


def test_a_style_takes_our_seat():
    (decision,) = spring_cbr.play_mock(policy="rush", max_minutes=1).decisions
    assert STYLES["rush"].parameters.items() <= decision.parameters.items()


def test_a_level_takes_our_seat_and_plays_as_that_difficulty():
    named, plain = (
        spring_cbr.play_mock(max_minutes=3, **given)
        for given in ({"policy": "level:easy"}, {"difficulty": "easy"})
    )
    assert named.decisions == plain.decisions != spring_cbr.play_mock(max_minutes=3).decisions


def test_a_decision_that_only_raises_a_budget_is_not_printed_again():
    decisions, shown = spring_cbr.play_mock(difficulty="easy", max_minutes=10).decisions, []
    show = without_repeats(shown.append)
    for decision in decisions:
        show(decision)
    assert shown[0] == decisions[0]
    assert all(first.reason != second.reason for first, second in pairwise(shown))
    assert len(shown) < len(decisions) - 4
    assert {each.strategy for each in shown} == {each.strategy for each in decisions}
