"""The search for a best response: an evolution strategy in which each candidate plays one match."""

import numpy as np
from cmaes import SepCMA

from casebase.domain.arrays import Floats

HEATS, HEAT_SIZE = 4, 6  # the candidates of one heat meet the same opponent, on the same seed
_EFFECTIVE_PARENTS = 7  # how many of a generation's 24 candidates the next centre is, in effect, the mean of


class Search:
    def __init__(self, start: Floats, spreads: Floats, seed: int) -> None:
        """`spreads` is how far the first candidates lie from `start`, along each axis."""
        self._start, self._spreads = start.copy(), spreads
        self._optimiser = SepCMA(np.zeros(len(start)), 1.0, seed=seed, population_size=HEATS * HEAT_SIZE)
        self._steps = np.empty((0, len(start)))
        self._chance_drift = np.zeros(len(start))  # the variance of the centre, had the scores been random

    @property
    def best_guess(self) -> Floats:
        """The centre of the search, less the moves that chance explains. The best candidate was probably lucky."""
        moves = np.array(self._optimiser.mean)
        trust = np.clip(1 - self._chance_drift / (moves**2 + 1e-9), 0, 1)
        return np.asarray(self._start + self._spreads * moves * trust)

    def ask(self) -> Floats:
        """[heat, candidate, axis]"""
        self._steps = np.array([self._optimiser.ask() for _ in range(HEATS * HEAT_SIZE)])
        return (self._start + self._spreads * self._steps).reshape(HEATS, HEAT_SIZE, -1)

    def tell(self, scores: Floats) -> None:
        """`scores` is [heat, candidate], higher is better. A candidate is compared only with those of its heat."""
        leads = scores - scores.mean(axis=1, keepdims=True)
        self._chance_drift += self._steps.var(axis=0) / _EFFECTIVE_PARENTS
        self._optimiser.tell(list(zip(self._steps, (-leads).ravel().tolist(), strict=True)))
