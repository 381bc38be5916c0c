import signal
from contextlib import contextmanager
from pathlib import Path

import msgpack
import zmq

from bridge.mock import shim
from casebase.formats.recording.reader import load_recording
from tests.addresses import private_address
from tests.lobby.running import DEADLINE, serving
from tests.service.mock_shims import TINY, observation

COUNTING = ("--policy", "tests.service.mock_shims:Counting")


@contextmanager
def shim_at(address):
    with zmq.Context() as context, context.socket(zmq.DEALER) as client:
        client.linger, client.rcvtimeo = 0, 1000 * DEADLINE
        client.connect(address)

        def ask(message):
            client.send(shim.pack(message))
            return None if message["type"] == "end" else msgpack.unpackb(client.recv())

        yield ask


def test_a_match_outlives_a_restart_of_the_service_and_both_parts_are_kept(command, tmp_path):
    address = private_address()
    with shim_at(address) as ask:
        with serving(command, tmp_path, *COUNTING, "--target", -5, address=address) as service:
            ask(shim.hello(TINY))
            assert ask(observation(0))["parameters"] == {"MAX_SCOUTS": 6}
            (before,) = service.stop(signal.SIGTERM)
        with serving(command, tmp_path, *COUNTING, "--record", tmp_path / "a b", address=address) as service:
            assert ask(observation(127))["code"] == "unknown_match"
            assert ask(shim.hello(TINY, {"MAX_SCOUTS": 6}, 254))["parameters"] == {"MAX_SCOUTS": 7}
            ask(observation(254))
            ask(shim.end(300, "team_died"))
            ask(observation(381))  # its answer shows that the end has been read
            (after,) = service.stop(signal.SIGINT)

    first, second = (Path(match["recording"]) for match in (before, after))
    assert (first.parent, second.parent) == (tmp_path / "data/spring-cbr/recordings", tmp_path / "a b")
    assert (before["outcome"], after["outcome"]) == (None, "loss")
    recording = load_recording(first)
    assert (len(recording.observations), len(recording.decisions), recording.ending) == (1, 2, None)
    assert (recording.ours.goal, recording.ours.target) == ("tie", -5)
    assert load_recording(second).ending.frames == 300


def test_a_folder_that_cannot_hold_recordings_is_refused_at_the_start(cli, tmp_path):
    (tmp_path / "file").touch()
    arguments = ("--policy", "none", "--address", private_address(), "--record", "file/games")
    message = cli("serve", *arguments, status=2).stderr
    assert message.startswith("error: cannot record into")
    assert "--no-record" in message


def test_the_service_remembers_unless_it_is_told_not_to(command, tmp_path):
    address, said = private_address(), []
    for flags in ([], [], ["--no-memory"]):
        with shim_at(address) as ask, serving(command, tmp_path, *COUNTING, *flags, address=address):
            said.append(ask(shim.hello(TINY))["say"][-1])
            ask(observation(0))
            ask(shim.end(300, "win"))
            ask(observation(381))  # its answer shows that the end has been read
    assert [line[:9] for line in said] == ["Memory: 0", "Memory: 1", "Memory: o"]
