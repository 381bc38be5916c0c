"""What becomes of a lobby's match: its goal, its outcome and its recording."""

import gc
import os
import resource
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from bridge.lobby.matches import SILENT_SECONDS, Lobby
from bridge.mock import shim
from casebase.domain.outcomes import Goal
from casebase.formats.casebase_file import BUNDLED
from casebase.formats.recording.reader import load_recording
from casebase.formats.recording.writer import OBSERVATIONS_PER_BLOCK
from tests.seats import under
from tests.service.mock_shims import OURS, THEIRS, TINY, Caller, Counting, observation

BOTH = [OURS, THEIRS]


@pytest.mark.parametrize(
    ("seen", "result", "outcome"),
    [
        ([BOTH], "win", "win"),
        ([BOTH], "loss", "loss"),
        ([BOTH], "draw", "draw"),
        ([BOTH], "timeout", "timeout"),
        ([BOTH], "team_died", "loss"),
        ([BOTH, [THEIRS]], "win", "win"),  # the game's own word counts first
        ([BOTH], "released", None),
        ([BOTH], None, None),
        ([BOTH, [OURS]], "released", "win"),
        ([BOTH, [THEIRS]], None, "loss"),
        ([BOTH, [OURS], []], "released", "win"),
        ([BOTH, []], "released", None),
        ([BOTH, [OURS], BOTH], "released", None),  # it was rebuilt
        ([[OURS], [OURS]], "released", None),  # the enemy never had one
    ],
)
def test_an_outcome_needs_proof(stand, seen, result, outcome):
    caller = stand.caller()
    caller.hello()
    for index, units in enumerate(seen):
        caller.observe(127 * index, units)
    if result:
        caller.end(1000, result)
    stand.lobby.dispatcher.expire(0)
    recording = stand.recording()
    assert stand.closed[0].outcome == (recording.ending and recording.ending.outcome) == outcome
    assert len(recording.observations) == len(seen)


@pytest.mark.parametrize(
    ("flags", "goal", "target", "expected"),
    [
        ((Goal.LOSE, 0), "", "", ("lose", 0)),
        ((Goal.TIE, 5), "auto", "auto", ("tie", 5)),
        ((Goal.TIE, 5), "Win", "auto", ("win", 0)),
        ((Goal.TIE, 5), "auto", "0", ("tie", 0)),
        ((Goal.TIE, 5), "tie", "", ("tie", 5)),
        ((Goal.WIN, 0), "", "-10", ("tie", -10)),
        ((Goal.WIN, 0), "lose", "-10", ("lose", 0)),
    ],
)
def test_the_ai_options_win_over_the_flags(stand_for, flags, goal, target, expected):
    stand = stand_for(goal=flags[0], target=flags[1])
    stand.caller().hello(goal=goal, target=target)
    stand.caller().observe(0)
    stand.caller().end(1, "draw")
    assert (stand.recording().ours.goal, stand.recording().ours.target) == expected


def test_a_silent_match_is_closed_and_may_come_back(stand):
    paused, lively = stand.caller("paused"), stand.caller("lively")
    for caller in (paused, lively):
        caller.hello()
        caller.observe(0)
    stand.now = SILENT_SECONDS - 1
    lively.observe(127)
    stand.lobby.tend()
    assert stand.closed == []

    stand.now = SILENT_SECONDS
    stand.lobby.tend()
    assert [(match.match, match.outcome) for match in stand.closed] == [(1, None)]
    assert paused.observe(127)["code"] == "unknown_match"
    paused.hello(frame=254)
    paused.observe(254)
    paused.end(300, "win")
    assert [stand.recording(index).observations.frames.tolist() for index in (0, 1)] == [[0], [254]]
    assert "joined at 0:08" in stand.recording(1).ending.detail


def test_a_match_without_an_observation_leaves_no_file(stand):
    stand.caller().hello()
    stand.caller().end(0, "win")
    assert (stand.closed[0].outcome, list(stand.folder.iterdir())) == (None, [])


