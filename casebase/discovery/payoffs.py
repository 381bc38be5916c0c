"""What a match pays, a league's table of payoffs, and from it how often to play each strategy."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from casebase.domain.arrays import Floats
from casebase.domain.clock import minutes
from casebase.features.summary import ENEMY, OWN
from casebase.features.training_match import TrainingMatch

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


_PRIOR_MATCHES = 1.5  # what the difference of two ratings counts for, against the pair's own matches
_FACTION_PRIOR = 8.0  # matches, after which half of what a player shows with a faction is believed


class _Result(NamedTuple):
    player: int
    opponent: int
    payoff: float
    faction: str  # the player's


class Payoffs:
    """Players are numbered. An entry is the row's payoff against the column, from -1 to 1."""

    def __init__(self) -> None:
        self._results: list[_Result] = []

    def add(self, player: int, opponent: int, payoff: float, factions: Sequence[str] = ("", "")) -> None:
        self._results += [
            _Result(player, opponent, payoff, factions[0]),
            _Result(opponent, player, -payoff, factions[1]),
        ]

    @property
    def factions(self) -> list[str]:
        """Empty unless several have been played."""
        played = sorted({each.faction for each in self._results} - {""})
        return played if len(played) > 1 else []

    def estimates_as(self, faction: str, players: int) -> Floats:
        """Each row is moved by how much better than usual that player did with the faction."""
        table = self.estimates(players)
        own = [each for each in self._results if each.faction == faction]
        rows = np.array([each.player for each in own], int)
        surprises = np.array([each.payoff - table[each.player, each.opponent] for each in own])
        shifts = np.bincount(rows, surprises, players) / (
            np.bincount(rows, minlength=players) + _FACTION_PRIOR
        )
        return np.asarray(np.clip(table + shifts[:, None], -1, 1))

    def counts(self, players: int) -> Floats:
        return self._summed(players, np.ones(len(self._results)))

    def estimates(self, players: int) -> Floats:
        """Each pair's mean, drawn towards what the two players' other matches suggest."""
        counts, totals = (
            self.counts(players),
            self._summed(players, np.array([each.payoff for each in self._results])),
        )
        ratings = np.linalg.solve(np.diag(counts.sum(axis=1) + 1) - counts, totals.sum(axis=1))
        expected = np.clip(ratings[:, None] - ratings, -1, 1)
        return np.asarray((totals + _PRIOR_MATCHES * expected) / (counts + _PRIOR_MATCHES))

    def margins(self, players: int) -> Floats:
        """About the standard error of each estimate."""
        return np.asarray(0.7 / np.sqrt(self.counts(players) + _PRIOR_MATCHES) * (1 - np.eye(players)))

    def _summed(self, players: int, values: Floats) -> Floats:
        table = np.zeros((players, players))
        for each, value in zip(self._results, values, strict=True):
            table[each.player, each.opponent] += value
        return table


_DRAWS = 64
_LEAST_SHARE = 0.04


def maximin(payoffs: Floats) -> Floats:
    """The mixture of rows whose worst payoff against any column is highest."""
    from scipy.optimize import linprog  # slow to import, and most commands never need it

    rows, columns = payoffs.shape
    solution = linprog(
        c=[*np.zeros(rows), -1],
        A_ub=np.column_stack([-payoffs.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[*np.ones(rows), 0]],
        b_eq=[1],
        bounds=[*[(0, 1)] * rows, (None, None)],
    )
    assert solution.x is not None
    return np.asarray(solution.x[:rows])


def robust_mixture(payoffs: Floats, margins: Floats) -> Floats:
    """The mean of the maximin mixtures of many tables that the matches leave possible.

    That of the estimated table alone would stake everything on whichever strategy was lucky.
    """
    noise = np.random.default_rng(0).normal(size=(_DRAWS, *payoffs.shape))
    shares = np.mean([maximin(table) for table in np.clip(payoffs + noise * margins, -1, 1)], axis=0).round(6)
    shares[shares < min(_LEAST_SHARE, shares.max())] = 0
    return np.asarray(shares / shares.sum())
