"""Writes the page of a recording, a case base or an evaluation."""

from dataclasses import dataclass
from pathlib import Path

from bridge.reports.casebase_page import casebase_page
from bridge.reports.earlier import is_report
from bridge.reports.evaluation_file import load_evaluation_tables
from bridge.reports.match_page import match_page
from bridge.reports.page import Page, records, render
from bridge.reports.sources import Kind, Source, check_outputs, printable, recordings_in
from casebase.domain.errors import UserError
from casebase.formats.casebase_file import load_casebase
from casebase.formats.outputs import check_replaceable
from casebase.formats.recording.reader import load_recording
from casebase.formats.storage import write_atomically


@dataclass(frozen=True)
class Report:
    file: str
    bytes: int
    notices: list[str]


def write_report(source: Source, out: Path, casebase: Path) -> Report:
    check_outputs([out], source)
    check_replaceable(out, "a report", is_report)
    page = _page(source, casebase)
    content = render(page)
    write_atomically(out, content)
    return Report(printable(out), len(content), page.notices)


def _page(source: Source, casebase: Path) -> Page:
    match source.kind:
        case Kind.RECORDING:
            return match_page(source.name, load_recording(source.path), load_casebase(casebase))
        case Kind.CASEBASE:
            return casebase_page(source.name, load_casebase(source.path.parent))
        case Kind.EVALUATION:
            data = {name: records(table) for name, table in load_evaluation_tables(source.path).items()}
            return Page(source.name, "evaluation.html", ("evaluation.js",), data)
        case Kind.RECORDINGS:
            first = recordings_in(source.path)[0]
            raise UserError(
                f"{source.path} is a folder of recordings. Name one, such as {first}, "
                "or report on the case base that `spring-cbr build` makes of them."
            )
