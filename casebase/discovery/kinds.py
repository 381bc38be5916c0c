"""Quality-diversity search: variants of a strategy, and of each kind of behaviour the one that did best."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from casebase.discovery.search import ARMIES
from casebase.domain.arrays import Floats
from casebase.domain.parameters import Strategy
from casebase.models.naming import Description

# A search's small steps would not lead from one of these to another.
_ARMIES = [dict.fromkeys(ARMIES, -0.5) | {"PREFER_BOTS": 0, "PREFER_VEHICLES": 0, army: 1} for army in ARMIES]
_PLANS: list[Strategy] = [
    {},
    {"PREFER_TECHNOLOGY": 0.8, "TOWER_SHARE": 0.1},
    {"ATTACK_MINUTE": 5, "ATTACK_ARMY": 0},
    {"OPENING_MINES": 5, "INCOME_PER_BUILDER": 4},
    {"OPENING_MINES": 2, "INCOME_PER_BUILDER": 16},
]
_OWN_MERIT = 0.3  # how far a variant is believed to differ from what its army and its plan show together


def variants(strategy: Strategy) -> list[Strategy]:
    """Every army with every plan."""
    return [{**strategy, **army, **plan} for army, plan in product(_ARMIES, _PLANS)]


def ranked(scores: Floats) -> list[int]:
    """The variants' places, the best first. `scores` is [trial, variant], and a trial has one opponent and map."""
    means = scores.mean(axis=0).reshape(len(_ARMIES), len(_PLANS))
    shared = means.mean(axis=0) + means.mean(axis=1, keepdims=True) - means.mean()
    return list(np.argsort(-(shared + _OWN_MERIT * (means - shared)).ravel(), kind="stable").tolist())


def elites(behaviours: Sequence[Description], scores: Floats) -> list[int]:
    """The places of the best variant for each army, time of attack, technology and economy that was seen."""
    best: dict[tuple[int, str], int] = {}
    for place in ranked(scores):
        for trait in enumerate(behaviours[place]):
            best.setdefault(trait, place)
    return list(dict.fromkeys(best.values()))
