"""The service's socket."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

import zmq
from zmq.utils.monitor import recv_monitor_message

from bridge.protocol_constants import MAX_MESSAGE_BYTES
from bridge.service.addresses import IN_USE, check_address
from bridge.service.dispatcher import Dispatcher
from bridge.service.keys import admitting_only, load_or_create_keys
from casebase.domain.errors import UserError


class Idleness:
    """How long a service has had no caller. The bot of a paused match is silent, but still connected."""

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


class Listener:
    def __init__(
        self, address: str, dispatcher: Dispatcher, key_folder: Path | None = None, *, timed: bool = False
    ) -> None:
        """If it is `timed`, its `idleness` must be read now and then."""
        self._dispatcher, self._has_keys = dispatcher, key_folder is not None
        check_address(address, self._has_keys)
        keys = load_or_create_keys(key_folder) if key_folder else None
        with ExitStack() as cleanup:
            context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
            cleanup.callback(context.destroy, linger=0)
            self._socket = context.socket(zmq.ROUTER)
            # ZeroMQ hangs up on a longer message before it is in memory; a slightly long one gets a reason.
            self._socket.maxmsgsize = 2 * MAX_MESSAGE_BYTES
            self._socket.rcvhwm = self._socket.sndhwm = 256
            self._socket.router_handover = 1
            self._socket.ipv6 = "[" in address
            if keys:
                cleanup.enter_context(admitting_only(keys, self._socket))
            self.idleness = Idleness(self._socket) if timed else None
            self._poller = zmq.Poller()
            self._poller.register(self._socket, zmq.POLLIN)
            self.address = self.listen_on(address)
            self._cleanup = cleanup.pop_all()

    def listen_on(self, address: str) -> str:
        """Returns the address with its port filled in."""
        check_address(address, self._has_keys)
        try:
            self._socket.bind(address)
        except zmq.ZMQError as error:
            raise UserError(
                f"cannot listen on {address}: {zmq.strerror(error.errno or 0)}. {IN_USE}"
            ) from error
        return self._socket.getsockopt_string(zmq.LAST_ENDPOINT)

    def wake_on(self, descriptor: int) -> None:
        """Also end a wait when this file can be read."""
        self._poller.register(descriptor, zmq.POLLIN)

    def serve_once(self, timeout: float) -> bool:
        """Answer one message, if one comes in time. Returns whether one did."""
        ready = dict(self._poller.poll(int(1000 * timeout)))
        if self._socket in ready:
            client, *parts = self._socket.recv_multipart()
            if reply := self._dispatcher.handle(client, parts[0] if len(parts) == 1 else b""):
                self.send(client, reply)
        return self._socket in ready

    def send(self, client: bytes, payload: bytes) -> None:
        self._socket.send_multipart([client, payload])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()


@contextmanager
def listening_in(folder: Path, name: str, dispatcher: Dispatcher) -> Iterator[Listener]:
    """On a socket file, which only those can reach who may open the folder."""
    # A socket's path must be short, and the folder's own may not be.
    descriptor = os.open(folder, os.O_PATH)
    try:
        with Listener(f"ipc:///proc/self/fd/{descriptor}/{name}", dispatcher) as listener:
            yield listener
    finally:
        os.close(descriptor)
