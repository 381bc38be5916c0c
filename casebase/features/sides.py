"""The two sides of a match, and numbers that know from which side they are seen."""

from dataclasses import dataclass

import numpy as np

from casebase.domain.arrays import Floats, Indices

# Along an array's axis of sides. The own side is the one that observed the match.
OWN, ENEMY = SIDES = (0, 1)


@dataclass(frozen=True, eq=False)
class Lead:
    """How far `side` is ahead, in fitness or in features. The other side is as far behind."""

    values: Floats
    side: int = OWN

    def __getitem__(self, rows: Indices) -> "Lead":
        return Lead(self.values[rows], self.side)

    def seen_by(self, side: int | Indices) -> Floats:
        """An array of sides is broadcast against the values."""
        return np.where(side == self.side, self.values, -self.values)

    def seen_by_both(self) -> Floats:
        """With a last axis of sides."""
        return np.stack([self.seen_by(side) for side in SIDES], axis=-1)


def own_side_first(by_side: Floats, side: int) -> Floats:
    """An array of [observation, side, ...] as `side` would have observed it."""
    return by_side if side == OWN else by_side[:, ::-1]
