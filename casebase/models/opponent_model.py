"""The opponent model: kinds of opponent, found by how they played, and fuzzy memberships of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.features.situations import TRAIT_NAMES
from casebase.features.summary import ENEMY
from casebase.features.training_match import TrainingMatch, Traits
from casebase.models import naming
from casebase.models.accuracy import FOLDS

_PROFILE_MINUTES = (2, 3, 5)
_MOST_KINDS = 8
_MATCHES_PER_KIND = 16
_TYPICAL = 0.75  # the share of a kind that one named opponent must make up to give it its name


@dataclass(frozen=True)
class Behaviours:
    names: list[str]
    play_styles: list[str]
    kinds: Indices  # of each match's opponent


def find_behaviours(matches: Sequence[TrainingMatch], traits: Traits) -> Behaviours:
    """k-means over the opponents' traits in the first minutes. Too few matches give no kinds at all."""
    from sklearn.cluster import KMeans

    profiles = np.array([_profile(match, traits[match]) for match in matches]).round(6)
    count = min(_MOST_KINDS, len(matches) // _MATCHES_PER_KIND, len(np.unique(profiles, axis=0)))
    if count < 2:
        return Behaviours([], [], np.zeros(len(matches), np.intp))
    _, kinds = np.unique(KMeans(count, n_init=4, random_state=0).fit_predict(profiles), return_inverse=True)
    names, play_styles = list[str](), []
    for kind in range(kinds.max() + 1):
        members = [matches[place] for place in np.flatnonzero(kinds == kind).tolist()]
        seen = naming.describe(members, ENEMY)
        ((label, met),) = Counter(
            (each.opponent.style, each.opponent.play_style) for each in members
        ).most_common(1)
        style, play_style = label if label[0] and met >= _TYPICAL * len(members) else (seen.name([]), "")
        names.append(naming.unused(style, names))
        play_styles.append(play_style or seen.play_style)
    return Behaviours(names, play_styles, kinds)


def steps_at(match: TrainingMatch, minutes: Sequence[int]) -> Indices:
    """A match that has ended by then is judged by its last observation."""
    passed = np.searchsorted(match.summary.frames, np.array(minutes) * FRAMES_PER_MINUTE, "right")
    return np.asarray(np.maximum(passed - 1, 0))


def _profile(match: TrainingMatch, traits: Floats) -> Floats:
    return np.ravel(traits[steps_at(match, _PROFILE_MINUTES), ENEMY])


# The same conduct means different things at different times, so each of these minutes has its own weights.
ANCHOR_MINUTES = (1, 2, 3, 4, 5, 7, 10, 15)
_BORDERS = (np.array(ANCHOR_MINUTES[1:]) + ANCHOR_MINUTES[:-1]) / 2 * FRAMES_PER_MINUTE


def anchor_of(frames: NDArray[np.int64]) -> Indices:
    return np.asarray(_BORDERS.searchsorted(frames))


@dataclass(frozen=True, eq=False)
class OpponentModel:
    """It has no strategies if the case base has too few games to tell kinds of opponent apart."""

    strategies: list[str]
    play_styles: list[str]  # of each strategy
    weights: Floats  # [anchor, trait and a constant, strategy]

    def memberships(self, frames: NDArray[np.int64], traits: Floats) -> Floats:
        """[observation, strategy], from the opponent's traits. Each row sums to 1."""
        if not self.strategies:
            return np.empty((len(frames), 0))
        weights = self.weights[anchor_of(frames)]
        scores = np.einsum("ot,ots->os", traits, weights[:, :-1]) + weights[:, -1]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def by_play_style(self, memberships: Floats) -> dict[str, Floats]:
        styles = np.array(self.play_styles)
        return {
            style: memberships[..., styles == style].sum(axis=-1) for style in dict.fromkeys(self.play_styles)
        }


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
