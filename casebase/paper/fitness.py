"""The paper's evaluation function, v = w_p * material + (1 - w_p) * commander safety, and how it is learned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.features.fitness import (
    FEATURE_NAMES,
    FITNESS_PER_LOGIT,
    danger_lead,
    unit_lead,
    war_scale,
)
from casebase.features.summary import ENEMY, OWN, PHASE_NAMES, Summary
from casebase.features.training_match import TrainingMatch
from casebase.features.unit_types import in_order_of
from casebase.paper.temporal_difference import td_lambda

# An early lead is one of very few units, so it is scaled down until the last of these.
TRUST_FRAMES = np.array([1, 1.5, 2, 2.5, 3, 4, 6, 8]) * FRAMES_PER_MINUTE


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
    trust: Floats  # the share of the fitness that counts, at each of TRUST_FRAMES

    def renumbered(self, source: Arena, target: Arena) -> "FitnessFunction":
        """A type that `source` lacks adds nothing to the material."""
        costs, weights = (in_order_of(target, source, each) for each in (self.unit_costs, self.unit_weights))
        return replace(self, unit_costs=costs, unit_weights=weights)

    def assess(self, summary: Summary) -> Assessment:
        lead = unit_lead(summary)
        # Not a BLAS product, whose rounding could differ between a live match and its recording.
        material = (lead * war_scale(summary, self.unit_costs) * self.unit_weights).sum(axis=1)
        safety = (danger_lead(summary) * self.safety_weights).sum(axis=1)
        footprint = summary.footprint[:, OWN] - summary.footprint[:, ENEMY]
        economy = summary.economy[:, OWN] - summary.economy[:, ENEMY]
        features = np.array([material, safety, footprint, economy, lead.sum(axis=1)]).T
        share = self.phase_weights.take(summary.phases)
        trust = np.interp(summary.frames, TRUST_FRAMES, self.trust)
        return Assessment(
            trust * (share * material + (1 - share) * safety),
            np.divide(features, self.feature_scales, order="C"),
        )


LAMBDA = 0.97
_STEPS_PER_MATCH = 40  # evenly spaced, so that long matches do not drown short ones
_SHRINKAGE = 60.0  # of a type's weight towards what its cost and role suggest
_LAST_STEP_WEIGHT = 4.0


def sample_at(matches: Sequence[TrainingMatch], fractions: Floats) -> Summary:
    """The observations at those shares of each match's length."""
    return Summary.joined(
        [match.summary[np.round(fractions * (len(match.summary) - 1)).astype(np.intp)] for match in matches]
    )


def results_of(matches: Sequence[TrainingMatch]) -> Floats:
    """1 for a win, 0 for a loss, and a half for a match that nobody won."""
    return np.array([0.5 if match.winner is None else match.winner == OWN for match in matches], float)


def fit_paper_function(matches: Sequence[TrainingMatch]) -> FitnessFunction:
    sample = sample_at(matches, np.linspace(0, 1, _STEPS_PER_MATCH + 1)[1:])
    results, arena = results_of(matches), matches[0].arena
    costs = arena.investment / arena.factory_cost
    lead = unit_lead(sample) * war_scale(sample, costs)
    unit_weights = _unit_weights(arena, lead, results)
    scale, safety, phase_weights = _mix(lead @ unit_weights, sample, results)
    unscaled = FitnessFunction(
        costs,
        FITNESS_PER_LOGIT * scale * unit_weights,
        FITNESS_PER_LOGIT * safety,
        phase_weights,
        np.ones(len(FEATURE_NAMES)),
        np.ones(len(TRUST_FRAMES)),
    )
    spread = np.sqrt((unscaled.assess(sample).features ** 2).mean(axis=0))
    return replace(unscaled, feature_scales=np.where(spread > 0, spread, 1))


def _unit_weights(arena: Arena, lead: Floats, results: Floats) -> Floats:
    """A type's weight is its cost times (a shared rate + its role's + its own), so rare types borrow from common."""
    roles = sorted({kind.role for kind in arena.unit_types})
    own = np.eye(len(arena.costs))[:, lead.any(axis=0)]
    shared = np.stack([np.ones(len(arena.costs)), *map(arena.has_role, roles)], axis=1)
    basis = np.hstack([shared, own]) * (arena.investment / arena.factory_cost)[:, None]
    penalty = np.concatenate([[1.0], np.full(len(roles), _SHRINKAGE / 6), np.full(own.shape[1], _SHRINKAGE)])
    states = (lead @ basis).astype(np.float32)
    weights = td_lambda(states, [_STEPS_PER_MATCH] * len(results), results, LAMBDA, penalty=penalty)
    return np.asarray(basis @ weights)


def _mix(material: Floats, sample: Summary, results: Floats) -> tuple[float, Floats, Floats]:
    """The scale of material, the safety weights and each w_p that predict the results best."""
    from scipy.optimize import minimize
    from scipy.special import expit

    danger, phases = danger_lead(sample), sample.phases
    labels = np.repeat(results, _STEPS_PER_MATCH)
    stress = np.tile([1.0] * (_STEPS_PER_MATCH - 1) + [_LAST_STEP_WEIGHT], len(results))
    count = len(PHASE_NAMES)
    start = np.concatenate([np.full(count, 0.5), [2.0], np.zeros(danger.shape[1])])
    pull = np.concatenate([np.full(count, 10.0), np.full(1 + danger.shape[1], 0.1)])

    def loss(guess: Floats) -> tuple[float, Floats]:
        share, scale, safety = guess[:count][phases], guess[count], danger @ guess[count + 1 :]
        logit = share * scale * material + (1 - share) * safety
        slope = stress * (expit(logit) - labels)
        by_phase = np.bincount(phases, slope * (scale * material - safety), count)
        gradient = np.concatenate([by_phase, [slope @ (share * material)], (slope * (1 - share)) @ danger])
        value = stress @ (np.logaddexp(0, logit) - labels * logit) + pull @ (guess - start) ** 2 / 2
        return float(value) / len(labels), (gradient + pull * (guess - start)) / len(labels)

    bounds = [(0.0, 1.0)] * count + [(0.0, np.inf)] * (1 + danger.shape[1])
    best = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", options={"ftol": 1e-7}).x
    return float(best[count]), best[count + 1 :], best[:count]
