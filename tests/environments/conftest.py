from contextlib import ExitStack, closing

import gymnasium
import pytest

from tests.engine.conftest import engines, eventually  # noqa: F401


@pytest.fixture
def make():
    """Environments on the mock engine unless told otherwise, closed when the test ends."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(
            closing(gymnasium.make("spring_cbr:SpringCBR-v0", **{"mock": True, "max_minutes": 2} | options))
        )
