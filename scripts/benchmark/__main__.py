"""Prints each ratio of docs/performance.md from one run."""

import argparse
import tempfile
from pathlib import Path

from scripts.benchmark import engine, scale


def main() -> None:
    parts = ["throughput", "bridge", "scale"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append", help="run just this part")
    parser.add_argument("--games", type=int, default=200, help="matches to collect for the throughput")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder that keeps the recordings")
    arguments = parser.parse_args()
    chosen = arguments.only or parts
    with tempfile.TemporaryDirectory() as name:
        if "throughput" in chosen:
            engine.throughput(arguments.keep or Path(name, "games"), arguments.games)
        if "bridge" in chosen:
            engine.bridge_cost()
        if "scale" in chosen:
            scale.build_and_decide(Path(name))


main()
