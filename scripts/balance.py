"""Measures the bundled game's balance."""

import argparse
import itertools
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from bridge.cli.output import print_table, say
from bridge.experiments.batch import Batch
from bridge.experiments.compare.schedule import contestants
from bridge.experiments.journal import Journal
from bridge.experiments.runner import open_runner
from bridge.experiments.statistics import wilson_interval
from bridge.experiments.workers import Resources
from bridge.match.sessions import Callbacks
from bridge.match.spec import Scenario, duel
from casebase.domain.outcomes import Outcome
from casebase.features.summary import summarise
from casebase.formats.recording.reader import SUFFIX, load_recording
from casebase.strategies.styles import ARMIES

_SEED = 9


def _share(what: str, count: int, total: int) -> None:
    print(
        "{}: {}/{} = {:.1%} ({:.0%} to {:.0%})".format(
            what, count, total, count / total, *wilson_interval(count, total)
        )
    )


def describe(folder: Path) -> None:
    """For a folder that `collect` filled."""
    recordings = [load_recording(path) for path in sorted(folder.glob(f"*{SUFFIX}"))]
    failures = len(list(folder.glob("failed/*.log")))
    started = len(recordings) + failures
    endings = [(recording.ours.team, recording.ending) for recording in recordings if recording.ending]
    decided = [(team, end.outcome) for team, end in endings if end.outcome in (Outcome.WIN, Outcome.LOSS)]
    _share("Ended by themselves", sum(end.outcome != Outcome.TIMEOUT for _, end in endings), started)
    _share("Crashed or stalled", failures, started)
    _share(
        "Reached four phases",
        sum(summarise(r.arena, r.observations).phases[-1] >= 3 for r in recordings),
        started,
    )
    _share(
        "Won from the first start",
        sum((team == 0) == (end == Outcome.WIN) for team, end in decided),
        len(decided),
    )
    print(f"Median length: {np.median([end.frames for _, end in endings]) / 1800:.1f} minutes")
    size = sum(path.stat().st_size for path in folder.glob(f"*{SUFFIX}"))
    print(f"Bytes for each observation: {size / sum(len(r.observations) for r in recordings):.0f}")


def counters(games: int) -> None:
    """Each army against each other, all with the same plan."""
    specs = [
        duel(seed, Scenario(max_minutes=25), a, b, seed % 2)
        for a, b in itertools.combinations(contestants([], Scenario()), 2)
        for seed in Batch(games, _SEED).training_seeds
    ]
    wins: Counter[tuple[str, str]] = Counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        open_runner(Journal(Path(folder)), Resources(), Callbacks(say), len(specs)) as runner,
    ):
        for match in runner.play(specs):
            ours, theirs = specs[match.index].ours.name, specs[match.index].theirs.name
            wins[ours, theirs] += match.ending.outcome == Outcome.WIN
            wins[theirs, ours] += match.ending.outcome == Outcome.LOSS
    rows = [[a, *("" if a == b else wins[a, b] for b in ARMIES)] for a in ARMIES]
    print_table([f"Wins in {games}", *ARMIES], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="recordings to describe")
    parser.add_argument("--counters", type=int, metavar="N", help="play N matches for each pair of armies")
    arguments = parser.parse_args()
    for each in arguments.folders:
        describe(each)
    if arguments.counters:
        counters(arguments.counters)
