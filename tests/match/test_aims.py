import math

import pytest

import spring_cbr
from bridge.match.options import MatchOptions, checked_aim
from casebase.domain.outcomes import Aim


@pytest.mark.parametrize(
    ("options", "aim"),
    [
        ({"difficulty": "Beginner"}, ("tie", -20, 20)),
        ({"difficulty": "62.5", "play_out": 5}, ("tie", 5, 5)),
        ({"difficulty": 0, "play_out": math.inf}, ("tie", -20, math.inf)),
        ({"target": 7}, ("tie", 7, math.inf)),
        ({}, ("win", 0, math.inf)),
    ],
)
def test_a_difficulty_is_a_target_that_is_played_out(options, aim):
    assert checked_aim(MatchOptions(**options)) == Aim(*aim)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"difficulty": "nightmare"}, "beginner, easy"),
        ({"difficulty": "nan"}, "0 to 100"),
        ({"difficulty": 50, "goal": "win"}, "Leave out `goal`"),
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
