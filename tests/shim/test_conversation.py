"""What the real shim says, and when an answer takes effect."""

import math
import time

import msgpack
import numpy as np
import pytest

from bridge.engine.plugin import generated_headers
from bridge.mock import shim as mock
from bridge.service.protocol import WIRE_UNIT
from casebase.domain.arena import Arena
from casebase.domain.parameters import DEFAULT_STRATEGY, PARAMETERS
from tests.shim.driver import CHIEF, MINE, PATIENT, TANK

pytestmark = pytest.mark.shim

# The mock fills these from a world of its own.
OF_THE_WORLD = {"teams", "builds", "unit_types", "sight", "stock"}


def test_the_mock_says_what_the_real_shim_says(engine, service):
    engine.place(3, TANK, 1, 700.5, 20.25, health=0.495)
    engine.place(40, MINE, 0, 64, 96, health=0.001, built=0)
    engine.join(service=service.address, wait_ms=PATIENT, parameters="MAX_SCOUTS:7")
    engine.run(127)
    hello = service.expect("hello", 0)
    service.welcome()
    first = service.expect("observation", 0)
    service.reply(0, AIRCRAFT_RATIO=0.5)
    second = service.expect("observation", 127)
    engine.tell("release", 0, 2)
    end = service.expect("end", 127)

    units = [
        (3, TANK, 1, 50, 1, 700.5, 20.25),
        (10, CHIEF, 0, 100, 1, 100, 200),
        (11, CHIEF, 1, 100, 1, 1900, 800),
        (40, MINE, 0, 1, 0, 64, 96),
    ]
    strategy, income = {**DEFAULT_STRATEGY, "MAX_SCOUTS": 7}, [2.5, 30.0, 5.0, 60.0]
    mocked = [
        mock.hello(Arena.from_fields(hello), strategy),
        mock.observation(0, units, income),
        mock.observation(127, units, income, strategy | {"AIRCRAFT_RATIO": 0.5}),
        mock.end(127, "team_died"),
    ]
    for real, message in zip([hello, first, second, end], mocked, strict=True):
        imitation = msgpack.unpackb(mock.pack(message))
        assert imitation.keys() == real.keys() or real is end  # an end may leave out the last state
        for key in imitation.keys() - OF_THE_WORLD:
            assert imitation[key] == real[key], key


def test_the_hello_describes_the_match(engine, service):
    engine.join(1, service=service.address, goal="tie", target="-5")
    engine.run(0)
    hello = service.expect("hello", 0)
    keys = ("game", "map", "width", "height", "team", "allies", "enemies", "commanders", "goal", "target")
    expected = ["Fake Game 1", "Fake Map 1", 2048, 1024, 1, [1], [0], [CHIEF], "tie", "-5"]
    assert [hello[key] for key in keys] == expected
    assert {kind["name"]: (kind["role"], kind["level"]) for kind in hello["unit_types"]} == {
        "chief": ("builder", 0),
        "mine": ("extractor", 1),
        "yard": ("factory", 1),
        "tank": ("assault", 1),
        "buggy": ("raider", 1),
        "mortar": ("artillery", 1),
        "mason": ("builder", 1),
        "works": ("factory", 2),
        "titan": ("assault", 2),
    }


def test_the_hello_has_the_builds_and_each_types_strength(engine, service):
    engine.join(service=service.address)
    engine.run(0)
    hello = service.expect("hello", 0)
    assert f'kPluginBuild[] = "{hello["builds"].pop("plugin")}"' in generated_headers()["protocol.inc"]
    assert hello["builds"] == {
        "engine": "106.0 Fake",
        "engine_name": "Spring 106",
        "game": "fffffffe",
        "map": "00000abc",
    }
    figures = [
        [kind[key] for key in ("damage", "build_time", "build_power", "sight")]
        for kind in hello["unit_types"]
    ]
    assert figures[:2] == [[50 * 3 * 2 / 4, 600, 300, 450], [0, 1200, 0, 450]]


