"""Policies to measure the others against."""

import numpy as np

from casebase.domain.arrays import Floats
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.parameters import Strategy
from casebase.features.fitness import TIE_BAND
from casebase.models.pooled_cases import LOSS, WIN
from casebase.paper.index import FITNESS_STEP
from casebase.policies.base import Choice, Policy, Situation

_PRIOR_GAMES = 1.0  # against each opponent, of what is expected of the strategy in general


class Fixed(Policy):
    """Plays one strategy throughout: the one that did best for the goal where it was played throughout."""

    needs_casebase = True

    def decide(self, situation: Situation) -> Choice | None:
        if situation.observation is not None:
            return None
        pooled_cases, league = self.casebase.pooled_cases, self.casebase.league
        if league and self.context.goal == Goal.WIN:
            best = pooled_cases.names.index(league.best_single_for(self.context.faction))
        else:
            best = self._best_throughout()
        name = pooled_cases.names[best]
        return Choice(self.casebase.repertoire_strategy(best), f"{name}, throughout", name=name)

    def _best_throughout(self) -> int:
        pooled_cases, index = self.casebase.pooled_cases, self.casebase.index
        first = np.minimum.reduceat(index.own_strategy, index.starts)
        is_steady = first == np.maximum.reduceat(index.own_strategy, index.starts)
        _, opponents = np.unique([match.opponent for match in self.casebase.matches], return_inverse=True)
        scores, prospects = self._scores(), self._prospects()
        is_tie, worth = self.context.goal == Goal.TIE, []
        for number, strategy in enumerate(pooled_cases.repertoire):
            played = is_steady & (index.strategies == strategy).all(axis=1)[first]
            # Opponent by opponent, since a strategy may have met mostly those that it suits.
            totals, counts = np.bincount(opponents, played * scores), np.bincount(opponents, played)
            prior = totals.sum() / (counts.sum() + _PRIOR_GAMES) if is_tie else prospects[number]
            worth.append(((totals + _PRIOR_GAMES * prior) / (counts + _PRIOR_GAMES)).mean())
        return int(np.argmax(worth))

    def _scores(self) -> Floats:
        """How well each stored match met the goal, from 0 to 1."""
        index, goal = self.casebase.index, self.context.goal
        if goal != Goal.TIE:
            wanted = Outcome.WIN if goal == Goal.WIN else Outcome.LOSS
            return np.array([match.outcome == wanted for match in self.casebase.matches], float)
        is_even = np.abs(index.fitness_steps * FITNESS_STEP - self.context.target) <= TIE_BAND
        steps = np.arange(len(is_even)) - np.repeat(index.starts, index.lengths)
        return np.asarray(np.maximum.reduceat(steps * is_even, index.starts) / index.lengths.max())

    def _prospects(self) -> Floats:
        pooled_cases = self.casebase.pooled_cases
        expected = pooled_cases.predict(
            pooled_cases.points[pooled_cases.openings].mean(axis=0, dtype=np.float64)
        )
        return np.asarray(
            expected[:, WIN if self.context.goal == Goal.WIN else LOSS] - pooled_cases.standard_errors
        )


def throughout(strategy: Strategy, name: str) -> type[Policy]:
    class Throughout(Policy):
        """Opens with one strategy, and never changes it."""

        arguments = (name, dict(strategy))
        held_strategy = strategy

        def decide(self, situation: Situation) -> Choice | None:
            return (
                None
                if situation.observation is not None
                else Choice(strategy, f"{name}, throughout", name=name)
            )

    return Throughout
