"""A strategy's likings for single unit types, which can be checked only once the game is known."""

import difflib

from casebase.domain.arena import Arena
from casebase.domain.parameters import MOST_LIKINGS, Strategy, is_liking, liking_name


def check_likings(strategy: Strategy, arena: Arena) -> None:
    """Raises ValueError for one that the planner could not follow."""
    if not (given := set(filter(is_liking, strategy))):
        return
    known = [liking_name(kind.name) for kind in arena.unit_types if arena.is_combat[kind.id - 1]]
    if unknown := given.difference(known):
        nearest = "".join(difflib.get_close_matches(min(unknown), known, n=1, cutoff=0))
        raise ValueError(
            f"{min(unknown)} names no combat unit of {arena.game}. The nearest valid name is {nearest}."
        )
    if len(given) > MOST_LIKINGS:
        raise ValueError(f"a strategy may have {MOST_LIKINGS} likings for unit types. Leave some out.")
