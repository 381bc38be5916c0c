"""The paper's action selection, B1 to B4, at the start and at each phase transition."""

from typing import NamedTuple

import numpy as np

from casebase.domain.arrays import Floats, Indices
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import PAPER_PARAMETERS
from casebase.features.fitness import FEATURE_NAMES
from casebase.features.sides import ENEMY, OWN, SIDES, Lead
from casebase.formats.settings import SpringSettings
from casebase.models.history import UNKNOWN_STRATEGY, History, positions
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
    """Follows one match. Each stored game is two cases, one from each side, in the order [game, side]."""

    def __init__(self, history: History, settings: SpringSettings) -> None:
        self._history, self._settings = history, settings
        self._weights = np.array([settings.feature_weights[name] for name in FEATURE_NAMES])
        self._final = Lead(history.fitness_at(int(history.lengths.max())))
        self._then, self._now = Lead(np.zeros(len(history.lengths))), 0.0
        # [game, side]: the difference in fitness so far. A side whose strategy is unknown has no action to offer.
        self._accumulated = np.where(history.played[history.starts] == UNKNOWN_STRATEGY, np.inf, 0.0)
        history.clusters  # noqa: B018  Worked out now, so that no decision waits for it.

    def leave_out(self, game: int) -> None:
        self._accumulated[game] = np.inf

    def follow(self, first_step: int, fitness: Floats) -> None:
        """Takes this match's fitness at consecutive time steps."""
        stored = self._history.fitness_at(first_step + np.arange(len(fitness))[:, None])
        self._accumulated[:, OWN] += np.abs(stored - fitness[:, None]).sum(axis=0)
        self._accumulated[:, ENEMY] += np.abs(stored + fitness[:, None]).sum(axis=0)
        self._then, self._now = Lead(stored[-1]), fitness[-1]

    def select(self, goal: Goal, target: float, phase: int, features: Floats) -> Selected:
        games, sides = np.divmod(self._best_for(goal, target, self._most_similar_games()), len(SIDES))
        history = self._history
        lengths = history.lengths[games]
        which = np.arange(len(games)).repeat(lengths)
        steps = np.arange(len(which)) - (lengths.cumsum() - lengths)[which]
        rows, views = history.starts[games][which] + steps, sides[which]

        # B3. The enemy's view of an observation is the mirror image of ours, and so is its place among the clusters.
        own_clusters = history.cluster_of(Lead(positions(np.array(phase, np.uint8), features)).seen_by_both())
        shortlist = np.sort(nearest(np.abs(history.clusters[rows] - own_clusters[views]) * 1.0, SHORTLIST))
        seen = Lead(history.features[rows[shortlist]].astype(np.float64)).seen_by(views[shortlist, None])
        phase_gap = np.abs(history.phases[rows[shortlist]].astype(int) - phase)
        found = shortlist[((1 + phase_gap) * weighted_distances(features, seen, self._weights)).argmin()]

        return Selected(
            int(games[which[found]]),
            int(views[found]),
            int(steps[found]),
            int(history.played[rows[found], views[found]]),
            list(zip(games.tolist(), sides.tolist(), strict=True)),
        )

    def _most_similar_games(self) -> Indices:
        """B1. Games that tie with the Nth all stay in, so at the start the goal alone decides."""
        accumulated = self._accumulated.ravel()
        last = nearest(accumulated, self._settings.similar_games)[-1]
        return np.flatnonzero((accumulated <= accumulated[last]) & np.isfinite(accumulated))

    def _best_for(self, goal: Goal, target: float, cases: Indices) -> Indices:
        """B2, on each game's final fitness, compensated for how this match differs from it now."""
        games, sides = np.divmod(cases, len(SIDES))
        expected = self._final[games].seen_by(sides) + self._now - self._then[games].seen_by(sides)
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
        others = [
            casebase.cite(*case, situation.frame, 0.0)
            for case in found.best
            if case != (found.game, found.side)
        ]
        reason = f"as in {chosen['game']}, side {found.side} ({chosen['outcome']})"
        return Choice({p.name: stored[p.name] for p in PAPER_PARAMETERS}, reason, [chosen, *others])
