"""Writes a page for each match of an evaluation, into a folder beside the evaluation's own page."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bridge.experiments.journal import FAILED
from bridge.experiments.runner import Progress
from bridge.experiments.workers import Resources, run_jobs
from bridge.reports.earlier import is_report
from bridge.reports.ground import Grounds
from bridge.reports.match_page import match_page
from bridge.reports.page import render
from bridge.reports.sources import chosen_casebase, printable
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.errors import UserError
from casebase.domain.recording import Recording
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import SUFFIX, parse_recording, read_content
from casebase.formats.storage import check_replaceable, write_atomically

Row = dict[str, Any]


@dataclass(frozen=True)
class Replays:
    evaluation: Path  # its folder
    page: Path
    setup: Row
    casebase: Path | None
    grounds: Grounds

    @property
    def folder(self) -> Path:
        return self.page.with_name(f"{self.page.stem}.replays")

    def write(self, matches: list[Row], on_progress: Progress) -> list[str | None]:
        """Returns the link to each match's page, or None where its recording is missing."""
        paths = [self.folder / f"{number}.html" for number in range(1, len(matches) + 1)]
        if self.folder.exists() and not self.folder.is_dir():
            raise UserError(f"{self.folder} is a file, but the replays go there. Give --out another name.")
        for path in paths:
            check_replaceable(path, "a report", is_report)
        jobs = [partial(self._write_one, match, path) for match, path in zip(matches, paths, strict=True)]
        written = set()
        for done, (index, is_written) in enumerate(run_jobs(jobs, Resources()), 1):
            if is_written:
                written.add(paths[index])
            on_progress(done, len(jobs))
        for earlier in set(self.folder.glob("*.html")) - written:
            if earlier.stem.isdigit() and earlier.is_file() and is_report(earlier):
                earlier.unlink()
        return [f"{_link(self.folder)}/{path.name}" if path in written else None for path in paths]

    def _write_one(self, match: Row, out: Path) -> bool:
        # Two policies may play a seed alike, and a control's recording may name it otherwise than the table.
        found = sorted(self._recordings(match), key=lambda each: each[1].ours.policy != match["policy"])
        if not found:
            return False
        path, recording = found[0]
        # A control's matches serve every goal, so its recording names none of the evaluation's.
        ours = replace(recording.ours, goal=self.setup["goal"], target=self.setup["target"])
        recording = replace(recording, seats=(ours, *recording.seats[1:]))
        page = match_page(
            printable(path.name), recording, chosen_casebase(self.casebase, recording.arena), self.grounds
        )
        held = None if match["tie_minutes"] is None else round(match["tie_minutes"] * FRAMES_PER_MINUTE)
        verdict = {"met": match["achieved"], "held": held}
        data = page.data | {"verdict": verdict, "evaluation": f"../{_link(self.page)}"}
        write_atomically(out, render(replace(page, data=data)))
        return True

    def _recordings(self, match: Row) -> Iterator[tuple[Path, Recording]]:
        """Those that hold this very match. The folder may have moved, and the first release named no recording."""
        places = [self.evaluation / name for name in ("recordings", FAILED)]
        if named := match["recording"]:
            paths = [*(place / Path(named).name for place in places), self.evaluation / named]
        else:
            pattern = f"{match['seed']}-{match['team']}-*{SUFFIX}"
            paths = [path for place in places for path in sorted(place.glob(pattern))]
        for path in filter(os.path.isfile, paths):
            try:
                recording = parse_recording(read_content(path))
            except UnreadableRecording:
                continue
            if recording.ending and recording.ending.digest == match["digest"]:
                yield path, recording
                if named:
                    return


def _link(path: Path) -> str:
    return quote(os.fsencode(path.name))
