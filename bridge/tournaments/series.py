"""Matches that are played one after the other, each with the memory of those before."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from bridge.batches.batch import Batch, Finished, Progress
from bridge.batches.executors import Resources, run_jobs
from bridge.batches.sameness import replayed
from bridge.matches.spec import MatchSpec
from casebase.domain.memory import Encounter, Memory, Snapshot, most_recent
from casebase.formats.recording.reader import load_recording


@dataclass(frozen=True)
class _Notebook(Snapshot):
    added: list[Encounter] = field(default_factory=list)

    def keep(self, encounter: Encounter) -> None:
        self.added.append(encounter)


def play_series(
    specs: Sequence[MatchSpec],
    series: Sequence[Sequence[int]],
    batch_of: Callable[[Sequence[MatchSpec]], Batch],
    lasting: Memory,
    resources: Resources,
    on_progress: Progress,
) -> Generator[Finished]:
    """Each series lists places in `specs`, and starts from `lasting`. The series go side by side, round by round."""
    memories, done = [lasting.encounters()] * len(series), 0
    for round in range(max(map(len, series))):
        due = [(number, places[round]) for number, places in enumerate(series) if round < len(places)]
        planned = [_with_memory(specs[place], Snapshot(memories[number])) for number, place in due]
        with closing(batch_of(planned).run(resources, lambda *_: None)) as running:
            ended = []
            for match in running:
                on_progress(done := done + 1, len(specs))
                ended += [match] * bool(match.recording and planned[match.index].ours.policy)
                yield replace(match, index=due[match.index][1])
        # From the recordings, so that a stored match teaches what it would if it were played again.
        lessons = [
            partial(_remembered, planned[each.index], each.recording) for each in ended if each.recording
        ]
        for job, added in sorted(
            run_jobs(lessons, Resources(resources.jobs)), key=lambda each: ended[each[0]].index
        ):
            number = due[ended[job].index][0]
            memories[number] = most_recent([*memories[number], *added])
            for encounter in added:
                lasting.keep(encounter)


def _with_memory(spec: MatchSpec, memory: Memory) -> MatchSpec:
    ours, *others = spec.seats
    return replace(spec, seats=(replace(ours, controller=replace(spec.ours, memory=memory)), *others))


def _remembered(spec: MatchSpec, stored: Path) -> list[Encounter]:
    assert spec.ours.memory
    notebook = _Notebook(spec.ours.memory.encounters())
    replayed(_with_memory(spec, notebook), 0, load_recording(stored))
    return notebook.added
