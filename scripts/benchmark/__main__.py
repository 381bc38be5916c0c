"""Prints the figures of docs/performance.md."""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in `spring-cbr`, and before NumPy loads

from casebase.formats.casebase_file import BUNDLED, load_casebase
from scripts.benchmark import crowds, decisions, engine, scale

_USUAL_PARTS = ["throughput", "stock", "bridge", "branching", "decisions"]


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.benchmark", description=__doc__)
    add = parser.add_argument
    add(
        "--only",
        choices=[*_USUAL_PARTS, "crowds", "scale", "reports"],
        action="append",
        help=f"by default: {', '.join(_USUAL_PARTS)}",
    )
    add("--games", type=int, default=60, help="matches for the throughput")
    add("--keep", type=Path, metavar="DIR", help="a new folder that keeps the throughput's recordings")
    given = parser.parse_args()
    if given.games < 2:
        parser.error("--games must be 2 or more")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts: dict[str, Callable[[], None]] = {
            "throughput": lambda: engine.throughput(given.keep or folder / "games", given.games),
            "stock": lambda: engine.against_the_stock_recipe(folder / "default", given.games),
            "bridge": engine.bridge_cost,
            "branching": lambda: engine.branching_cost(folder),
            "decisions": lambda: decisions.time_decisions(load_casebase(BUNDLED)),
            "crowds": lambda: crowds.planner_cost(folder),
            "scale": lambda: scale.build_and_decide(folder),
            "reports": lambda: scale.report_and_export(folder),
        }
        for part in given.only or _USUAL_PARTS:
            parts[part]()


main()
