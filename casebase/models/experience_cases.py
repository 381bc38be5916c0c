"""Draws cases from matches: a situation, the strategy that was played in it, and what followed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats
from casebase.features.fitness import win_chance
from casebase.features.sides import ENEMY, OWN, Lead, own_side_first
from casebase.features.situations import describe
from casebase.models.experience import DRIFT, LOSS, PREDICTIONS, STEPS_PER_CASE, WIN, case_steps
from casebase.models.fitness_function import FitnessFunction
from casebase.models.opponent_model import OpponentModel
from casebase.models.temporal_difference import lambda_returns
from casebase.models.training_match import TrainingMatch, Vector

_FORESIGHT = 0.95  # lambda for each case: near fitness counts for something, the result for most
_HORIZON = 3  # cases ahead, for drift
_FITNESS_LIMIT = 40  # beyond it the match is as good as over, and further swings are noise


@dataclass(frozen=True)
class Cases:
    """The cases of one side of one match lie together, in the order of time."""

    matches: NDArray[np.int64]
    sides: NDArray[np.int64]
    frames: NDArray[np.int64]
    played: NDArray[np.int64]  # a place in `strategies`
    situations: Floats
    followed: Floats  # [case, prediction]
    strategies: list[Vector]
    plays: NDArray[np.int64]  # of each strategy: the sides of matches that have a case of it
    names: Mapping[Vector, str]  # of the strategies that a recording names


def draw_cases(
    matches: Sequence[TrainingMatch],
    traits: Mapping[TrainingMatch, Floats],
    function: FitnessFunction,
    model: OpponentModel,
) -> Cases:
    index: dict[Vector, int] = {}
    plays: Counter[int] = Counter()
    origins, situations, chances, drifts, wins, losses = [], [], [], [], [], []
    # Against a search's half-formed candidates, any strategy would look strong.
    has_real_matches = not all(match.is_trial for match in matches)
    for number, match in enumerate(matches):
        if match.is_trial and has_real_matches:
            continue
        steps = case_steps(len(match.summary))
        frames = match.summary.frames[steps]
        ahead = np.minimum(steps + _HORIZON * STEPS_PER_CASE, len(match.summary) - 1)
        now, later = (
            Lead(np.clip(function.assess(match.summary[rows]).fitness, -_FITNESS_LIMIT, _FITNESS_LIMIT))
            for rows in (steps, ahead)
        )
        # A case belongs to the strategy that was in force for most of the time until the next.
        middles = (frames + np.append(frames[1:], match.summary.frames[-1])) // 2
        for side in _sides_to_learn_from(match):
            contender = match.sides[side]
            ids = np.array(
                [index.setdefault(stretch.strategy, len(index)) for stretch in contender.stretches]
            )
            played = ids[contender.stretch_at(middles)]
            plays.update(set(played.tolist()))
            fitness, seen = now.seen_by(side), own_side_first(traits[match][steps], side)
            origins.append(np.broadcast_arrays(number, side, frames, played))
            situations.append(describe(frames, fitness, seen, model.memberships(frames, seen[:, ENEMY])))
            chances.append(win_chance(fitness))
            drifts.append((later.seen_by(side) - fitness) / 10)
            wins.append(match.winner == side)
            losses.append(match.winner not in (side, None))

    last, chance = np.cumsum(list(map(len, chances))) - 1, np.concatenate(chances)
    followed = np.empty((len(chance), len(PREDICTIONS)))
    followed[:, WIN] = lambda_returns(chance, last, np.array(wins, float), _FORESIGHT)
    followed[:, LOSS] = lambda_returns(1 - chance, last, np.array(losses, float), _FORESIGHT)
    followed[:, DRIFT] = np.concatenate(drifts)
    numbers, sides, frames, played = np.concatenate(origins, axis=1)
    return Cases(
        matches=numbers,
        sides=sides,
        frames=frames,
        played=played,
        situations=np.concatenate(situations),
        followed=followed,
        strategies=list(index),
        plays=np.array([plays[id] for id in range(len(index))]),
        names=_names(matches),
    )


def _sides_to_learn_from(match: TrainingMatch) -> list[int]:
    """Those whose strategy is known, but for an explorer's sparring partner.

    An explorer is like no real opponent, so what a fixed strategy achieved against one would mislead.
    """
    return [
        side
        for side, other in ((OWN, ENEMY), (ENEMY, OWN))
        if match.sides[side].stretches and (match.sides[side].is_steered or not match.sides[other].explores)
    ]


def _names(matches: Sequence[TrainingMatch]) -> dict[Vector, str]:
    """A name that a policy gave a strategy comes before that of an opponent that played the same values."""
    contenders = sorted(
        (each for match in matches for each in match.sides), key=lambda each: not each.is_steered
    )
    names: dict[Vector, str] = {}
    for stretch in (stretch for contender in contenders for stretch in contender.stretches if stretch.name):
        names.setdefault(stretch.strategy, stretch.name)
    return names
