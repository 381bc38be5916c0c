"""The service's socket, on loopback and local sockets only."""

import socket
import time
from contextlib import suppress
from pathlib import Path

import msgpack
import pytest
import zmq

from bridge.mock import shim
from bridge.protocol_constants import MAX_MESSAGE_BYTES
from bridge.service.addresses import check_address
from bridge.service.keys import load_or_create_keys
from bridge.service.listener import Listener
from casebase.domain.errors import UserError
from tests.addresses import private_address
from tests.service.mock_shims import TINY, observation

ANY_PORT = "tcp://127.0.0.1:*"
HELLO = shim.pack(shim.hello(TINY))


@pytest.fixture
def connect():
    context, clients = zmq.Context(), []

    def dealer(listener, keys=(), watch=0):
        """`watch` names the socket events that `client.get_monitor_socket()` will deliver."""
        clients.append(client := context.socket(zmq.DEALER))
        if keys:
            client.curve_serverkey, client.curve_publickey, client.curve_secretkey = keys
        if watch:
            client.get_monitor_socket(watch)
        client.connect(listener.address)
        return client

    yield dealer
    context.destroy(linger=0)


def serve_until_readable(listener, client):
    deadline = time.monotonic() + 60
    while not client.poll(1):
        assert time.monotonic() < deadline
        listener.serve_once(0.005)


def ask(listener, client, *parts):
    client.send_multipart(parts)
    serve_until_readable(listener, client)
    return msgpack.unpackb(client.recv())


def test_64_shims_at_once_each_get_their_own_answers(stand, connect):
    with Listener(private_address(), stand.lobby.dispatcher) as listener:
        clients = [connect(listener) for _ in range(64)]
        for number, client in enumerate(clients):
            client.send(HELLO)
            client.send(shim.pack(observation(number)))
        for number, client in enumerate(clients):
            for expected in (("welcome", 0), ("reply", number)):
                serve_until_readable(listener, client)
                reply = msgpack.unpackb(client.recv())
                assert (reply["type"], reply["frame"]) == expected


def test_callers_that_are_no_shims_do_not_disturb_one(stand, connect):
    with Listener(ANY_PORT, stand.lobby.dispatcher) as listener:
        client = connect(listener)
        assert ask(listener, client, HELLO)["type"] == "welcome"
        with socket.create_connection(("127.0.0.1", int(listener.address.rpartition(":")[2]))) as browser:
            browser.sendall(b"GET / HTTP/1.1\r\n\r\n" * 20)
        assert ask(listener, connect(listener), HELLO, HELLO)["code"] == "malformed"
        assert ask(listener, client, shim.pack(observation(0)))["type"] == "reply"


def test_a_long_message_gets_a_reason_and_a_vast_one_is_never_read(stand, connect):
    with Listener(ANY_PORT, stand.lobby.dispatcher) as listener:
        glutton = connect(listener, watch=zmq.EVENT_DISCONNECTED)
        glutton.send(bytes(2 * MAX_MESSAGE_BYTES + 1))
        serve_until_readable(listener, glutton.get_monitor_socket())
        assert stand.said == []
        assert ask(listener, connect(listener), bytes(MAX_MESSAGE_BYTES + 1))["code"] == "too_large"


def test_a_result_that_is_waiting_counts_when_the_service_stops(stand, connect):
    with Listener(private_address(), stand.lobby.dispatcher) as listener:
        client = connect(listener)
        ask(listener, client, HELLO)
        ask(listener, client, shim.pack(observation(0)))
        client.send(shim.pack(shim.end(5, "win")))
        stand.lobby.serve(listener, should_stop=lambda: bool(listener._socket.poll(60_000)))
    assert stand.recording().ending.outcome == "win"


@pytest.mark.parametrize("host", ["0.0.0.0", "*", "[::]", "192.0.2.1", "eth0", "127.0.0.1.example"])
def test_an_address_off_loopback_needs_keys(host):
    with pytest.raises(UserError, match="needs keys"):
        check_address(f"tcp://{host}:5927", has_keys=False)
    check_address(f"tcp://{host}:5927", has_keys=True)


def test_the_listener_checks_its_address_before_it_opens_a_socket(stand, monkeypatch):
    monkeypatch.setattr(zmq, "Context", lambda: pytest.fail("it went on to listen"))
    with pytest.raises(UserError, match="needs keys"):
        Listener("tcp://0.0.0.0:5927", stand.lobby.dispatcher)


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:1", "tcp://localhost:1", "tcp://[::1]:1", "ipc://@a"])
def test_a_local_address_needs_none(address):
    check_address(address, has_keys=False)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("udp://127.0.0.1:1", "not an address"),
        ("tcp://127.0.0.1", "not an address"),
        ("tcp://127.0.0.1:65536", "not an address"),
        ("ipc:///" + "é" * 54, "at most 107 bytes"),
    ],
)
def test_a_bad_address_is_explained(address, cause):
    with pytest.raises(UserError, match=cause):
        check_address(address, has_keys=False)


@pytest.mark.parametrize("address", [ANY_PORT, "ipc://my socket"])
def test_a_second_service_leaves_the_first_its_address(stand, connect, address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Listener(address, stand.lobby.dispatcher) as first:
        with pytest.raises(UserError, match="another --address"):
            Listener(first.address, stand.lobby.dispatcher)
        assert ask(first, connect(first), HELLO)["type"] == "welcome"


def test_a_local_socket_replaces_a_dead_one_but_no_file(stand, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind("dead")
    with Listener("ipc://dead", stand.lobby.dispatcher):
        pass
    Path("notes").write_text("mine")
    with pytest.raises(UserError, match="is a file"):
        Listener("ipc://notes", stand.lobby.dispatcher)
    assert Path("notes").read_text() == "mine"


@pytest.mark.parametrize("intruder", ["no key", "another client's key", "another server's key"])
def test_only_the_holder_of_the_clients_key_is_let_in(stand, connect, tmp_path, intruder):
    with Listener(ANY_PORT, stand.lobby.dispatcher, tmp_path / "keys") as listener:
        right = (tmp_path / "keys" / "client.key").read_bytes().split()
        wrong = {
            "no key": (),
            "another client's key": (right[0], *zmq.curve_keypair()),
            "another server's key": (zmq.curve_keypair()[0], *right[1:]),
        }
        stranger = connect(listener, wrong[intruder], watch=zmq.EVENT_DISCONNECTED)
        with suppress(zmq.Again):  # it has been turned away already
            stranger.send(HELLO, zmq.DONTWAIT)
        serve_until_readable(listener, stranger.get_monitor_socket())
        assert ask(listener, connect(listener, right), HELLO)["type"] == "welcome"
        assert len(stand.lobby.dispatcher) == 1


def test_keys_are_private_and_made_once(tmp_path):
    assert load_or_create_keys(tmp_path) == load_or_create_keys(tmp_path)
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes == {"client.key": 0o600, "server.key": 0o600}


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b"#" * 40 + b" " + b"#" * 40 + b" " + b"#" * 40, None])
def test_a_damaged_key_file_is_explained(tmp_path, content):
    load_or_create_keys(tmp_path)
    (tmp_path / "server.key").write_bytes(
        (tmp_path / "client.key").read_bytes() if content is None else content
    )
    with pytest.raises(UserError, match="does not hold a service's keys"):
        load_or_create_keys(tmp_path)
