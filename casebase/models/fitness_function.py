"""The fitness function, v = w_p * material + (1 - w_p) * commander safety, and the features beside it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from casebase.domain.arrays import Floats
from casebase.features.fitness import danger_lead, unit_lead, war_scale
from casebase.features.sides import ENEMY, OWN
from casebase.features.summary import Summary


class Assessment(NamedTuple):
    """As the observer sees them. Both change sign with the side."""

    fitness: Floats  # of each observation
    features: Floats  # [observation, feature], scaled, in the order of FEATURE_NAMES


@dataclass(frozen=True, eq=False)
class FitnessFunction:
    unit_costs: Floats  # in first factories' costs
    unit_weights: Floats  # material for each unit of lead
    safety_weights: Floats  # for each column of `danger_lead`
    phase_weights: Floats  # w_p
    feature_scales: Floats  # each feature's spread in the case base

    def assess(self, summary: Summary) -> Assessment:
        lead = unit_lead(summary)
        # Not a BLAS product, whose rounding could differ between a live match and its recording.
        material = (lead * war_scale(summary, self.unit_costs) * self.unit_weights).sum(axis=1)
        safety = (danger_lead(summary) * self.safety_weights).sum(axis=1)
        footprint = summary.footprint[:, OWN] - summary.footprint[:, ENEMY]
        economy = summary.economy[:, OWN] - summary.economy[:, ENEMY]
        features = np.array([material, safety, footprint, economy, lead.sum(axis=1)]).T
        share = self.phase_weights.take(summary.phases)
        return Assessment(
            share * material + (1 - share) * safety, np.divide(features, self.feature_scales, order="C")
        )
