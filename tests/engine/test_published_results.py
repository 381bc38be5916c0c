import csv
from pathlib import Path

import pytest

import spring_cbr
from bridge.engine.builds import engine_build
from casebase.domain.clock import FRAMES_PER_MINUTE

pytestmark = pytest.mark.engine

RESULTS = Path(__file__).parents[2] / "docs" / "results.csv"
PUBLISHED_ENGINE = "eeb979ef1a5a3340"  # Debian 12's, on x86-64


def shortest_matches():
    """One for each opponent of the default policy, for a loss, and for each other policy, and a tie for each target."""
    with RESULTS.open(newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: int(row["frames"]))
    shortest = {}
    for row in rows:
        if row["casebase"] == "bundled" and row["map"].startswith("Divide"):
            # A tie's rule first corrects at minute 4, and needs some minutes more to show.
            if row["goal"] == "tie":
                if row["policy"] == "pooled" and int(row["frames"]) > 14 * FRAMES_PER_MINUTE:
                    shortest.setdefault(f"tie-{row['target']}", row)
                continue
            name = f"{row['goal']}-{row['opponent']}" if row["policy"] == "pooled" else row["policy"]
            shortest.setdefault(name, row)
    return [pytest.param(row, id=name) for name, row in sorted(shortest.items())]


@pytest.mark.parametrize("row", shortest_matches())
def test_a_published_match_replays(row):
    result = spring_cbr.play(
        row["goal"],
        policy=row["policy"],
        opponent=row["opponent"],
        seed=int(row["seed"]),
        team=int(row["team"]),
        target=float(row["target"]) if row["goal"] == "tie" else None,
        max_minutes=float(row["max_minutes"]),
    )
    if result.digest != row["digest"] and engine_build() != PUBLISHED_ENGINE:
        assert result.reproducible
        assert not result.outcome.is_failure
        pytest.skip(
            f"the published digests are of the engine build {PUBLISHED_ENGINE}, and this is {engine_build()}"
        )
    assert (result.outcome, result.digest) == (row["outcome"], row["digest"]), (
        "Play has changed, so docs/results.md describes other code. Measure its figures again."
    )
