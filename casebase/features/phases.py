"""The five phases of a match, from the game's own build tree and costs."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import Arena, unpack_arena

PHASE_NAMES = ("opening", "first army", "expansion", "advanced", "endgame")
OPENING, FIRST_ARMY, EXPANSION, ADVANCED, ENDGAME = range(len(PHASE_NAMES))

# What the two sides together have standing, in first factories' costs, when a phase begins.
_INVESTMENTS = np.array([7.0, 11.0, 22.0])
_PHASE_OF_INVESTMENT = np.array([OPENING, EXPANSION, ADVANCED, ENDGAME], np.uint8)


def phases(arena: Arena, standing: NDArray[np.uint16], earlier: int = OPENING) -> NDArray[np.uint8]:
    """`standing` is [observation, type], of both sides. A phase never falls back, nor below `earlier`."""
    if earlier == ENDGAME:
        return np.full(len(standing), ENDGAME, np.uint8)
    invested = (standing * arena.investment).sum(axis=1) / arena.factory_cost
    by_investment = _PHASE_OF_INVESTMENT[_INVESTMENTS.searchsorted(invested, "right")]
    by_type = np.maximum.reduce((standing > 0) * _phase_of_type(arena.packed), axis=1, initial=earlier)
    return np.maximum.accumulate(np.maximum(by_investment, by_type))


@lru_cache(16)
def _phase_of_type(packed_arena: bytes) -> NDArray[np.uint8]:
    """The phase that the first unit of each type begins. Bytes are a far quicker key than an `Arena`."""
    arena = unpack_arena(packed_arena)
    levels = arena.levels * arena.is_factory
    return np.select([levels > 2, levels == 2, arena.is_combat], [ENDGAME, ADVANCED, FIRST_ARMY]).astype(
        np.uint8
    )