def test_a_maps_name_cannot_lead_out_of_the_folder(stand):
    stand.caller().hello(replace(TINY, map="../../é\n" + "x" * 500))
    stand.caller().observe(0)
    stand.caller().end(1, "win")
    assert list(stand.folder.iterdir()) == [Path(stand.closed[0].recording)]


def test_a_case_base_of_another_game_leaves_a_recording_without_a_policy(stand_for):
    stand = stand_for(casebase=BUNDLED)
    assert stand.caller().hello()["parameters"] == {}
    assert stand.caller().observe(0)["parameters"] == {}
    stand.caller().end(1, "win")
    assert "without a policy" in stand.said[1]
    assert "differ from those of Tiny 1" in stand.said[1]
    assert (stand.recording().ours.policy, stand.recording().ending.outcome) == ("none", "win")


@pytest.mark.parametrize("fault", ["raises", "exits", "cites nonsense"])
def test_a_failing_policy_stops_neither_its_match_nor_another(stand_for, fault):
    stand = stand_for("Fragile")
    unlucky, other = stand.caller("unlucky"), stand.caller("other")
    unlucky.hello(replace(TINY, map=fault))
    other.hello()
    for frame, scouts in ((127, 6), (254, 7)):
        assert unlucky.observe(frame)["parameters"] == {}
        assert other.observe(frame)["parameters"] == {"MAX_SCOUTS": scouts}
        stand.lobby.tend()
    assert sum("Match 1: the policy failed" in line and "Traceback" in line for line in stand.said) == 1
    unlucky.end(300, "loss")
    assert (len(stand.recording().observations), stand.recording().ending.outcome) == (2, "loss")


