"""Goals, and the ways in which a match can end."""

import math
from dataclasses import dataclass
from enum import StrEnum

HARDEST = 100  # of the difficulties, which begin at 0
AUTO = "auto"  # the difficulty that follows the opponent


class Goal(StrEnum):
    WIN = "win"
    LOSE = "lose"
    TIE = "tie"


@dataclass(frozen=True)
class Aim:
    """What a seat's policy is to achieve, and what it may look at."""

    goal: Goal = Goal.WIN
    target: float = 0.0  # the fitness to hold, for the goal `tie`
    # The minute until which the goal `tie` holds back, or a difficulty spares the commander.
    play_out: float = math.inf
    sight: str = "all"  # or "own": situations then hold only what the team sees or has seen
    difficulty: float | str | None = None  # a level or AUTO, at which the goal `win` is played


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
