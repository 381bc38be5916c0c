"""Where a service may listen."""

import errno
import ipaddress
import os
import re
import socket
import stat
from contextlib import suppress
from pathlib import Path

from bridge.protocol_constants import KEYED_SERVICE, SOCKET_FOLDER_PREFIX, SOCKET_FOLDER_VARIABLE, SOCKET_NAME
from casebase.domain.errors import UserError

_LONGEST_SOCKET_PATH = 107
_LAST_PORT = 65535
IN_USE = (
    "Stop the service that is using it, or choose another --address. "
    "One that a bot started ends by itself soon after the engine is closed."
)


def own_address() -> str:
    """A socket file that only this user can reach. The shim's local_service.cpp finds it by the same rules."""
    folder = Path(os.environ.get(SOCKET_FOLDER_VARIABLE) or f"{SOCKET_FOLDER_PREFIX}{os.geteuid()}")
    remedy = f"Set {SOCKET_FOLDER_VARIABLE} to another folder, for both the lobby and `serve`."
    if not folder.is_absolute() or len(bytes(folder / SOCKET_NAME)) > _LONGEST_SOCKET_PATH:
        raise UserError(f"{folder} is not a full path, or is too long for a socket. {remedy}")
    with suppress(FileExistsError):
        folder.mkdir(0o700)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
        raise UserError(
            f"{folder} is not a folder that only you can open. Remove it if it is yours. {remedy}"
        )
    return f"ipc://{folder / SOCKET_NAME}"


def service_addresses(given: str | None, has_keys: bool) -> list[str]:
    """What `serve` listens on. As in the bot's AI option, HOST:PORT is enough."""
    if given is None:
        return [KEYED_SERVICE if has_keys else own_address()]
    address = (given if "://" in given else f"tcp://{given}").replace("tcp://localhost:", "tcp://127.0.0.1:")
    # A service on the usual port is also meant for bots with default options, and those try no port.
    return [address, own_address()] if address == KEYED_SERVICE and not has_keys else [address]


def _is_local(address: str) -> bool:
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
        raise UserError(
            f"a local socket's path has at most {_LONGEST_SOCKET_PATH} bytes. Choose a shorter one."
        )
    if not (has_keys or _is_local(address)):
        raise UserError(f"{address} can be reached from other machines, so it needs keys. Add --keys DIR.")
    if address.startswith("ipc://") and _is_taken(Path(address.removeprefix("ipc://"))):
        raise UserError(f"{address} is a file, or another service's socket. {IN_USE}")


def _is_taken(path: Path) -> bool:
    """ZeroMQ deletes whatever is at the path. That is right only for the socket of a service that died."""
    if not path.is_socket():
        return path.exists()
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return probe.connect_ex(str(path)) != errno.ECONNREFUSED
