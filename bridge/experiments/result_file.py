"""Stores a result as JSON, and reads it in whichever version it was written. See docs/formats.md."""

import json
import re
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any, get_args

import msgspec

from bridge.engine.system import Notify
from bridge.experiments import scoring
from bridge.experiments.results import GoalResult, StoredResult
from bridge.experiments.table import NO_RESULTS, MatchRow, TableResult
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.domain.recording import POLICY_FAILED
from casebase.formats.storage import check_replaceable, write_atomically

KINDS: dict[str, type[StoredResult]] = {each.kind: each for each in get_args(StoredResult)}
_COMMANDS = {"evaluation": "evaluate", "branches": "branch", "ratings": "rate", "comparison": "compare"}
# Version 1 named no kind, but each kind began with a key of its own.
_FIRST_KEYS = {"goal": "evaluation", "recording": "branches", "players": "ratings", "subject": "comparison"}
_BEGINNING = re.compile(rb'\{\s*"version":\s*\d+,\s*"(?:kind":\s*")?(\w+)"')
_MOST_BYTES = 256 << 20
RESCORED = (
    "An earlier release stored this evaluation. Its figures are worked out again: a match whose policy failed "
    "meets no goal, and a series counts once in an interval."
)


def file_in(folder: Path, kind: str) -> Path:
    return folder / f"{kind}.json"


def kind_of(path: Path) -> str | None:
    """By its first bytes, which a damaged file still has."""
    with path.open("rb") as file:
        found = _BEGINNING.match(file.read(100))
    name = found and _FIRST_KEYS.get(found[1].decode(), found[1].decode())
    return name if name in KINDS else None


def check_result_file(path: Path, kind: str) -> None:
    """Call it before long work whose result would replace a file of another kind."""
    check_replaceable(path, f"a result of `{_COMMANDS[kind]}`", lambda path: kind_of(path) == kind)


def result_fields(result: Any) -> dict[str, Any]:
    first = {"version": result.version, "kind": result.kind} if isinstance(result, StoredResult) else {}
    return first | asdict(result)


def write_result(path: Path, result: StoredResult, notify: Notify) -> None:
    """An earlier result is kept under another name, unless this one only goes on from it."""
    content = json.dumps(result_fields(result), allow_nan=False).encode()
    if path.exists() and path.stat().st_size and not _goes_on_from(result, path):
        aside = next(
            each for number in count(1) if not (each := path.with_stem(f"{path.stem}-{number}")).exists()
        )
        write_atomically(aside, path.read_bytes())
        notify(f"{path} held the table of other matches, which is now {aside.name}")
    write_atomically(path, content)


def _goes_on_from(result: StoredResult, path: Path) -> bool:
    def essentials(table: TableResult) -> set[object]:
        aim = (table.goal, table.target) if isinstance(table, GoalResult) else ()
        return {(aim, row.policy, row.digest, row.tie_minutes) for row in table.matches if row.is_result}

    try:
        earlier, _ = read_result(path, result.kind)
    except UserError:
        return False
    return bool(earlier.matches) and essentials(earlier) <= essentials(result)


def read_result(path: Path, kind: str) -> tuple[StoredResult, list[str]]:
    """With any notices about what an earlier release got wrong."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise ValueError(f"it is over {_MOST_BYTES >> 20} MB")
        fields, notices = json.loads(path.read_bytes()), []
        if fields["version"] == 1:
            notices = _from_version_1(fields, kind)
        if fields["version"] != TableResult.version:
            raise UserError(
                f"{path} has format {fields['version']!r:.20}, not this release's {TableResult.version}. "
                "Upgrade spring-cbr."
            )
        return msgspec.convert(fields, KINDS[kind]), notices
    except (KeyError, ValueError, TypeError, AttributeError, IndexError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise UserError(
            f"{path} is not a readable {kind if kind in ('evaluation', 'comparison') else f'table of {kind}'} "
            f"({cause}). Run `spring-cbr {_COMMANDS[kind]}` again."
        ) from error


def _from_version_1(fields: dict[str, Any], kind: str) -> list[str]:
    """A comparison had no table of matches, and a tournament's had other columns.

    The earliest evaluations credited a match whose policy failed, and took a series for independent matches.
    """
    rows, tells_reproducible = fields.setdefault("matches", []), "reproducible" in fields
    fields |= {"version": 2, "reproducible": fields.get("reproducible")}
    for row in rows if kind == "ratings" else ():
        row |= {"policy": row["player"], "achieved": row["outcome"] == "win"}
    if kind != "evaluation":
        return []
    credited = [row for row in rows if row["policy_error"] and row["outcome"] not in NO_RESULTS]
    if not (credited or (not tells_reproducible and {row.get("series") for row in rows} == {1})):
        return []
    for row in credited:
        no_time = 0.0 if fields["goal"] == Goal.TIE else None
        row |= {"outcome": POLICY_FAILED, "achieved": False, "tie_minutes": no_time}
    matches, limit = msgspec.convert(rows, list[MatchRow]), fields["max_minutes"]
    fields["policies"] = msgspec.to_builtins(scoring.policy_scores(matches, limit))
    fields["differences"] = msgspec.to_builtins(scoring.differences(matches, limit))
    return [RESCORED]
