import pytest

from examples.counter import Counter
from spring_cbr import play_mock


@pytest.mark.parametrize(
    ("opponent", "answer"), [("rush", "PREFER_ASSAULT"), ("armour", "PREFER_LONG_RANGE")]
)
def test_it_counters_the_enemys_army(opponent, answer):
    result = play_mock(policy=Counter, opponent=opponent, max_minutes=6)
    assert result.decisions[-1].parameters[answer] == 1
