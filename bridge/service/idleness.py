"""How long a service has had no caller. The bot of a paused match is silent, but still connected."""

import time
from collections.abc import Callable

import zmq
from zmq.utils.monitor import recv_monitor_message


class Idleness:
    def __init__(self, server: "zmq.Socket[bytes]", clock: Callable[[], float] = time.monotonic) -> None:
        """Make it before the socket is bound, so that it misses no caller."""
        self._events = server.get_monitor_socket(zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
        self._clock, self._callers, self._changed_at = clock, 0, clock()

    @property
    def seconds(self) -> float:
        while self._events.poll(0):
            self._callers += 1 if recv_monitor_message(self._events)["event"] == zmq.EVENT_ACCEPTED else -1
            self._changed_at = self._clock()
        return 0.0 if self._callers else self._clock() - self._changed_at
