"""How well the observer did in a match, judged without any learned weight."""

from dataclasses import replace

import numpy as np

from casebase.domain.arrays import Floats
from casebase.domain.clock import minutes
from casebase.features.sides import ENEMY, OWN
from casebase.models.training_match import TrainingMatch

_CLEAR_LEAD = 0.2  # three to two
_HASTE = 0.5  # what an instant result counts for, against one at the time limit


def leads(match: TrainingMatch) -> Floats:
    """From -1 to 1 at each observation: the difference in what the sides have standing, by cost, over their sum."""
    worth = match.summary.counts @ match.arena.investment + match.arena.factory_cost
    return np.asarray((worth[:, OWN] - worth[:, ENEMY]) / worth.sum(axis=1))


def payoff(match: TrainingMatch) -> float:
    """1 for a win and -1 for a loss. A match that reached its limit counts by the last lead."""
    if match.outcome.score != 0.5:
        return 2 * match.outcome.score - 1
    return float(leads(match)[-1])


def trial_score(match: TrainingMatch, limit_minutes: float) -> float:
    """For a search, which has to tell one win from another, and one loss from another, by a single match."""
    result, lead = 2 * match.outcome.score - 1, leads(match)
    time_left = 1 - minutes(float(match.summary.frames[-1])) / limit_minutes
    return float(lead[len(lead) // 2 :].mean() + result * (0.5 + _HASTE * time_left))


def adjudged(match: TrainingMatch) -> TrainingMatch:
    """A match that reached its limit with a clear lead teaches as if the leader had won."""
    lead = leads(match)[-1]
    if match.winner is not None or abs(lead) < _CLEAR_LEAD:
        return match
    return replace(match, adjudged_winner=OWN if lead > 0 else ENEMY)
