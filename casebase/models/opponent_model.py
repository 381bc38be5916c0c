"""The opponent model: fuzzy memberships of specific strategies, and above them of play styles."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices
from casebase.domain.clock import FRAMES_PER_MINUTE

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
