"""Every stored game and observation, as the paper's method uses them: indexes, features, clusters, strategies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices, read_only
from casebase.features.sides import ENEMY, OWN

FITNESS_STEP = 1 / 8
FEATURE_STEP = 1 / 256
UNKNOWN_STRATEGY = -1
PAPER_WEIGHTS = np.array([1, 1, 1, 1, 0.5])


def positions(phases: NDArray[np.uint8], features: NDArray[np.floating]) -> Floats:
    """An observation's place on the line that is clustered: the paper's weighted sum."""
    return np.asarray((1 + phases) * (features * PAPER_WEIGHTS).sum(axis=-1))


@dataclass(frozen=True, eq=False)
class History:
    """Observations lie one game after the other, as side 0 saw them. Side 1's view has the opposite sign."""

    lengths: NDArray[np.int64]  # observations in each game
    phases: NDArray[np.uint8]
    fitness_steps: NDArray[np.int16]  # the game indexes (A1), in units of FITNESS_STEP
    feature_steps: NDArray[np.int16]  # [observation, feature], in units of FEATURE_STEP
    centres: Floats  # of the clusters (A2), sorted
    strategies: Floats  # [strategy, parameter]
    played: NDArray[np.int32]  # [observation, side]: the strategy in force, or UNKNOWN_STRATEGY

    @property
    def own_strategy(self) -> NDArray[np.int32]:
        """In force at each observation."""
        return self.played[:, OWN]

    @property
    def enemy_strategy(self) -> NDArray[np.int32]:
        """With which each game began."""
        return self.played[:, ENEMY].take(self.starts)

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        return read_only(np.cumsum(self.lengths) - self.lengths)

    @cached_property
    def features(self) -> NDArray[np.float32]:
        return read_only(self.feature_steps * np.float32(FEATURE_STEP))

    @cached_property
    def clusters(self) -> Indices:
        return read_only(self.cluster_of(positions(self.phases, self.features)))

    @cached_property
    def _borders(self) -> Floats:
        return (self.centres[1:] + self.centres[:-1]) / 2

    def cluster_of(self, position: Floats) -> Indices:
        return self._borders.searchsorted(position)

    def fitness_at(self, step: int | NDArray[np.int64]) -> Floats:
        """Of each game at this time step. A game that is over keeps its last value."""
        return np.asarray(self.fitness_steps[self.starts + np.minimum(step, self.lengths - 1)] * FITNESS_STEP)

    def rows(self, game: int) -> slice:
        return slice(self.starts[game], self.starts[game] + self.lengths[game])
