"""Goals, and the ways in which a match can end."""

import math
from dataclasses import dataclass
from enum import StrEnum


class Goal(StrEnum):
    WIN = "win"
    LOSE = "lose"
    TIE = "tie"


@dataclass(frozen=True)
class Aim:
    """What a seat's policy is to achieve, and what it may look at."""

    goal: Goal = Goal.WIN
    target: float = 0.0  # the fitness to hold, for the goal `tie`
    play_out: float = math.inf  # the minute at which the goal `tie` stops holding back
    sight: str = "all"  # or "own": situations then hold only what the team sees or has seen


class Outcome(StrEnum):
    """From the observer's side."""

    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"
    TIMEOUT = "timeout"
    CRASH = "crash"
    NOT_STARTED = "not_started"

    @property
    def is_failure(self) -> bool:
        return self in (Outcome.CRASH, Outcome.NOT_STARTED)

    @property
    def for_the_enemy(self) -> "Outcome":
        return {Outcome.WIN: Outcome.LOSS, Outcome.LOSS: Outcome.WIN}.get(self, self)

    @property
    def score(self) -> float:
        """NaN for a failure, which is no draw."""
        return math.nan if self.is_failure else {Outcome.WIN: 1.0, Outcome.LOSS: 0.0}.get(self, 0.5)
