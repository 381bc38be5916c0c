"""An evaluation's matches that are played one after the other, each with the memory of those before."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from bridge.experiments.jobs import replayed
from bridge.experiments.runner import Finished, Runner
from bridge.experiments.workers import run_jobs
from bridge.match.spec import MatchSpec
from casebase.domain.memory import Encounter, Snapshot, most_recent
from casebase.formats.memory_file import MemoryFolder
from casebase.formats.recording.reader import load_recording


def play_series(
    runner: Runner,
    specs: Sequence[MatchSpec],
    policies: int,
    length: int,
    lasting: MemoryFolder | None,
    seeds: range,
) -> Generator[Finished]:
    """Each policy plays series of `length` matches. The series go side by side, round by round.

    Each starts from the `lasting` memory, without what that has learned from these `seeds`.
    """
    stride = length * policies
    series = [
        range(first + column, min(first + stride, len(specs)), policies)
        for first in range(0, len(specs), stride)
        for column in range(policies)
    ]
    if len(series) == policies:
        runner.notify(
            "Matches that share a memory depend on each other, so one series counts as one sample in the "
            "intervals. For narrower ones, play several with --series."
        )
    start = _starting_memory(lasting, runner, seeds) if lasting else ()
    memories, learned = [start] * len(series), list[Encounter]()
    for round in range(length):
        due = [(number, places[round]) for number, places in enumerate(series) if round < len(places)]
        planned = [_with_memory(specs[place], memories[number]) for number, place in due]
        # From the recordings, so that a stored match teaches what it would if it were played again.
        teaching = {}
        with closing(runner.play(planned)) as running:
            for match in running:
                if match.recording and match.ending.is_result and planned[match.index].ours.policy:
                    teaching[due[match.index][0]] = partial(
                        _remembered, planned[match.index], match.recording
                    )
                yield replace(match, index=due[match.index][1])
        numbers = sorted(teaching)
        for job, added in sorted(run_jobs([teaching[each] for each in numbers], runner.resources.local)):
            memories[numbers[job]] = most_recent([*memories[numbers[job]], *added])
            learned += added
    if lasting:
        lasting.change(partial(_with_learned, start, learned))


def _starting_memory(lasting: MemoryFolder, runner: Runner, seeds: range) -> tuple[Encounter, ...]:
    """The memory without the matches of these seeds.

    Adding those may have pushed older ones out, so the evaluation's folder keeps what it started from.
    """
    held, kept = lasting.encounters(), MemoryFolder(runner.journal.folder / "memory-at-start")
    measured = [each for each in held if (each.seed or 0) in seeds]
    if measured:
        runner.notify(
            f"The memory has learned from {len(measured)} matches on this evaluation's seeds, so it starts "
            "without those. Another --seed starts from all of it."
        )
    others = [each for each in held if each not in measured]
    if others != [each for each in most_recent([*kept.encounters(), *measured]) if each not in measured]:
        kept.change(lambda _: others)
    return kept.encounters()


def _with_learned(
    start: Sequence[Encounter], learned: Sequence[Encounter], held: Sequence[Encounter]
) -> Sequence[Encounter]:
    """A match that is measured again takes the place of its earlier entry."""

    def match_of(each: Encounter) -> object:
        return each.game, each.policy, each.opponent, each.seed

    again, pushed_out = set(map(match_of, learned)), [each for each in start if each not in held]
    return most_recent([*pushed_out, *(each for each in held if match_of(each) not in again), *learned])


def _with_memory(spec: MatchSpec, encounters: tuple[Encounter, ...]) -> MatchSpec:
    return spec.with_ours(replace(spec.ours, memory=Snapshot(encounters)))


def _remembered(spec: MatchSpec, stored: Path) -> list[Encounter]:
    assert isinstance(spec.ours.memory, Snapshot)
    replayed(spec, 0, load_recording(stored))
    return spec.ours.memory.added
