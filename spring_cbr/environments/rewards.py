"""What a seat earns as a match goes on. However long its steps are, a match's rewards add up to the same."""

from casebase.domain.clock import minutes
from casebase.domain.outcomes import Goal, Outcome
from casebase.features.fitness import TIE_BAND
from casebase.features.sides import OWN
from casebase.policies.base import Context, Situation
from spring_cbr.environments.senses import lead


class Earnings:
    def __init__(self, context: Context, seat: int, shaping: float) -> None:
        self._context, self._seat, self._shaping = context, seat, shaping
        self._level_frames, self._paid = 0, 0.0

    def follow(self, situation: Situation, until: int) -> None:
        """The situation held up to the frame `until`."""
        if abs(situation.fitness - self._context.target) <= TIE_BAND:
            self._level_frames += max(until - situation.frame, 0)

    def collect(self, situation: Situation, outcome: Outcome | None) -> float:
        """What was earned since the last call. `outcome` is the first seat's."""
        earlier, self._paid = self._paid, self._total(situation, outcome)
        return self._paid - earlier

    def _total(self, situation: Situation, outcome: Outcome | None) -> float:
        if self._context.goal == Goal.TIE:
            return minutes(self._level_frames)
        result = 2 * outcome_for(self._seat, outcome).score - 1 if outcome else 0.0
        total = result + self._shaping * lead(self._context.arena, situation)
        return total if self._context.goal == Goal.WIN else 0.0 - total


def outcome_for(seat: int, first_seats: Outcome) -> Outcome:
    reverse = {Outcome.WIN: Outcome.LOSS, Outcome.LOSS: Outcome.WIN}
    return first_seats if seat == OWN else reverse.get(first_seats, first_seats)
