"""B1 to B4, action selection: from the match so far to the strategy of a stored game.

A stored game is two views, one from each side. View 2 * game + side is that game as that side saw it.
"""

import random
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices
from casebase.features.fitness import FEATURE_NAMES
from casebase.features.retrieval import nearest, weighted_distances
from casebase.features.summary import ENEMY, OWN, SIDES, Lead
from casebase.paper.clusters import positions
from casebase.paper.index import FITNESS_STEP, GameIndex

SHORTLIST = 64  # observations from the nearest clusters that B3 compares exactly

Credits = Callable[[int, float], Floats]  # of every view, from the time step and the fitness of a match


class Selection:
    """Follows one match. `usable` says for each [game, side] whether that view may be chosen.

    Of two equal views, the one that comes first in an order drawn from `source` is taken.
    """

    def __init__(
        self, index: GameIndex, usable: NDArray[np.bool_], source: random.Random | None = None
    ) -> None:
        self._index, self._step, self._fitness, self._has_begun = index, 0, 0.0, False
        # [game, side]: the difference in fitness, summed over the match so far.
        self._differences = np.where(usable, 0.0, np.inf)
        lots = [source.random() if source else view for view in range(usable.size)]
        self._order = np.argsort(lots, kind="stable")
        index.clusters  # noqa: B018  Worked out now, so that no decision waits for it.

    def follow(self, first_step: int, fitness: Floats) -> None:
        """Takes this match's fitness at consecutive time steps."""
        stored = self._index.fitness_at(first_step + np.arange(len(fitness))[:, None])
        self._differences[:, OWN] += np.abs(stored - fitness[:, None]).sum(axis=0)
        self._differences[:, ENEMY] += np.abs(stored + fitness[:, None]).sum(axis=0)
        self._step, self._fitness = first_step + len(fitness) - 1, fitness[-1]
        self._has_begun = True

    def similar_games(self, count: int) -> Indices:
        """B1: the views whose fitness has differed least from this match's.

        Before the first observation all views are equally similar, so all are kept.
        """
        differences = self._differences.ravel()[self._order]
        places = np.sort(nearest(differences, count if self._has_begun else len(differences)))
        return self._order[places[np.isfinite(differences[places])]]

    def future(self, view: int) -> Floats:
        """The view's fitness from this time step to its end, shifted so that it starts from this match's."""
        game, side = game_and_side(view)
        course = self._index.fitness_steps[self._index.rows(game)]
        rest = Lead(np.asarray(course[min(self._step, len(course) - 1) :] * FITNESS_STEP)).seen_by(side)
        return np.asarray(rest - rest[0] + self._fitness)

    def best_games(self, views: Indices, count: int, credits: Credits) -> Indices:
        """B2: those of the views that best satisfy the goal criterion."""
        return views[np.sort(nearest(-credits(self._step, self._fitness)[views], count))]

    def similar_observation(
        self, views: Indices, phase: int, features: Floats, weights: Mapping[str, float]
    ) -> tuple[int, int]:
        """B3: the view and the time step of their observation that is most like the present one."""
        index, (games, sides) = self._index, np.divmod(views, len(SIDES))
        lengths = index.lengths[games]
        owners = np.arange(len(views)).repeat(lengths)
        steps = np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]
        rows, seats = index.starts[games][owners] + steps, sides[owners]

        # The enemy's view of an observation is the mirror image of ours, and so is its place among the clusters.
        own_clusters = index.cluster_of(Lead(positions(np.array(phase, np.uint8), features)).seen_by_both())
        shortlist = np.sort(nearest(np.abs(index.clusters[rows] - own_clusters[seats]) * 1.0, SHORTLIST))
        seen = Lead(index.features[rows[shortlist]].astype(np.float64)).seen_by(seats[shortlist, None])
        distances = weighted_distances(features, seen, np.array([weights[name] for name in FEATURE_NAMES]))
        phase_gaps = np.abs(index.phases[rows[shortlist]].astype(int) - phase)
        found = shortlist[((1 + phase_gaps) * distances).argmin()]
        return int(views[owners[found]]), int(steps[found])

    def action(self, view: int, step: int) -> Floats:
        """B4: the parameters that were in force at that observation, or at the last one of a shorter game."""
        index, (game, side) = self._index, game_and_side(view)
        return np.asarray(index.strategies[index.played[index.rows(game)][: step + 1][-1, side]])


def game_and_side(view: int) -> tuple[int, int]:
    return divmod(int(view), len(SIDES))
