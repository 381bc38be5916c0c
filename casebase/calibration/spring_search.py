"""Searches the paper's retrieval settings on a Spring case base: the feature weights, N and M."""

import random
from collections.abc import Callable

import numpy as np

from casebase.calibration.search import SearchResult, cross_validated_search
from casebase.domain.arrays import Floats
from casebase.domain.outcomes import Goal, Outcome
from casebase.features.fitness import win_chance
from casebase.features.sides import Lead
from casebase.formats.settings import PAPER_FEATURE_WEIGHTS, SpringSettings
from casebase.models.casebase import CaseBase
from casebase.models.history import FITNESS_STEP, History
from casebase.policies.paper import Selection

_MOST_GAMES = 300
_HORIZON = 42  # observations: three minutes


def calibrate_casebase(
    casebase: CaseBase, seed: int, candidates: int, progress: Callable[[int, int], None]
) -> SearchResult[SpringSettings]:
    source = random.Random(seed)
    goals = {Outcome.WIN.value: Goal.WIN, Outcome.LOSS.value: Goal.LOSE}
    games = sorted(source.sample(range(len(casebase.matches)), min(_MOST_GAMES, len(casebase.matches))))
    history = casebase.history
    moments = [_transitions(history, game) for game in games]

    def score(settings: SpringSettings) -> Floats:
        return np.array(
            [
                foresight(history, settings, game, goals.get(casebase.matches[game].outcome, Goal.TIE), steps)
                for game, steps in zip(games, moments, strict=True)
            ]
        )

    drawn = [_draw(source) for _ in range(candidates)]
    return cross_validated_search(SpringSettings(), drawn, score, progress=progress)


def _transitions(history: History, game: int) -> list[int]:
    phases = history.phases[history.rows(game)]
    return [int(step) + 1 for step in np.flatnonzero(np.diff(phases))] or [len(phases) // 2]


def foresight(history: History, settings: SpringSettings, game: int, goal: Goal, steps: list[int]) -> float:
    """How well the cases that B1 to B3 retrieve foretell this game's next minutes, the game itself left out.

    The goal is what the game came to. 1 means that every chance of winning was foretold exactly.
    """
    selection = Selection(history, settings)
    selection.leave_out(game)
    rows, errors, followed = history.rows(game), [], 0
    fitness = np.asarray(history.fitness_steps[rows] * FITNESS_STEP)
    for step in steps:
        selection.follow(followed, fitness[followed : step + 1])
        followed = step + 1
        found = selection.select(
            goal, 0.0, int(history.phases[rows][step]), history.features[rows][step].astype(float)
        )
        course = history.fitness_steps[history.rows(found.game)][found.step : found.step + _HORIZON + 1]
        change = Lead(course[-1] * FITNESS_STEP - course[0] * FITNESS_STEP)
        foretold = fitness[step] + change.seen_by(found.side)
        chances = win_chance(np.array([foretold, fitness[: step + _HORIZON + 1][-1]]))
        errors.append(abs(chances[0] - chances[1]))
    return 1 - float(np.mean(errors))


def _draw(source: random.Random) -> SpringSettings:
    weights = {name: source.choice((0.0, 0.25, 0.5, 1.0, 2.0, 4.0)) for name in PAPER_FEATURE_WEIGHTS}
    similar = source.choice((10, 25, 50, 100, 200))
    best = source.choice([count for count in (1, 3, 5, 10, 20) if count <= similar])
    return SpringSettings(weights if any(weights.values()) else PAPER_FEATURE_WEIGHTS, similar, best)
