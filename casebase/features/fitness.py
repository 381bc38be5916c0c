"""The scale of fitness, and the leads from which the fitness function works it out."""

import math

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats
from casebase.features.summary import ENEMY, INNER_RADIUS, OWN, Summary

FEATURE_NAMES = ("material", "safety", "footprint", "economy", "unit_count")  # the sixth is the phase
FITNESS_PER_LOGIT = 10 / math.log(2)  # fitness 10 is a two-to-one favourite
TIE_BAND = 10.0
# What both sides have standing, in first factories' costs. In a usual war a lead counts as it is.
_SMALLEST_WAR, _USUAL_WAR = 3, 9


def unit_lead(summary: Summary) -> NDArray[np.float32]:
    """Own units minus the enemy's, for each type."""
    return np.subtract(summary.counts[:, OWN], summary.counts[:, ENEMY], dtype=np.float32)


def war_scale(summary: Summary, unit_costs: Floats) -> Floats:
    """A column to multiply leads by: one more tank decides a small war and hardly matters in a large one."""
    standing: Floats = (summary.counts_of_both * unit_costs).sum(axis=1, keepdims=True)
    return (_USUAL_WAR + _SMALLEST_WAR) / (standing + _SMALLEST_WAR)


def danger_lead(summary: Summary) -> Floats:
    """How much worse off the enemy's commander is than ours: force within each radius, then wounds."""
    force = np.log1p(summary.threat, dtype=np.float64)
    wounds = np.subtract(1, summary.commander[:, ::-1, None], dtype=np.float64)
    danger = np.concatenate([force, wounds, wounds * force[..., INNER_RADIUS, None]], axis=2)
    return np.asarray(danger[:, OWN] - danger[:, ENEMY])


def win_chance(fitness: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(fitness / FITNESS_PER_LOGIT / 2)
