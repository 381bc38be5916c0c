"""A user's policy can damage nothing but its own play."""

import asyncio
import math
import threading
import time

import numpy as np
import pytest

import spring_cbr
from casebase.formats.recording.reader import load_recording


def answering(answer):
    class Given(spring_cbr.Policy):
        def decide(self, situation):
            return answer(situation)

    return Given


def reachable(value, seen):
    """Every plain value that a policy could dig out of this one."""
    if id(value) in seen or isinstance(value, np.ndarray | type):
        return
    seen[id(value)] = value
    if isinstance(value, dict):
        yield from (item for item in value.items() if isinstance(item[1], int | float))
        value = list(value.values())
    if isinstance(value, list | tuple) or hasattr(value, "__dict__"):
        for part in value if isinstance(value, list | tuple) else vars(value).values():
            yield from reachable(part, seen)
    else:
        yield value


def test_a_policy_can_reach_neither_the_seed_nor_the_opponents_parameters(tmp_path):
    (theirs := tmp_path / "theirs.toml").write_text("AIRCRAFT_RATIO = 0.777")
    found = []

    class Curious(spring_cbr.Policy):
        def decide(self, situation):
            found.extend(reachable((self, situation), {}))

    spring_cbr.play_mock(policy=Curious, seed=987654321, opponent=theirs, target=12.5, max_minutes=0.2)
    assert 12.5 in found, "the search does reach the context's values"
    assert ("AIRCRAFT_RATIO", 0.2) in found
    assert not [value for value in found if "987654321" in str(value) or "0.777" in str(value)]


@pytest.mark.parametrize(
    "cases", [[3, 17], [{"weight": math.nan}], [{"game": "\ud800"}], [{"frame": 2**70}], "abc"]
)
def test_cases_that_cannot_be_stored_are_the_policys_error(tmp_path, cases):
    with pytest.raises(RuntimeError, match="cases cannot be recorded"):
        spring_cbr.play_mock(
            policy=answering(lambda _: spring_cbr.Choice({}, cases=cases)),
            record=tmp_path / "m.cbr",
            max_minutes=1,
        )
    assert spring_cbr.load_recording(tmp_path / "m.cbr").outcomes()["outcome"][0] == "policy_failed"


def test_a_reason_that_is_not_text_is_stored_escaped(tmp_path):
    policy = answering(lambda _: spring_cbr.Choice({}, "half \ud800"))
    spring_cbr.play_mock(policy=policy, record=tmp_path / "m.cbr", max_minutes=0.1)
    assert load_recording(tmp_path / "m.cbr").decisions[0].reason == "half \\ud800"


def test_writing_into_an_observation_leaves_the_recording_true(tmp_path):
    def scribble(situation):
        if situation.observation:
            situation.observation.units["x"] = 0
            situation.observation.income[:] = 0
            situation.summary.frames[:] = 5

    for name, policy in (("clean", "none"), ("scribbled", answering(scribble))):
        spring_cbr.play_mock(policy=policy, record=tmp_path / name, max_minutes=1)
    clean, scribbled = (spring_cbr.load_recording(tmp_path / name) for name in ("clean", "scribbled"))
    assert clean.units().equals(scribbled.units())
    assert clean.observations().equals(scribbled.observations())


def spin(situation):
    while True:
        pass


def cancel(situation):
    raise asyncio.CancelledError


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (spin, "in spin(?s:.*)no answer in 0.3 s"),
        (lambda _: time.sleep(20), "no answer"),
        (cancel, "CancelledError"),
    ],
)
def test_a_policy_that_hangs_or_is_cancelled_is_dropped_and_the_match_ends(tmp_path, fault, message):
    with pytest.raises(RuntimeError, match=message):
        spring_cbr.play_mock(
            policy=answering(fault), policy_timeout=0.3, record=tmp_path / "m.cbr", max_minutes=1
        )
    assert spring_cbr.load_recording(tmp_path / "m.cbr").outcomes()["outcome"][0] == "policy_failed"


def test_an_endless_loop_does_not_outlive_its_match():
    threads = []
    with pytest.raises(RuntimeError):
        spring_cbr.play_mock(
            policy=answering(lambda s: spin(threads.append(threading.current_thread()))), policy_timeout=0.2
        )
    threads[0].join(30)
    assert not threads[0].is_alive()
