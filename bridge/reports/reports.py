"""Writes the page of a recording, a case base or a batch of matches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd

from bridge.content.lookup import searched_folders
from bridge.experiments.runner import Progress
from bridge.printable import as_text
from bridge.reports.backdrops import Backdrops
from bridge.reports.casebase_page import casebase_page
from bridge.reports.judges import Judges, casebase_for, stored_judge
from bridge.reports.match_page import match_page
from bridge.reports.page import Page, check_pages, evenly, records, render
from bridge.reports.replays import Replays, Row
from bridge.reports.result_tables import load_result
from bridge.reports.sources import Kind, Source, check_outputs, recordings_in
from casebase import tables
from casebase.domain.errors import UserError
from casebase.domain.recording import Recording
from casebase.formats.casebase_file import load_casebase
from casebase.formats.recording.reader import load_recording
from casebase.formats.storage import write_atomically

_OF_GOALS = "evaluation.html", ("totals.js", "fan.js", "evaluation.js")
_PAGES = {
    Kind.EVALUATION: _OF_GOALS,
    Kind.BRANCHES: _OF_GOALS,
    Kind.RATINGS: ("ratings.html", ("ratings.js",)),
    Kind.COMPARISON: ("comparison.html", ("comparison.js",)),
}
_DRAWN_CONTINUATIONS, _POINTS_PER_LINE = 40, 120  # for each policy


@dataclass(frozen=True)
class Report:
    file: str
    bytes: int
    notices: list[str]
    replays: str | None = None  # the folder with the pages of a batch's matches


def write_report(
    source: Source,
    out: Path,
    casebase: Path | None = None,
    data_folders: Sequence[Path] = (),
    *,
    with_replays: bool = True,
    on_progress: Progress = lambda *_: None,
) -> Report:
    check_outputs([out], source)
    check_pages([out])
    data_folders, folder = searched_folders(data_folders), None
    match source.kind:
        case Kind.RECORDING:
            recording = load_recording(source.path)
            page = match_page(source.name, recording, Judges(casebase).of(recording), Backdrops(data_folders))
        case Kind.CASEBASE:
            page = casebase_page(source.name, load_casebase(source.path.parent))
        case Kind.EVALUATION | Kind.BRANCHES | Kind.RATINGS | Kind.COMPARISON:
            every, notices = load_result(source)
            data: dict[str, Any] = {name: records(table) for name, table in every.items()}
            (setup,) = data["setup"]
            judges = Judges(casebase, stored_judge(source.path.parent, setup.get("casebase")))
            replays = Replays(source.path.parent, out, setup, judges, data_folders)
            page = Page(source.name, *_PAGES[source.kind], data, notices)
            if source.kind is Kind.BRANCHES:
                data["fan"] = _fan(data["matches"], setup["frame"], replays, judges)
            if with_replays:
                folder = replays.write(page, on_progress)
        case Kind.RECORDINGS:
            first = recordings_in(source.path)[0]
            raise UserError(
                f"{source.path} is a folder of recordings. Name one, such as {first}, "
                "or report on the case base that `spring-cbr build` makes of them."
            )
    content = render(page)
    write_atomically(out, content)
    return Report(as_text(out), len(content), page.notices, folder)


def _fan(matches: list[Row], frame: int, replays: Replays, judges: Judges) -> dict[str, Any] | None:
    """The course of the match up to the branch, and of each continuation from there."""
    fan: dict[str, Any] | None = None
    drawn = Counter[str]()
    for number, match in enumerate(matches):
        if drawn[match["policy"]] == _DRAWN_CONTINUATIONS or not (found := replays.recording_of(match)):
            continue
        drawn[match["policy"]] += 1
        judge, _ = casebase_for(found[1], judges.of(found[1]))
        seen = tables.observation_table(found[1], judge)
        seen["lead"] = seen["fitness"] if judge else seen["own_value"] - seen["enemy_value"]
        fan = fan or {"isFitness": bool(judge), "trunk": _line(seen[seen["frame"] <= frame]), "lines": []}
        points = _line(seen[seen["frame"] >= frame])
        fan["lines"].append({"match": number, "points": points, "choices": _choices(found[1], frame)})
    return fan


def _choices(recording: Recording, frame: int) -> list[str]:
    """The strategy that was in force after the branch, and each that followed. One without a name has its reason."""
    earlier = [made for made in recording.decisions if made.frame <= frame]
    later = [made for made in recording.decisions if made.frame > frame]
    names = (made.strategy or made.reason or "unnamed parameters" for made in [*earlier[-1:], *later])
    return [name for name, _ in groupby(names)]


def _line(seen: pd.DataFrame) -> list[list[float]]:
    return list(seen[["minute", "lead"]].to_numpy()[evenly(len(seen), _POINTS_PER_LINE)].round(2).tolist())
