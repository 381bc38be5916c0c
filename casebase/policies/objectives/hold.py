"""To hold the fitness at a target: the strategy under which it settles nearest to that."""

from functools import cached_property

import numpy as np

from casebase.domain.arrays import Flags, Floats
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.features.situations import fitness_of
from casebase.models.experience import DRIFT, Experience
from casebase.policies.base import Situation
from casebase.policies.evidence import Evidence
from casebase.policies.objectives.base import Objective

_SETTLED_FRAMES = 4 * FRAMES_PER_MINUTE  # an opening's lead says little about where a match will settle
_LEAST_REVERSION = 0.1  # the share of a lead that fades in three minutes
_TOLERANCE = 6.0  # how far fitness may stray from the target before it is corrected


class Hold(Objective):
    """Worth is in tens of fitness."""

    switch_margin = 0.1

    def worth(self, evidence: Evidence, situation: Situation) -> Floats:
        return -np.abs(self._resting - self._aim(situation)) / 10

    def hope(self, strategy: int, evidence: Evidence, situation: Situation) -> str:
        return f"fitness settles near {self._resting[strategy]:+.0f}"

    def _suitable(self) -> Flags:
        """A commander dies faster than cases can warn, so a tie spares theirs and guards ours."""
        return (self._values("COMMANDER_PRIORITY") < 0) & (self._values("COMMANDER_GUARD") > 0)

    @cached_property
    def _resting(self) -> Floats:
        return resting_points(self._experience, self.options)

    def _aim(self, situation: Situation) -> float:
        """The resting point nearest the target, or the next. A lead given up in a hurry turns into a loss."""
        ladder = np.sort(self._resting[self.options])
        # A lead feeds itself, so it is kept with the strategy for a level game.
        rung = int(np.abs(ladder - min(self._target, 0)).argmin())
        error = self._target - situation.fitness
        if situation.frame >= _SETTLED_FRAMES and abs(error) > _TOLERANCE:
            rung += 1 if error > 0 else -1
        return float(ladder[min(max(rung, 0), len(ladder) - 1)])


def resting_points(experience: Experience, options: Flags) -> Floats:
    """The fitness that each strategy settles at, from all the cases that played one of the options.

    The cases of one situation are too few for this: fitness swings by far more than a strategy moves it.
    """
    (cases,) = np.nonzero(np.isin(experience.strategies, np.flatnonzero(options)))
    cases = cases[experience.frames[cases] >= _SETTLED_FRAMES]
    played, situations = experience.strategies[cases], experience.points[cases]
    expected = experience.intercepts[played, DRIFT] + (experience.slopes[played, :, DRIFT] * situations).sum(
        axis=1
    )
    drifts = expected + experience.surprises[cases, DRIFT]
    design = np.column_stack([played[:, None] == np.arange(len(options)), -fitness_of(situations) / 10])
    fitted = np.linalg.solve(design.T @ design + np.eye(design.shape[1]), design.T @ drifts)
    pushes, reversion = fitted[:-1], fitted[-1]
    return np.asarray(10 * pushes / max(reversion, _LEAST_REVERSION))
