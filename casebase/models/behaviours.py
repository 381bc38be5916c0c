"""Sorts the opponents of recorded matches into kinds by how they played, whatever they were called."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from casebase.domain.arrays import Floats, Indices
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.features.sides import ENEMY
from casebase.models import naming
from casebase.models.training_match import TrainingMatch, Traits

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
