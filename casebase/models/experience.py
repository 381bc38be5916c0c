"""What followed when a strategy was played in a situation: the cases that the policy `pooled` reasons from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices, read_only
from casebase.domain.clock import OBSERVATION_INTERVAL

STEPS_PER_CASE = 14  # observations between two cases of one game: about a minute
# Two cases come sooner: when the first factories show, and when the first combat units do.
EARLY_STEPS = (12, 19)
EARLY_FRAMES = tuple(step * OBSERVATION_INTERVAL for step in EARLY_STEPS)
# What is predicted: the prospects of a win and of a loss, and the change in fitness (in tens) over three minutes.
WIN, LOSS, DRIFT = PREDICTIONS = range(3)
NO_STRATEGY = -1


def case_steps(observations: int) -> Indices:
    """The observations of a game that become cases."""
    steps = np.array([0, *EARLY_STEPS, *range(2 * STEPS_PER_CASE, observations, STEPS_PER_CASE)])
    return steps[steps < observations]


@dataclass(frozen=True, eq=False)
class Experience:
    """Cases are sorted by frame."""

    names: list[str]  # of the repertoire's strategies
    repertoire: Floats  # [strategy, parameter]
    plays: NDArray[np.int64]  # stretches of play behind each strategy
    # The outcome model: a prediction is [1, situation] @ effects[strategy].
    effects: Floats  # [strategy, 1 + column, prediction]
    games: NDArray[np.int32]
    sides: NDArray[np.uint8]
    frames: NDArray[np.int32]
    strategies: NDArray[np.int16]  # in the repertoire, or NO_STRATEGY
    situations: NDArray[np.float16]
    surprises: NDArray[np.float16]  # what followed, less what the outcome model expects

    @property
    def intercepts(self) -> Floats:
        """[strategy, prediction]"""
        return self.effects[:, 0]

    @property
    def slopes(self) -> Floats:
        """[strategy, column, prediction]"""
        return self.effects[:, 1:]

    def predict(self, situation: Floats) -> Floats:
        """[strategy, prediction], by the outcome model alone."""
        return self.intercepts + situation @ self.slopes

    @cached_property
    def doubt(self) -> Floats:
        """What to hold against each strategy's predictions, since one that was seldom played may have been lucky."""
        with np.errstate(divide="ignore"):  # a file of version 1 may hold one that was never played
            return read_only(0.5 / np.sqrt(self.plays))

    @cached_property
    def openings(self) -> Indices:
        return read_only(np.flatnonzero(self.frames == self.frames[0]))

    @cached_property
    def points(self) -> NDArray[np.float32]:
        """`situations`, in a type that processors calculate with."""
        return read_only(self.situations.astype(np.float32))

    @cached_property
    def columns(self) -> NDArray[np.float32]:
        """`points` as [column, case], in which a search runs along whole columns."""
        return read_only(np.ascontiguousarray(self.points.T))
