"""A page for each match of an evaluation, a tournament or a set of branches."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bridge.engine.cache import fingerprint, folder_fingerprint
from bridge.experiments.code_build import CODE_BUILD
from bridge.experiments.journal import FAILED
from bridge.experiments.runner import Progress
from bridge.experiments.workers import Resources, run_jobs
from bridge.printable import as_text
from bridge.reports.backdrops import Backdrops
from bridge.reports.judges import Judges
from bridge.reports.match_page import match_page
from bridge.reports.page import Page, check_pages, render, stamp_of
from casebase import tables
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.errors import UserError
from casebase.domain.recording import Recording
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import SUFFIX, parse_recording, read_content
from casebase.formats.storage import write_atomically

Row = dict[str, Any]


class Replays:
    """They go into a folder beside the batch's page. One that is up to date is not made again."""

    def __init__(
        self, batch: Path, page: Path, setup: Row, judges: Judges, data_folders: Sequence[Path]
    ) -> None:
        self._batch, self._page, self._setup = batch, page, setup
        self._judges, self._backdrops = judges, Backdrops(data_folders)
        self._places = [batch / name for name in ("recordings", FAILED)]
        self._by_seed_and_team = defaultdict(list)
        for path in sorted(path for place in self._places for path in place.glob(f"*{SUFFIX}")):
            self._by_seed_and_team[tuple(path.name.split("-")[:2])].append(path)
        maps = [path for folder in data_folders for path in sorted(folder.glob("maps/*")) if path.exists()]
        self._shared_inputs = fingerprint(
            *(
                CODE_BUILD,
                folder_fingerprint(Path(__file__).parent),
                folder_fingerprint(Path(tables.__file__).parent),
            ),
            judges.fingerprint,
            repr(
                (
                    page.name,
                    setup.get("goal"),
                    setup.get("target"),
                    setup.get("frame"),
                    [(path, path.stat().st_mtime) for path in maps],
                )
            ),
        )

    def write(self, page: Page, on_progress: Progress) -> str | None:
        """Links each of the page's matches to its replay. Returns their folder, if there are any."""
        matches, folder = page.data["matches"], self._page.with_name(f"{self._page.stem}.replays")
        paths = [folder / f"{number}.html" for number in range(1, len(matches) + 1)]
        if folder.exists() and not folder.is_dir():
            raise UserError(f"{folder} is a file, but the replays go there. Give --out another name.")
        check_pages(paths)
        jobs = [partial(self._write_one, match, path) for match, path in zip(matches, paths, strict=True)]
        written = set()
        for done, (index, is_written) in enumerate(run_jobs(jobs, Resources()), 1):
            if is_written:
                written.add(paths[index])
            on_progress(done, len(jobs))
        for match, path in zip(matches, paths, strict=True):
            match["replay"] = f"{_link(folder)}/{path.name}" if path in written else None
        for outdated in set(folder.glob("*.html")) - written:
            if outdated.stem.isdigit() and outdated.is_file() and stamp_of(outdated) is not None:
                outdated.unlink()
        if missing := len(paths) - len(written):
            page.notices.append(
                f"{missing} of the {len(paths)} matches have no replay: the folder has no sound "
                "recording of them. Run the same command again to play them."
            )
        return as_text(folder) if written else None

    def recording_of(self, match: Row) -> tuple[str, Recording] | None:
        """With its name."""
        found = []
        for content, name in self._candidates(match).items():
            with suppress(UnreadableRecording):
                recording = parse_recording(content)
                if recording.ending and recording.ending.digest == match["digest"]:
                    found.append((name, recording))
        # Two policies may play a seed alike, and a control's recording may name it otherwise than the table.
        return min(found, key=lambda each: each[1].ours.policy != match.get("policy"), default=None)

    def _write_one(self, match: Row, out: Path) -> bool:
        """Tells whether the match has a page."""
        names = self._candidates(match)
        stamp = fingerprint(self._shared_inputs, repr(match), *names, *names.values())
        if out.exists() and stamp_of(out) == stamp:
            return True
        if not (found := self.recording_of(match)):
            return False
        page = self._page_of(match, *found)
        # A map that was not found may be there the next time.
        write_atomically(out, render(page, "" if page.data["ground"]["isSketch"] else stamp))
        return True

    def _candidates(self, match: Row) -> dict[bytes, str]:
        """The name of each recording that may be this match's, by its content.

        The folder may have moved, and a row that an earlier release wrote may name no recording.
        """
        if named := match["recording"]:
            paths = [*(place / Path(named).name for place in self._places), self._batch / named]
        else:
            paths = self._by_seed_and_team[str(match["seed"]), str(match["team"])]
        names = {}
        for path in filter(os.path.isfile, paths):
            with suppress(UnreadableRecording):
                names[read_content(path)] = as_text(path.name)
        return names

    def _page_of(self, match: Row, name: str, recording: Recording) -> Page:
        ending = recording.ending
        assert ending
        if has_goal := "goal" in self._setup:
            # A control's matches serve every goal, so its recording names none of the evaluation's.
            ours = replace(recording.ours, goal=self._setup["goal"], target=self._setup["target"])
            ending = replace(ending, policy_failed=ending.policy_failed or match["policy_error"])
            recording = replace(recording, seats=(ours, *recording.seats[1:]), ending=ending)
        if "player" in match:  # a tournament or a comparison has its own names for the two
            ours = replace(recording.ours, policy=match["player"])
            recording = replace(recording, seats=(ours, replace(recording.theirs, name=match["opponent"])))
        page = match_page(name, recording, self._judges.of(recording), self._backdrops)
        page.data["evaluation"] = f"../{_link(self._page)}"
        if "frame" in self._setup:
            page.data["branch"] = {"frame": self._setup["frame"], "seed": match["seed"]}
        if has_goal and ending.is_result:
            page.data["verdict"] = {"met": match["achieved"]} | {
                name: None if match[column] is None else round(match[column] * FRAMES_PER_MINUTE)
                for name, column in (("level", "level_minutes"), ("held", "tie_minutes"))
            }
        return page


def _link(path: Path) -> str:
    return quote(os.fsencode(path.name))
