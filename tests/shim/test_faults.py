"""Whatever the service does, the hosted AI plays on with its last parameters."""

import math
import random
import signal
import time
from contextlib import closing

import msgpack
import numpy as np
import pytest

from bridge.lobby.matches import Lobby
from bridge.protocol_constants import MAX_REPLY_BYTES, PROTOCOL_VERSION
from bridge.service import protocol
from bridge.service.listener import Listener
from casebase.formats.recording.reader import load_recording
from casebase.policies.base import Policy
from tests.addresses import private_address
from tests.seats import under
from tests.shim.driver import TANK, ScriptedService

pytestmark = pytest.mark.shim

NO_ANSWER = "no answer from the service; playing on with the last parameters"
GOOD = {"type": "reply", "version": PROTOCOL_VERSION, "frame": 0, "parameters": {"MAX_DEFENCES": 1}}
BAD_REPLIES = [
    b"",
    b"\xc1",
    b"\xdf\xff\xff\xff\xff",  # a map of four billion entries
    b"\xdb\xff\xff\xff\xff",  # a string as long
    b"\x91" * 5000,
    *(msgpack.packb(GOOD)[:length] for length in range(1, len(msgpack.packb(GOOD)))),
    *map(msgpack.packb, (None, 7, "reply", [GOOD], {1: 2})),
    *(msgpack.packb({key: GOOD[key] for key in GOOD if key != missing}) for missing in GOOD),
    *(
        msgpack.packb(GOOD | wrong)
        for wrong in (
            {"type": "hello"},
            {"type": "error"},
            {"type": "welcome"},  # the shim has had its welcome
            {"version": PROTOCOL_VERSION + 1},
            {"frame": 127},  # not yet observed
            {"frame": -5},
            {"frame": 2**40},
            {"frame": "0"},
            {"parameters": [1]},
            {"parameters": {"MAX_DEFENCES": 1, "MAX_SCOUTS": "many"}},
        )
    ),
    *(random.Random(seed).randbytes(seed) for seed in range(200)),
]


class OneMoreScout(Policy):
    def decide(self, situation):
        return {"MAX_SCOUTS": situation.parameters["MAX_SCOUTS"] + 1} if situation.summary is None else None


def real_service(address, record=None, keys=None):
    lobby = Lobby(under(OneMoreScout), record, print)
    return lobby, Listener(address, lobby.dispatcher, keys)


def scouts(engine):
    return [value for _, name, value in engine.changes() if name == "MAX_SCOUTS"]


def test_bad_replies_change_nothing(engine, service, opened):
    engine.run(127)
    for payload in BAD_REPLIES:
        service.send(payload)
    service.reply(0, MAX_SCOUTS=9)
    assert service.expect("observation", 127)["missed"] == 0
    assert engine.changes() == [(127, "MAX_SCOUTS", 9)]


def test_a_repeated_reply_does_not_undo_a_later_one(engine, service, opened):
    engine.run(381)
    for frame, value in ((0, 2), (127, 3)):
        service.reply(frame, MAX_SCOUTS=value)
        service.expect("observation", frame + 127)
    service.reply(0, MAX_SCOUTS=2)
    service.reply(254)
    assert scouts(engine) == [2, 3]


def test_the_shim_calls_back_after_hanging_up_on_an_oversized_reply(engine, service):
    engine.join(service=service.address)
    engine.run(0)
    service.expect("hello", 0)
    service.send(msgpack.packb(GOOD | {"padding": bytes(MAX_REPLY_BYTES)}))

    def serve(timeout):
        if message := service.receive(timeout):
            service.reply(message["frame"], MAX_SCOUTS=9)
        return message

    engine.run_until(engine.changes, serve)
    assert [change[1:] for change in engine.changes()] == [("MAX_SCOUTS", 9)]


def test_a_refusal_is_logged_once(engine, service, opened):
    engine.run(127)
    for _ in range(3):
        service.refuse(0, "100%s wrong")
    assert engine.log().count("the service refused a message: 100%s wrong") == 1


def test_a_broken_unit_is_passed_on_for_the_service_to_judge(engine, service, opened):
    engine.place(12, TANK, 1, math.nan, 5, health=math.nan)
    service.reply(0)
    engine.run(127)
    unit = np.frombuffer(service.expect("observation", 127)["units"], protocol.WIRE_UNIT)[-1]
    assert (unit["health"], math.isnan(unit["x"])) == (0, True)


