"""Learns the evaluation function, and measures it on games that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from casebase.domain.arena import Arena
from casebase.domain.outcomes import Outcome
from casebase.features.fitness import (
    FITNESS_PER_LOGIT,
    Evaluation,
    Floats,
    danger_lead,
    relative_lead,
    unit_lead,
)
from casebase.features.phases import PHASE_NAMES
from casebase.features.summary import Summary
from casebase.formats.intake import Game
from casebase.models.temporal_difference import td_lambda

LAMBDA = 0.97
FOLDS = 5
CHECKPOINTS = tuple(range(5, 101, 5))  # percent of the match
_STEPS_PER_GAME = 40  # evenly spaced, so that long games do not drown short ones
_SHRINKAGE = 60.0  # of a type's weight towards what its cost and role suggest
_LAST_STEP_WEIGHT = 4.0


@dataclass(frozen=True)
class Accuracy:
    """How often the winner of a held-out game is named, at each of `CHECKPOINTS`."""

    games: int
    evaluation: list[float]
    dearer_army: list[float]


def is_decided(game: Game) -> bool:
    return game.outcome in (Outcome.WIN, Outcome.LOSS)


def _rows(summary: Summary, fractions: Floats) -> Summary:
    return summary[np.round(fractions * (len(summary) - 1)).astype(np.intp)]


def _sample(games: Sequence[Game], fractions: Floats) -> Summary:
    return Summary.joined([_rows(game.summary, fractions) for game in games])


def fit_evaluation(games: Sequence[Game]) -> Evaluation:
    sample = _sample(games, np.linspace(0, 1, _STEPS_PER_GAME + 1)[1:])
    results = np.array([game.outcome.score for game in games])
    arena = games[0].arena
    costs = arena.investment / arena.factory_cost
    lead = relative_lead(sample, costs)
    unit_weights = _unit_weights(arena, lead, results)
    scale, safety, phase_weights = _mix(lead @ unit_weights, sample, results)
    unscaled = Evaluation(
        costs, FITNESS_PER_LOGIT * scale * unit_weights, FITNESS_PER_LOGIT * safety, phase_weights, np.ones(5)
    )
    spread = np.sqrt((unscaled.assess(sample)[1] ** 2).mean(axis=0))
    return replace(unscaled, feature_scales=np.where(spread > 0, spread, 1))


def _unit_weights(arena: Arena, lead: Floats, results: Floats) -> Floats:
    """A type's weight is its cost times (a shared rate + its role's + its own), so rare types borrow from common."""
    roles = sorted({kind.role for kind in arena.unit_types})
    own = np.eye(len(arena.costs))[:, lead.any(axis=0)]
    shared = np.stack([np.ones(len(arena.costs)), *map(arena.has_role, roles)], axis=1)
    basis = np.hstack([shared, own]) * (arena.investment / arena.factory_cost)[:, None]
    penalty = np.concatenate([[1.0], np.full(len(roles), _SHRINKAGE / 6), np.full(own.shape[1], _SHRINKAGE)])
    states = (lead @ basis).astype(np.float32)
    weights = td_lambda(states, [_STEPS_PER_GAME] * len(results), results, LAMBDA, penalty=penalty)
    return np.asarray(basis @ weights)


def _mix(material: Floats, sample: Summary, results: Floats) -> tuple[float, Floats, Floats]:
    """The scale of material, the safety weights and each w_p that predict the results best."""
    danger, phases = danger_lead(sample), sample.phases
    labels = np.repeat(results, _STEPS_PER_GAME)
    stress = np.tile([1.0] * (_STEPS_PER_GAME - 1) + [_LAST_STEP_WEIGHT], len(results))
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


def held_out_accuracy(games: Sequence[Game]) -> Accuracy:
    """Cross-validated by game. Naming neither side counts as half right."""
    fractions = np.array(CHECKPOINTS) / 100
    right = np.zeros((2, len(fractions)))
    decided = [game for game in games if is_decided(game)]
    for fold in range(FOLDS):
        held_out = decided[fold::FOLDS]
        unseen = set(held_out)
        evaluation = fit_evaluation([game for game in games if game not in unseen])
        sample = _sample(held_out, fractions)
        signs = np.array([2 * game.outcome.score - 1 for game in held_out])[:, None]
        for row, lead in enumerate(
            (evaluation.assess(sample)[0], unit_lead(sample) @ games[0].arena.investment)
        ):
            right[row] += (1 + np.sign(lead.reshape(len(held_out), -1).round(6)) * signs).sum(axis=0) / 2
    return Accuracy(len(decided), *(right / len(decided)).round(4).tolist())
