import pytest

from bridge.lobby.matches import Lobby
from casebase.formats.recording.reader import load_recording
from tests.seats import under
from tests.service.mock_shims import Caller


class Stand:
    """A lobby whose clock the test sets, with all that it has said."""

    def __init__(self, player, folder):
        self.folder, self.said, self.closed, self.now = folder, [], [], 0.0
        self.lobby = Lobby(
            player, folder, self.said.append, on_close=self.closed.append, clock=lambda: self.now
        )

    def caller(self, name="a shim"):
        return Caller(self.lobby.dispatcher, name)

    def recording(self, index=0):
        return load_recording(self.folder / self.closed[index].recording)


@pytest.fixture
def stand_for(tmp_path):
    stands = []

    def make(policy="Counting", **player):
        name = f"tests.service.mock_shims:{policy}"
        stands.append(Stand(under(name, **player), tmp_path / "recorded games é"))
        return stands[-1]

    yield make
    for stand in stands:
        stand.lobby.dispatcher.expire(0)


@pytest.fixture
def stand(stand_for):
    return stand_for()
