"""Tells an earlier report or export, which a new one may replace, from anyone else's file."""

from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from casebase.formats.storage import starts_with

_PAGE_HEAD_BYTES = 4096
# How each table that any release has exported begins.
_LEADING_COLUMNS = (
    ("recording", "frame", "minute"),
    ("recording", "frame", "unit"),
    ("recording", "decision", "frame"),
    ("recording", "decision", "game"),
    ("recording", "side", "frame"),
    ("recording", "game", "map"),
    ("game", "frame", "minute"),
    ("game", "name", "map"),
    ("type", "title", "role"),
    ("cluster", "centre", "observations"),
    ("strategy", "plays", "parameter"),
    ("predictor", "percent", "games"),
    ("level", "minute", "games"),
    ("strategy", "matches", "won"),
    ("player", "against", "payoff"),
    ("strategy", "share", "best_single"),
    ("matches", "against", "payoff"),
    ("policy", "opponent", "games"),
    ("policy", "round", "games"),
    ("policy", "seed", "team"),
    ("policy", "games", "achieved"),
    ("policy", "against", "measure"),
    ("goal", "target", "opponent"),
)
# We quote every heading. A spreadsheet does not, so a table that someone has worked on is left alone too.
_is_exported_csv = starts_with(
    *(",".join(f'"{name}"' for name in names).encode() for names in _LEADING_COLUMNS)
)


def is_report(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_PAGE_HEAD_BYTES)
    return head.startswith(b"<!doctype html>") and " · spring-cbr</title>\n<style>".encode() in head


def is_export(path: Path) -> bool:
    if _is_exported_csv(path):
        return True
    try:
        with path.open("rb") as file:
            return tuple(parquet.read_schema(file).names[:3]) in _LEADING_COLUMNS
    except (pa.ArrowException, OSError):
        return False
