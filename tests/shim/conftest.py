import shutil
from contextlib import closing
from pathlib import Path

import pytest

from bridge.engine.cache import cache_root, cached_folder, fingerprint, source_files
from bridge.engine.plugin import SOURCES, cmake_build, generated_headers
from bridge.engine.source import spring_source
from tests.shim.driver import PATIENT, FakeEngine, ScriptedService

PROJECT = Path(__file__).parent


@pytest.fixture(scope="session")
def products():
    """The sanitized shim with its fake engine, built again only when a source changes."""
    sources = [path for path in source_files(PROJECT) if path.suffix != ".py"]
    sources += [*source_files(SOURCES / "shim"), SOURCES / "launcher" / "launch.cpp"]

    def build(folder):
        spring = spring_source(print)
        tree = cache_root() / "build" / fingerprint(str(PROJECT), str(spring))
        shutil.copytree(cmake_build(PROJECT, tree, spring), folder, dirs_exist_ok=True)

    return cached_folder("shim-tests/" + fingerprint(*sources, *generated_headers().values()), build)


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
