"""Lays out the result of `evaluate`, `branch`, `rate` or `compare` as tables, for a page or an export."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import pandas as pd

from bridge.experiments import scoring
from bridge.experiments.compare.measures import Measure
from bridge.experiments.result_file import read_result
from bridge.experiments.results import BranchResult, ComparisonResult, EvaluationResult, RatingResult
from bridge.experiments.table import MatchRow
from bridge.reports.sources import Source
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import POLICY_FAILED
from casebase.tables.columns import typed_table

Tables = dict[str, pd.DataFrame]

# Each table's columns. An interval is two of them.
_OUTCOMES = [*(outcome.value for outcome in Outcome), POLICY_FAILED]
_RATE = {"games": int, "achieved": int, "rate": float, "low": float, "high": float}
_TIMES = {"level_minutes": float, "tie_minutes": float}
_POLICY = {
    "policy": str,
    **_RATE,
    **dict.fromkeys(_OUTCOMES, int),
    "policy_errors": int,
    "units_per_minute": float,
}
_POLICY |= _TIMES | dict.fromkeys(("level_low", "level_high", "tie_low", "tie_high"), float)
_DIFFERENCE = {"policy": str, "against": str, "measure": str, "pairs": int}
_DIFFERENCE |= {"difference": float, "low": float, "high": float}
_MATCH = {"policy": str, "seed": int, "team": int, "opponent": str, "outcome": str, "frames": int}
_MATCH |= {"achieved": bool, "units_built": int, "policy_error": bool, "digest": str, **_TIMES}
_MATCH |= {"series": int, "round": int, "recording": str, "map": str}
_PLACE = {"game": str, "map": str, "max_minutes": float}
_SETUP = {
    "goal": str,
    "target": float,
    "opponent": str,
    **_PLACE,
    "stopped_early": bool,
    "reproducible": bool,
}
_SETUP |= {"policy_errors": int, "allies": str, "team_play": bool, "casebase": str}
_BRANCHED_MATCH = {"recording": str, "frame": int, "outcome": str, "digest": str}
_PLAYER = {"player": str, "rating": float, "low": float, "high": float, "games": int, "score": float}
_PAIR = {"player": str, "opponent": str, "games": int, "wins": int, "losses": int, "score": float}
_PAIR |= {"low": float, "high": float, "expected": float}
_RATED_MATCH = {"player": str, "opponent": str, "seed": int, "team": int, "map": str, "outcome": str}
_RATED_MATCH |= {"frames": int, "digest": str, "recording": str}
_ESTIMATES = ("first", "second", "difference")
_MEASURE = {"table": str, "name": str, "is_share": bool, "differs": bool}
_MEASURE |= {f"{part}{end}": float for part in _ESTIMATES for end in ("", "_low", "_high")}


def load_result(source: Source) -> tuple[Tables, list[str]]:
    """Its tables, and any notices about it."""
    result, notices = read_result(source.path, source.kind)
    failed = sum(row.outcome == POLICY_FAILED for row in result.matches)
    if isinstance(result, RatingResult):
        tables = _ratings(result)
        notices += [f"{result.failures} of the matches gave no result, and count for nobody."] * bool(
            result.failures
        )
        notices += [f"{name} is not ranked, since its matches gave no result." for name in result.unranked]
    elif isinstance(result, ComparisonResult):
        tables = _comparison(result)
    else:
        tables = _goals(result, failed)
        notices += [
            f"A policy failed in {failed} of the {len(result.matches)} matches. None of those meets its goal."
        ] * bool(failed)
    if result.reproducible is False:
        notices.append(
            "Some of these matches cannot be reproduced, so the same command may give other figures."
        )
    return tables, notices


def _goals(result: EvaluationResult | BranchResult, failed: int) -> Tables:
    scores = result.branches if isinstance(result, BranchResult) else result.policies
    setup = _SETUP | (_BRANCHED_MATCH if isinstance(result, BranchResult) else {})
    return {
        "matches": typed_table(
            (vars(row) | {"map": row.map or result.map} for row in result.matches), **_MATCH
        ),
        "policies": typed_table(map(_score, scores), **_POLICY),
        "differences": typed_table(map(_spread, result.differences), **_DIFFERENCE),
        "setup": typed_table([vars(result) | {"policy_errors": failed}], **setup),
        "opponents": _totals(result, "opponent", str),
        "rounds": _totals(result, "round", int),
        "maps": _totals(result, "map", str),
    }


def _totals(result: EvaluationResult | BranchResult, key: str, kind: type) -> pd.DataFrame:
    """A row for each policy and each value of `key`."""
    rows = []
    for column in scoring.by_policy(result.matches):
        parts = defaultdict[Any, list[MatchRow]](list)
        for row in column:
            parts[getattr(row, key) or result.map].append(row)  # an earlier release's rows have no map
        rows += [
            _score(scoring.policy_score(parts[each], result.max_minutes)) | {key: each}
            for each in sorted(parts)
        ]
    return typed_table(rows, policy=str, **{key: kind}, **_RATE, win=int, loss=int, **_TIMES)


def _ratings(result: RatingResult) -> Tables:
    links = [
        {"circle": number, "player": player, "beats": beaten, "is_clear": each.is_clear}
        for number, each in enumerate(result.circles, 1)
        for player, beaten in pairwise([*each.players, *each.players[:1]])
    ]
    return {
        "players": typed_table(map(vars, result.players), **_PLAYER),
        "pairs": typed_table(map(_spread, result.pairs), **_PAIR),
        "circles": typed_table(links, circle=int, player=str, beats=str, is_clear=bool),
        "matches": typed_table(map(vars, result.matches), **_RATED_MATCH),
        "setup": typed_table(
            [vars(result) | {"map": ", ".join(result.maps)}], **_PLACE, games=int, failures=int
        ),
    }


def _comparison(result: ComparisonResult) -> Tables:
    # Factions have units of their own, which only their roles make comparable.
    by_role = result.subject == "side"
    measures = {
        "overall": result.overall,
        "strategies": result.strategies,
        "per_minute": result.roles_per_minute if by_role else result.units_per_minute,
        "per_match": result.roles if by_role else result.units,
    }
    return {
        "measures": typed_table((row for each in measures.items() for row in _measures(*each)), **_MEASURE),
        "candidates": typed_table(map(vars, result.candidates), name=str, game=str, map=str, faction=str),
        "matches": typed_table(map(vars, result.matches), **_RATED_MATCH, candidate=int, round=int),
        "setup": typed_table(
            [vars(result)], subject=str, games=int, max_minutes=float, verdict=str, more_games=int
        ),
    }


def _measures(table: str, measures: Sequence[Measure]) -> Iterable[dict[str, Any]]:
    for measure in measures:
        row = {"table": table, "name": measure.name, "is_share": measure.is_share, "differs": measure.differs}
        for part in _ESTIMATES:
            if estimate := getattr(measure, part):
                row[part], (row[f"{part}_low"], row[f"{part}_high"]) = (
                    estimate.mean,
                    estimate.interval or (None, None),
                )
        yield row


def _score(score: scoring.PolicyScore) -> dict[str, Any]:
    return dict.fromkeys(_OUTCOMES, 0) | score.outcomes | _spread(score)


def _spread(tally: object) -> dict[str, Any]:
    """Its fields, with each interval as two."""
    row = dict(vars(tally))
    for prefix in ("", "level_", "tie_"):
        row[f"{prefix}low"], row[f"{prefix}high"] = row.get(f"{prefix}interval") or (None, None)
    return row
