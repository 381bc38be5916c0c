"""What a case base expects of each strategy in a situation: the outcome model, corrected by similar cases."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.models.experience import DRIFT, EARLY_FRAMES, NO_STRATEGY, WIN, Experience, Floats, fitness_of
from casebase.models.retrieval import nearest, similarities, weighted_distances, weighted_mean

NEIGHBOURS = 300
_SEARCHED = 2500  # cases from about the same game time
_SLICE = 500
_MODEL_WEIGHT = 20.0  # the outcome model counts for this many cases
SETTLED_FRAMES = 4 * FRAMES_PER_MINUTE  # an opening's lead says little about where a match will settle
_LEAST_REVERSION = 0.1  # the share of a lead that fades in three minutes


@dataclass(frozen=True)
class Evidence:
    expected: Floats  # [strategy, prediction]
    support: Floats  # the weight of the cases behind each strategy
    cases: NDArray[np.intp]
    weights: Floats


def similar_cases(
    experience: Experience, here: Floats, frame: int, seen: Floats
) -> tuple[NDArray[np.intp], Floats]:
    """The nearest cases and their weights. `seen` is 1 for each column that the policy may look at."""
    middle = sum(int(np.searchsorted(experience.frames, frame, side)) for side in ("left", "right")) // 2
    first = max(0, min(middle - _SEARCHED // 2, len(experience.frames) - _SEARCHED))
    searched = experience.points[first : first + _SEARCHED]
    # In slices that fit the processor's cache, and need no fresh pages from the kernel.
    slices = (searched[start : start + _SLICE] for start in range(0, len(searched), _SLICE))
    distances = np.concatenate([weighted_distances(here, part, seen) for part in slices])
    found = nearest(distances, NEIGHBOURS)
    return first + found, similarities(distances[found], distances[found[-1]] + 1e-6)


def pool(
    experience: Experience, here: Floats, seen: Floats, cases: NDArray[np.intp], weights: Floats
) -> Evidence:
    # Where the policy is blind, it assumes what similar cases had; and it never extrapolates in time.
    typical = weighted_mean(experience.points[cases], weights)
    here = np.where(seen > 0, here, typical)
    here[0] = min(here[0], typical[0])
    played = (experience.strategies[cases] == np.arange(len(experience.names))[:, None]).astype(float)
    support = played @ weights
    surprise = (played * weights) @ experience.surprises[cases].astype(float)
    expected = np.append(1, here) @ experience.effects + surprise / (support + _MODEL_WEIGHT)[:, None]
    return Evidence(expected, support, cases, weights)


def resting_points(experience: Experience, options: NDArray[np.bool_]) -> Floats:
    """The fitness that each strategy settles at, from all the cases that played one of the options.

    The cases of one situation are too few for this: fitness swings by far more than a strategy moves it.
    """
    (cases,) = np.nonzero(np.isin(experience.strategies, np.flatnonzero(options)))
    cases = cases[experience.frames[cases] >= SETTLED_FRAMES]
    played, situations = experience.strategies[cases], experience.points[cases]
    effects = experience.effects[played, :, DRIFT]
    drifts = effects[:, 0] + (effects[:, 1:] * situations).sum(axis=1) + experience.surprises[cases, DRIFT]
    design = np.column_stack([played[:, None] == np.arange(len(options)), -fitness_of(situations) / 10])
    fitted = np.linalg.solve(design.T @ design + np.eye(design.shape[1]), design.T @ drifts)
    return np.asarray(10 * fitted[:-1] / max(fitted[-1], _LEAST_REVERSION))


def first_reviews(experience: Experience) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The cases at which an opening could first be left, and the opening that each one followed."""
    runs = 2 * experience.games + experience.sides
    opening_of = np.full(runs.max() + 1, NO_STRATEGY)
    opening_of[runs[experience.openings]] = experience.strategies[experience.openings]
    is_known = (experience.strategies != NO_STRATEGY) & (opening_of[runs] != NO_STRATEGY)
    (cases,) = np.nonzero(is_known & (experience.frames == EARLY_FRAMES[0]))
    return cases, opening_of[runs[cases]]


def gain_from_answering(experience: Experience, handicaps: Floats) -> Floats:
    """For each opening: the prospect of a win that its games missed by not answering the opponent best.

    `handicaps` is [first review, strategy].
    """
    cases, opened = first_reviews(experience)
    effects, count = experience.effects[..., WIN], len(experience.names)
    prospects = effects[:, 0] + np.einsum("cf,sf->cs", experience.points[cases], effects[:, 1:])
    best = (prospects - handicaps).argmax(axis=1)
    rows = np.arange(len(cases))
    gains = prospects[rows, best] - prospects[rows, experience.strategies[cases]]
    return np.bincount(opened, gains, count) / (np.bincount(opened, minlength=count) + _MODEL_WEIGHT)
