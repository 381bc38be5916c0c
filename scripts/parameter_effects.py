"""Which parameters matter: a regression of results on the difference between the two sides' strategies."""

import argparse
from pathlib import Path

import numpy as np

from bridge.cli.output import print_table
from casebase.domain.parameters import PARAMETERS
from casebase.formats.intake import list_files, take_in


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="from `collect`")
    matches = take_in(list_files(parser.parse_args().folders), None).matches
    matches = [match for match in matches if match.opponent.periods]
    sides = np.array([[side.periods[0].strategy for side in match.sides] for match in matches])
    results = np.array([100 * (match.outcome.score - 0.5) for match in matches])
    low, high = sides.min(axis=(0, 1)), sides.max(axis=(0, 1))
    varies = high > low
    gaps = (sides[:, 0] - sides[:, 1])[:, varies] / (high - low)[varies]

    inverse = np.linalg.inv(gaps.T @ gaps)
    effects = inverse @ gaps.T @ results
    variance = ((results - gaps @ effects) ** 2).sum() / (len(results) - gaps.shape[1])
    margins = 1.96 * np.sqrt(variance * np.diag(inverse))
    names = np.array([f"{name} {a:g} to {b:g}" for name, a, b in zip(PARAMETERS, low, high, strict=True)])[
        varies
    ]
    print(f"{len(results)} matches")
    print_table(
        ["Parameter and range", "Points of win rate", "95% margin"],
        [
            (names[i], f"{effects[i]:+.0f}", f"{margins[i]:.0f}")
            for i in np.argsort(-np.abs(effects / margins))
        ],
    )


main()
