"""The five phases of a match, from the game's own build tree and costs."""

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import Arena

PHASE_NAMES = ("opening", "first army", "expansion", "advanced", "endgame")

# What the two sides together have standing, in first factories' costs, when phases 2, 3 and 4 begin.
_INVESTMENT = (7, 11, 22)


def phases(arena: Arena, counts: NDArray[np.uint16], earlier: int = 0) -> NDArray[np.uint8]:
    """`counts` is [observation, side, type]. A phase never falls back, nor below `earlier`."""
    both = counts.sum(axis=1)
    standing = both > 0
    invested = np.searchsorted(
        _INVESTMENT, (both * arena.investment).sum(axis=1) / arena.factory_cost, "right"
    )
    technology = (standing * (arena.levels * arena.is_factory)).max(axis=1)
    signs = [
        np.full(len(both), earlier),
        standing[:, arena.is_combat].any(axis=1),
        np.where(invested > 0, invested + 1, 0),
        np.where(technology > 1, np.minimum(technology + 1, 4), 0),
    ]
    return np.maximum.accumulate(np.maximum.reduce(signs)).astype(np.uint8)
