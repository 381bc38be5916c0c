"""What followed when a strategy was played in a situation: the cases that the policy `pooled` reasons from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from casebase.domain.clock import FRAMES_PER_MINUTE, OBSERVATION_INTERVAL
from casebase.features.conduct import ARMY_GROUPS, TRAIT_NAMES
from casebase.features.fitness import FITNESS_PER_LOGIT

Floats = NDArray[np.float64]

STEPS_PER_CASE = 14  # observations between two cases of one game: about a minute
# Two cases come sooner: when the first factories show, and when the first combat units do.
EARLY_STEPS = (12, 19)
EARLY_FRAMES = tuple(step * OBSERVATION_INTERVAL for step in EARLY_STEPS)
# What is predicted: the prospects of a win and of a loss; over the next three minutes, the change in fitness
# (in tens) and whether the match ends.
WIN, LOSS, DRIFT, END = range(4)
NO_STRATEGY = -1

_STANDING = slice(-len(ARMY_GROUPS), None)
_FACTORIES = slice(TRAIT_NAMES.index("bot_factories"), TRAIT_NAMES.index("advanced"))
OWN_COLUMNS = 3 + len(ARMY_GROUPS) + 3  # the columns after these come from the opponent model
OWN_FACTORIES = slice(OWN_COLUMNS - 3, OWN_COLUMNS)


def case_steps(observations: int) -> NDArray[np.intp]:
    """The observations of a game that become cases."""
    steps = np.array([0, *EARLY_STEPS, *range(2 * STEPS_PER_CASE, observations, STEPS_PER_CASE)])
    return steps[steps < observations]


def describe(frames: NDArray[np.int64], fitness: Floats, traits: Floats, memberships: Floats) -> Floats:
    """Situations as rows of comparable numbers. `traits` is [observation, side, trait], our side first."""
    lead = np.tanh(fitness / FITNESS_PER_LOGIT / 2)
    time = np.log1p(frames / FRAMES_PER_MINUTE)
    # A factory is there or not; how long ago it was built does not matter.
    factories = traits[..., _FACTORIES] > 0.05
    ours = [time, lead, frames < FRAMES_PER_MINUTE / 2, traits[:, 0, _STANDING] / 2, factories[:, 0]]
    return np.column_stack([*ours, traits[:, 1, _STANDING] / 2, factories[:, 1], memberships])


def fitness_of(situations: NDArray[np.floating]) -> Floats:
    return np.asarray(2 * FITNESS_PER_LOGIT * np.arctanh(situations[:, 1], dtype=np.float64))


@dataclass(frozen=True, eq=False)
class Experience:
    """Cases are sorted by frame."""

    names: list[str]  # of the repertoire's strategies
    repertoire: Floats  # [strategy, parameter]
    plays: NDArray[np.int64]  # stretches of play behind each strategy
    # The outcome model: a prediction is [1, situation] @ effects[strategy].
    effects: Floats  # [strategy, 1 + column, prediction]
    games: NDArray[np.int32]
    sides: NDArray[np.uint8]
    frames: NDArray[np.int32]
    strategies: NDArray[np.int16]  # in the repertoire, or NO_STRATEGY
    situations: NDArray[np.float16]
    surprises: NDArray[np.float16]  # what followed, less what the outcome model expects

    @cached_property
    def doubt(self) -> Floats:
        """What to hold against each strategy's predictions, since one that was seldom played may have been lucky."""
        return 0.5 / np.sqrt(self.plays)

    @cached_property
    def openings(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.frames == self.frames[0])

    @cached_property
    def points(self) -> NDArray[np.float32]:
        return self.situations.astype(np.float32)
