"""Prints the figures of docs/performance.md."""

import argparse
import os
import tempfile
from pathlib import Path

_USUAL_PARTS = ["commits", "throughput", "bridge", "decisions"]
_COMPARED, _COLLECTED = 120, 60
_FIRST_RELEASE = "18fcfb8"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m scripts.benchmark", description=__doc__)
    add = parser.add_argument
    add(
        "--only",
        choices=[*_USUAL_PARTS, "scale"],
        action="append",
        help="run just this part; scale runs only so",
    )
    add(
        "--games",
        type=int,
        help=f"matches for each commit ({_COMPARED}) and for the throughput ({_COLLECTED})",
    )
    add("--keep", type=Path, metavar="DIR", help="a new folder that keeps the throughput's recordings")
    add = parser.add_argument_group("the comparison of two commits").add_argument
    add("--old", default=_FIRST_RELEASE, metavar="COMMIT", help="by default, the first release")
    add("--new", metavar="COMMIT", help="by default, the working tree")
    add("--max-minutes", default="4", metavar="MINUTES")
    add("--game")
    add("--map")
    add("--data-dir", metavar="DIR")
    arguments = parser.parse_args()
    if arguments.games is not None and arguments.games < 2:
        parser.error("--games must be 2 or more")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    os.environ.setdefault(
        "OPENBLAS_NUM_THREADS", "1"
    )  # as in `spring-cbr`; it must be set before NumPy loads
    from casebase.formats.casebase_file import BUNDLED, load_casebase
    from scripts.benchmark import commits, decisions, engine, scale

    chosen = arguments.only or _USUAL_PARTS
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "commits" in chosen:
            given = {key: getattr(arguments, key) for key in ("max_minutes", "game", "map", "data_dir")}
            options = [f"--{key.replace('_', '-')}={value}" for key, value in given.items() if value]
            old = commits.contender(arguments.old, folder / "old")
            new = commits.contender(arguments.new, folder / "new")
            commits.compare(old, new, folder, arguments.games or _COMPARED, options)
        if "throughput" in chosen:
            engine.throughput(arguments.keep or folder / "games", arguments.games or _COLLECTED)
        if "bridge" in chosen:
            engine.bridge_cost()
        if "decisions" in chosen:
            decisions.time_decisions(load_casebase(BUNDLED))
        if "scale" in chosen:
            scale.build_and_decide(folder)


main()
