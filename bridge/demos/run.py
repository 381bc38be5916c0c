"""Fills a folder with the recordings of demos. A recording's name ends with its demo's fingerprint."""

import hashlib
import io
import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bridge.content.lookup import searched_folders
from bridge.demos.conversion import recording_of
from bridge.demos.demo_file import SUFFIXES, UnusableDemo, read_demo
from bridge.demos.replay import replay
from bridge.demos.sample import content_for, sample_for
from bridge.engine.plugin import ensure_plugin
from bridge.engine.system import ENGINE, Notify, require
from bridge.experiments.journal import Journal
from bridge.experiments.runner import Progress
from bridge.experiments.workers import Resources, run_jobs
from bridge.service.protocol import Refusal
from casebase.domain.errors import UserError
from casebase.formats.inputs import real_path
from casebase.formats.intake import Skipped
from casebase.formats.recording.reader import SUFFIX
from casebase.formats.recording.writer import write_recording
from casebase.formats.storage import write_atomically

_LONGEST_STEM = 80


@dataclass(frozen=True)
class Imported:
    imported: int  # demos that now have a recording in the folder
    reused: int  # those of them that had one already
    skipped: list[Skipped]
    recordings: dict[str, str]  # by the demo's path


def list_demos(paths: Sequence[Path]) -> list[Path]:
    """Files as they are named, and the demos anywhere below the folders. Each comes once."""
    found = []
    for path in paths:
        if not path.exists():
            raise UserError(
                f"{path} does not exist. Name demos ({', '.join(SUFFIXES)}) or folders that hold some."
            )
        below = (each for each in path.rglob("*") if each.suffix.lower() in SUFFIXES and not each.is_dir())
        found += sorted(below) if path.is_dir() else [path]
    if not found:
        raise UserError(
            f"there is no {' or '.join(SUFFIXES)} file in {', '.join(map(str, paths))}. "
            "Spring keeps them in the folder demos of its data folder, such as ~/.config/spring/demos."
        )
    return list({real_path(path): path for path in found}.values())


def import_demos(
    paths: Sequence[Path],
    folder: Path,
    data_folders: Sequence[Path],
    resources: Resources,
    notify: Notify,
    on_progress: Progress,
) -> Imported:
    """A demo that is skipped is tried again by the next run, when what it needs may be there."""
    files, searched, journal = list_demos(paths), searched_folders(data_folders), Journal(folder, "")
    require([ENGINE])
    reasons: dict[Path, str] = {}

    def skip(path: Path, reason: str) -> None:
        reasons[path] = reason
        notify(f"Skipped {path}: {reason}")

    with journal.exclusive(notify):
        by_print: dict[str, Path] = {}
        for path in files:
            try:
                if (earlier := by_print.setdefault(_fingerprint(path), path)) != path:
                    skip(path, f"it is a duplicate of {earlier}")
            except UnusableDemo as error:
                skip(path, str(error))
        stored = {path.stem.rpartition("-")[2]: path for path in sorted(folder.glob(f"*{SUFFIX}"))}
        places = {
            path: stored.get(mark) or journal.recording(f"{_plain_stem(path)}-{mark}")
            for mark, path in by_print.items()
        }
        due = [path for path, place in places.items() if not journal.ending(place.stem)]
        on_progress(len(files) - len(due), len(files))
        with closing(
            run_jobs([partial(_convert, path, searched, notify) for path in due], resources)
        ) as results:
            for count, (job, result) in enumerate(results, 1):
                if isinstance(result, UnusableDemo):
                    skip(due[job], str(result))
                else:
                    write_atomically(places[due[job]], result)
                on_progress(len(files) - len(due) + count, len(files))
    recordings = {str(path): str(place) for path, place in places.items() if path not in reasons}
    skipped = [Skipped(str(path), reasons[path]) for path in files if path in reasons]
    return Imported(len(recordings), len(places) - len(due), skipped, recordings)


def _fingerprint(path: Path) -> str:
    if not path.is_file():
        raise UnusableDemo("it is not a file")
    try:
        with path.open("rb") as file:
            # Every crash leaves an empty file, and none of those is a copy of another.
            digest = hashlib.file_digest(file, "sha256") if file.peek() else hashlib.sha256(bytes(path))
    except OSError as error:
        raise UnusableDemo(f"it cannot be read: {error.strerror}") from None
    return digest.hexdigest()[:16]


def _plain_stem(path: Path) -> str:
    """`build` passes over names that start with a dot."""
    return re.sub(r"[^\w.-]+", "_", path.stem, flags=re.ASCII).lstrip(".-")[:_LONGEST_STEM] or "demo"


def _convert(path: Path, searched: tuple[Path, ...], notify: Notify) -> bytes | UnusableDemo:
    try:
        demo = read_demo(path)
        sample = sample_for(demo, content_for(demo, searched), ensure_plugin(notify))
        recording = recording_of(demo, sample, replay(demo, sample.host))
    except UnusableDemo as error:
        return error
    except Refusal as error:
        return UnusableDemo(f"its match is beyond what a recording holds: {error}")
    write_recording(stream := io.BytesIO(), recording)
    return stream.getvalue()
