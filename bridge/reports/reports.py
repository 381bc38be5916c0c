"""Writes the page of a recording, a case base or an evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bridge.content.lookup import searched_folders
from bridge.experiments.runner import Progress
from bridge.reports.casebase_page import casebase_page
from bridge.reports.earlier import is_report
from bridge.reports.evaluation_file import load_evaluation_tables
from bridge.reports.ground import Grounds
from bridge.reports.match_page import match_page
from bridge.reports.page import Page, records, render
from bridge.reports.replays import Replays
from bridge.reports.sources import Kind, Source, check_outputs, chosen_casebase, printable, recordings_in
from casebase.domain.errors import UserError
from casebase.formats.casebase_file import load_casebase
from casebase.formats.recording.reader import load_recording
from casebase.formats.storage import check_replaceable, write_atomically


@dataclass(frozen=True)
class Report:
    file: str
    bytes: int
    notices: list[str]
    replays: str | None = None  # the folder with the pages of an evaluation's matches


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
    check_replaceable(out, "a report", is_report)
    grounds, replays = Grounds(searched_folders(data_folders)), None
    match source.kind:
        case Kind.RECORDING:
            recording = load_recording(source.path)
            page = match_page(source.name, recording, chosen_casebase(casebase, recording.arena), grounds)
        case Kind.CASEBASE:
            page = casebase_page(source.name, load_casebase(source.path.parent))
        case Kind.EVALUATION:
            data = {name: records(table) for name, table in load_evaluation_tables(source.path).items()}
            page = Page(source.name, "evaluation.html", ("totals.js", "evaluation.js"), data)
            if with_replays:
                (setup,) = data["setup"]
                replays = _link_replays(
                    page, Replays(source.path.parent, out, setup, casebase, grounds), on_progress
                )
        case Kind.RECORDINGS:
            first = recordings_in(source.path)[0]
            raise UserError(
                f"{source.path} is a folder of recordings. Name one, such as {first}, "
                "or report on the case base that `spring-cbr build` makes of them."
            )
    content = render(page)
    write_atomically(out, content)
    return Report(printable(out), len(content), page.notices, replays)


def _link_replays(page: Page, replays: Replays, on_progress: Progress) -> str | None:
    """Returns their folder, if there are any."""
    matches = page.data["matches"]
    links = replays.write(matches, on_progress)
    for match, link in zip(matches, links, strict=True):
        match["replay"] = link
    if missing := links.count(None):
        page.notices.append(
            f"{missing} of the {len(links)} matches have no replay: the evaluation's folder has no sound "
            "recording of them. Run the same `spring-cbr evaluate` again to play them."
        )
    return printable(replays.folder) if any(links) else None
