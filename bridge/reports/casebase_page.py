"""The data of a case base's page."""

from typing import Any

import numpy as np
import pandas as pd

from bridge.experiments.statistics import wilson_interval
from bridge.reports.page import Page, evenly, records
from casebase import tables
from casebase.domain.clock import OBSERVATION_INTERVAL, minutes
from casebase.domain.parameters import DEFAULT_STRATEGY
from casebase.features.summary import PHASE_NAMES
from casebase.models.casebase import CaseBase
from casebase.paper.index import FITNESS_STEP

_DRAWN_GAMES = 80
_POINTS_PER_GAME = 100
_SHOWN_TYPES = 24
_CLUSTER_BINS = 41  # odd, so that one bin is centred on a level game


def casebase_page(name: str, casebase: CaseBase) -> Page:
    index = casebase.index
    phase_sizes = np.bincount(index.phases, minlength=len(PHASE_NAMES)).tolist()
    shares = casebase.fitness_function.phase_weights.tolist()
    data = {
        "game": casebase.arena.game,
        "observations": len(index.phases),
        "clusters": len(index.centres),
        "games": records(tables.game_table(casebase).drop(columns="digest")),
        "curves": [
            {"outcome": casebase.matches[game].outcome, "points": game_curve(casebase, game)}
            for game in evenly(len(casebase.matches), _DRAWN_GAMES).tolist()
        ],
        "accuracy": _with_intervals(tables.accuracy_table(casebase)),
        "recognition": _with_intervals(tables.recognition_table(casebase)),
        "reliability": [
            _with_win_rate(row, row["games"]) for row in records(tables.reliability_table(casebase))
        ],
        "weights": records(tables.unit_weight_table(casebase)),
        "matchups": _matchups(tables.matchup_table(casebase)),
        "phases": [
            {"phase": phase, "observations": size, "share": share}
            for phase, size, share in zip(PHASE_NAMES, phase_sizes, shares, strict=True)
        ],
        "bins": records(_cluster_bins(tables.cluster_table(casebase))),
        "repertoire": _repertoire(tables.repertoire_table(casebase)),
        "modelled": casebase.opponents.strategies,
        "results": [_with_win_rate(row, row["matches"]) for row in records(tables.result_table(casebase))],
        "payoffs": records(tables.payoff_table(casebase)),
        "mixture": records(tables.mixture_table(casebase)),
        "strength": records(tables.strength_table(casebase)),
    }
    return Page(name, "casebase.html", ("league.js", "reliability.js", "casebase.js"), data)


def _matchups(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Among the types that fought most, which come first."""
    types = table.groupby("type")["evidence"].sum().nlargest(_SHOWN_TYPES).index
    pairs = pd.MultiIndex.from_product([types, types], names=["type", "against"])
    return records(table.set_index(["type", "against"]).reindex(pairs).dropna().reset_index())


def _with_win_rate(row: dict[str, Any], matches: int) -> dict[str, Any]:
    if not matches:
        return row | {"rate": None}
    low, high = wilson_interval(row["won"], matches)
    return row | {"rate": row["won"] / matches, "low": low, "high": high}


def _with_intervals(table: pd.DataFrame) -> list[dict[str, Any]]:
    rows = records(table)
    for row in rows:
        row["low"], row["high"] = wilson_interval(round(row["accuracy"] * row["games"]), row["games"])
    return rows


def game_curve(casebase: CaseBase, game: int) -> list[list[float]]:
    """Points of a stored game's index: the minute, and the fitness as side 0 saw it."""
    fitness = casebase.index.fitness_steps[casebase.index.rows(game)] * FITNESS_STEP
    steps = evenly(len(fitness), _POINTS_PER_GAME)
    return list(np.column_stack([steps * minutes(OBSERVATION_INTERVAL), fitness[steps]]).round(2).tolist())


def _cluster_bins(clusters: pd.DataFrame) -> pd.DataFrame:
    """There are too many clusters to draw singly. The outer bins take the farthest 2% of observations."""
    distances = np.repeat(clusters["centre"].abs().to_numpy(), clusters["observations"].to_numpy())
    reach = float(np.quantile(distances, 0.98)) or 1.0
    edges = np.linspace(-reach, reach, _CLUSTER_BINS + 1)
    bins = np.searchsorted(edges[1:-1], clusters["centre"])
    totals = clusters[["observations", "won", "lost"]].assign(clusters=1).groupby(bins).sum()
    return totals.reindex(range(_CLUSTER_BINS), fill_value=0).assign(start=edges[:-1], end=edges[1:])


def _repertoire(table: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {
            "strategy": name,
            "plays": int(rows["plays"].iloc[0]),
            "settings": [
                f"{parameter} {value:g}"
                for parameter, value in zip(rows["parameter"], rows["value"], strict=True)
                if value != DEFAULT_STRATEGY.get(parameter)
            ],
        }
        for name, rows in table.groupby("strategy", sort=False)
    ]
