"""Quality-diversity search: variants of a strategy, and of each kind of behaviour the one that did best."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from casebase.discovery.search import ARMIES
from casebase.domain.arrays import Floats
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.parameters import Strategy
from casebase.models.naming import Description

# A search's small steps would not lead from one of these to another. Each army of one kind, and two on the ground.
_GROUND = [each for each in ARMIES if each != "PREFER_AIRCRAFT"]
_ARMIES = [
    dict.fromkeys(ARMIES, -0.5) | {"PREFER_BOTS": 0, "PREFER_VEHICLES": 0} | dict.fromkeys(liked, 1)
    for liked in (*zip(ARMIES), *combinations(_GROUND, 2))
]
_PLANS: list[Strategy] = [
    {},
    {"PREFER_TECHNOLOGY": -0.8, "TOWER_SHARE": 0},
    {"PREFER_TECHNOLOGY": 0.8, "TOWER_SHARE": 0.1},
    {"ATTACK_MINUTE": 5, "ATTACK_ARMY": 0},
    {"OPENING_MINES": 5, "INCOME_PER_BUILDER": 4},
    {"OPENING_MINES": 2, "INCOME_PER_BUILDER": 16},
]
_CHANGE_FRAMES = OBSERVATION_INTERVAL * np.array([21, 28, 42, 56, 70])  # minutes 1.5 to 5
_OWN_MERIT = 0.3  # how far a variant is believed to differ from what its army and its plan show together


class Change(NamedTuple):
    opening: Strategy
    frame: int
    then: Strategy


def variants(strategy: Strategy) -> list[Strategy]:
    """Every army with every plan."""
    return [{**strategy, **army, **plan} for army, plan in product(_ARMIES, _PLANS)]


def army_of(variant: Strategy) -> str:
    liked = (each.removeprefix("PREFER_") for each in ARMIES if variant[each] == 1)
    return " and ".join(liked).lower().replace("_", "-")


def changes_of_army(strategy: Strategy, count: int, random: np.random.Generator) -> list[Change]:
    """Each opens the strategy with one army, and goes on with another."""
    return [
        Change(
            {**strategy, **_ARMIES[first]}, int(random.choice(_CHANGE_FRAMES)), {**strategy, **_ARMIES[then]}
        )
        for first, then in (random.choice(len(_ARMIES), 2, replace=False) for _ in range(count))
    ]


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
