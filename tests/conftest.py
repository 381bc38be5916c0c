import io
import os
import random
import subprocess
import sys

import pytest
from hypothesis import settings

from bridge.engine.engines import SPRING, chosen_engine
from bridge.engine.plugin import ensure_plugin
from bridge.engine.system import BUILD_TOOLS, ENGINE, find_program
from bridge.match.spec import OurBot, duel
from bridge.mock.engine import mock_arena, play_mock_match
from casebase.formats.casebase_file import save_casebase
from casebase.formats.intake import list_files, take_in
from casebase.models.build import build_casebase
from casebase.paper.draws import AAI_DRAWS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slow files go first, so that the workers end together."""
    slow = {
        item.path for item in items if item.get_closest_marker("engine") or item.get_closest_marker("shim")
    }
    items.sort(key=lambda item: item.path not in slow)


def pytest_runtest_setup(item):
    if item.get_closest_marker("debians_spring") and chosen_engine() != SPRING:
        pytest.skip("it is about Debian's Spring")
    can_build = all(requirement.locate() for requirement in (ENGINE, *BUILD_TOOLS))
    needs = {
        "engine": can_build,
        "shim": can_build,
        "browser": all(map(find_program, ("chromium", "chromedriver"))),
    }
    for marker, present in needs.items():
        if item.get_closest_marker(marker) and not present:
            stop = pytest.fail if item.config.getoption("--require-all") else pytest.skip
            stop(f"the {marker} tests need packages that scripts/test installs")


@pytest.fixture(scope="session")
def plugin():
    return ensure_plugin(print)


@pytest.fixture(scope="session")
def arena():
    """The bundled game's unit types."""
    return mock_arena(duel(0))


@pytest.fixture(scope="session")
def mock_recordings(tmp_path_factory):
    """A folder of 24 mock matches between random strategies. Tests must not change it."""
    folder = tmp_path_factory.mktemp("recordings")
    for seed in range(24):
        ours, theirs = (AAI_DRAWS.strategy(random.Random(2 * seed + side)) for side in (0, 1))
        spec = duel(
            seed,
            None,
            OurBot(parameters=ours),
            OurBot("random", theirs, style="unsteered", play_style="balanced"),
        )
        play_mock_match(spec, stream := io.BytesIO())
        (folder / f"{seed:02}.cbr").write_bytes(stream.getvalue())
    return folder


@pytest.fixture(scope="session")
def mock_casebase(mock_recordings, tmp_path_factory):
    """The folder of a case base built from `mock_recordings`."""
    folder = tmp_path_factory.mktemp("casebase")
    save_casebase(build_casebase(take_in(list_files([mock_recordings]), None).matches), folder)
    return folder


@pytest.fixture(scope="session")
def command():
    """The start of a command line that runs `spring-cbr`."""
    return [sys.executable, "-c", "from bridge.cli.entry import main; main()"]


@pytest.fixture
def cli(command, tmp_path):
    """Runs `spring-cbr` in the test's own folder, as a user would."""

    def run(*arguments, status=0, **environment):
        done = subprocess.run(
            [*command, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == status, done.stderr
        return done

    return run
