"""Says in words whether a comparison found that the balance moved."""

import math
from collections.abc import Sequence

from bridge.experiments.compare.measures import Measure

_MATCHES_STEP = 20
# To show a real gap four times in five takes twice the matches at which its interval would just leave out 0.
_FOR_POWER = 2
_TO_HALVE_AN_INTERVAL = 4


def verdict(
    wins: Sequence[Measure], names: Sequence[str], games: int, *, head_to_head: bool
) -> tuple[str, int | None]:
    """The sentences, and how many more matches would settle a doubt.

    `wins` are those of each strategy, or head to head the one measure of the two factions' wins.
    """
    gaps = {each.name: each.difference for each in wins if each.difference and each.difference.interval}

    def told(name: str) -> str:
        mean, (low, high) = gaps[name].mean, gaps[name].interval or (0, 0)
        who, than = (
            (names[1], f"than {names[0]}")
            if head_to_head
            else (name, f"with {names[1]} than with {names[0]}")
        )
        change = f"{abs(100 * mean):.0f} points {'more' if mean > 0 else 'less'}"
        return f"{who} won {change} {than} ({100 * low:+.0f} to {100 * high:+.0f})"

    if moved := [each.name for each in wins if each.differs]:
        opening = "The factions are not balanced" if head_to_head else "The balance moved"
        return f"{opening}: {'; '.join(map(told, moved))}.", None
    opening = f"No {'imbalance' if head_to_head else 'change in the balance'} is clear from {games} matches."
    largest = max(gaps, key=lambda name: abs(gaps[name].mean), default=None)
    if largest is None or round(100 * gaps[largest].mean) == 0:
        more = _rounded_up((_TO_HALVE_AN_INTERVAL - 1) * games)
        return f"{opening} Both won alike, and about {more} more matches would halve the intervals.", more
    low, high = gaps[largest].interval or (0, 0)
    more = _rounded_up(games * (_FOR_POWER * ((high - low) / 2 / gaps[largest].mean) ** 2 - 1))
    return (
        f"{opening} The largest gap is that {told(largest)}. If it is real, about {more} more matches would show it.",
        more,
    )


def _rounded_up(matches: float) -> int:
    return _MATCHES_STEP * max(1, math.ceil(matches / _MATCHES_STEP))
