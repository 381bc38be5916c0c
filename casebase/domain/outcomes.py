"""Goals, and the ways in which a match can end."""

from enum import StrEnum


class Goal(StrEnum):
    WIN = "win"
    LOSE = "lose"
    TIE = "tie"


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
        return {Outcome.WIN: 1.0, Outcome.LOSS: 0.0}.get(self, 0.5)
