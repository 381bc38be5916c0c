"""Builds a case base from games."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from casebase.domain.errors import UserError
from casebase.domain.parameters import PARAMETERS
from casebase.features.conduct import ConductTracker
from casebase.features.fitness import Evaluation
from casebase.formats.casebase_file import CaseBase, StoredGame
from casebase.formats.intake import Game
from casebase.models.clusters import kmeans_1d
from casebase.models.experience_fitting import Vector, as_vector, draw_cases, learn_experience
from casebase.models.fitness_fitting import CHECKPOINTS, fit_evaluation, held_out_accuracy, is_decided
from casebase.models.history import FEATURE_STEP, FITNESS_STEP, History, positions
from casebase.models.opponent_fitting import fit_opponent_model, held_out_recognition

FEWEST_DECIDED_GAMES = 10
CLUSTER_SHARE = 0.1


def build_casebase(games: Sequence[Game]) -> CaseBase:
    if (decided := sum(map(is_decided, games))) < FEWEST_DECIDED_GAMES:
        raise UserError(
            f"a case base needs {FEWEST_DECIDED_GAMES} games that ended in a win or a loss, and there are {decided}. "
            f"Collect at least {FEWEST_DECIDED_GAMES - decided} more, with a --max-minutes that lets them end."
        )
    evaluation = fit_evaluation(games)
    traits = {game: ConductTracker(game.arena).traits(game.summary) for game in games}
    opponents = fit_opponent_model(games, traits)
    measures = {
        "winner": {"percent": list(CHECKPOINTS), **asdict(held_out_accuracy(games))},
        "opponent": held_out_recognition(games, traits),
    }
    experience = learn_experience(draw_cases(games, traits, evaluation, opponents))
    stored = [
        StoredGame(g.name, g.arena.map, g.setup.seed, g.setup.opponent, g.outcome, g.digest) for g in games
    ]
    history = index_games(games, evaluation)
    return CaseBase(
        games[0].arena, stored, list(PARAMETERS), measures, evaluation, history, opponents, experience
    )


def _steps(values: np.ndarray, step: float) -> np.ndarray:
    return np.asarray(np.clip(np.round(values / step), -32_000, 32_000), np.int16)


def index_games(games: Sequence[Game], evaluation: Evaluation) -> History:
    """A1 and A2."""
    known: dict[Vector, int] = {}
    fitness, features, places, own, enemy = [], [], [], [], []
    for game in games:
        scores, rows = evaluation.assess(game.summary)
        fitness.append(_steps(scores, FITNESS_STEP))
        features.append(_steps(rows, FEATURE_STEP))
        places.append(positions(game.summary.phases, rows))
        ids = np.array([known.setdefault(as_vector(strategy), len(known)) for _, strategy in game.strategies])
        since = [frame for frame, _ in game.strategies]
        own.append(ids[np.maximum(np.searchsorted(since, game.summary.frames, "right") - 1, 0)])
        theirs = game.setup.opponent_parameters
        enemy.append(known.setdefault(as_vector(theirs), len(known)) if theirs else -1)
    phases = np.concatenate([game.summary.phases for game in games])
    return History(
        np.array([len(game.summary) for game in games]),
        phases,
        np.concatenate(fitness),
        np.concatenate(features),
        kmeans_1d(np.concatenate(places), max(1, int(CLUSTER_SHARE * len(phases)))),
        np.array(list(known)),
        np.concatenate(own).astype(np.int32),
        np.array(enemy, np.int32),
    )
