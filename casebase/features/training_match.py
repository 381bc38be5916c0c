"""A recorded duel, reduced to what learning needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats, Indices
from casebase.domain.combat import Harm
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import DEFAULT_STRATEGY, Strategy
from casebase.features.summary import ENEMY, OWN, Summary

Vector = tuple[float, ...]  # a strategy's values, in the order of PARAMETERS
_SQUAD_SHARE = list(DEFAULT_STRATEGY).index("SQUAD_SHARE")


def as_vector(strategy: Strategy) -> Vector:
    return tuple(float(strategy.get(name, default)) for name, default in DEFAULT_STRATEGY.items())


class StrategyPeriod(NamedTuple):
    """A time in which one strategy was in force."""

    first_frame: int
    strategy: Vector
    name: str  # empty if the recording gives the strategy none


@dataclass(frozen=True)
class Contender:
    """One side of the duel."""

    name: str
    policy: str
    style: str  # what the opponent model should call it; empty if unknown
    play_style: str
    periods: list[StrategyPeriod]  # none if its strategy is unknown
    faction: str = ""
    answers: bool = False  # whether it went on to choose its army by what it saw

    @property
    def is_steered(self) -> bool:
        return self.policy != "none"

    @property
    def explores(self) -> bool:
        return self.policy == "explore"

    @property
    def has_squads(self) -> bool:
        """Whether the planner led most of its army at the start."""
        return bool(self.periods) and self.periods[0].strategy[_SQUAD_SHARE] > 0.5

    def played_at(self, frames: NDArray[np.int64], known: dict[Vector, int]) -> Indices:
        """The strategy in force at each frame, as its number in `known`, to which new ones are added."""
        numbers = np.array([known.setdefault(period.strategy, len(known)) for period in self.periods])
        starts = [period.first_frame for period in self.periods]
        return np.asarray(numbers[np.maximum(np.searchsorted(starts, frames, "right") - 1, 0)])


@dataclass(frozen=True, eq=False)
class TrainingMatch:
    name: str
    arena: Arena
    seed: int | None
    sides: tuple[Contender, Contender]
    outcome: Outcome  # the observer's
    digest: str
    summary: Summary  # up to the last observation in which both commanders live
    adjudged_winner: int | None = None  # of a match that reached its limit with a clear lead
    is_trial: bool = False  # a search's, whose candidate is played once and never again
    seen: Summary | None = None  # `summary` as the observer's team knew it, if the recording tells
    game_checksum: str = ""  # of the game's files, if the recording has one that tells edits apart
    harms: Sequence[Harm] = ()  # if it had a referee

    @property
    def opponent(self) -> Contender:
        return self.sides[ENEMY]

    @property
    def winner(self) -> int | None:
        return {Outcome.WIN: OWN, Outcome.LOSS: ENEMY}.get(self.outcome, self.adjudged_winner)


Traits = Mapping[TrainingMatch, Floats]  # of each match: [observation, side, trait]
