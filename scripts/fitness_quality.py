"""Measures how far the shipped fitness can be trusted, on a folder of fresh matches."""

import argparse
from pathlib import Path

import numpy as np

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.features.fitness import win_chance
from casebase.features.summary import OWN
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.intake import take_in

_SPANS = ((1, 2.5), (2.5, 4), (4, 6), (6, 10))  # minutes


def measure(folder: Path) -> None:
    """Each decided match that lasts into a span counts once in its Brier score."""
    function = load_casebase(BUNDLED).fitness_function
    matches = [
        each for each in take_in(sorted(folder.rglob("*.cbr")), None).matches if each.winner is not None
    ]
    courses = [
        (each.summary.frames / FRAMES_PER_MINUTE, function.assess(each.summary).fitness, each.winner == OWN)
        for each in matches
    ]
    for first, last in _SPANS:
        parts = [
            (fitness[(first <= times) & (times < last)], won)
            for times, fitness, won in courses
            if times[-1] > first
        ]
        brier = np.mean([np.mean((win_chance(fitness) - won) ** 2) for fitness, won in parts])
        constant = np.var([won for _, won in parts])
        step = np.quantile(np.concatenate([np.abs(np.diff(fitness)) for fitness, _ in parts]), 0.99)
        print(
            f"Minutes {first} to {last}: {len(parts)} matches, Brier score {brier:.3f}, "
            f"the best constant's {constant:.3f}, 99th percentile of a step {step:.1f}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Holds recordings of the bundled game.")
    measure(parser.parse_args().folder)
