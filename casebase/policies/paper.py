"""The paper's action selection, B1 to B4, at the start and at each phase transition."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import PAPER_PARAMETERS
from casebase.features.fitness import FEATURE_NAMES, Floats
from casebase.formats.settings import SpringSettings
from casebase.models.history import History, positions
from casebase.models.retrieval import nearest, weighted_distances
from casebase.policies.base import Choice, Context, Policy, Situation

SHORTLIST = 64  # observations from the nearest clusters that B3 compares exactly


class Selected(NamedTuple):
    game: int
    side: int
    step: int
    strategy: int
    best: list[tuple[int, int]]  # B2's games, each with its side


class Selection:
    """Follows one match. Each stored game is two cases: case 2g is side 0's view, and 2g + 1 is side 1's."""

    def __init__(self, history: History, settings: SpringSettings) -> None:
        self._history, self._settings = history, settings
        self._weights = np.array([settings.feature_weights[name] for name in FEATURE_NAMES])
        self._signs = np.array([1.0, -1.0])
        self._final = np.outer(history.fitness_at(int(history.lengths.max())), self._signs).ravel()
        self._then = np.zeros(len(self._final))
        self._now = 0.0
        self.accumulated = np.zeros(len(self._final))
        # A side whose strategy is unknown has no action to offer.
        self.accumulated[1::2][history.enemy_strategy < 0] = np.inf
        history.clusters  # noqa: B018  Worked out now, so that no decision waits for it.

    def follow(self, first_step: int, fitness: Floats) -> None:
        """Takes this match's fitness at consecutive time steps."""
        stored = self._history.fitness_at(first_step + np.arange(len(fitness))[:, None])
        self.accumulated[::2] += np.abs(stored - fitness[:, None]).sum(axis=0)
        self.accumulated[1::2] += np.abs(stored + fitness[:, None]).sum(axis=0)
        self._now, self._then = fitness[-1], np.outer(stored[-1], self._signs).ravel()

    def select(self, goal: Goal, target: float, phase: int, features: Floats) -> Selected:
        best = self._best_for(goal, target, self._most_similar_games())
        games, sides = np.divmod(best, 2)
        history = self._history
        lengths = history.lengths[games]
        which = np.repeat(np.arange(len(best)), lengths)
        steps = np.arange(len(which)) - (np.cumsum(lengths) - lengths)[which]
        rows, signs = history.starts[games][which] + steps, self._signs[sides][which]

        # B3. Side 1's view of an observation is the mirror image of ours, and so is its place among the clusters.
        own_clusters = history.cluster_of(positions(np.array(phase, np.uint8), features) * self._signs)
        shortlist = np.sort(
            nearest(np.abs(history.clusters[rows] - own_clusters[sides][which]) * 1.0, SHORTLIST)
        )
        seen = history.features[rows[shortlist]] * signs[shortlist, None]
        phase_gap = np.abs(history.phases[rows[shortlist]].astype(int) - phase)
        found = shortlist[((1 + phase_gap) * weighted_distances(features, seen, self._weights)).argmin()]

        game, side = int(games[which[found]]), int(sides[which[found]])
        strategy = history.enemy_strategy[game] if side else history.own_strategy[rows[found]]
        return Selected(
            game,
            side,
            int(steps[found]),
            int(strategy),
            list(zip(games.tolist(), sides.tolist(), strict=True)),
        )

    def _most_similar_games(self) -> NDArray[np.intp]:
        """B1. Games that tie with the Nth all stay in, so at the start the goal alone decides."""
        last = nearest(self.accumulated, self._settings.similar_games)[-1]
        return np.flatnonzero((self.accumulated <= self.accumulated[last]) & np.isfinite(self.accumulated))

    def _best_for(self, goal: Goal, target: float, cases: NDArray[np.intp]) -> NDArray[np.intp]:
        """B2, on each game's final fitness, compensated for how this match differs from it now."""
        expected = self._final[cases] + self._now - self._then[cases]
        shortfall = {Goal.WIN: -expected, Goal.LOSE: expected, Goal.TIE: np.abs(expected - target)}[goal]
        return cases[nearest(shortfall, self._settings.best_games)]


class Paper(Policy):
    """It sets the paper's 27 parameters and no others."""

    needs_casebase = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._selection = Selection(self.casebase.history, context.settings)

    def decide(self, situation: Situation) -> Choice | None:
        if situation.features is not None:
            self._selection.follow(situation.frame // OBSERVATION_INTERVAL, np.array([situation.fitness]))
        if not situation.new_phase:
            return None
        features = np.zeros(len(FEATURE_NAMES)) if situation.features is None else situation.features
        found = self._selection.select(self.context.goal, self.context.target, situation.phase, features)
        casebase, frame = self.casebase, found.step * OBSERVATION_INTERVAL
        stored = casebase.strategy(casebase.history.strategies[found.strategy])
        chosen = casebase.cite(found.game, found.side, frame, 1.0)
        others = [casebase.cite(*case, situation.frame, 0.0) for case in found.best if case != found[:2]]
        reason = f"as in {chosen['game']}, side {found.side} ({chosen['outcome']})"
        return Choice({p.name: stored[p.name] for p in PAPER_PARAMETERS}, reason, [chosen, *others])
