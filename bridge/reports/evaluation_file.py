"""Reads and checks the file that `evaluate` writes, and lays it out as tables."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from bridge.experiments.evaluate import VERSION
from bridge.experiments.statistics import mean_interval
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.tables import typed_table

# The fields that are read, with their types. Intervals become two columns.
_HEAD = {"goal": str, "target": float, "opponent": str, "game": str, "map": str, "max_minutes": float}
_POLICY = {"policy": str, "games": int, "achieved": int, "rate": float, "low": float, "high": float}
_POLICY |= {outcome.value: int for outcome in Outcome}
_POLICY |= {"policy_errors": int, "units_per_minute": float}
_DIFFERENCE = {"policy": str, "against": str, "measure": str, "pairs": int, "difference": float}
_DIFFERENCE |= {"low": float, "high": float}
_MATCH = {"policy": str, "seed": int, "team": int, "opponent": str, "outcome": str, "frames": int}
_MATCH |= {"achieved": bool, "units_built": int, "policy_error": bool, "digest": str}
# These are null unless the goal is `tie`.
_TIE: dict[str, type] = {"tie_minutes": float}
_TIE_INTERVAL: dict[str, type] = {"tie_low": float, "tie_high": float}
_LATER = {"series": int, "round": int, "recording": str}  # the first release did not write these
_TOTAL = {"games": int, "achieved": int, "rate": float, "low": float, "high": float}
_TOTAL |= {"win": int, "loss": int, "tie_minutes": float}


def load_evaluation_tables(path: Path) -> dict[str, pd.DataFrame]:
    try:
        fields = json.loads(path.read_bytes())
        if fields["version"] != VERSION:
            raise UserError(
                f"{path} has format {fields['version']!r}, not this release's {VERSION}. Upgrade spring-cbr."
            )
        if not fields["policies"]:
            raise ValueError("it names no policy")
        policies = [
            {outcome.value: 0 for outcome in Outcome} | row["outcomes"] | _spread(row)
            for row in fields["policies"]
        ]
        matches = _table(fields["matches"], _MATCH, _TIE | _LATER)
        return {
            "matches": matches,
            "policies": _table(policies, _POLICY, _TIE | _TIE_INTERVAL),
            "differences": _table([_spread(row) for row in fields["differences"]], _DIFFERENCE, {}),
            "setup": _table([fields], _HEAD, {"stopped_early": bool}),
            "opponents": _totals(matches, "opponent", str),
            "rounds": _totals(matches, "round", int),
        }
    except (KeyError, ValueError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise UserError(
            f"{path} is not a readable evaluation ({cause}). Run `spring-cbr evaluate` again."
        ) from error


def _totals(matches: pd.DataFrame, key: str, kind: type) -> pd.DataFrame:
    """A row for each policy and each value of `key`."""
    # The matches of one seed are not independent, nor are those of one series, so each such group counts once.
    rows, group = [], "series" if key != "round" and matches["series"].nunique() > 1 else "seed"
    for policy, played in matches.groupby("policy", sort=False):
        for value, part in played.groupby(key):
            low, high = mean_interval(part.groupby(group)["achieved"].mean().tolist(), 0, 1)
            rows.append(
                {"policy": policy, key: value, "games": len(part), "achieved": part["achieved"].sum()}
                | {"rate": part["achieved"].mean(), "low": low, "high": high}
                | {outcome: (part["outcome"] == outcome).sum() for outcome in ("win", "loss")}
                | {"tie_minutes": part["tie_minutes"].mean()}
            )
    return typed_table(rows, policy=str, **{key: kind}, **_TOTAL)


def _spread(row: dict[str, Any]) -> dict[str, Any]:
    low, high = row["interval"]
    tie_low, tie_high = row.get("tie_interval") or (None, None)
    return row | {"low": low, "high": high, "tie_low": tie_low, "tie_high": tie_high}


def _table(rows: list[dict[str, Any]], required: dict[str, type], optional: dict[str, type]) -> pd.DataFrame:
    table = typed_table(rows, **required, **optional)
    for name in required:
        if table[name].isna().any():
            raise ValueError(f"{name!r} is missing or of the wrong type")
    return table
