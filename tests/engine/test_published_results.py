import csv
from pathlib import Path

import pytest

import spring_cbr

pytestmark = pytest.mark.engine

RESULTS = Path(__file__).parents[2] / "docs" / "results.csv"


def shortest_matches():
    """One for each opponent of the default policy, for a loss, and for each other policy."""
    with RESULTS.open(newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: int(row["frames"]))
    shortest = {}
    for row in rows:
        if row["casebase"] == "bundled" and row["map"].startswith("Divide") and row["goal"] != "tie":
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
    )
    assert (result.outcome, result.digest) == (row["outcome"], row["digest"]), (
        "Play has changed, so docs/results.md describes other code. Measure its figures again."
    )
