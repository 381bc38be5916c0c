"""What a seat earns as a match goes on. However long its steps are, a match's rewards add up to the same."""

from casebase.domain.clock import minutes
from casebase.domain.outcomes import Goal, Outcome
from casebase.features.fitness import TIE_BAND
from casebase.policies.base import Context, Situation
from spring_cbr.environments.senses import lead


class Earnings:
    def __init__(self, context: Context, shaping: float, first: Situation) -> None:
        self._context, self._shaping = context, shaping
        self._level_minutes, self._minute = 0.0, 0.0
        self._paid = self._total(first, None)  # a lead that the episode starts with is not its own doing

    def follow(self, situation: Situation, until: int) -> None:
        """The situation held up to the frame `until`."""
        self._minute = minutes(until)
        if abs(situation.fitness - self._context.target) <= TIE_BAND:
            self._level_minutes += max(
                min(self._minute, self._context.play_out) - minutes(situation.frame), 0
            )

    def collect(self, situation: Situation, outcome: Outcome | None) -> float:
        """What was earned since the last call."""
        earlier, self._paid = self._paid, self._total(situation, outcome)
        return self._paid - earlier

    def _total(self, situation: Situation, outcome: Outcome | None) -> float:
        result = 2 * outcome.score - 1 if outcome else 0.0
        if self._context.goal == Goal.TIE:
            return self._level_minutes + result * (self._minute >= self._context.play_out)
        total = result + self._shaping * lead(self._context.arena, situation)
        return total if self._context.goal == Goal.WIN else 0.0 - total
