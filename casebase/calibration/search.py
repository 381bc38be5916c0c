"""Searches for better settings than the papers', on grids or on a Spring case base, and measures the gain fairly."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np
from scipy.special import stdtrit

from casebase.calibration.grid import Grid
from casebase.calibration.methods import knn_pilots, situated_weights, window_pilot
from casebase.calibration.study import PAPER_KS, Course, Progress, draw_course, paper_conditions, weights_for
from casebase.domain.arrays import Floats
from casebase.domain.outcomes import Goal, Outcome
from casebase.features.fitness import win_chance
from casebase.features.summary import Lead
from casebase.formats.settings import PAPER_FEATURE_WEIGHTS, GridSettings, SpringSettings
from casebase.models.casebase import CaseBase
from casebase.paper.criterion import GoalCriterion
from casebase.paper.index import FITNESS_STEP
from casebase.paper.selection import Selection, game_and_side

FOLDS = 5

Candidate = TypeVar("Candidate")


@dataclass(frozen=True)
class SearchResult(Generic[Candidate]):
    best: Candidate  # the best on all items, or the baseline if the search gained nothing when held out
    baseline_score: float
    held_out_score: float  # each fold scored with the candidate that the other folds picked
    gain_interval: tuple[float, float]  # 95%, over the items' paired differences
    items: int
    candidates: int  # the baseline included

    @property
    def gain(self) -> float:
        return self.held_out_score - self.baseline_score

    def record(self) -> dict[str, object]:
        scores = {"baseline": self.baseline_score, "held_out": self.held_out_score, "gain": self.gain}
        return {"candidates": self.candidates, "trials": self.items, **scores, "interval": self.gain_interval}


def cross_validated_search(
    baseline: Candidate,
    candidates: Sequence[Candidate],
    score: Callable[[Candidate], Floats],
    folds: int = FOLDS,
    progress: Progress = lambda _done, _total: None,
) -> SearchResult[Candidate]:
    """`score` gives one number for each item, higher being better, always for the same items in order.

    Item i belongs to fold i % `folds`, so items must be independent: whole games, not observations.
    """
    everyone = [baseline, *candidates]
    rows = []
    for candidate in everyone:
        rows.append(score(candidate))
        progress(len(rows), len(everyone))
    scores = np.array(rows, dtype=np.float64)
    items = scores.shape[1]
    if min(items, folds) < 2 or not np.isfinite(scores).all():
        raise ValueError("cross-validation needs finite scores for two or more items and folds")

    held_out = np.empty(items)
    for fold in range(min(folds, items)):
        inside = np.arange(items) % folds == fold
        # The baseline comes first, so it wins ties.
        held_out[inside] = scores[scores[:, ~inside].mean(axis=1).argmax(), inside]

    gains = held_out - scores[0]
    gain = float(gains.mean())
    margin = float(stdtrit(items - 1, 0.975) * gains.std(ddof=1) / np.sqrt(items))
    return SearchResult(
        best=everyone[int(scores.mean(axis=1).argmax())] if gain > 0 else baseline,
        baseline_score=float(scores[0].mean()),
        held_out_score=float(held_out.mean()),
        gain_interval=(gain - margin, gain + margin),
        items=items,
        candidates=len(everyone),
    )


WINDOW_STEPS = (0.01, 0.1, 0.5, 1.0, 2.0, 4.0, 8.0)
KS = (1, 2, 4, 7, 15, *PAPER_KS)


@dataclass(frozen=True)
class GridCalibration:
    situated: SearchResult[GridSettings]
    knn: SearchResult[int]

    @property
    def settings(self) -> GridSettings:
        return replace(self.situated.best, k=self.knn.best)


def calibrate_grids(
    grids: Sequence[Grid], seed: int, repetitions: int, candidates: int, progress: Progress
) -> GridCalibration:
    """Score every candidate on the same courses, `repetitions` for each row of the study.

    Neither method uses the other's settings, so each gets a search of its own.
    """
    baseline = GridSettings()
    courses = [
        draw_course(grids, condition, f"calibrate {seed}", repetition)
        for condition in paper_conditions(len(grids))
        for repetition in range(repetitions)
    ]

    def situated_fitness(settings: GridSettings) -> Floats:
        weights, step = weights_for(grids, settings), settings.window_step
        return np.array([course.run(window_pilot(course.cases, weights, step)).fitness for course in courses])

    rng = random.Random(f"candidates {seed}")
    drawn = [_draw_candidate(grids[0].width, rng) for _ in range(candidates)]
    situated = cross_validated_search(baseline, drawn, situated_fitness, progress=progress)
    by_k = _knn_fitness(courses)
    knn = cross_validated_search(baseline.k, [k for k in KS if k != baseline.k], by_k.__getitem__)
    return GridCalibration(situated, knn)


def _draw_candidate(width: int, rng: random.Random) -> GridSettings:
    """Two numbers shape all the weights: a free weight for each cell would mostly fit noise."""
    weights = situated_weights(width, falloff=rng.uniform(1, 7), sideways=2 ** rng.uniform(-1.5, 1.5))
    # Rounded before scoring, so that the file holds exactly what was measured.
    rows = tuple(tuple(float(f"{weight:.3g}") for weight in row) for row in weights)
    return GridSettings(rows, rng.choice(WINDOW_STEPS))


def _knn_fitness(courses: Sequence[Course]) -> dict[int, Floats]:
    fitness = {k: np.empty(len(courses)) for k in KS}
    for index, course in enumerate(courses):
        for k, pilot in knn_pilots(course.cases, KS).items():
            fitness[k][index] = course.run(pilot).fitness
    return fitness


_MOST_GAMES = 300
_GOALS = {Outcome.WIN.value: Goal.WIN, Outcome.LOSS.value: Goal.LOSE}
_HORIZON = 42  # observations: three minutes


def calibrate_casebase(
    casebase: CaseBase, seed: int, candidates: int, progress: Progress
) -> SearchResult[SpringSettings]:
    source = random.Random(seed)
    games = sorted(source.sample(range(len(casebase.matches)), min(_MOST_GAMES, len(casebase.matches))))
    left_out = [LeftOut(casebase, game) for game in games]

    def score(settings: SpringSettings) -> Floats:
        return np.array([each.foresight(settings) for each in left_out])

    drawn = [_draw(source) for _ in range(candidates)]
    return cross_validated_search(SpringSettings(), drawn, score, progress=progress)


class LeftOut:
    """A stored game that is followed as if it were live. Its goal is what it came to."""

    def __init__(self, casebase: CaseBase, game: int) -> None:
        index = self._index = casebase.index
        self._rows = index.rows(game)
        self._usable = index.tells_strategy & (np.arange(len(index.lengths)) != game)[:, None]
        self._fitness = np.asarray(index.fitness_steps[self._rows] * FITNESS_STEP)
        phases = index.phases[self._rows]
        transitions = [int(step) + 1 for step in np.flatnonzero(np.diff(phases))] or [len(phases) // 2]
        goal = _GOALS.get(casebase.matches[game].outcome, Goal.TIE)
        criterion = GoalCriterion(index, self._usable, casebase.scores, goal)
        self._credits = {step: criterion.credits(step, self._fitness[step]) for step in transitions}

    def foresight(self, settings: SpringSettings) -> float:
        """How well the cases that B1 to B3 retrieve from the other games foretell this game's next minutes.

        1 means that every chance of winning was foretold exactly.
        """
        index, rows, fitness = self._index, self._rows, self._fitness
        selection, errors, followed = Selection(index, self._usable), [], 0
        for step in self._credits:
            selection.follow(followed, fitness[followed : step + 1])
            followed = step + 1
            similar = selection.similar_games(settings.similar_games)
            best = selection.best_games(similar, settings.best_games, lambda now, _: self._credits[now])
            phase, features = int(index.phases[rows][step]), index.features[rows][step].astype(float)
            case, then = selection.similar_observation(best, phase, features, settings.feature_weights)
            found, side = game_and_side(case)
            course = index.fitness_steps[index.rows(found)][then : then + _HORIZON + 1]
            change = Lead(course[-1] * FITNESS_STEP - course[0] * FITNESS_STEP)
            foretold = fitness[step] + change.seen_by(side)
            chances = win_chance(np.array([foretold, fitness[: step + _HORIZON + 1][-1]]))
            errors.append(abs(chances[0] - chances[1]))
        return 1 - float(np.mean(errors))


def _draw(source: random.Random) -> SpringSettings:
    weights = {name: source.choice((0.0, 0.25, 0.5, 1.0, 2.0, 4.0)) for name in PAPER_FEATURE_WEIGHTS}
    similar = source.choice((10, 25, 50, 100, 200))
    best = source.choice([count for count in (1, 3, 5, 10, 20) if count <= similar])
    return SpringSettings(weights if any(weights.values()) else PAPER_FEATURE_WEIGHTS, similar, best)
