"""Plays many matches into a folder, and reuses those that are there already. `collect` and `evaluate` share it."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bridge.batches import jobs
from bridge.batches.executors import Resources, run_jobs
from bridge.batches.identity import Identities
from bridge.batches.journal import FAILED, Journal
from bridge.batches.sameness import decides_alike, foreign_seats
from bridge.engine.system import Notify
from bridge.matches.result import MatchResult
from bridge.matches.runner import CannotStart
from bridge.matches.spec import MatchSpec
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Ending

_FAILED_STARTS_IN_A_ROW = 4

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Finished:
    index: int  # among the batch's matches
    ending: Ending
    recording: Path | None  # None if it failed before anything was seen
    reused: bool


class Batch:
    """What its matches are is fixed when it is made. The caller holds the journal's lock."""

    def __init__(
        self,
        specs: Sequence[MatchSpec],
        journal: Journal,
        prefix: Callable[[MatchSpec], str],
        notify: Notify,
        *,
        announces_reuse: bool = True,
    ) -> None:
        self._announces_reuse = announces_reuse
        self._specs, self._journal, self._notify = specs, journal, notify
        self._said: set[str] = set()
        fields = dict.fromkeys(spec.field for spec in specs)
        self._conditions = {field: jobs.conditions_of(field, notify) for field in fields}
        identities = Identities()
        self._names = [
            f"{prefix(spec)}-{identities.of(spec, self._conditions[spec.field].builds)}" for spec in specs
        ]

    def run(self, resources: Resources, on_progress: Progress) -> Generator[Finished]:
        """Yields the stored matches first, and then each other as it ends."""
        stored = self._reusable(resources)
        if stored and self._announces_reuse:
            self._notify(
                f"Reused {len(stored)} of {len(self._specs)} matches, stored in {self._journal.folder}"
            )
        on_progress(len(stored), len(self._specs))
        for index, ending in stored.items():
            yield Finished(index, ending, self._journal.recording(self._names[index]), reused=True)

        missing = [index for index in range(len(self._specs)) if index not in stored]
        specs = [self._specs[index] for index in missing]
        work = [partial(jobs.play_job, spec, self._conditions[spec.field]) for spec in specs]
        failed_starts = 0
        with closing(run_jobs(work, resources)) as results:
            for count, (job, played) in enumerate(results, 1):
                failed_starts = failed_starts + 1 if played.result.outcome == Outcome.NOT_STARTED else 0
                if failed_starts >= min(_FAILED_STARTS_IN_A_ROW, len(self._specs)):
                    raise CannotStart(played.result)
                finished = self._keep(missing[job], played)
                on_progress(len(stored) + count, len(self._specs))
                yield finished

    def _reusable(self, resources: Resources) -> dict[int, Ending]:
        stored = {}
        for index, (spec, name) in enumerate(zip(self._specs, self._names, strict=True)):
            should_repeat = spec.in_lockstep and self._conditions[spec.field].is_reproducible
            ending = self._journal.ending(name)
            if ending and not ending.policy_failed and (ending.reproducible or not should_repeat):
                stored[index] = ending
        # In workers of their own, so that a policy carries nothing that it saw here into a match.
        doubtful = [index for index in stored if foreign_seats(self._specs[index])]
        checks = [
            partial(decides_alike, self._specs[i], self._journal.recording(self._names[i])) for i in doubtful
        ]
        changed = [
            doubtful[job] for job, is_alike in run_jobs(checks, Resources(resources.jobs)) if not is_alike
        ]
        if changed:
            self._notify(
                f"The policy now decides otherwise in {len(changed)} stored matches, which are played again"
            )
        return {index: ending for index, ending in stored.items() if index not in changed}

    def _keep(self, index: int, played: jobs.Played) -> Finished:
        spec, name, result = self._specs[index], self._names[index], played.result
        recording = self._journal.add(name, result, played.recording)
        messages = list(played.notices)
        if result.policy_error:
            messages.append(f"A policy failed, and its match went on without it:\n{result.policy_error}")
        if result.outcome.is_failure:
            log = self._journal.folder / FAILED / f"{name}.log"
            messages.append(f"Seed {spec.seed}: {result.outcome}: {result.detail}. Log: {log}")
        for message in messages:
            if message not in self._said:
                self._said.add(message)
                self._notify(message)
        return Finished(index, _ending(result), recording, reused=False)


def _ending(result: MatchResult) -> Ending:
    facts = result.outcome, result.frames, result.digest, result.reproducible, result.detail
    return Ending(*facts, result.units_built, bool(result.policy_error))
