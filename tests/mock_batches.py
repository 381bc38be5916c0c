import io

import pytest

from bridge.experiments import jobs
from bridge.mock.engine import play_mock_match


@pytest.fixture(autouse=True)
def engine(monkeypatch, tmp_path):
    """Batches play on the mock engine, or on the function given to this one. Forked workers inherit that."""

    def use(play):
        def play_once(spec, conditions):
            result = play(spec, record := io.BytesIO())
            return jobs.Played(result, record.getvalue(), [])

        monkeypatch.setattr(jobs, "play_once", play_once)

    monkeypatch.setenv("SPRING_CBR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(
        jobs, "conditions_of", lambda scenario, notify: jobs.Conditions({"map": scenario.map}, True)
    )
    monkeypatch.setattr("bridge.content.lookup.bundled_folder", lambda: tmp_path)
    use(play_mock_match)
    return use