def test_the_hello_has_the_lineup_and_nothing_else_of_the_start_script(engine, service):
    script = """// a lobby's comment; [TEAM1] {
    [game] { MyPasswd=secret; /* [TEAM1] {} */
      [PLAYER0] { Name=Watcher; Team=0; Spectator=1; }
      [Player3] { name = "[x]Ann; {B}" ; team=4; Password=secret; }
      [AI0] { ShortName=AdaptiveAAI; Team=0; [OPTIONS] { team=9; } }
      [AI1] { ShortName=Simple; Team=9; } [AI2] { ShortName=KAIK; Team=10; }
      [TEAM0] {} [TEAM10] {} [TEAM4] {} [TEAM9] {} [TEAM11] {}
      [RESTRICT] { Unit0=yard; Limit0=0; Unit1=tank; Limit1=5; Unit2=absent; Limit2=0; }
    }"""
    engine.tell("script", script.replace("\n", "|"))
    engine.join(service=service.address)
    engine.run(0)
    hello = service.expect("hello", 0)
    keys = ("team", "ally", "faction", "handicap", "controller", "name")
    assert [tuple(team[key] for key in keys) for team in hello["teams"]] == [
        (0, 0, "red", 0, "ai", "AdaptiveAAI"),
        (1, 1, "blue", 0, "human", "[x]Ann; {B}"),
        (2, 2, "red", 0.5, "lua_ai", "Simple"),
        (3, 3, "red", 0, "ai", "KAIK"),
        (4, 4, "red", 0, "", ""),
    ]
    assert hello["disabled"] == [3]
    assert b"secret" not in msgpack.packb(hello)


@pytest.mark.parametrize(("referee", "ours"), [(1, [53, 63, 61]), (0, [21, 21, 21])])
def test_an_observation_says_who_sees_each_unit(engine, service, opened, referee, ours):
    engine.tell("rule", "spring_cbr_referee", referee)
    for unit, team, sense in ((12, 0, "s"), (13, 1, "s"), (14, 0, "r"), (15, 1, "r")):
        engine.place(unit, TANK, team, 500, 500)
        engine.tell("notice", 1 - team, unit, sense)
    service.reply(0)
    engine.run(127)
    sight = list(service.expect("observation", 127)["sight"])
    assert (sight[0::2], sight[1::2]) == (ours, [58, 63, 62])


def test_walls_and_wildlife_come_apart_and_the_end_has_the_last_state(engine, service, opened):
    engine.place(12, MINE, 1, 1500, 500)
    engine.tell("neutral", 12)
    engine.place(5, TANK, 2, 1000, 500)
    engine.place(11, CHIEF, 1, 1800, 800, health=0.25)
    engine.tell("rule", "spring_cbr_ended", 2)
    engine.run(1)
    end = service.expect("end", 1)
    assert np.frombuffer(end["units"], WIRE_UNIT)[["id", "health"]].tolist() == [(10, 100), (11, 25)]
    assert np.frombuffer(end["neutral"], WIRE_UNIT)[["id", "team"]].tolist() == [(5, 2), (12, 1)]
    assert (len(end["sight"]), end["income"], end["stock"]) == (2, [2.5, 30, 5, 60], [100, 700, 200, 1400])


def test_an_observation_sees_through_the_fog_that_the_hosted_ai_keeps(engine, service, opened):
    engine.place(12, TANK, 1, 1500, 500)
    engine.place(13, TANK, 2, 1000, 500)  # wildlife: its team has no builder
    service.reply(0, MAX_SCOUTS=9)
    engine.run(127)
    units = np.frombuffer(service.expect("observation", 127)["units"], WIRE_UNIT)
    assert units[["id", "team", "x"]].tolist() == [(10, 0, 100), (11, 1, 1900), (12, 1, 1500)]
    assert engine.log() == ["first turn 0", "turn 0", "plays 127 MAX_SCOUTS 9"]


