"""Which mixture of unit types to build next. An army is a cost for each type."""

from typing import NamedTuple

import numpy as np

from casebase.domain.arrays import Floats, Indices

_PORTIONS = 6  # in which the spending is shared out
_REPLY = 0.25  # the share of the enemy's army that may be built in answer to ours


class Enemy(NamedTuple):
    shares: Floats  # of each type, in the army that is expected
    replies: Indices  # the types that it could turn to


class Contest:
    """Judges our armies against one enemy, by how long each side needs to destroy every type of the other's.

    So an army gains nothing from being very good against one half of the enemy's if it cannot hurt the other half.
    The sums are no BLAS products, whose rounding differs between processors.
    """

    def __init__(self, rates: Floats, trust: Floats, enemy: Enemy) -> None:
        """`rates` is [attacker, victim]. Those of our own types count only as far as each is trusted."""
        types = np.union1d(np.flatnonzero(enemy.shares), enemy.replies)
        usual = enemy.shares[types]
        # [reply, enemy type]. The first reply is to go on as before.
        self._enemies = (1 - _REPLY) * usual + _REPLY * np.vstack([usual, enemy.replies[:, None] == types])
        self._fire = trust[:, None] * rates[:, types]  # [our type, enemy type]
        self._endurance = 1 / np.einsum("re,eo->or", self._enemies, rates[types])  # [our type, reply]

    def strength(self, army: Floats) -> float:
        """The cost of the enemy's army that it is a match for."""
        return float(self._strengths(*self._sums(army)))

    def best_addition(self, army: Floats, options: Indices, spending: float) -> Floats:
        """Each portion goes to the type that makes the whole army strongest."""
        added, portion = np.zeros(len(army)), spending / _PORTIONS
        fire, endurance = self._sums(army)
        more_fire, more_endurance = portion * self._fire[options], portion * self._endurance[options]
        for _ in range(_PORTIONS):
            best = self._strengths(fire + more_fire, endurance + more_endurance).argmax()
            added[options[best]] += portion
            fire, endurance = fire + more_fire[best], endurance + more_endurance[best]
        return added

    def _sums(self, army: Floats) -> tuple[Floats, Floats]:
        return np.einsum("o,oe->e", army, self._fire), np.einsum("o,or->r", army, self._endurance)

    def _strengths(self, fire: Floats, endurance: Floats) -> Floats:
        """By Lanchester's square law. The enemy is as likely to go on as before as to find its best reply."""
        squared = endurance / np.einsum("re,...e->...r", self._enemies, 1 / np.maximum(fire, 1e-9))
        return np.asarray(np.sqrt(np.sqrt(squared[..., 0] * squared.min(axis=-1))))
