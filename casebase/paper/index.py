"""A1, game indexing: the fitness of each stored game at each time step, and what was seen and played then."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices, read_only
from casebase.features.summary import OWN
from casebase.features.training_match import TrainingMatch, Vector
from casebase.paper.clusters import cluster_centres, positions
from casebase.paper.fitness import FitnessFunction

FITNESS_STEP = 1 / 8
FEATURE_STEP = 1 / 256
UNKNOWN_STRATEGY = -1


@dataclass(frozen=True, eq=False)
class GameIndex:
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
    def tells_strategy(self) -> NDArray[np.bool_]:
        """[game, side]: whether it is known what that side played."""
        return np.asarray(self.played[self.starts] != UNKNOWN_STRATEGY)

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        return read_only(np.cumsum(self.lengths) - self.lengths)

    @cached_property
    def steps(self) -> NDArray[np.int64]:
        """The time step of each observation within its game."""
        return read_only(np.arange(self.lengths.sum()) - self.starts.repeat(self.lengths))

    @cached_property
    def terms(self) -> Floats:
        """[strategy, term]: how far each parameter lies above its mean, and how far below, since both may do harm.

        A last row of zeros makes UNKNOWN_STRATEGY an average one.
        """
        varied = self.strategies[:, np.ptp(self.strategies, axis=0) > 0]
        gaps = varied - varied.mean(axis=0)
        terms = np.hstack([np.maximum(gaps, 0), np.minimum(gaps, 0)])
        return read_only(
            np.vstack([(terms - terms.mean(axis=0)) / terms.std(axis=0), np.zeros(terms.shape[1])])
        )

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
        return np.asarray(self.fitness_steps[self.rows_at(step)] * FITNESS_STEP)

    def rows_at(self, step: int | NDArray[np.int64]) -> Indices:
        """Each game's observation at this time step. A game that is over keeps its last one."""
        return np.asarray(self.starts + np.minimum(step, self.lengths - 1))

    def rows(self, game: int) -> slice:
        return slice(self.starts[game], self.starts[game] + self.lengths[game])


def index_games(matches: Sequence[TrainingMatch], function: FitnessFunction) -> GameIndex:
    known: dict[Vector, int] = {}
    fitness, features, places, played = [], [], [], []
    for match in matches:
        assessed = function.assess(match.summary)
        fitness.append(_steps(assessed.fitness, FITNESS_STEP))
        features.append(_steps(assessed.features, FEATURE_STEP))
        places.append(positions(match.summary.phases, assessed.features))
        played.append(_played(match, known))
    phases = np.concatenate([match.summary.phases for match in matches])
    return GameIndex(
        lengths=np.array([len(match.summary) for match in matches]),
        phases=phases,
        fitness_steps=np.concatenate(fitness),
        feature_steps=np.concatenate(features),
        centres=cluster_centres(np.concatenate(places)),
        strategies=np.array(list(known)),
        played=np.concatenate(played),
    )


def _played(match: TrainingMatch, known: dict[Vector, int]) -> NDArray[np.int32]:
    """[observation, side]: places in `known`, to which new strategies are added."""
    played = np.full((len(match.summary), len(match.sides)), UNKNOWN_STRATEGY, np.int32)
    for side, contender in enumerate(match.sides):
        if contender.periods:
            played[:, side] = contender.played_at(match.summary.frames, known)
    return played


def _steps(values: Floats, step: float) -> NDArray[np.int16]:
    return np.asarray(np.clip(np.round(values / step), -32_000, 32_000), np.int16)
