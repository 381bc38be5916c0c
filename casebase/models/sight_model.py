"""Estimates what the full view would show from what the team has seen. Recordings hold both, and teach it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats
from casebase.features.own_sight import SeenTracker, with_commander_assumed
from casebase.features.situations import ABOUT_THE_OPPONENT, describe, spending
from casebase.features.summary import ENEMY
from casebase.features.training_match import TrainingMatch, Traits
from casebase.models.opponent_model import ANCHOR_MINUTES, OpponentModel, anchor_of
from casebase.paper.fitness import FitnessFunction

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


FEWEST_MATCHES = 20
_SAMPLED = slice(None, None, 3)
_FITNESS_LIMIT = 60
_RIDGE = 10.0


def fit_sight_model(
    matches: Sequence[TrainingMatch],
    traits: Traits,
    function: FitnessFunction,
    opponents: OpponentModel,
) -> SightModel | None:
    """None if too few recordings tell what was seen, as those of version 1 do not."""
    from sklearn.linear_model import Ridge

    examples = [_examples(match, traits[match], function, opponents) for match in matches if match.seen]
    if len(examples) < FEWEST_MATCHES:
        return None
    anchors, clues, truths = map(np.concatenate, zip(*examples, strict=True))
    weights = np.zeros((len(ANCHOR_MINUTES), clues.shape[1] + 1, truths.shape[1]))
    for anchor in range(len(ANCHOR_MINUTES)):
        if anchor and (anchors == anchor).sum() < FEWEST_MATCHES * 10:
            weights[anchor] = weights[anchor - 1]
            continue
        model = Ridge(_RIDGE).fit(clues[anchors == anchor], truths[anchors == anchor])
        weights[anchor] = np.vstack([model.coef_.T, model.intercept_])
    return SightModel(weights)


def _examples(
    match: TrainingMatch, traits: Floats, function: FitnessFunction, opponents: OpponentModel
) -> tuple[Floats, ...]:
    assert match.seen
    seen, full, traits = with_commander_assumed(match.seen), match.summary[_SAMPLED], traits[_SAMPLED]
    clues = SeenTracker(match.arena).clues(seen, function.assess(seen).fitness)[_SAMPLED]
    fitness = function.assess(full).fitness.clip(-_FITNESS_LIMIT, _FITNESS_LIMIT)
    spent = np.sqrt(spending(match.arena, full)[:, ENEMY] / match.arena.factory_cost)
    situations = describe(
        match.arena, full.frames, fitness, traits, opponents.memberships(full.frames, traits[:, ENEMY])
    )
    truths = np.column_stack([fitness, spent, situations[:, ABOUT_THE_OPPONENT]])
    return anchor_of(full.frames).astype(float), clues, truths
