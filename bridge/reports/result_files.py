"""Reads and checks the files that `evaluate`, `branch` and `rate` write, and lays them out as tables."""

import json
from dataclasses import asdict
from functools import lru_cache
from itertools import pairwise
from typing import Any

import pandas as pd

from bridge.experiments import branch, evaluate, scoring
from bridge.experiments.rate import schedule as rate
from bridge.experiments.statistics import Interval, mean_interval
from bridge.reports.sources import Kind, Source
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.recording import POLICY_FAILED
from casebase.tables.columns import typed_table

# The fields that are read, with their types. Intervals become two columns.
_HEAD = {"goal": str, "target": float, "opponent": str, "game": str, "map": str, "max_minutes": float}
_POLICY = {"policy": str, "games": int, "achieved": int, "rate": float, "low": float, "high": float}
_OUTCOMES = [*(outcome.value for outcome in Outcome), POLICY_FAILED]
_POLICY |= dict.fromkeys(_OUTCOMES, int)
_POLICY |= {"policy_errors": int, "units_per_minute": float}
_DIFFERENCE = {"policy": str, "against": str, "measure": str, "pairs": int, "difference": float}
_DIFFERENCE |= {"low": float, "high": float}
_MATCH = {"policy": str, "seed": int, "team": int, "opponent": str, "outcome": str, "frames": int}
_MATCH |= {"achieved": bool, "units_built": int, "policy_error": bool, "digest": str}
# These are null unless the goal is `tie`.
_TIE: dict[str, type] = {"level_minutes": float, "tie_minutes": float}
_TIE_INTERVAL: dict[str, type] = dict.fromkeys(("level_low", "level_high", "tie_low", "tie_high"), float)
# Earlier releases did not write these.
_LATER = {"series": int, "round": int, "recording": str, "map": str}
_LATER_HEAD = {"stopped_early": bool, "reproducible": bool, "policy_errors": int}
_LATER_HEAD |= {"allies": str, "team_play": bool, "casebase": str}
_TOTAL = {"games": int, "achieved": int, "rate": float, "low": float, "high": float}
_TOTAL |= {"win": int, "loss": int, **_TIE}
_TRUNK = {"recording": str, "frame": int, "outcome": str, "digest": str}
_PLAYER = {"player": str, "rating": float, "low": float, "high": float, "games": int}
_PAIR = {"player": str, "opponent": str, "games": int, "wins": int, "losses": int, "score": float}
_PAIR |= {"low": float, "high": float, "expected": float}
_RATED_MATCH = {"player": str, "opponent": str, "seed": int, "team": int, "map": str, "outcome": str}
_RATED_MATCH |= {"frames": int, "digest": str}
_TOURNAMENT = {"game": str, "map": str, "max_minutes": float, "games": int, "failures": int}
_NO_RESULTS = (Outcome.CRASH, Outcome.NOT_STARTED, POLICY_FAILED)
_RESCORED = (
    "An earlier release stored this evaluation. Its figures are worked out again: a match whose policy failed "
    "meets no goal, and a series counts once in an interval."
)


Tables = dict[str, pd.DataFrame]


