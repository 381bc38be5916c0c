"""CURVE keys: they encrypt the traffic, and only the holder of the client's key is let in."""

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import zmq
from zmq.utils import z85

from casebase.domain.errors import UserError

_KEY_BYTES = 32


class Keys(NamedTuple):
    server_public: bytes
    server_secret: bytes
    client_public: bytes

    def callback(self, domain: str, key: bytes) -> bool:
        """Whether this client may come in, as `zmq.auth` asks it."""
        return key == self.client_public


def load_or_create_keys(folder: Path) -> Keys:
    server_file = folder / "server.key"
    try:
        if not server_file.exists():
            folder.mkdir(parents=True, exist_ok=True)
            server_public, server_secret = zmq.curve_keypair()
            client_public, client_secret = zmq.curve_keypair()
            _write_secret(folder / "client.key", server_public, client_public, client_secret)
            _write_secret(server_file, server_public, server_secret, client_public)
        keys = server_file.read_bytes().split()
    except OSError as error:
        raise UserError(
            f"cannot use {error.filename} for keys: {error.strerror}. Name another folder."
        ) from error
    if not _are_keys(keys):
        raise UserError(
            f"{server_file} does not hold a service's keys. Name an empty folder to get new ones."
        )
    return Keys(*keys)


def _are_keys(words: list[bytes]) -> bool:
    try:
        whole = [len(z85.decode(word)) for word in words] == [_KEY_BYTES] * 3
    except (ValueError, KeyError, struct.error):
        return False
    return whole and zmq.curve_public(words[1]) == words[0]


def _write_secret(path: Path, *keys: bytes) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.write(b"\n".join(keys) + b"\n")


@contextmanager
def admitting_only(keys: Keys, server: "zmq.Socket[bytes]") -> Iterator[None]:
    """Enter it before the socket is bound."""
    from zmq.auth.thread import ThreadAuthenticator  # it loads asyncio, which no other service needs

    authenticator = ThreadAuthenticator(server.context)
    authenticator.configure_curve_callback(credentials_provider=keys)
    authenticator.start()
    server.curve_secretkey, server.curve_publickey = keys.server_secret, keys.server_public
    server.curve_server = True
    try:
        yield
    finally:
        server.close(linger=0)  # first, because without an authenticator ZeroMQ admits any key
        authenticator.stop()