@pytest.mark.parametrize(("wait_ms", "first_turn"), [(0, 15), (200, 0)])
def test_an_absent_service_is_waited_for_once_at_most(engine, wait_ms, first_turn):
    engine.join(service=private_address(), wait_ms=wait_ms, parameters="MAX_SCOUTS:7")
    engine.run(50_000)  # more observations than the socket queues, and than could each be waited for
    assert {f"first turn {first_turn}", "turn 50000"} <= set(engine.log())
    assert engine.log().count(NO_ANSWER) == 1
    assert scouts(engine) == [7]


def test_a_slow_answer_is_counted_and_applied_at_a_later_observation(engine, service):
    engine.join(service=service.address, wait_ms=20)
    engine.run(254)
    assert NO_ANSWER in engine.log()
    service.expect("hello", 0)
    assert [service.expect("observation", frame)["missed"] for frame in (0, 127, 254)] == [1, 2, 3]
    service.welcome()
    service.reply(0, MAX_SCOUTS=9)
    engine.run_until(engine.changes, service.receive)
    assert engine.changes()[0][0] in range(381, engine.frame + 1, 127)


def test_a_wait_without_limit_outlasts_pauses_and_signals(engine, service):
    engine.join(service=service.address, wait_ms=-1)
    engine.run(127)
    service.expect("hello", 0)
    service.welcome()
    service.expect("observation", 0)
    for blow in (signal.SIGSTOP, signal.SIGCONT, *[signal.SIGUSR1] * 1200):
        engine.signal(blow)
        time.sleep(0.001)
    service.reply(0, MAX_SCOUTS=9)
    assert service.expect("observation", 127)["missed"] == 0
    assert engine.changes() == [(127, "MAX_SCOUTS", 9)]


def test_a_refusal_ends_a_wait_without_limit(engine, service):
    engine.join(service=service.address, wait_ms=-1)
    engine.run(0)
    service.expect("hello", 0)
    service.refuse(-1, "unreadable")
    assert "first turn 0" in engine.log()


def test_the_last_parameters_outlive_the_service(engine):
    with closing(ScriptedService()) as service:
        engine.join(service=service.address, wait_ms=20)
        engine.run(0)
        service.expect("hello", 0)
        service.welcome(MAX_SCOUTS=9)
        engine.run_until(engine.changes, service.receive)
    last = (engine.frame // 1000 + 3) * 1000
    engine.run(last)
    assert f"turn {last}" in engine.log()
    assert scouts(engine) == [9]


def test_a_restarted_service_takes_the_match_over(engine, tmp_path):
    address, folder = private_address(), tmp_path / "games"
    engine.join(service=address)
    for expected in (5, 6):
        lobby, listener = real_service(address, folder / str(expected))
        with listener:
            engine.run_until(lambda: expected in scouts(engine), listener.serve_once)  # noqa: B023
            lobby.dispatcher.expire(0)
    before, after = (load_recording(path) for path in sorted(folder.glob("*/*.cbr")))
    assert after.observations.frames[0] > before.observations.frames[-1]
    assert after.strategies[0][1]["MAX_SCOUTS"] == 5
    assert scouts(engine) == [5, 6]


def test_the_shim_speaks_curve_with_the_services_key_file(engine, tmp_path):
    keys = tmp_path / "my keys é"
    _, listener = real_service("tcp://127.0.0.1:*", keys=keys)
    with listener:
        engine.join(service=listener.address.removeprefix("tcp://"), keys=keys / "client.key")
        engine.run_until(engine.changes, listener.serve_once)
    assert scouts(engine) == [5]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"service": "nonsense://x"}, "nonsense://x"),
        ({"service": private_address(), "keys": "missing.key"}, "missing.key is not the client.key"),
    ],
    ids=["address", "keys"],
)
def test_a_bad_option_leaves_plain_aai(engine, options, cause):
    engine.join(**options)
    engine.run(1000)
    assert engine.log()[0].startswith("playing without the service: ")
    assert cause in engine.log()[0]
    assert engine.log()[1:] == ["first turn 0", "turn 0", "turn 1000"]
