import hashlib
import random

import pytest

from casebase.domain.errors import UserError
from casebase.domain.parameters import DEFAULT_STRATEGY
from casebase.strategies.ranges import find_draws, read_ranges


def drawn(draws, count=50):
    return [draws.strategy(random.Random(seed)) for seed in range(count)]


@pytest.mark.parametrize(("name", "digest"), [("wide", "90ef5ac9a10cf257"), ("AAI", "07daf4632b65bb92")])
def test_a_seed_draws_the_strategy_that_results_were_published_with(name, digest):
    strategies = [sorted((DEFAULT_STRATEGY | each).items()) for each in drawn(find_draws(name, "", ""))]
    assert hashlib.sha256(repr(strategies).encode()).hexdigest()[:16] == digest


@pytest.fixture
def ranges(tmp_path):
    def read(text):
        (path := tmp_path / "ranges").write_text(text)
        return read_ranges(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "MAX_SCOUTS = [2, 4]\nPREFER_BOTS = [-0.5, -0.25]\nMAX_STORAGE = 3",
        '{"max_storage": [3, 3], "prefer_bots": [-0.5, -0.25], "max_scouts": [2, 4]}',
        "max scouts: 2 to 4\r\nprefer bots: -0,5 to -0,25 # fewer\r\nmax storage: 3",
        "MAX_SCOUTS 2 4\nPREFER_BOTS -.5 -.25\nMAX_STORAGE 3",
        "MAX_SCOUTS = 2-4\nPREFER_BOTS = -0.5 - -0.25\nMAX_STORAGE = 3",
        "MAX_SCOUTS = 2,4; PREFER_BOTS = (-0.5,-0.25); MAX_STORAGE = 3",
        "MAX_SCOUTS = 2..4\nPREFER_BOTS = \u22120.5\u2013\u22120.25\nMAX_STORAGE = '3'",
        "MAX_SCOUTS = [\n  2,\n  4,\n]\nPREFER_BOTS = [-0.5, -0.25]\nMAX_STORAGE = [3]",
    ],
)
def test_every_form_gives_the_same_ranges_in_the_same_order(ranges, text):
    expected = [("MAX_SCOUTS", (2, 4)), ("MAX_STORAGE", (3, 3)), ("PREFER_BOTS", (-0.5, -0.25))]
    assert list(ranges(text).always.items()) == expected


def test_a_file_draws_its_parameters_over_their_whole_ranges_and_no_others(ranges):
    strategies = drawn(ranges("MAX_SCOUTS = [2, 4]\nATTACK_MINUTE = [20, 30]\nMAX_STORAGE = 3"))
    assert {(each["MAX_SCOUTS"], each["MAX_STORAGE"], len(each)) for each in strategies} == {
        (scouts, 3, 3) for scouts in (2, 3, 4)
    }
    minutes = sorted(each["ATTACK_MINUTE"] for each in strategies)
    assert 20 <= minutes[0] < 21 < 29 < minutes[-1] <= 30


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("MAX_SCOUTS = [4, 2]", "line 1.*lower end first"),
        ("\nMAX_SCOUTS = [1, 11]", "line 2.*from 1 to 10"),
        ("MAX_SCOUTS = [1, 2, 3]", "two ends"),
        ("MAX_SCOUTS = {low = 1, high = 2}", "two ends"),
        ("MAX_SCOUT = [1, 2]", "nearest valid name is MAX_SCOUTS"),
        ("AIRCRAFT_RATIO = 0,1", "could be 0.1 or 0 to 1"),
        ("MAX_SCOUTS = 3", "no parameter a range"),
        ("", "no parameter a range"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(ranges, text, message):
    with pytest.raises(UserError, match=message):
        ranges(text)
