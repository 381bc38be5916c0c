"""The evaluation function, v = w_p * material + (1 - w_p) * commander safety, and the six features."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from casebase.features.summary import Summary

Floats = NDArray[np.float64]

FEATURE_NAMES = ("material", "safety", "footprint", "economy", "unit_count")  # the sixth is the phase
FITNESS_PER_LOGIT = 10 / math.log(2)  # fitness 10 is a two-to-one favourite
TIE_BAND = 10.0


def unit_lead(summary: Summary) -> NDArray[np.float32]:
    """Own units minus the enemy's, for each type."""
    return np.subtract(summary.counts[:, 0], summary.counts[:, 1], dtype=np.float32)


def danger_lead(summary: Summary) -> Floats:
    """How much worse off the enemy's commander is than ours: force within each radius, then wounds."""
    force = np.log1p(summary.threat.astype(np.float64))
    wounds = 1 - summary.commander.astype(np.float64)[:, ::-1, None]
    danger = np.concatenate([force, wounds, wounds * force[..., :1]], axis=2)
    return np.asarray(danger[:, 0] - danger[:, 1])


def win_chance(fitness: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(fitness / FITNESS_PER_LOGIT / 2)


@dataclass(frozen=True, eq=False)
class Evaluation:
    unit_weights: Floats  # fitness for each unit of lead
    safety_weights: Floats  # for each column of `danger_lead`
    phase_weights: Floats  # w_p
    feature_scales: Floats  # each feature's spread in the case base

    def assess(self, summary: Summary) -> tuple[Floats, Floats]:
        """For each observation: its fitness, and its five scaled features. Both change sign with the side."""
        lead = unit_lead(summary)
        # Not a BLAS product, whose rounding could differ between a live match and its recording.
        material = (lead * self.unit_weights).sum(axis=1)
        safety = (danger_lead(summary) * self.safety_weights).sum(axis=1)
        share = self.phase_weights[summary.phases]
        leads = [side[:, 0] - side[:, 1] for side in (summary.footprint, summary.economy)]
        features = np.stack([material, safety, *leads, lead.sum(axis=1)], axis=1) / self.feature_scales
        return share * material + (1 - share) * safety, features
