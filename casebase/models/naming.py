"""Names for strategies and for kinds of opponent, from what they were seen to build and do."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from casebase.domain.clock import FRAMES_PER_MINUTE, minutes
from casebase.features.situations import ARMY_GROUPS
from casebase.features.summary import OWN
from casebase.features.training_match import TrainingMatch

_SECOND_ARM = 0.5  # of the main one's cost
_MANY_MINES, _EARLY_FRAMES = 1.1, 4 * FRAMES_PER_MINUTE  # times what its rivals have, until then
# Until which minute a first attack counts as what.
_PLANS = ((4.0, "rush", "aggressive"), (7.0, "push", "balanced"), (np.inf, "build-up", "defensive"))


class Description(NamedTuple):
    army: str
    plan: str
    play_style: str
    technology: str = ""  # empty, like `economy`, for the usual kind
    economy: str = ""

    def name(self, taken: Collection[str]) -> str:
        parts = filter(None, (self.army, self.technology, self.economy))
        return unused(f"{self.plan} with {' and '.join(parts)}", taken)


def unused(name: str, taken: Collection[str]) -> str:
    spellings = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(each for each in spellings if each not in taken)


def describe(matches: Sequence[TrainingMatch], side: int = OWN) -> Description:
    """Of the way in which one side played these matches."""
    spent = np.sum([_spending(match, side) for match in matches] or [[0.0] * len(ARMY_GROUPS)], axis=0)
    main, second = np.argsort(-spent, kind="stable")[:2]
    arms = [main, second] if spent[second] >= _SECOND_ARM * spent[main] else [main]
    army = (
        " and ".join(list(ARMY_GROUPS)[arm].replace("_", "-") for arm in arms) if spent.any() else "no army"
    )
    attack = float(np.median([_first_attack(match, side) for match in matches] or [np.inf]))
    return Description(army, *next(plan for until, *plan in _PLANS if attack <= until))


def describe_rivals(played: Sequence[Sequence[TrainingMatch]]) -> list[Description]:
    """Of strategies that each played these matches, on the same maps and seeds against the same opponents.

    The army and the attack are those on the first map, since another's ground can force the same on every strategy.
    """
    mines = np.array([np.mean([_early_mines(match) for match in matches] or [0]) for matches in played])
    return [
        describe([match for match in matches if match.arena.map == matches[0].arena.map])._replace(
            technology="technology" * (2 * sum(map(_advances, matches)) > len(matches)),
            economy="many mines" * bool(own > _MANY_MINES * np.median(mines)),
        )
        for matches, own in zip(played, mines, strict=True)
    ]


def _early_mines(match: TrainingMatch) -> float:
    early = match.summary.counts[match.summary.frames <= _EARLY_FRAMES, OWN]
    return float(early[:, match.arena.has_role("extractor")].sum(axis=1).mean())


def _advances(match: TrainingMatch) -> bool:
    return bool(match.summary.unfinished[:, OWN, match.arena.is_factory & (match.arena.levels > 1)].any())


def _spending(match: TrainingMatch, side: int) -> list[float]:
    built = np.diff(match.summary.counts[:, side].astype(int), axis=0).clip(0).sum(axis=0) * match.arena.costs
    return [built[match.arena.has_role(*roles)].sum() for roles in ARMY_GROUPS.values()]


def _first_attack(match: TrainingMatch, side: int) -> float:
    """The minute at which combat units first came near the enemy's commander."""
    (near,) = np.nonzero(match.summary.threat[:, side, -1])
    return minutes(float(match.summary.frames[near[0]])) if len(near) else np.inf
