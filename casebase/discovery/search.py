"""The search for a best response: an evolution strategy in which each candidate plays one match."""

import numpy as np
from cmaes import SepCMA

from casebase.domain.arrays import Floats

HEATS, HEAT_SIZE = 4, 6  # the candidates of one heat meet the same opponent, on the same seed


class Search:
    def __init__(self, start: Floats, spread: float, seed: int) -> None:
        self._optimiser = SepCMA(start.copy(), spread, seed=seed, population_size=HEATS * HEAT_SIZE)
        self._candidates = np.empty((0, len(start)))

    @property
    def best_guess(self) -> Floats:
        """The centre of the search. It is better than the best candidate, which was probably lucky."""
        return np.array(self._optimiser.mean)

    def ask(self) -> Floats:
        """[heat, candidate, axis]"""
        self._candidates = np.array([self._optimiser.ask() for _ in range(HEATS * HEAT_SIZE)])
        return self._candidates.reshape(HEATS, HEAT_SIZE, -1)

    def tell(self, scores: Floats) -> None:
        """`scores` is [heat, candidate], higher is better. A candidate is compared only with those of its heat."""
        leads = scores - scores.mean(axis=1, keepdims=True)
        self._optimiser.tell(list(zip(self._candidates, (-leads).ravel().tolist(), strict=True)))
