import time

import zmq

from bridge.service.listener import Idleness
from tests.addresses import private_address
from tests.lobby.running import DEADLINE


def test_a_silent_caller_keeps_a_service_until_it_hangs_up():
    now, address = 0, private_address()
    with zmq.Context() as context, context.socket(zmq.ROUTER) as server:
        idleness = Idleness(server, lambda: now)
        server.bind(address)
        now = 50
        assert idleness.seconds == 50
        with context.socket(zmq.DEALER) as caller:
            caller.connect(address)
            caller.send(b"hello")
            assert server.poll(1000 * DEADLINE)
            now = 10_000
            assert idleness.seconds == 0
            now = 20_000
            assert idleness.seconds == 0
        deadline = time.monotonic() + DEADLINE
        while not idleness.seconds:
            assert time.monotonic() < deadline
            now += 1
        assert idleness.seconds == 1
        context.destroy(linger=0)
