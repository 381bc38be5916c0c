"""Which tables each source has, and writing them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from bridge.reports import strategy_tables
from bridge.reports.earlier import is_export
from bridge.reports.evaluation_file import load_evaluation_tables
from bridge.reports.formats import encoder_for
from bridge.reports.sources import (
    Kind,
    Source,
    casebase_for,
    check_outputs,
    chosen_casebase,
    printable,
    recordings_in,
)
from casebase import tables
from casebase.domain.errors import UserError
from casebase.domain.recording import Recording
from casebase.formats.casebase_file import load_casebase
from casebase.formats.intake import Skipped
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import load_recording, parse_recording, read_content
from casebase.formats.storage import check_replaceable, write_atomically
from casebase.models.casebase import CaseBase

Progress = Callable[[int, int], None]

# Each source's first table is its main one.
RECORDING_TABLES: dict[str, Callable[[Recording, CaseBase | None], pd.DataFrame]] = {
    "observations": tables.observation_table,
    "units": lambda recording, _: tables.unit_table(recording),
    "opponent": tables.opponent_table,
    "decisions": lambda recording, _: tables.decision_table(recording),
    "changes": lambda recording, _: tables.change_table(recording),
    "cases": lambda recording, _: tables.cited_case_table(recording),
    "strategies": lambda recording, _: tables.strategy_table(recording),
    "outcomes": lambda recording, _: tables.outcome_table(recording),
}
CASEBASE_TABLES: dict[str, Callable[[CaseBase], pd.DataFrame]] = {
    "observations": tables.stored_observation_table,
    "games": tables.game_table,
    "weights": tables.unit_weight_table,
    "clusters": tables.cluster_table,
    "repertoire": tables.repertoire_table,
    "accuracy": tables.accuracy_table,
    "recognition": tables.recognition_table,
    "results": strategy_tables.result_table,
    "payoffs": strategy_tables.payoff_table,
    "mixture": strategy_tables.mixture_table,
    "strength": strategy_tables.strength_table,
}


@dataclass(frozen=True)
class Written:
    table: str
    file: str
    rows: int


@dataclass
class Export:
    files: list[Written] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def export_tables(
    source: Source,
    out: Path,
    table: str | None,
    casebase: Path | None,
    on_progress: Progress = lambda *_: None,
) -> Export:
    """`out` gets `table`; or, if that is None, the main table, and the others go beside it."""
    check_outputs([out], source)
    encode, export = encoder_for(out), Export()
    if source.kind is Kind.EVALUATION:
        every = load_evaluation_tables(source.path)
        made = {name: every[name] for name in _chosen(list(every), table)}
    elif source.kind is Kind.CASEBASE:
        stored = load_casebase(source.path.parent)
        made = {name: CASEBASE_TABLES[name](stored) for name in _chosen(list(CASEBASE_TABLES), table)}
    else:
        names = _chosen(list(RECORDING_TABLES), table)
        if source.kind is Kind.RECORDINGS and table is None:
            names.remove("units")
            export.notices.append("The table `units` is left out, as it is large. Ask with --table units.")
        made = _recording_tables(source, names, casebase, export, on_progress)

    paths = [out, *(out.with_name(f"{out.stem}.{name}{out.suffix}") for name in list(made)[1:])]
    check_outputs(paths, source)
    for path in paths:
        check_replaceable(path, "an exported table", is_export)
    for path, (name, rows) in zip(paths, made.items(), strict=True):
        write_atomically(path, encode(rows))
        export.files.append(Written(name, printable(path), len(rows)))
    return export


def _chosen(names: list[str], table: str | None) -> list[str]:
    if table is not None and table not in names:
        raise UserError(f"there is no table {table!r} here. Give --table one of: {', '.join(names)}.")
    return names if table is None else [table]


def _recording_tables(
    source: Source, names: Sequence[str], casebase: Path | None, export: Export, on_progress: Progress
) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in names}
    labels: list[str] = []

    def add(label: str, recording: Recording) -> None:
        judge, notices = casebase_for(recording.arena, chosen_casebase(casebase, recording.arena))
        if recording.ending is None:
            notices.append(f"{label} is truncated, so its outcome is unknown.")
        export.notices += [notice for notice in notices if notice not in export.notices]
        labels.append(label)
        for name in names:
            parts[name].append(RECORDING_TABLES[name](recording, judge))

    if source.kind is Kind.RECORDING:
        add(source.name, load_recording(source.path))
    else:
        files = recordings_in(source.path)
        for number, path in enumerate(files, 1):
            try:
                add(printable(path.relative_to(source.path)), parse_recording(read_content(path)))
            except UnreadableRecording as error:
                export.skipped.append(Skipped(printable(path), str(error)))
            on_progress(number, len(files))
        if not labels:
            first = export.skipped[0]
            raise UserError(
                f"no recording in {source.path} can be read ({first.file}: {first.reason}). "
                "Name a folder that `spring-cbr collect` filled."
            )
    return {name: _stacked(labels, parts.pop(name)) for name in names}


def _stacked(labels: list[str], parts: list[pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
    owners = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    table.insert(0, "recording", pd.Series(pd.Categorical(labels).take(owners)))
    return table
