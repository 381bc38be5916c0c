"""The socket of one match."""

import msgpack
import pytest

from bridge.match.sessions import QUIET, Sessions
from bridge.match.spec import duel
from bridge.mock import shim
from bridge.service.listener import listening_in
from tests.service.mock_shims import TINY, Caller, observation

STRAYS = [b"", b"GET / HTTP/1.1", msgpack.packb([1]), observation(127), shim.end(0, "win"), shim.hello(TINY)]


@pytest.mark.parametrize("stray", STRAYS, ids=range(len(STRAYS)))
def test_a_message_that_is_not_the_shims_is_dropped(stray):
    sessions = Sessions(duel(0), None, QUIET)
    ours = Caller(sessions.dispatcher)
    ours.hello()
    assert Caller(sessions.dispatcher, "a stranger").say(stray) is None
    sessions.check()
    assert ours.observe(127)["type"] != "error"
    assert len(sessions.by_seat) == 1


def test_the_socket_is_a_file_in_the_folder_however_long_its_path(tmp_path):
    (folder := tmp_path / ("long " * 40)).mkdir(mode=0o700)
    with listening_in(folder, "socket", Sessions(duel(0), None, QUIET).dispatcher):
        assert (folder / "socket").is_socket()
