"""Learns to recognise each kind of opponent as a match goes, and measures that on held-out matches."""

from collections.abc import Sequence

import numpy as np

from casebase.domain.arrays import Indices
from casebase.features.conduct import TRAIT_NAMES
from casebase.features.sides import ENEMY
from casebase.models.behaviours import Behaviours, Traits, steps_at
from casebase.models.fitness_fitting import FOLDS
from casebase.models.opponent_model import ANCHOR_MINUTES, OpponentModel, anchor_of
from casebase.models.training_match import TrainingMatch

_SAMPLED = slice(None, None, 7)  # of a match's observations: about two a minute


def fit_opponent_model(
    matches: Sequence[TrainingMatch], traits: Traits, behaviours: Behaviours, among: Indices | None = None
) -> OpponentModel:
    """`among` are the places of the matches to learn from, if not all."""
    names = behaviours.names
    weights = np.zeros((len(ANCHOR_MINUTES), len(TRAIT_NAMES) + 1, len(names)))
    if not names:
        return OpponentModel([], [], weights)

    from sklearn.linear_model import LogisticRegression

    places = np.arange(len(matches)) if among is None else among
    samples = [traits[matches[place]][_SAMPLED, ENEMY] for place in places]
    rows, labels = np.concatenate(samples), np.repeat(behaviours.kinds[places], list(map(len, samples)))
    anchors = np.concatenate([anchor_of(matches[place].summary.frames[_SAMPLED]) for place in places])
    for anchor in range(len(ANCHOR_MINUTES)):
        chosen = anchors == anchor
        if len(set(labels[chosen])) < len(names):
            weights[anchor] = weights[anchor - 1]
            continue
        model = LogisticRegression(class_weight="balanced", solver="newton-cholesky")
        # The weight eases the penalty, whose own argument has another name from scikit-learn 1.10 on.
        model.fit(rows[chosen], labels[chosen], sample_weight=np.full(chosen.sum(), 3.0))
        # With two classes there is one row, which scores the second against the first.
        weights[anchor, :, -len(model.coef_) :] = np.vstack([model.coef_.T, model.intercept_])
    return OpponentModel(names, behaviours.play_styles, weights)


def held_out_recognition(
    matches: Sequence[TrainingMatch], traits: Traits, behaviours: Behaviours
) -> list[dict[str, float]]:
    """For each anchor minute: how often the kind and the play style of a held-out opponent are named."""
    if not behaviours.names:
        return []
    hits, folds = [], np.arange(len(matches)) % FOLDS
    for fold in range(FOLDS):
        model = fit_opponent_model(matches, traits, behaviours, np.flatnonzero(folds != fold))
        for match, right in zip(matches[fold::FOLDS], behaviours.kinds[fold::FOLDS], strict=True):
            steps = steps_at(match, ANCHOR_MINUTES)
            memberships = model.memberships(match.summary.frames[steps], traits[match][steps, ENEMY])
            play_styles = model.by_play_style(memberships)
            named = np.array(list(play_styles))[np.argmax(list(play_styles.values()), axis=0)]
            hits.append([memberships.argmax(axis=1) == right, named == model.play_styles[right]])
    return [
        {"minute": minute, "games": len(hits), "strategy": strategy, "play_style": play_style}
        for minute, strategy, play_style in zip(
            ANCHOR_MINUTES, *np.mean(hits, axis=0).round(4).tolist(), strict=True
        )
    ]
