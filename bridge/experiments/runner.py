"""Plays a schedule's matches into a folder, and reuses those that are there already."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from bridge.content.lookup import bot_files
from bridge.engine.cache import fingerprint
from bridge.experiments import jobs
from bridge.experiments.code_build import CODE_BUILD
from bridge.experiments.journal import FAILED, Journal
from bridge.experiments.workers import Resources, run_jobs
from bridge.match.runner import CannotStart
from bridge.match.sessions import Callbacks
from bridge.match.spec import Controller, MatchSpec, OurBot, Scenario, SkirmishAI
from bridge.printable import as_text
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import POLICY_FAILED, Ending

_FAILED_STARTS_IN_A_ROW = 4

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Finished:
    index: int  # among the matches of one call to `play`
    name: str
    ending: Ending
    recording: Path | None  # None if it failed before anything was seen
    reused: bool

    @property
    def recording_name(self) -> str | None:
        """Its path, as a result's file holds it."""
        return as_text(self.recording.absolute()) if self.recording else None


@dataclass(frozen=True, kw_only=True)
class BatchResult:
    """What the result of every schedule says about its matches."""

    reused: int = field(default=0, compare=False)  # were stored, and so were not played again
    policy_errors: int = 0  # are no results, since a policy failed in them
    reproducible: bool | None = True  # whether the same command would play the same matches; None if unknown


def totals(matches: Iterable[Finished]) -> dict[str, Any]:
    """The fields of a BatchResult."""
    matches = list(matches)
    return {
        "reused": sum(match.reused for match in matches),
        "policy_errors": sum(match.ending.verdict == POLICY_FAILED for match in matches),
        "reproducible": all(each.ending.reproducible or each.ending.outcome.is_failure for each in matches),
    }


class Runner:
    def __init__(self, journal: Journal, resources: Resources, callbacks: Callbacks, total: int) -> None:
        self.journal, self.resources, self.notify = journal, resources, cache(callbacks.notify)  # each once
        self.finished: dict[str, Finished] = {}
        self._on_progress, self._total = callbacks.on_progress, total
        # The game, the map and another AI count as they were when the run first met them.
        self._conditions = cache(lambda scenario: jobs.conditions_of(scenario, self.notify))
        self._bot_build = cache(lambda bot: fingerprint(*bot_files(bot.name, bot.folders)))

    def play_all(self, specs: Sequence[MatchSpec], *, must_start: bool = True) -> list[Finished]:
        return sorted(self.play(specs, must_start=must_start), key=lambda match: match.index)

    def play(self, specs: Sequence[MatchSpec], *, must_start: bool = True) -> Generator[Finished]:
        """Yields the stored matches first, and then each other as it ends.

        If they `must_start`, it raises CannotStart after several in a row that do not.
        """
        names = [f"{spec.seed:08}-{spec.team}-{self._identity(spec)}" for spec in specs]
        stored = self._reusable(specs, names)
        for match in stored.values():
            self.finished.setdefault(match.name, match)
        self._on_progress(len(self.finished), self._total)
        yield from stored.values()

        missing, failed_starts = [index for index in range(len(specs)) if index not in stored], 0
        work = [partial(jobs.play_job, specs[i], self._conditions_at(specs[i].scenario)) for i in missing]
        with closing(run_jobs(work, self.resources)) as results:
            for job, played in results:
                failed_starts = failed_starts + 1 if played.result.outcome == Outcome.NOT_STARTED else 0
                if must_start and failed_starts >= min(_FAILED_STARTS_IN_A_ROW, len(specs)):
                    raise CannotStart(played.result)
                index = missing[job]
                self.finished[names[index]] = match = self._keep(index, names[index], specs[index], played)
                self._on_progress(len(self.finished), self._total)
                yield match

    def _conditions_at(self, scenario: Scenario) -> jobs.Conditions:
        return self._conditions(replace(scenario, max_minutes=1))

    def _identity(self, spec: MatchSpec) -> str:
        """It changes with whatever could change the match. It holds no path, so a folder can be moved."""
        scenario = spec.scenario
        seats = [
            (seat.team, seat.faction and seat.faction.casefold(), self._build_of(seat.controller))
            for seat in spec.seats
        ]
        builds = sorted(self._conditions_at(scenario).builds.items())
        return fingerprint(
            CODE_BUILD,
            repr(
                (
                    builds,
                    spec.seed,
                    scenario.last_frame,
                    scenario.rules,
                    seats,
                    spec.branch,
                    spec.team_play,
                    spec.judge and spec.judge.identity,
                )
            ),
        )[:12]

    def _build_of(self, controller: Controller) -> str:
        if isinstance(controller, SkirmishAI):
            return f"{controller.name} {controller.version} {self._bot_build(controller)}"
        return controller.fingerprint if isinstance(controller, OurBot) else repr(controller)

    def _reusable(self, specs: Sequence[MatchSpec], names: Sequence[str]) -> dict[int, Finished]:
        stored = {}
        for index, (spec, name) in enumerate(zip(specs, names, strict=True)):
            if spec.scenario.keeps_log and not self.journal.log(name).exists():
                continue
            should_repeat = spec.in_lockstep and self._conditions_at(spec.scenario).is_reproducible
            if (ending := self.journal.ending(name)) and (ending.reproducible or not should_repeat):
                stored[index] = Finished(index, name, ending, self.journal.recording(name), reused=True)
        # In workers of their own, so that a policy carries nothing that it saw here into a match.
        checks = {
            index: partial(jobs.decides_alike, specs[index], self.journal.recording(names[index]), seats)
            for index in stored
            if (seats := jobs.foreign_seats(specs[index]))
        }
        foreign, results = [*checks], run_jobs([*checks.values()], self.resources.local)
        changed = {foreign[job] for job, is_alike in results if not is_alike}
        if changed:
            self.notify(
                f"The policy now decides otherwise in {len(changed)} stored matches, which are played again"
            )
        return {index: match for index, match in stored.items() if index not in changed}

    def _keep(self, index: int, name: str, spec: MatchSpec, played: jobs.Played) -> Finished:
        result = played.result
        recording = self.journal.add(name, result, played.recording)
        for notice in (*played.notices, *result.notices):
            self.notify(notice)
        if result.outcome.is_failure:
            log = self.journal.folder / FAILED / f"{name}.log"
            self.notify(f"Seed {spec.seed}: {result.outcome}: {result.detail}. Log: {log}")
        facts = result.outcome, result.frames, result.digest, result.reproducible, result.detail
        ending = Ending(*facts, result.units_built, bool(result.policy_error))
        return Finished(index, name, ending, recording, reused=False)


@contextmanager
def open_runner(journal: Journal, resources: Resources, callbacks: Callbacks, total: int) -> Iterator[Runner]:
    """It has the journal's folder to itself. `total` is how many matches the schedule may ask for."""
    runner = Runner(journal, resources, callbacks, total)
    with journal.exclusive(callbacks.notify):
        yield runner
    result, count = BatchResult(**totals(runner.finished.values())), len(runner.finished)
    if result.reused:
        callbacks.notify(f"Reused {result.reused} of {count} matches, stored in {journal.folder}")
    if result.policy_errors:
        callbacks.notify(
            f"A policy failed in {result.policy_errors} of {count} matches, which are no results"
        )
    if not result.reproducible:
        callbacks.notify("These matches are not reproducible: playing their seeds again gives other results")
