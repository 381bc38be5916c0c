"""A folder's finished matches. Each is its recording, named by its identity: nothing else is trusted."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from bridge.engine.system import Notify
from bridge.matches.result import MatchResult
from bridge.matches.runner import keep_log
from casebase.domain.recording import Ending
from casebase.formats.outputs import check_replaceable
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import SUFFIX, read_ending
from casebase.formats.storage import cannot_write, remove_drafts, write_atomically

FAILED = "failed"
_LOCK = ".spring-cbr.lock"


@dataclass(frozen=True)
class Journal:
    folder: Path
    recordings: Path
    listing: Path | None = None  # gets a line for each match, for other programs to follow

    def recording(self, name: str) -> Path:
        return self.recordings / f"{name}{SUFFIX}"

    def ending(self, name: str) -> Ending | None:
        """None unless the match is stored whole, with a result."""
        try:
            ending = read_ending(self.recording(name))
        except UnreadableRecording:
            return None
        return ending if ending and not ending.outcome.is_failure else None

    def add(self, name: str, result: MatchResult, recording: bytes) -> Path | None:
        """Returns where the recording is. That of a failed match is kept apart, with its log."""
        remains = self.folder / FAILED / f"{name}{SUFFIX}"
        place, outdated = self.recording(name), [remains, remains.with_suffix(".log")]
        if result.outcome.is_failure:
            keep_log(result, remains.with_suffix(".log"))
            place, outdated = remains, []
        if recording:
            write_atomically(place, recording)
        for path in outdated:
            path.unlink(missing_ok=True)
        if self.listing:
            _append(self.listing, name, result)
        return place if recording else None

    @contextmanager
    def exclusive(self, notify: Notify) -> Iterator[None]:
        """One batch at a time writes to a folder; another waits for its turn."""
        lock = FileLock(self.folder / _LOCK)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                notify(f"Another batch is using {self.folder}; waiting for it to end")
                lock.acquire()
        except OSError as error:
            raise cannot_write(self.folder, error) from error
        try:
            if self.listing:
                check_replaceable(self.listing, "a list of matches", _is_listing)
            for folder in {self.folder, self.recordings, self.folder / FAILED}:
                remove_drafts(folder)
            yield
        finally:
            lock.release()


def _is_listing(path: Path) -> bool:
    # However damaged its lines are, one of them still names a match.
    return bool(re.search(rb'"\d+-[01]-[0-9a-f]{12}"|^\n\{', path.read_bytes()))


def _append(listing: Path, name: str, result: MatchResult) -> None:
    line = {
        "name": name,
        "outcome": result.outcome.value,
        "frames": result.frames,
        "units_built": result.units_built,
        "policy_error": bool(result.policy_error),
        "digest": result.digest,
    }
    try:
        with listing.open("a") as file:
            file.write("\n" + json.dumps(line))
    except OSError as error:
        raise cannot_write(listing, error) from error
