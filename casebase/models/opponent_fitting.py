"""Learns the opponent model from matches against opponents with a style, and measures it on held-out ones."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from casebase.domain.arrays import Floats
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.recording import UNSTEERED
from casebase.features.conduct import TRAIT_NAMES
from casebase.features.sides import ENEMY
from casebase.models.fitness_fitting import FOLDS
from casebase.models.opponent_model import ANCHOR_MINUTES, OpponentModel, anchor_of
from casebase.models.training_match import TrainingMatch

_FEWEST_MATCHES = 10
_SAMPLED = slice(None, None, 7)  # of a match's observations: about two a minute
_UNKNOWN_PLAY_STYLE = "unknown"

Traits = Mapping[TrainingMatch, Floats]


def fit_opponent_model(matches: Sequence[TrainingMatch], traits: Traits) -> OpponentModel:
    tally = Counter(match.opponent.style for match in matches if match.opponent.style)
    styles = sorted(style for style, count in tally.items() if count >= _FEWEST_MATCHES)
    if len(styles) < 2:
        return OpponentModel([], [], np.zeros((len(ANCHOR_MINUTES), len(TRAIT_NAMES) + 1, 0)))

    from sklearn.linear_model import LogisticRegression

    known = [match for match in matches if match.opponent.style in styles]
    samples = [traits[match][_SAMPLED, ENEMY] for match in known]
    rows = np.concatenate(samples)
    anchors = np.concatenate([anchor_of(match.summary.frames[_SAMPLED]) for match in known])
    labels = np.repeat([styles.index(match.opponent.style) for match in known], list(map(len, samples)))
    weights = np.zeros((len(ANCHOR_MINUTES), len(TRAIT_NAMES) + 1, len(styles)))
    for anchor in range(len(ANCHOR_MINUTES)):
        chosen = anchors == anchor
        if len(set(labels[chosen])) < len(styles):
            weights[anchor] = weights[anchor - 1]
            continue
        model = LogisticRegression(C=3, class_weight="balanced", solver="newton-cholesky")
        model.fit(rows[chosen], labels[chosen])
        # With two classes there is one row, which scores the second against the first.
        weights[anchor, :, -len(model.coef_) :] = np.vstack([model.coef_.T, model.intercept_])
    play_styles = {
        each.opponent.style: each.opponent.play_style for each in known if each.opponent.play_style
    }
    return OpponentModel(styles, [play_styles.get(style, _UNKNOWN_PLAY_STYLE) for style in styles], weights)


def held_out_recognition(matches: Sequence[TrainingMatch], traits: Traits) -> list[dict[str, float]]:
    """For each anchor minute: how often the style and the play style of a held-out opponent are named.

    Unsteered AAI is a possible answer, but is not asked about. A match that has ended by then is judged by its
    last observation.
    """
    hits = []
    for fold in range(FOLDS):
        training = [match for index, match in enumerate(matches) if index % FOLDS != fold]
        model = fit_opponent_model(training, traits)
        for match in matches[fold::FOLDS]:
            if (style := match.opponent.style) == UNSTEERED or style not in model.strategies:
                continue
            frames, right = match.summary.frames, model.strategies.index(style)
            steps = np.searchsorted(frames, np.array(ANCHOR_MINUTES) * FRAMES_PER_MINUTE, "right") - 1
            memberships = model.memberships(frames[steps], traits[match][steps, ENEMY])
            play_styles = model.by_play_style(memberships)
            named = np.array(list(play_styles))[np.argmax(list(play_styles.values()), axis=0)]
            hits.append([memberships.argmax(axis=1) == right, named == model.play_styles[right]])
    if not hits:
        return []
    return [
        {"minute": minute, "games": len(hits), "strategy": strategy, "play_style": play_style}
        for minute, strategy, play_style in zip(
            ANCHOR_MINUTES, *np.mean(hits, axis=0).round(4).tolist(), strict=True
        )
    ]