def load_result(source: Source) -> tuple[Tables, list[str]]:
    """Its tables, and any notices about it."""
    command, version, read = {
        Kind.EVALUATION: ("evaluate", evaluate.VERSION, _evaluation),
        Kind.BRANCHES: ("branch", branch.VERSION, _branches),
        Kind.RATINGS: ("rate", rate.VERSION, _ratings),
    }[source.kind]
    try:
        fields = json.loads(source.path.read_bytes())
        if fields["version"] != version:
            raise UserError(
                f"{source.path} has format {fields['version']!r}, not this release's {version}. Upgrade spring-cbr."
            )
        tables, notices = read(fields)
    except (KeyError, ValueError, TypeError, AttributeError, IndexError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        what = "evaluation" if source.kind is Kind.EVALUATION else f"table of {source.kind}"
        raise UserError(
            f"{source.path} is not a readable {what} ({cause}). Run `spring-cbr {command}` again."
        ) from error
    if fields.get("reproducible") is False:
        notices.append(
            "Some of these matches cannot be reproduced, so the same command may give other figures."
        )
    return tables, notices


def _ratings(fields: dict[str, Any]) -> tuple[Tables, list[str]]:
    if not fields["players"]:
        raise ValueError("it names no player")
    links = [
        {"circle": number, "player": player, "beats": beaten, "is_clear": each["is_clear"]}
        for number, each in enumerate(fields["circles"], 1)
        for player, beaten in pairwise([*each["players"], each["players"][0]])
    ]
    tables = {
        "players": _table(fields["players"], _PLAYER, {"score": float}),
        "pairs": _table([_spread(row) for row in fields["pairs"]], _PAIR, {}),
        "circles": _table(links, {"circle": int, "player": str, "beats": str, "is_clear": bool}, {}),
        "matches": _table(fields["matches"], _RATED_MATCH, {"recording": str}),
        "setup": _table([fields | {"map": ", ".join(fields["maps"])}], _TOURNAMENT, {}),
    }
    failures = tables["setup"]["failures"][0]
    return tables, [f"{failures} of the matches gave no result, and count for nobody."] * bool(failures)


def _branches(fields: dict[str, Any]) -> tuple[Tables, list[str]]:
    tables, notices = _evaluation(fields | {"policies": fields["branches"]})
    tables["setup"] = tables["setup"].join(_table([fields], _TRUNK, {}))
    return tables, notices


def _evaluation(fields: dict[str, Any]) -> tuple[Tables, list[str]]:
    if not fields["policies"]:
        raise ValueError("it names no policy")
    is_rescored = _rescore(fields)
    tables = _tables(fields)
    notices = [_RESCORED] * is_rescored
    if failed := tables["setup"]["policy_errors"][0]:
        notices.append(
            f"A policy failed in {failed} of the {len(tables['matches'])} matches. None of those meets its goal."
        )
    return tables, notices


def _rescore(fields: dict[str, Any]) -> bool:
    """Mends the figures that an earlier release got wrong, by the rules of `evaluate`. Tells if there were any."""
    rows = fields["matches"]
    credited = [row for row in rows if row["policy_error"] and row["outcome"] not in _NO_RESULTS]
    is_one_series = "reproducible" not in fields and {row.get("series") for row in rows} == {1}
    if not (credited or is_one_series):
        return False
    for row in credited:
        row.update(
            outcome=POLICY_FAILED, achieved=False, tie_minutes=0.0 if fields["goal"] == Goal.TIE else None
        )
    matches, limit = [scoring.ScoredMatch(**row) for row in rows], fields["max_minutes"]
    columns = [[match for match in matches if match.policy == each["policy"]] for each in fields["policies"]]
    fields["policies"] = [asdict(scoring.policy_score(column, limit)) for column in columns]
    fields["differences"] = [asdict(each) for each in scoring.differences(columns, limit)]
    return True


def _tables(fields: dict[str, Any]) -> Tables:
    matches = _table(
        [row | {"map": row.get("map") or fields["map"]} for row in fields["matches"]], _MATCH, _TIE | _LATER
    )
    if fields["goal"] == Goal.TIE and matches["tie_minutes"].isna().any():
        raise ValueError("a match has no tie time")
    policies = [dict.fromkeys(_OUTCOMES, 0) | row["outcomes"] | _spread(row) for row in fields["policies"]]
    setup = fields | {"policy_errors": (matches["outcome"] == POLICY_FAILED).sum()}
    return {
        "matches": matches,
        "policies": _table(policies, _POLICY, _TIE | _TIE_INTERVAL),
        "differences": _table([_spread(row) for row in fields["differences"]], _DIFFERENCE, {}),
        "setup": _table([setup], _HEAD, _LATER_HEAD),
        "opponents": _totals(matches, "opponent", str),
        "rounds": _totals(matches, "round", int),
        "maps": _totals(matches, "map", str),
    }


# It is slow for large samples, and with one opponent and one map every table asks about the same sample.
@lru_cache(maxsize=64)
def _rate_interval(shares: tuple[float, ...]) -> Interval:
    return mean_interval(shares, 0, 1)


def _totals(matches: pd.DataFrame, key: str, kind: type) -> pd.DataFrame:
    """A row for each policy and each value of `key`."""
    # The matches of one seed are not independent, nor are those of one series, so each such group counts once.
    rows, samples = [], matches["series"].fillna(matches["seed"])
    for policy, played in matches.assign(sample=samples).groupby("policy", sort=False):
        for value, part in played.groupby(key):
            low, high = _rate_interval(tuple(part.groupby("sample")["achieved"].mean()))
            rows.append(
                {"policy": policy, key: value, "games": len(part), "achieved": part["achieved"].sum()}
                | {"rate": part["achieved"].mean(), "low": low, "high": high}
                | {outcome: (part["outcome"] == outcome).sum() for outcome in ("win", "loss")}
                | {name: part[name].mean() for name in _TIE}
            )
    return typed_table(rows, policy=str, **{key: kind}, **_TOTAL)


def _spread(row: dict[str, Any]) -> dict[str, Any]:
    """Each interval as two columns."""
    row["low"], row["high"] = row["interval"]
    for time in ("level", "tie"):
        row[f"{time}_low"], row[f"{time}_high"] = row.get(f"{time}_interval") or (None, None)
    return row


def _table(rows: list[dict[str, Any]], required: dict[str, type], optional: dict[str, type]) -> pd.DataFrame:
    table = typed_table(rows, **required, **optional)
    for name in required:
        if table[name].isna().any():
            raise ValueError(f"{name!r} is missing or of the wrong type")
    return table
