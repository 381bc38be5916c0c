"""Which tables each source has, and writing them out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from bridge.experiments.runner import Progress
from bridge.printable import as_text
from bridge.reports.judges import Judges, casebase_for
from bridge.reports.result_tables import load_result
from bridge.reports.sources import (
    RESULT_FILES,
    Kind,
    Source,
    check_outputs,
    recordings_in,
)
from bridge.reports.table_files import SUFFIXES, TableFile, is_export
from casebase import tables
from casebase.domain.errors import UserError
from casebase.domain.recording import Recording
from casebase.formats.casebase_file import load_casebase
from casebase.formats.intake import Skipped
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import load_recording, parse_recording, read_content
from casebase.formats.storage import cannot_write, check_replaceable
from casebase.models.casebase import CaseBase

Parts = Iterator[tuple[str, pd.DataFrame]]  # some rows of each named table
_WORTH = "worth"  # the one table that sums over recordings
_MOST_WAITING_ROWS, _MOST_WAITING_RECORDINGS = 250_000, 100

# Each source's first table is its main one.
RECORDING_TABLES: dict[str, Callable[[Recording, CaseBase | None], pd.DataFrame]] = {
    "observations": tables.observation_table,
    "units": lambda recording, _: tables.unit_table(recording),
    "deaths": lambda recording, _: tables.death_table(recording),
    "combat": lambda recording, _: tables.combat_table(recording),
    "opponent": tables.opponent_table,
    "decisions": lambda recording, _: tables.decision_table(recording),
    "prospects": lambda recording, _: tables.prospect_table(recording),
    "changes": lambda recording, _: tables.change_table(recording),
    "cases": lambda recording, _: tables.cited_case_table(recording),
    "strategies": lambda recording, _: tables.strategy_table(recording),
    "players": lambda recording, _: tables.player_table(recording),
    "outcomes": lambda recording, _: tables.outcome_table(recording),
}
CASEBASE_TABLES: dict[str, Callable[[CaseBase], pd.DataFrame]] = {
    "observations": tables.stored_observation_table,
    "games": tables.game_table,
    "strategies": tables.stored_strategy_table,
    "cases": tables.case_table,
    "weights": tables.unit_weight_table,
    "clusters": tables.cluster_table,
    "repertoire": tables.repertoire_table,
    "accuracy": tables.accuracy_table,
    "recognition": tables.recognition_table,
    "results": tables.result_table,
    "payoffs": tables.payoff_table,
    "matchups": tables.matchup_table,
    "mixture": tables.mixture_table,
    "strength": tables.strength_table,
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
    if out.suffix.lower() not in SUFFIXES:
        raise UserError(f"the format of {out} is unknown. Give --out a name that ends in .parquet or .csv.")
    export = Export()
    if source.kind is Kind.COMPARISON and source.is_folder:  # whose recordings tell what each unit was worth
        source = Source(Kind.RECORDINGS, source.path.parent)
    if source.kind in RESULT_FILES:
        every, export.notices = load_result(source)
        names = _chosen(list(every), table)
        parts: Parts = ((name, every[name]) for name in names)
    elif source.kind is Kind.CASEBASE:
        stored, names = load_casebase(source.path.parent), _chosen(list(CASEBASE_TABLES), table)
        parts = ((name, CASEBASE_TABLES[name](stored)) for name in names)
    else:
        names = _chosen(
            [*RECORDING_TABLES, *[_WORTH] * (source.kind is Kind.RECORDINGS or table == _WORTH)], table
        )
        if source.kind is Kind.RECORDINGS and table is None:
            names.remove("units")
            export.notices.append("The table `units` is left out, as it is large. Ask with --table units.")
        parts = _recording_parts(_recordings(source, export, on_progress), names, Judges(casebase), export)

    paths = {name: out.with_name(f"{out.stem}.{name}{out.suffix}") for name in names} | {names[0]: out}
    check_outputs(paths.values(), source)
    for path in paths.values():
        check_replaceable(path, "an unedited table with spring-cbr's mark", is_export)
    try:
        export.files = _write(parts, paths, out.parent)
    except OSError as error:
        raise cannot_write(out, error) from error
    export.notices = list(dict.fromkeys(export.notices))
    return export


def _write(parts: Parts, paths: dict[str, Path], folder: Path) -> list[Written]:
    """No file is replaced until all are whole."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".spring-cbr-draft-", dir=folder) as drafts:
        files = {name: TableFile(Path(drafts, path.name)) for name, path in paths.items()}
        for name, part in parts:
            files[name].add(part)
        for file in files.values():
            file.close()
        for name, file in files.items():
            file.move_to(paths[name])
    return [Written(name, as_text(path), files[name].rows) for name, path in paths.items()]


def _chosen(names: list[str], table: str | None) -> list[str]:
    if table is not None and table not in names:
        raise UserError(f"there is no table {table!r} here. Give --table one of: {', '.join(names)}.")
    return names if table is None else [table]


def _recording_parts(
    recordings: Iterator[tuple[str, Recording]], names: list[str], judges: Judges, export: Export
) -> Parts:
    """Several recordings make one part, since each part has a fixed cost."""
    waiting, rows, fights = dict[str, list[pd.DataFrame]](), 0, list[pd.DataFrame]()
    wants_worth, names = _WORTH in names, [name for name in names if name != _WORTH]
    for label, recording in recordings:
        judge, notices = casebase_for(recording, judges.of(recording))
        export.notices += notices
        if recording.ending is None:
            export.notices.append(f"{label} is truncated, so its outcome is unknown.")
        if rows > _MOST_WAITING_ROWS or len(waiting) == _MOST_WAITING_RECORDINGS:
            yield from _stacked(names, waiting)
            waiting, rows = {}, 0
        made = {name: RECORDING_TABLES[name](recording, judge) for name in names}
        waiting[label] = list(made.values())
        rows += sum(map(len, waiting[label]))
        if wants_worth:
            fights.append(made["combat"] if "combat" in made else tables.combat_table(recording))
    yield from _stacked(names, waiting)
    if wants_worth:
        yield _WORTH, tables.worth_table(pd.concat(fights))


def _stacked(names: list[str], by_label: dict[str, list[pd.DataFrame]]) -> Parts:
    for name, parts in zip(names, zip(*by_label.values(), strict=True), strict=True):
        table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
        # Labels that differ between recordings come out as plain text, but every part needs the same types.
        table = table.astype(dict.fromkeys(parts[0].select_dtypes("category"), "category"))
        owners = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        table.insert(0, "recording", pd.Series(pd.Categorical(list(by_label)).take(owners)))
        yield name, table


def _recordings(source: Source, export: Export, on_progress: Progress) -> Iterator[tuple[str, Recording]]:
    """One at a time, each with its label. A folder's unreadable files are skipped."""
    if source.kind is Kind.RECORDING:
        yield source.name, load_recording(source.path)
        return
    files = recordings_in(source.path)
    for number, path in enumerate(files, 1):
        try:
            yield as_text(path.relative_to(source.path)), parse_recording(read_content(path))
        except UnreadableRecording as error:
            export.skipped.append(Skipped(as_text(path), str(error)))
        on_progress(number, len(files))
    if len(export.skipped) == len(files):
        first = export.skipped[0]
        raise UserError(
            f"no recording in {source.path} can be read ({first.file}: {first.reason}). "
            "Name a folder that `spring-cbr collect` filled."
        )
