"""Scores a tournament's matches as they end."""

from collections.abc import Sequence

from bridge.batches.batch import Finished
from bridge.matches.seats import AAI
from bridge.matches.spec import MatchSpec
from bridge.matches.steering import as_text
from bridge.tournaments import scoring
from bridge.tournaments.scoring import ScoredMatch
from bridge.tournaments.statistics import is_decisive
from casebase.domain.clock import minutes
from casebase.domain.outcomes import Goal
from casebase.formats.casebase_file import BUNDLED, load_casebase, shipped_for
from casebase.formats.recording.reader import load_recording
from casebase.tables import observation_table


class Tally:
    """Takes rounds in their order, so that where a tournament stops does not depend on which ended first."""

    def __init__(
        self, specs: Sequence[MatchSpec], entrants: Sequence[AAI], series: int | None, *, stop_early: bool
    ) -> None:
        self.columns: list[list[ScoredMatch]] = [[] for _ in entrants]
        self.is_decided = False
        self._specs, self._stop_early = specs, stop_early
        self._goal, self._target = entrants[0].goal, entrants[0].target
        self._series, self._judge = series, entrants[0].casebase
        self._waiting: dict[int, Finished] = {}

    def add(self, match: Finished) -> None:
        self._waiting[match.index] = match
        while not self.is_decided and all(index in self._waiting for index in self._next_round()):
            for column, index in zip(self.columns, self._next_round(), strict=True):
                column.append(self._score(self._waiting.pop(index)))
            if self._stop_early and len(self.columns[0]) % 2 == 0:
                bound = self._specs[0].field.max_minutes if self._goal == Goal.TIE else 1
                self.is_decided = is_decisive([gap / bound for gap in scoring.paired_gaps(*self.columns[:2])])

    def _next_round(self) -> range:
        first = len(self.columns[0]) * len(self.columns)
        return range(first, first + len(self.columns))

    def _score(self, match: Finished) -> ScoredMatch:
        spec, ending, held = self._specs[match.index], match.ending, self._tie_time(match)
        series, place = divmod(match.index // len(self.columns), self._series or 1)
        return ScoredMatch(
            policy=spec.ours.policy_name,
            seed=spec.seed,
            team=spec.team,
            opponent=spec.theirs.name,
            outcome=ending.outcome.value,
            frames=ending.frames,
            achieved=scoring.is_achieved(self._goal, ending.outcome, in_band_at_end=held == ending.frames),
            tie_minutes=None if held is None else round(minutes(held), 2),
            units_built=ending.units_built,
            policy_error=ending.policy_failed,
            digest=ending.digest,
            recording=as_text(str(match.recording.absolute())) if match.recording else None,
            round=place + 1,
            series=series + 1 if self._series else None,
        )

    def _tie_time(self, match: Finished) -> int | None:
        if self._goal != Goal.TIE:
            return None
        if match.recording is None or match.ending.outcome.is_failure:
            return 0
        recording = load_recording(match.recording)
        seen = observation_table(
            recording, self._judge or load_casebase(shipped_for(recording.arena.game) or BUNDLED)
        )
        return scoring.tie_time(
            seen["frame"].tolist(), seen["fitness"].to_numpy(), self._target, match.ending.frames
        )
