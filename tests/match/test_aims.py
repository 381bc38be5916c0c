import math

import pytest

import spring_cbr
from bridge.match.options import MatchOptions
from bridge.match.planning import plan_match
from bridge.match.steering import Steering
from casebase.domain.outcomes import Aim


@pytest.mark.parametrize(
    ("options", "aim"),
    [
        ({"difficulty": "Beginner"}, ("win", 0, 0, "all", 0)),
        ({"difficulty": "62.5", "play_out": 5}, ("win", 0, 5, "all", 62.5)),
        ({"difficulty": " Auto", "goal": "win"}, ("win", 0, 0, "all", "auto")),
        ({"target": 7}, ("tie", 7, math.inf)),
        ({}, ("win", 0, math.inf)),
    ],
)
def test_the_options_make_an_aim(options, aim):
    assert Steering.of(MatchOptions(**options)).wishes.aim() == Aim(*aim)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"difficulty": "nightmare"}, "beginner, easy"),
        ({"difficulty": "nan"}, "0 to 100"),
        ({"difficulty": 50, "goal": "lose"}, "Leave out `goal`"),
        ({"difficulty": 50, "policy": "fixed"}, "fixed has no levels"),
        ({"play_out": 10}, "Add `difficulty`"),
        ({"target": 0, "play_out": -1}, "game minutes from 0"),
        ({"sight": "radar"}, "own or all"),
        ({"opponent": "policy:"}, "lacks the policy's name"),
        ({"policy": {"MAX_SCOUT": 2}}, "MAX_SCOUTS"),
        ({"casebase": 3}, "no case base"),
    ],
)
def test_a_mistake_names_its_remedy(options, said):
    with pytest.raises(spring_cbr.UserError, match=said):
        spring_cbr.play_mock(**options)


def test_a_file_name_that_is_not_utf_8_gives_an_evaluation_that_opens(tmp_path, cli):
    (strategy := tmp_path / "caf\udce9.toml").write_text("MAX_SCOUTS = 2")
    spring_cbr.evaluate(policies=[strategy], opponent=strategy, games=2, max_minutes=1, out=tmp_path / "out")
    cli("report", "out")


@pytest.mark.parametrize(
    ("options", "sight"),
    [({}, "own"), ({"goal": "tie"}, "own"), ({"sight": "all"}, "all"), ({"policy": "paper"}, "all")],
)
def test_only_the_default_policy_keeps_to_its_own_sight(options, sight):
    assert plan_match(MatchOptions(**options)).ours.aim.sight == sight
