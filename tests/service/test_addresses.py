"""The socket that only its user can reach."""

import os

import pytest

from bridge.protocol_constants import KEYED_SERVICE, SOCKET_FOLDER_VARIABLE
from bridge.service.addresses import own_address, service_addresses
from casebase.domain.errors import UserError


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(SOCKET_FOLDER_VARIABLE, str(tmp_path / "s"))
    return tmp_path / "s"


def test_the_default_is_a_socket_in_a_private_folder_unless_there_are_keys(folder):
    own = f"ipc://{folder}/service"
    assert service_addresses(None, has_keys=False) == [own]
    assert folder.stat().st_mode & 0o777 == 0o700
    assert service_addresses(None, has_keys=True) == [KEYED_SERVICE]
    assert service_addresses("localhost:5927", has_keys=False) == [KEYED_SERVICE, own]
    assert service_addresses("127.0.0.1:6000", has_keys=False) == ["tcp://127.0.0.1:6000"]


@pytest.mark.parametrize("fault", ["open", "link", "file", "another's"])
def test_a_folder_that_is_not_the_users_alone_is_refused(folder, fault, monkeypatch):
    (real := folder.with_name("real")).mkdir(0o700)
    if fault == "link":
        folder.symlink_to(real)
    elif fault == "file":
        folder.touch(0o600)
    else:
        real.rename(folder).chmod(0o750 if fault == "open" else 0o700)
    if fault == "another's":
        monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    with pytest.raises(UserError, match="not a folder that only you can open"):
        own_address()


def test_a_folder_that_is_too_long_for_a_socket_is_refused(folder, monkeypatch):
    monkeypatch.setenv(SOCKET_FOLDER_VARIABLE, str(folder) + "é" * 50)
    with pytest.raises(UserError, match="too long for a socket"):
        own_address()
