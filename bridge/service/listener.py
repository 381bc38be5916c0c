"""The service's socket."""

import errno
import ipaddress
import re
import secrets
import socket
from pathlib import Path
from types import TracebackType
from typing import Self

import zmq

from bridge.protocol_constants import MAX_MESSAGE_BYTES
from bridge.service.dispatcher import Dispatcher
from bridge.service.idleness import Idleness
from bridge.service.keys import Gatekeeper, load_or_create_keys
from casebase.domain.errors import UserError

_LONGEST_SOCKET_PATH = 107
_LAST_PORT = 65535


def private_address() -> str:
    """An abstract socket: it has no file, so no folder's length or spelling matters."""
    return f"ipc://@spring-cbr-{secrets.token_hex(12)}"


def full_address(address: str) -> str:
    """As in the bot's AI option, HOST:PORT is enough."""
    return address if "://" in address else f"tcp://{address}"


def is_local(address: str) -> bool:
    scheme, _, rest = address.partition("://")
    host = rest.rpartition(":")[0].strip("[]")
    try:
        return scheme == "ipc" or host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def check_address(address: str, has_keys: bool) -> None:
    form = re.fullmatch(r"tcp://[^\0]+:(?:\*|([0-9]{1,5}))|ipc://[^\0]+", address)
    if not form or int(form[1] or 0) > _LAST_PORT:
        raise UserError(f"{address!r} is not an address. Write 127.0.0.1:PORT or ipc://PATH.")
    if address.startswith("ipc://") and len(address.removeprefix("ipc://").encode()) > _LONGEST_SOCKET_PATH:
        raise UserError(f"a local socket's path has at most {_LONGEST_SOCKET_PATH} bytes. Use ipc://@NAME.")
    if not (has_keys or is_local(address)):
        raise UserError(f"{address} can be reached from other machines, so it needs keys. Add --keys DIR.")
    if address.startswith("ipc://") and _is_taken(Path(address.removeprefix("ipc://"))):
        raise UserError(f"{address} is a file, or another service's socket. Choose another --address.")


def _is_taken(path: Path) -> bool:
    """ZeroMQ deletes whatever is at the path. That is right only for the socket of a service that died."""
    if not path.is_socket():
        return path.exists()
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return probe.connect_ex(str(path)) != errno.ECONNREFUSED


class Listener:
    def __init__(
        self, address: str, dispatcher: Dispatcher, key_folder: Path | None = None, *, timed: bool = False
    ) -> None:
        """If it is `timed`, its `idleness` must be read now and then."""
        check_address(address, key_folder is not None)
        keys = load_or_create_keys(key_folder) if key_folder else None
        self._dispatcher = dispatcher
        self._context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
        self._poller = zmq.Poller()
        self._socket = self._context.socket(zmq.ROUTER)
        # ZeroMQ hangs up on a longer message before it is in memory; a slightly long one gets a reason.
        self._socket.maxmsgsize = 2 * MAX_MESSAGE_BYTES
        self._socket.rcvhwm = self._socket.sndhwm = 256
        self._socket.router_handover = 1
        self._socket.ipv6 = "[" in address
        self._gatekeeper = Gatekeeper(self._socket, keys) if keys else None
        self.idleness = Idleness(self._socket) if timed else None
        self._poller.register(self._socket, zmq.POLLIN)
        if self._gatekeeper:
            self._poller.register(self._gatekeeper.socket, zmq.POLLIN)
        try:
            self._socket.bind(address.replace("tcp://localhost:", "tcp://127.0.0.1:"))
        except zmq.ZMQError as error:
            self._context.destroy(linger=0)
            raise UserError(
                f"cannot listen on {address}: {zmq.strerror(error.errno or 0)}. "
                "Stop the service that is using it, or choose another --address. "
                "One that a bot started ends by itself soon after the engine is closed."
            ) from error
        self.address = self._socket.getsockopt_string(zmq.LAST_ENDPOINT)

    def wake_on(self, descriptor: int) -> None:
        """Also end a wait when this file can be read."""
        self._poller.register(descriptor, zmq.POLLIN)

    def serve_once(self, timeout: float) -> bool:
        """Answer one message, if one comes in time. Returns whether one did."""
        ready = dict(self._poller.poll(int(1000 * timeout)))
        if self._gatekeeper and self._gatekeeper.socket in ready:
            self._gatekeeper.judge()
        if self._socket in ready:
            client, *parts = self._socket.recv_multipart()
            if reply := self._dispatcher.handle(client, parts[0] if len(parts) == 1 else b""):
                self.send(client, reply)
        return self._socket in ready

    def send(self, client: bytes, payload: bytes) -> None:
        self._socket.send_multipart([client, payload])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._context.destroy(linger=0)
