"""Estimates what the full view would show, from what the team has seen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats
from casebase.models.opponent_model import anchor_of

# What is estimated, along the last axis of the weights.
FITNESS, SPENDING, OPPONENT = 0, slice(1, 3), slice(3, None)


class Estimate(NamedTuple):
    fitness: float
    spending: Floats  # the enemy's army and base, in first factories' costs
    opponent: Floats  # a situation's columns about the opponent


@dataclass(frozen=True, eq=False)
class SightModel:
    weights: Floats  # [anchor, clue and a constant, estimate]

    def predict(self, frames: NDArray[np.int64], clues: Floats) -> Floats:
        weights = self.weights[anchor_of(frames)]
        return np.asarray(np.einsum("oc,oce->oe", clues, weights[:, :-1]) + weights[:, -1])

    def estimate(self, frames: NDArray[np.int64], clues: Floats) -> Estimate:
        """Of one observation."""
        (row,) = self.predict(frames, clues)
        return Estimate(float(row[FITNESS]), row[SPENDING].clip(0) ** 2, row[OPPONENT].clip(0))
