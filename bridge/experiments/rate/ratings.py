"""Bradley-Terry ratings from rounds of side-swapped matches, and which rounds would tell most about them.

A player's strength is in log-odds here: one that is 1 above another scores e to 1 against it. Player 0 is at 0.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, ndtr

from casebase.domain.arrays import Floats

ELO = 400 / math.log(10)  # for a strength of 1
# Before any match, players are taken to lie this far from their mean. So one that wins them all has a finite rating.
_PRIOR_SPREAD = 800 / ELO
_LOSS_AT_THE_ENDS = 3.84 / 2  # of log-likelihood, for a 95% interval
_MOST_STEPS = 100
_LEAST_DOUBT = 0.02  # even a sure order is worth a few matches, which narrow its gap
_SURVEY_EVERY = 4  # rounds, one goes to a pair that has met least: a circle hides where the order seems sure

Pair = tuple[int, int]


class Round(NamedTuple):
    pair: Pair
    score: float  # the first player's: 1 for each win, and a half for each match that nobody won
    games: int


class Ratings:
    def __init__(self, players: int, rounds: Sequence[Round]) -> None:
        self._players, self._met = players, Counter(each.pair for each in rounds)
        pairs = {pair: place for place, pair in enumerate(sorted(self._met))}
        places = np.array([pairs[each.pair] for each in rounds], int)
        scores, games = np.array([each[1:] for each in rounds], float).reshape(-1, 2).T
        self._sides = self._contrasts([*pairs])
        self._won, self._lost = (np.bincount(places, each, len(pairs)) for each in (scores, games - scores))
        is_level = not ((self._won - self._lost) @ self._sides).any()  # which the solver would warn of
        self.strengths = np.zeros(players) if is_level else self._fit()
        # The two matches of a round share a seed. If they always agree, they tell only as much as one.
        chances = expit(self._sides @ self.strengths)[places]
        seen, expected = ((scores - games * chances) ** 2).sum(), (games * chances * (1 - chances)).sum()
        expected *= 1 - (players - 1) / max(len(rounds), players - 1)  # since the fit has followed the scores
        self._dispersion = float(np.clip((seen + 4) / (expected + 2), 1, 2))

    def interval(self, player: int) -> tuple[float, float]:
        """The strengths at which the matches are not much less likely than at the best one, whatever the others'.

        Unlike a standard error, that reaches far up for a player who has never lost.
        """
        if player == 0:
            return 0.0, 0.0
        return self._end_of_interval(player, -1), self._end_of_interval(player, 1)

    def _end_of_interval(self, player: int, direction: int) -> float:
        """Newton's method on all strengths at once: the others' are the likeliest, and the loss is at its limit."""
        limit, strengths = self._loss(self.strengths)[0] + _LOSS_AT_THE_ENDS, self.strengths.copy()
        # The first guess is the end that a standard error would give.
        column = np.linalg.inv(self._curvature(strengths)[1:, 1:])[player - 1]
        strengths[1:] += direction * column * math.sqrt(2 * _LOSS_AT_THE_ENDS / column[player - 1])
        for _ in range(_MOST_STEPS):
            loss, slope = self._loss(strengths)
            misses, system = slope[1:].copy(), self._curvature(strengths)[1:, 1:]
            misses[player - 1], system[player - 1] = loss - limit, slope[1:]
            step = np.linalg.solve(system, misses)
            strengths[1:] -= step / max(np.abs(step).max(), 1)
            if np.abs(step).max() < 1e-4:
                break
        return float(strengths[player])

    def most_telling(self, playable: Sequence[Pair], count: int) -> list[Pair]:
        """The next rounds: each does most to narrow the gaps between players whose order is in doubt."""
        gaps, options = self._contrasts([*combinations(range(self._players), 2)]), self._contrasts(playable)
        prior = np.eye(self._players) / _PRIOR_SPREAD**2
        told = (self._won + self._lost) * self._information(self._sides)
        covariance = np.linalg.inv(prior + (self._sides.T * told) @ self._sides)
        worth, chosen = 2 * self._information(options), []
        met = np.array([self._met[pair] for pair in playable])
        for _ in range(count):
            variances = (gaps @ covariance * gaps).sum(axis=1)
            doubts = _LEAST_DOUBT + ndtr(-np.abs(gaps @ self.strengths) / np.sqrt(variances))
            shrinking = worth / (1 + worth * (options @ covariance * options).sum(axis=1))
            gains = shrinking * (
                options @ (covariance @ (gaps.T * (doubts / variances)) @ gaps @ covariance) * options
            ).sum(axis=1)
            if met.sum() % _SURVEY_EVERY == 0:
                gains[met > met.min()] = -1
            best = int(gains.round(9).argmax())
            moved = covariance @ options[best]
            covariance -= shrinking[best] * np.outer(moved, moved)
            met[best] += 1
            chosen.append(playable[best])
        return chosen

    def _contrasts(self, pairs: Sequence[Pair]) -> Floats:
        """[pair, player]: 1 for the first of a pair, and -1 for the second."""
        first, second = np.array(pairs, int).reshape(-1, 2).T
        return np.asarray(np.eye(self._players)[first] - np.eye(self._players)[second])

    def _fit(self) -> Floats:
        from sklearn.linear_model import LogisticRegression  # its import takes a second

        model = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-9)
        is_win = np.repeat([True, False], len(self._sides))
        # The model's prior has a spread of 1. Scaling up the matches' weights has the effect of widening it.
        weights = _PRIOR_SPREAD**2 * np.append(self._won, self._lost)
        (strengths,) = model.fit(np.tile(self._sides, (2, 1)), is_win, weights).coef_
        return np.asarray(strengths - strengths[0])

    def _information(self, sides: Floats) -> Floats:
        """Of one match of each pair."""
        chances = expit(sides @ self.strengths)
        return np.asarray(chances * (1 - chances) / self._dispersion)

    def _curvature(self, strengths: Floats) -> Floats:
        """The second derivatives of `_loss`."""
        chances = expit(self._sides @ strengths)
        told = (self._sides.T * ((self._won + self._lost) * chances * (1 - chances))) @ self._sides
        return np.asarray(
            (told + (np.eye(self._players) - 1 / self._players) / _PRIOR_SPREAD**2) / self._dispersion
        )

    def _loss(self, strengths: Floats) -> tuple[float, Floats]:
        """Less the log of the strengths' chance, with its gradient."""
        leads, centred = self._sides @ strengths, (strengths - strengths.mean()) / _PRIOR_SPREAD
        loss = centred @ centred / 2 - self._won @ log_expit(leads) - self._lost @ log_expit(-leads)
        slope = centred / _PRIOR_SPREAD + ((self._won + self._lost) * expit(leads) - self._won) @ self._sides
        return float(loss) / self._dispersion, slope / self._dispersion