def test_the_opening_applies_at_once_and_an_answer_at_the_next_observation(engine, service):
    engine.join(service=service.address, wait_ms=PATIENT)
    engine.run(400)
    service.expect("hello", 0)
    service.welcome(MAX_SCOUTS=1)
    for frame, scouts in ((0, 2), (127, 3), (254, 5), (381, 6)):
        assert service.expect("observation", frame)["missed"] == 0
        service.reply(frame, MAX_SCOUTS=scouts)
    assert [(frame, value) for frame, _, value in engine.changes()] == [(0, 1), (127, 2), (254, 3), (381, 5)]


def test_a_shim_that_does_not_wait_also_keeps_to_the_observation_frames(engine, service):
    engine.join(service=service.address)
    engine.run(0)
    service.expect("hello", 0)
    service.expect("observation", 0)
    service.welcome(MAX_SCOUTS=1)
    service.reply(0, MAX_DEFENCES=2)
    time.sleep(0.1)  # the hard case is that both have arrived; the test also holds if they have not
    engine.run_until(lambda: len(engine.changes()) == 2, service.receive)
    frames = {name: frame for frame, name, _ in engine.changes()}
    assert frames["MAX_DEFENCES"] in range(127, engine.frame + 1, 127)
    assert frames["MAX_SCOUTS"] <= 15 or frames["MAX_SCOUTS"] % 127 == 0


@pytest.mark.parametrize(("sent", "bound"), [(1e30, "high"), (math.inf, "high"), (-(2**40), "low")])
def test_every_parameter_is_clamped(engine, service, opened, sent, bound):
    shared = {"SQUAD_SHARE": 0.5}  # or AAI would not be there to notice
    service.reply(0, **dict.fromkeys(PARAMETERS, sent) | shared)
    engine.run(127)
    limits = {name: getattr(parameter, bound) for name, parameter in PARAMETERS.items()} | shared
    assert service.expect("observation", 127)["parameters"] == limits
    assert DEFAULT_STRATEGY | {name: value for _, name, value in engine.changes()} == limits


def test_counts_are_rounded_and_nonsense_is_skipped(engine, service, opened):
    service.reply(0, MAX_SCOUTS=6.6, AIRCRAFT_RATIO=math.nan, NO_SUCH_THING=1)
    engine.run(127)
    assert engine.changes() == [(127, "MAX_SCOUTS", 7)]


def test_two_teams_keep_their_own_parameters(engine, service):
    for team in (0, 1):
        engine.join(team, service=service.address, wait_ms=PATIENT, parameters=f"MAX_DEFENCES:{team + 1}")
    engine.run(127)
    teams = {}
    for _ in range(6):
        message = service.receive(PATIENT / 2000)
        team = teams.setdefault(service.client, message.get("team"))
        if message["type"] == "hello":
            service.welcome()
        else:
            service.reply(message["frame"], MAX_SCOUTS=8 + team)
    assert engine.changes(0) == [(0, "MAX_DEFENCES", 1), (127, "MAX_SCOUTS", 8)]
    assert engine.changes(1) == [(0, "MAX_DEFENCES", 2), (127, "MAX_SCOUTS", 9)]


@pytest.mark.parametrize(
    ("ended", "winner", "result"), [(1, 0, "win"), (1, 1, "loss"), (1, -1, "draw"), (2, -1, "timeout")]
)
def test_the_games_own_end_is_the_result(engine, service, opened, ended, winner, result):
    engine.tell("rule", "spring_cbr_winner", winner)
    engine.tell("rule", "spring_cbr_ended", ended)
    engine.run(300)
    assert service.expect("end", 1)["result"] == result


@pytest.mark.parametrize("reason", [0, 1, 3, 4, 6])
def test_a_release_claims_no_result(engine, service, opened, reason):
    engine.tell("release", 0, reason)
    assert service.expect("end", 0)["result"] == "released"
