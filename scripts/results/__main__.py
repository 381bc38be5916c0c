"""Plays the matches behind docs/results.md, and writes its tables and docs/results.csv. Every step resumes."""

import argparse
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from scripts.results import measuring, searches, tables, trainings
from scripts.results.studies import BUNDLED_GAME, STUDIES

_SEARCHES: dict[str, Callable[[Path, int | None], None]] = {
    "varied": searches.find_varied,
    **{path.stem: partial(searches.find_counter, policy) for policy, path in searches.COUNTERS.items()},
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m scripts.results", description=__doc__)
    parser.add_argument("step", choices=["train", "search", "measure", "publish"])
    parser.add_argument("folder", type=Path, help="keeps the matches; put it outside the clone")
    parser.add_argument("names", nargs="*", help="trainings, searches or studies; by default, all")
    parser.add_argument("--data-dir", type=Path, help="holds the other games, the real maps and Recoil")
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    trained = [*trainings.TRAININGS, *trainings.COLLECTIONS]
    known = {"train": trained, "search": list(_SEARCHES)}.get(given.step, list(STUDIES))
    if given.step == "measure" and not (given.names or given.data_dir):
        given.names = list(BUNDLED_GAME)
    if unknown := set(given.names) - set(known):
        parser.error(f"{min(unknown)} is not one of {', '.join(known)}")
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    site = trainings.Site(given.folder, given.data_dir, given.jobs)
    if given.step == "publish":
        tables.publish(measuring.merge(site))
        return
    for name in given.names or known:
        if given.step == "train":
            trainings.train(name, site)
        elif given.step == "search":
            _SEARCHES[name](given.folder / f"search-{name}", given.jobs)
        else:
            measuring.measure(name, site)


main()
