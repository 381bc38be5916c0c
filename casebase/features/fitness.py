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
# What both sides have standing, in first factories' costs. In a usual war a lead counts as it is.
_SMALLEST_WAR, _USUAL_WAR = 3, 9


def unit_lead(summary: Summary) -> NDArray[np.float32]:
    """Own units minus the enemy's, for each type."""
    return np.subtract(summary.counts[:, 0], summary.counts[:, 1], dtype=np.float32)


def relative_lead(summary: Summary, unit_costs: Floats) -> Floats:
    """One more tank decides a small war and hardly matters in a large one."""
    standing = (summary.counts.sum(axis=1) * unit_costs).sum(axis=1)
    return np.asarray(
        unit_lead(summary) * ((_USUAL_WAR + _SMALLEST_WAR) / (standing + _SMALLEST_WAR))[:, None]
    )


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
    unit_costs: Floats  # in first factories' costs
    unit_weights: Floats  # material for each unit of lead
    safety_weights: Floats  # for each column of `danger_lead`
    phase_weights: Floats  # w_p
    feature_scales: Floats  # each feature's spread in the case base

    def assess(self, summary: Summary) -> tuple[Floats, Floats]:
        """For each observation: its fitness, and its five scaled features. Both change sign with the side."""
        # Not a BLAS product, whose rounding could differ between a live match and its recording.
        material = (relative_lead(summary, self.unit_costs) * self.unit_weights).sum(axis=1)
        safety = (danger_lead(summary) * self.safety_weights).sum(axis=1)
        share = self.phase_weights[summary.phases]
        leads = [side[:, 0] - side[:, 1] for side in (summary.footprint, summary.economy)]
        count = unit_lead(summary).sum(axis=1)
        features = np.stack([material, safety, *leads, count], axis=1) / self.feature_scales
        return share * material + (1 - share) * safety, features
