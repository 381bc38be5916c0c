"""How well a match's economy ran, from its recording."""

from pathlib import Path

import spring_cbr
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.formats.recording.reader import load_recording

INCOME_MINUTES = (4, 8)
JUDGED_MINUTE = 20
_DEAR = 3  # times the cheapest factory; a plant for hovercraft stands as deep in the build tree, but is cheap
_SMOOTHED_MINUTES = 0.5  # around each, since reclaiming makes an income jump


def economy_of(path: Path) -> dict[str, float]:
    """A figure is left out if the match ended before its minute."""
    recording = spring_cbr.load_recording(path)
    seen, figures = recording.observations(), {}
    for minute in (each for each in INCOME_MINUTES if each <= seen["minute"].max()):
        around = seen[(seen["minute"] - minute).abs() <= _SMOOTHED_MINUTES]
        for side in ("own", "enemy"):
            figures[f"{side}_metal_at_{minute}"] = round(around[f"{side}_metal_income"].mean(), 1)
    if seen["minute"].max() < JUDGED_MINUTE:
        return figures

    seen = seen[seen["minute"] <= JUDGED_MINUTE]
    kinds = {kind.name: kind for kind in load_recording(path).arena.unit_types}
    units = recording.units().query(f"side == 'own' and frame <= {JUDGED_MINUTE * FRAMES_PER_MINUTE}")
    last = units.groupby(["unit", "type"], observed=True).last().reset_index()
    made = [(kinds[row["type"]], row) for row in last.to_dict("records") if kinds[row["type"]].level]
    # No recording tells what overflowed, so whatever was neither built nor is still in store counts as wasted.
    spent = sum(kind.metal * (1 if row["finished"] else row["health"] / 100) for kind, row in made)
    stored = seen["own_metal_stored"]
    earned = stored.iloc[0] + (seen["own_metal_income"] * seen["minute"].diff() * 60).sum()
    factories = [kind for kind, row in made if kind.role == "factory" and row["finished"]]
    cheapest = min((kind.cost for kind in factories), default=0)
    return figures | {
        "second_level": any(kind.level > 1 and kind.cost > _DEAR * cheapest for kind in factories),
        "wasted_metal": round(max(1 - (spent + stored.iloc[-1]) / earned, 0), 3),
    }
