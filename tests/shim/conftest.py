from contextlib import closing
from pathlib import Path

import pytest

from tests.sanitized import build_sanitized
from tests.shim.driver import PATIENT, FakeEngine, ScriptedService


@pytest.fixture(scope="session")
def products():
    """The sanitized shim with its fake engine."""
    return build_sanitized(Path(__file__).parent, "shim", "planner")


@pytest.fixture
def engine(products, tmp_path):
    with closing(FakeEngine(products, tmp_path / "stderr.txt")) as fake:
        yield fake


@pytest.fixture
def service():
    with closing(ScriptedService()) as scripted:
        yield scripted


@pytest.fixture
def opened(engine, service):
    """A patient shim has been welcomed, and awaits the reply to its first observation."""
    engine.join(service=service.address, wait_ms=PATIENT)
    engine.run(0)
    service.expect("hello", 0)
    service.welcome()
    service.expect("observation", 0)
