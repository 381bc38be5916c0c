"""Fills a folder with recordings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bridge.batches.batch import Batch, Progress
from bridge.batches.executors import Resources
from bridge.batches.journal import Journal
from bridge.engine.system import Notify
from bridge.matches.spec import MatchSpec
from casebase.formats.recording.reader import SUFFIX


@dataclass(frozen=True)
class Collected:
    games: int  # complete in the folder
    played: int  # by this run
    outcomes: dict[str, int]  # of those played
    frames: int
    reused: int


def collect(
    folder: Path, specs: Sequence[MatchSpec], resources: Resources, notify: Notify, on_progress: Progress
) -> Collected:
    """A match that failed is kept apart with its log, and is tried again by the next run."""
    journal = Journal(folder, folder)
    with journal.exclusive(notify):
        finished = list(
            Batch(specs, journal, lambda spec: f"{spec.seed:08}", notify).run(resources, on_progress)
        )
        ours = {match.recording for match in finished if not match.ending.outcome.is_failure}
        others = [
            path for path in folder.glob(f"*{SUFFIX}") if path not in ours and journal.ending(path.stem)
        ]
    if others:
        notify(
            f"{folder} also holds {len(others)} recordings of other runs or versions, which are left as they are"
        )
    played = [match.ending for match in finished if not match.reused]
    return Collected(
        len(ours) + len(others),
        len(played),
        dict(Counter(ending.outcome.value for ending in played)),
        sum(ending.frames for ending in played),
        len(finished) - len(played),
    )
