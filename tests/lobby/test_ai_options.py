"""A lobby's bot: its difficulty, sight and memory, and what it says of them on screen."""

import math

import pytest

from bridge.lobby.matches import Lobby
from bridge.match.options import MatchOptions
from bridge.match.players import our_seat
from bridge.match.spec import Scenario
from bridge.match.steering import Steering
from casebase.formats.memory_file import FILE_NAME, MemoryFolder
from casebase.policies.base import Policy
from tests.service.mock_shims import TINY, Caller

BOT = {"team": 0, "ally": 0, "faction": "", "handicap": 0.0, "controller": "ai", "name": "AdaptiveAAI"}
ALICE = BOT | {"team": 1, "ally": 1, "controller": "human", "name": "Alice"}
KAIK = ALICE | {"controller": "ai", "name": "KAIK"}


@pytest.fixture
def contexts():
    return []


@pytest.fixture
def meet(contexts, tmp_path):
    """Plays a match in a new service that has the test's memory. Returns the answer to its hello."""

    class Noting(Policy):
        knows_difficulty = True

        def decide(self, situation):
            contexts.append(self.context)

    def play(*others, flags=(), result="loss", **hello):
        options = MatchOptions(**{"policy": Noting, "memory": tmp_path, **dict(flags)})
        steering = Steering.of(options, options.memory)
        caller = Caller(
            Lobby(
                our_seat(options.policy, steering, Scenario()), None, print, flags=steering.wishes
            ).dispatcher
        )
        welcome = caller.hello(teams=[BOT, *(others or [ALICE])], **hello)
        assert "say" not in caller.observe(hello.get("frame", 0))
        caller.end(1000, result)
        return welcome

    return play


@pytest.mark.parametrize(
    ("flags", "hello", "expected"),
    [
        ({}, {}, ("win", 0, 0, "auto")),
        ({}, {"options": {"difficulty": "auto", "strength": "auto", "play_out": "5"}}, ("win", 0, 5, "auto")),
        ({"goal": "win"}, {"options": {"difficulty": "auto"}}, ("win", 0, math.inf, None)),
        ({}, {"options": {"difficulty": "Easy"}}, ("win", 0, 0, 25)),
        ({}, {"options": {"difficulty": "easy", "strength": "60", "play_out": "8"}}, ("win", 0, 8, 60)),
        ({}, {"options": {"difficulty": "hard"}, "goal": "lose", "target": "-20"}, ("win", 0, 0, 75)),
        ({}, {"target": "-20"}, ("tie", -20, math.inf, None)),
        ({}, {"target": "-20", "options": {"play_out": "0"}}, ("tie", -20, 0, None)),
        ({"difficulty": "expert"}, {}, ("win", 0, 0, 100)),
        ({"difficulty": "expert"}, {"goal": "win"}, ("win", 0, math.inf, None)),
        ({"difficulty": "expert", "play_out": 9}, {"options": {"difficulty": "beginner"}}, ("win", 0, 9, 0)),
    ],
)
def test_the_aim_comes_from_the_options_and_then_the_flags(meet, contexts, flags, hello, expected):
    meet(flags=flags, **hello)
    assert (contexts[0].goal, contexts[0].target, contexts[0].play_out, contexts[0].difficulty) == expected


@pytest.mark.parametrize(
    ("enemy", "flags", "options", "sight"),
    [
        (ALICE, {}, {}, "own"),
        (KAIK, {}, {}, "all"),
        (ALICE, {}, {"difficulty": "hard"}, "own"),
        (ALICE, {"sight": "all"}, {}, "all"),
        (ALICE, {}, {"sight": "all"}, "all"),
        (KAIK, {"sight": "all"}, {"sight": "own"}, "own"),
    ],
)
def test_it_plays_a_human_to_win_with_its_own_sight_and_says_so(meet, contexts, enemy, flags, options, sight):
    said = meet(enemy, flags=flags, options=options)["say"]
    assert contexts[0].sight == sight
    assert said[1].startswith({"own": "Sight: only what its team", "all": "Sight: the whole map"}[sight])


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("difficulty", "brutal"),
        ("strength", "101"),
        ("play_out", "nan"),
        ("sight", "some"),
        ("memory", "/tmp"),
    ],
)
def test_a_bad_option_is_named(meet, key, value):
    refusal = meet(options={key: value})
    assert refusal["code"] == "option"
    assert refusal["reason"].startswith(f"the AI option {key} is {value!r}. Use ")


def test_an_opponent_is_remembered_by_name(meet, contexts):
    meet()
    assert meet(KAIK, result="win")["say"][-1] == "Memory: 0 earlier matches against KAIK."
    assert meet()["say"][-1] == "Memory: 1 earlier match against Alice."
    assert [(each.opponent, each.outcome) for each in contexts[-1].memory] == [
        ("Alice", "loss"),
        ("KAIK", "win"),
    ]


@pytest.mark.parametrize(
    ("others", "hello", "cause"),
    [
        ([ALICE], {"options": {"memory": "off"}}, ""),
        ([ALICE], {"frame": 1270}, "joined in mid-match"),
        ([ALICE | {"handicap": 0.5}], {}, "handicap"),
        ([ALICE, KAIK | {"team": 2}], {}, "no duel"),
    ],
)
def test_only_a_whole_fair_duel_is_remembered(meet, tmp_path, others, hello, cause):
    said = meet(*others, **hello)["say"]
    assert (cause in said[0], said[-1]) == (True, "Memory: off.")
    assert MemoryFolder(tmp_path).encounters() == ()


@pytest.mark.parametrize("goal", ["win", "tie"])
def test_a_match_that_was_left_is_not_remembered(meet, tmp_path, goal):
    meet(goal=goal, result="released")
    assert MemoryFolder(tmp_path).encounters() == ()


def test_a_memory_that_is_damaged_meanwhile_does_not_stop_the_policy(stand_for, tmp_path):
    stand = stand_for(memory=tmp_path)
    (tmp_path / FILE_NAME).write_text("{")
    welcome = stand.caller().hello()
    assert welcome["parameters"] == {"MAX_SCOUTS": 5}
    assert "not a readable memory" in welcome["say"][0]


def test_a_game_that_install_made_ready_is_recorded_under_its_own_name(stand):
    stand.caller().hello(game=f"{TINY.game} for AdaptiveAAI")
    stand.caller().observe(0)
    stand.caller().end(1, "win")
    assert stand.recording().arena.game == TINY.game
