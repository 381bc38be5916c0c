"""The paper's offline steps: a game index for each match (A1), and clusters of the observations (A2)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats
from casebase.models.clusters import kmeans_1d
from casebase.models.fitness_function import FitnessFunction
from casebase.models.history import FEATURE_STEP, FITNESS_STEP, UNKNOWN_STRATEGY, History, positions
from casebase.models.training_match import TrainingMatch, Vector

CLUSTER_SHARE = 0.1


def fit_history(matches: Sequence[TrainingMatch], function: FitnessFunction) -> History:
    known: dict[Vector, int] = {}
    fitness, features, places, played = [], [], [], []
    for match in matches:
        assessed = function.assess(match.summary)
        fitness.append(_steps(assessed.fitness, FITNESS_STEP))
        features.append(_steps(assessed.features, FEATURE_STEP))
        places.append(positions(match.summary.phases, assessed.features))
        played.append(_played(match, known))
    phases = np.concatenate([match.summary.phases for match in matches])
    return History(
        lengths=np.array([len(match.summary) for match in matches]),
        phases=phases,
        fitness_steps=np.concatenate(fitness),
        feature_steps=np.concatenate(features),
        centres=kmeans_1d(np.concatenate(places), max(1, int(CLUSTER_SHARE * len(phases)))),
        strategies=np.array(list(known)),
        played=np.concatenate(played),
    )


def _played(match: TrainingMatch, known: dict[Vector, int]) -> NDArray[np.int32]:
    """[observation, side]: places in `known`, to which new strategies are added."""
    played = np.full((len(match.summary), len(match.sides)), UNKNOWN_STRATEGY, np.int32)
    for side, contender in enumerate(match.sides):
        if ids := [known.setdefault(stretch.strategy, len(known)) for stretch in contender.stretches]:
            played[:, side] = np.array(ids)[contender.stretch_at(match.summary.frames)]
    return played


def _steps(values: Floats, step: float) -> NDArray[np.int16]:
    return np.asarray(np.clip(np.round(values / step), -32_000, 32_000), np.int16)
