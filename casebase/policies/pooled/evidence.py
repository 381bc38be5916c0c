"""What a case base expects of each strategy in a situation: the outcome model, corrected by similar cases.

A situation is a row of numbers, as `describe` makes it. A column that is not known holds NaN.
"""

from collections.abc import Callable

import numpy as np

from casebase.domain.arena import Arena
from casebase.domain.arrays import Floats, Indices
from casebase.features.retrieval import nearest, similarities
from casebase.features.situations import (
    ABOUT_THE_OPPONENT,
    ENEMY_FORCES,
    MAP,
    OWN_FORCES,
    TIME,
    TRAIT_NAMES,
    BehaviourTracker,
    describe,
    map_columns,
)
from casebase.features.summary import ENEMY, Summary
from casebase.models.casebase import CaseBase
from casebase.models.pooled_cases import PooledCases
from casebase.policies.base import Situation

NEIGHBOURS = 300
MODEL_WEIGHT = 20.0  # the outcome model counts for this many cases
_SEARCHED = 2500  # cases from about the same game time
_BRANCHES = 4
_BRANCH_LIKENESS, _MAP_LIKENESS = 0.5, 0.3  # the distances at which a case counts half
_NEW_WATER = 0.5  # beyond that of any known map, where 1 leaves no way round
_MOST_UNREAD = 16  # summaries, so that no one decision has many to catch up on


def city_block(here: Floats, cases: Floats) -> Floats:
    """The sum of absolute differences to each row of `cases`."""
    gaps = cases - here.astype(cases.dtype)
    gaps[:, np.isnan(here)] = 0
    # Not a BLAS product, whose rounding differs between processors.
    return np.asarray(np.abs(gaps, out=gaps).sum(axis=1))


def nearest_cases(
    pooled_cases: PooledCases,
    here: Floats,
    frame: int,
    measure: Callable[[Floats, Floats], Floats] = city_block,
    count: int = NEIGHBOURS,
) -> tuple[Indices, Floats]:
    """Among those from about that game time: the nearest first, and their distances."""
    frames = pooled_cases.frames
    now = frames.dtype.type(frame)  # or the search would convert every frame
    middle = int(frames.searchsorted(now, "left") + frames.searchsorted(now, "right")) // 2
    first = max(0, min(middle - _SEARCHED // 2, len(frames) - _SEARCHED))
    cases = pooled_cases.points[first : first + _SEARCHED]
    distances = np.asarray(measure(here, cases), float)
    if distances.shape != (len(cases),) or not (distances >= 0).all():
        raise ValueError(f"`distances` must give a number, 0 or more, for each of the {len(cases)} cases")
    found = nearest(distances, count)
    return first + found, distances[found]


def weights_of(distances: Floats) -> Floats:
    """The farthest case counts half as much as an identical one."""
    return similarities(distances, distances.max() + 1e-6)


def pool(pooled_cases: PooledCases, here: Floats, cases: Indices, weights: Floats) -> Floats:
    """[strategy, prediction]"""
    # Where the policy is blind, it assumes what similar cases had; and it never extrapolates in time.
    typical = weights @ pooled_cases.points[cases] / weights.sum()
    assumed = np.where(np.isnan(here), typical, here)
    assumed[TIME] = min(assumed[TIME], typical[TIME])
    # [strategy, case]: a case's weight, in the row of the strategy that it played.
    votes = (pooled_cases.strategies[cases] == np.arange(len(pooled_cases.names))[:, None]) * weights
    surprise = votes @ pooled_cases.surprises.take(cases, axis=0).astype(np.float64)
    return np.asarray(pooled_cases.predict(assumed) + surprise / (votes.sum(axis=1) + MODEL_WEIGHT)[:, None])


def nearest_branches(
    pooled_cases: PooledCases,
    here: Floats,
    switch: tuple[int, int],
    measure: Callable[[Floats, Floats], Floats] = city_block,
) -> tuple[Indices, Floats]:
    """The cases, and their weights, at which branches made this switch, from and to, in the most similar situations."""
    is_alike = (pooled_cases.branched_from == switch[0]) & (
        pooled_cases.strategies[pooled_cases.branches] == switch[1]
    )
    if not len(branches := pooled_cases.branches[is_alike]):
        return branches, np.empty(0)
    distances = np.asarray(measure(here, pooled_cases.points[branches]), float)
    found = nearest(distances, _BRANCHES)
    return branches[found], similarities(distances[found] - distances.min(), _BRANCH_LIKENESS)


def map_likeness(pooled_cases: PooledCases, here: Floats, cases: Indices) -> Floats:
    return similarities(np.abs(pooled_cases.points[cases, MAP] - here[MAP]).sum(axis=1), _MAP_LIKENESS)


def openings_against(pooled_cases: PooledCases, frame: int, forces: Floats) -> tuple[Indices, Floats]:
    """The first cases, and their weights, of the matches whose opponent had these `ENEMY_FORCES` at that frame."""
    here = np.full(pooled_cases.points.shape[1], np.nan)
    here[ENEMY_FORCES] = forces
    alike, distances = nearest_cases(pooled_cases, here, frame)
    runs, openings = 2 * pooled_cases.games + pooled_cases.sides, pooled_cases.openings
    likeness = np.zeros(runs.max() + 1)
    np.maximum.at(likeness, runs[alike], weights_of(distances))
    cases = openings[np.argsort(-likeness[runs[openings]], kind="stable")[: len(alike)]]
    return cases, likeness[runs[cases]] + 1e-6


def usual_forces(pooled_cases: PooledCases, strategy: int, frame: int) -> Floats:
    """The `OWN_FORCES` that a strategy has at about that game time."""
    cases = np.flatnonzero(pooled_cases.strategies == strategy)
    nearby = cases[nearest(np.abs(pooled_cases.frames[cases] - float(frame)), NEIGHBOURS)]
    return np.asarray(np.median(pooled_cases.points[nearby, OWN_FORCES], axis=0))


class Describer:
    """Follows a match, and gives its present situation as a row of numbers."""

    def __init__(self, casebase: CaseBase, arena: Arena) -> None:
        self._opponents, self._arena = casebase.opponents, arena
        # A map that is beyond all known ones is taken for the most extreme of them.
        known = casebase.pooled_cases.points[casebase.pooled_cases.openings, MAP]
        traits = map_columns(arena)
        self.map = traits.clip(known.min(axis=0), known.max(axis=0))
        self.has_new_water = bool(traits[-1] - self.map[-1] > _NEW_WATER)
        self._tracker, self._unread = BehaviourTracker(arena), list[Summary]()
        self._traits = np.zeros((1, 2, len(TRAIT_NAMES)))

    def follow(self, situation: Situation) -> None:
        """Takes every situation. Several summaries at once cost little more than one, so they are left to gather."""
        if situation.summary is not None:
            self._unread.append(situation.summary)
        if len(self._unread) >= _MOST_UNREAD:
            self._catch_up()

    def row(self, situation: Situation) -> Floats:
        self._catch_up()
        frames = np.array([situation.frame])
        memberships = self._opponents.memberships(frames, self._traits[:, ENEMY])
        (here,) = describe(self._arena, frames, np.array([situation.fitness]), self._traits, memberships)
        here[MAP] = self.map
        if situation.estimate:
            here[ABOUT_THE_OPPONENT] = situation.estimate.opponent
        return np.asarray(here)

    def _catch_up(self) -> None:
        if self._unread:
            self._traits = self._tracker.traits(*self._unread)[-1:]
            self._unread.clear()