@contextmanager
def room_for(size):
    """No file can grow beyond this size, as on a disk that is full. Python ignores the signal."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_cuts_a_recording_short_and_stops_no_match(stand):
    early, late = stand.caller("early"), stand.caller("late")
    early.hello()
    for frame in range(OBSERVATIONS_PER_BLOCK):
        early.observe(frame)
    (file,) = stand.folder.iterdir()
    with room_for(file.stat().st_size + 20):
        replies = [early.observe(100 + frame) for frame in range(2 * OBSERVATIONS_PER_BLOCK)]
    with room_for(0):
        replies += [late.hello(), late.observe(0)]
    early.end(999, "win")  # there is room again, but a block is missing

    assert {reply["type"] for reply in replies} == {"welcome", "reply"}
    assert replies[-1]["parameters"] == {"MAX_SCOUTS": 6}
    assert [line[:7] for line in stand.said if "not recorded further" in line] == ["Match 1", "Match 2"]
    assert stand.closed[0].outcome == "win"
    assert (len(stand.recording().observations), stand.recording().ending) == (OBSERVATIONS_PER_BLOCK, None)


def test_a_folder_that_cannot_be_written_stops_no_match(stand):
    stand.folder.write_text("now a file")
    stand.caller().hello()
    assert stand.caller().observe(0)["parameters"] == {"MAX_SCOUTS": 6}
    assert "not recorded further" in stand.said[-1]


def test_memory_and_open_files_stay_flat_over_a_thousand_matches(tmp_path):
    lobby = Lobby(under("tests.service.mock_shims:Counting"), tmp_path, lambda message: None)
    hellos = [shim.pack(shim.hello(replace(TINY, map=f"Map {number}"))) for number in range(64)]
    report = shim.pack(observation(0))

    def play_64_at_once(round):
        callers = [Caller(lobby.dispatcher, (round, number)) for number in range(64)]
        for caller, hello in zip(callers, hellos, strict=True):
            caller.say(hello)
        assert all(caller.say(report)["parameters"] == {"MAX_SCOUTS": 6} for caller in callers)
        assert len(lobby.dispatcher) == 64
        for caller in callers[::2]:  # the others vanish
            caller.end(1, "win")
        lobby.tend(0)
        for file in tmp_path.iterdir():
            file.unlink()

    def usage():
        gc.collect()
        # The interpreter's own cache of attribute names holds up to 4,096 strings.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        return sys.getallocatedblocks(), len(os.listdir("/proc/self/fd"))  # noqa: PTH208

    play_64_at_once(0)
    blocks, files = usage()
    for round in range(1, 17):
        play_64_at_once(round)
    assert usage()[0] - blocks < 500, "a leak would leave an object for each of the 1,024 matches"
    assert usage()[1] <= files


def test_a_bot_of_protocol_1_is_told_to_install_again(stand):
    refusal = stand.caller().hello(version=1)
    # That shim reads these four fields of an error, whatever its version.
    assert (refusal["type"], refusal["frame"], refusal["code"]) == ("error", -1, "version")
    assert "run `spring-cbr install` again" in refusal["reason"]
    assert len(stand.lobby.dispatcher) == 0


def test_a_full_disk_is_not_blamed_on_the_policy(stand_for, tmp_path):
    stand = stand_for("Noting", memory=tmp_path / "memory")
    stand.caller().hello()
    stand.caller().observe(0)
    with room_for(0):
        stand.caller().end(1, "win")
    assert "Match 1 is not remembered" in "".join(stand.said)
    assert "policy failed" not in "".join(stand.said)
    assert stand.closed[0].outcome == "win"


def test_a_recording_is_never_overwritten(stand, monkeypatch):
    monkeypatch.setattr(time, "strftime", lambda pattern: "the-same-second")
    for result in ("win", "loss"):
        stand.caller().hello()
        stand.caller().observe(0)
        stand.caller().end(1, result)
    assert [stand.recording(index).ending.outcome for index in (0, 1)] == ["win", "loss"]


@pytest.mark.parametrize(("third_ally", "has_fitness"), [(1, True), (2, False)])
def test_a_match_of_three_sides_has_no_fitness_and_says_so(arena, tmp_path, third_ally, has_fitness):
    shown, teams = [], shim.hello(arena)["teams"]
    lobby = Lobby(under("pooled"), tmp_path, print, lambda match, decision: shown.append(decision))
    caller, chief = Caller(lobby.dispatcher), arena.commanders[0]
    welcome = caller.hello(arena, teams=[*teams, teams[1] | {"team": 2, "ally": third_ally}], enemies=[1, 2])
    for frame in range(0, 20_000, 127):
        caller.observe(frame, [(team, chief, team, 100, 1, 99.0, 99.0) for team in range(3)])
    caller.end(20_000, "win")
    assert ("has no fitness" in "".join(welcome["say"])) != has_fitness
    for decisions in (shown, load_recording(next(tmp_path.iterdir())).decisions):
        assert any(decision.fitness is not None for decision in decisions) == has_fitness


def test_a_slow_policy_holds_up_no_other_match_and_a_hanging_one_is_dropped(tmp_path):
    go_on = threading.Event()

    class Slow(Counting):
        def decide(self, situation):
            if situation.frame == 127 and self.context.arena.map != "Quick":
                (go_on if self.context.arena.map == "Slow" else threading.Event()).wait(60)
            return super().decide(situation)

    lobby = Lobby(under(Slow, policy_timeout=3), None, (said := []).append)
    stuck, slow, quick = callers = [Caller(lobby.dispatcher, name) for name in ("Stuck", "Slow", "Quick")]
    for caller, name in zip(callers, ("Stuck", "Slow", "Quick"), strict=True):
        caller.hello(replace(TINY, map=name))
    assert [caller.observe(127)["parameters"] for caller in callers] == [{}, {}, {"MAX_SCOUTS": 6}]
    go_on.set()
    while not any("Match 1: the policy failed" in line for line in said):
        time.sleep(0.05)
        lobby.tend()
    assert slow.observe(254)["parameters"]["MAX_SCOUTS"] >= 6
    assert (stuck.observe(254)["parameters"], quick.observe(254)["parameters"]) == ({}, {"MAX_SCOUTS": 7})
    assert sum("policy failed" in line for line in said) == 1
    lobby.dispatcher.expire(0)
