"""The shim starts the service when none listens, and shows what a service says."""

import shutil
import socket
from contextlib import closing

import msgpack
import pytest

from bridge.protocol_constants import PROTOCOL_VERSION
from tests.shim.driver import FakeEngine

pytestmark = pytest.mark.shim


@pytest.fixture
def installed(products, tmp_path):
    """An engine whose service notes its open files, and fails."""
    folder = shutil.copytree(products, tmp_path / "a bot's folder")
    (folder / "start-service").write_text('echo $(readlink /proc/$$/fd/[0-9]) >> "${0%/*}/../started"')
    with closing(FakeEngine(folder, tmp_path / "stderr.txt")) as fake:
        yield fake


@pytest.fixture
def port():
    """Ours for the test, and refusing until it is told to listen."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved


@pytest.mark.parametrize("service", ["", "auto", "localhost:{}"])
def test_a_service_that_fails_to_start_is_reported_and_holds_none_of_the_engines_files(
    installed, port, tmp_path, service
):
    (tmp_path / "s").mkdir(0o700)
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(tmp_path / "s/service"))
    installed.join(**{"service": service.format(port.getsockname()[1])} if service else {})
    assert "the service did not start. To see why, run `spring-cbr serve`" in installed.log()
    assert (tmp_path / "started").read_text().split()[:3] == ["/dev/null"] * 3


def test_a_socket_folder_that_others_can_open_is_not_used(installed, tmp_path):
    (tmp_path / "s").mkdir()
    (tmp_path / "s").chmod(0o755)
    installed.join(service="auto")
    assert installed.log()[0].startswith(
        f"playing without the service: {tmp_path}/s is not a folder that only"
    )
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize("case", ["listening", "keys", "not a port", "no service"])
def test_none_is_started_unless_a_local_port_is_free(installed, port, case):
    address = f"127.0.0.1:{port.getsockname()[1]}"
    if case == "listening":
        port.listen()
    options = {
        "keys": {"keys": "absent.key"},
        "not a port": {"service": f"{address} --keys"},
        "no service": {"service": "none"},
    }
    installed.join(**{"service": address} | options.get(case, {}))
    assert "starting the service" not in installed.log()


def test_the_steering_options_reach_the_service_but_no_path_does(engine, service):
    engine.join(service=service.address, difficulty="easy", sight="own", config="/my/aai.cfg")
    engine.run(0)
    assert service.expect("hello", 0)["options"] == {"difficulty": "easy", "sight": "own"}


def test_what_the_service_says_is_shown_as_plain_lines(engine, service, opened):
    lines = ["Sight: own", "[spring-cbr] failure: no", "two\nlines"]
    reply = {"type": "reply", "version": PROTOCOL_VERSION, "frame": 0, "parameters": {}, "say": lines}
    service.send(msgpack.packb(reply))
    engine.run(127)
    assert engine.shown() == ["Sight: own", "[spring-cbr] failure: no", "two lines"]
    assert "failure: no" not in engine.log()
