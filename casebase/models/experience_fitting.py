"""Draws cases from the games, picks a repertoire of strategies, and fits the outcome model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import DEFAULT_STRATEGY, PARAMETERS, Strategy
from casebase.features.fitness import Evaluation, win_chance
from casebase.formats.intake import Game
from casebase.models.experience import (
    LOSS,
    NO_STRATEGY,
    STEPS_PER_CASE,
    WIN,
    Experience,
    Floats,
    case_steps,
    describe,
)
from casebase.models.opponent_model import OpponentModel
from casebase.models.temporal_difference import lambda_returns
from casebase.strategies.playbook import PLAYBOOK
from casebase.strategies.styles import STYLES

Vector = tuple[float, ...]

_FORESIGHT = 0.95  # lambda for each case: near fitness counts for something, the result for most
_HORIZON = 3  # cases ahead, for drift and for the end
_FEWEST_PLAYS = 8
_REPERTOIRE_SIZE = 32
_SINGLE_STRATEGIES = 4  # for each of win and loss, when strategies do not repeat
_MOST_COMPONENTS = 12
_MOST_CASES_PER_SIDE = 20
_MOST_ROWS = 40_000
_RIDGE = 20.0
_FITNESS_LIMIT = 40  # beyond it the match is as good as over, and further swings are noise
_LOW, _HIGH = (np.array([getattr(p, end) for p in PARAMETERS.values()]) for end in ("low", "high"))


def as_vector(strategy: Strategy) -> Vector:
    return tuple(float(strategy.get(name, default)) for name, default in DEFAULT_STRATEGY.items())


@dataclass(frozen=True)
class Cases:
    origins: NDArray[np.int64]  # game, side, frame, and index of the strategy
    situations: Floats
    followed: Floats
    strategies: list[Vector]
    plays: NDArray[np.int64]


def draw_cases(
    games: Sequence[Game], traits: Mapping[Game, Floats], evaluation: Evaluation, model: OpponentModel
) -> Cases:
    """Each game gives cases from both sides, where the side's strategy is known."""
    index: dict[Vector, int] = {}
    plays: Counter[int] = Counter()
    origins, situations, chances, futures, results = [], [], [], [], []
    for number, game in enumerate(games):
        steps = case_steps(len(game.summary))
        frames = game.summary.frames[steps]
        ahead = np.minimum(steps + _HORIZON * STEPS_PER_CASE, len(game.summary) - 1)
        fitness, later = (
            np.clip(evaluation.assess(game.summary[rows])[0], -_FITNESS_LIMIT, _FITNESS_LIMIT)
            for rows in (steps, ahead)
        )
        ends = (ahead == len(game.summary) - 1) & (game.outcome != Outcome.TIMEOUT)
        # An explorer is like no real opponent, so what worked against one would mislead.
        theirs = game.setup.opponent_parameters if game.setup.policy != "explore" else None
        for side, history in enumerate((game.strategies, [(0, theirs)] if theirs else [])):
            if not history:
                continue
            ids = np.array([index.setdefault(as_vector(strategy), len(index)) for _, strategy in history])
            # A case belongs to the strategy that was in force for most of the time until the next.
            middle = (frames + np.append(frames[1:], game.summary.frames[-1])) // 2
            played = ids[np.maximum(np.searchsorted([frame for frame, _ in history], middle, "right") - 1, 0)]
            plays.update(set(played.tolist()))
            sign, seen = 1 - 2 * side, traits[game][steps][:, :: 1 - 2 * side]
            origins.append(np.column_stack(np.broadcast_arrays(number, side, frames, played)))
            situations.append(describe(frames, sign * fitness, seen, model.memberships(frames, seen[:, 1])))
            chances.append(win_chance(sign * fitness))
            futures.append(np.column_stack([sign * (later - fitness) / 10, ends]))
            results.append([game.outcome == Outcome.WIN, game.outcome == Outcome.LOSS][::sign])

    last, chance = np.cumsum(list(map(len, chances))) - 1, np.concatenate(chances)
    prospects = [
        lambda_returns(values, last, final, _FORESIGHT)
        for values, final in zip((chance, 1 - chance), np.array(results, float).T, strict=True)
    ]
    followed = np.column_stack([*prospects, np.concatenate(futures)])
    counts = np.array([plays[id] for id in range(len(index))])
    return Cases(np.concatenate(origins), np.concatenate(situations), followed, list(index), counts)


def fit_effects(cases: Cases, rows: NDArray[np.intp], ridge: float = _RIDGE) -> Floats:
    """A ridge regression on every product of a situation's column and a strategy's component."""
    from sklearn.linear_model import Ridge

    scaled = (np.array(cases.strategies) - _LOW) / (_HIGH - _LOW)
    centred = scaled - np.average(scaled, axis=0, weights=cases.plays)
    # Parameters that are the same in every strategy that repeats would only fit noise when some do repeat.
    weights = np.where(cases.plays >= _FEWEST_PLAYS, 1.0, 1e-3)
    _, axes = np.linalg.eigh((centred.T * weights) @ centred)
    components = np.column_stack([np.full(len(scaled), 3.0), centred @ axes[:, ::-1][:, :_MOST_COMPONENTS]])

    mean = cases.situations[rows].mean(axis=0)
    context = np.column_stack([np.ones(len(rows)), cases.situations[rows] - mean]).astype(np.float32)
    design = components.astype(np.float32)[cases.origins[rows, 3], :, None] * context[:, None, :]
    regression = Ridge(ridge, fit_intercept=False, copy_X=False)
    regression.fit(design.reshape(len(rows), -1), cases.followed[rows].astype(np.float32))
    effects = np.einsum("sk,pkc->scp", components, regression.coef_.reshape(-1, *design.shape[1:]))
    effects[:, 0] -= np.einsum("c,scp->sp", mean, effects[:, 1:])
    return np.asarray(effects)


def predictions(effects: Floats, cases: Cases, rows: NDArray[np.intp]) -> Floats:
    played = effects[cases.origins[rows, 3]]
    return np.asarray(played[:, 0] + np.einsum("rc,rcp->rp", cases.situations[rows], played[:, 1:]))


def thinned(cases: Cases) -> NDArray[np.intp]:
    """Long stalemates would outnumber everything else, so each side of a game gives a limited number."""
    run = 2 * cases.origins[:, 0] + cases.origins[:, 1]
    lengths = np.bincount(run)[run]
    place = np.arange(len(run)) - np.searchsorted(run, run)
    rows = np.flatnonzero(
        (place < _MOST_CASES_PER_SIDE / 2) | (place % -(-lengths // _MOST_CASES_PER_SIDE) == 0)
    )
    return (
        rows if len(rows) <= _MOST_ROWS else np.sort(np.random.default_rng(0).choice(rows, _MOST_ROWS, False))
    )


def learn_experience(cases: Cases) -> Experience:
    rows = thinned(cases)
    effects = fit_effects(cases, rows)
    chosen = _repertoire(cases, effects[:, 0] + np.einsum("c,scp->sp", cases.situations[0], effects[:, 1:]))
    place = np.full(len(cases.strategies), NO_STRATEGY)
    place[chosen] = range(len(chosen))
    rows = rows[np.argsort(cases.origins[rows, 2], kind="stable")]
    game, side, frame, strategy = cases.origins[rows].T
    return Experience(
        [_name(cases.strategies[id], id) for id in chosen],
        np.array([cases.strategies[id] for id in chosen]),
        cases.plays[chosen],
        effects[chosen],
        game.astype(np.int32),
        side.astype(np.uint8),
        frame.astype(np.int32),
        place[strategy].astype(np.int16),
        cases.situations[rows].astype(np.float16),
        (cases.followed[rows] - predictions(effects, cases, rows)).astype(np.float16),
    )


def _repertoire(cases: Cases, at_the_start: Floats) -> list[int]:
    """The strategies that were played often; failing those, the ones that look best for a win and for a loss."""
    often = [int(id) for id in np.argsort(-cases.plays, kind="stable") if cases.plays[id] >= _FEWEST_PLAYS]
    if len(often) < 2 * _SINGLE_STRATEGIES:
        often += [
            int(id) for aim in (WIN, LOSS) for id in np.argsort(-at_the_start[:, aim])[:_SINGLE_STRATEGIES]
        ]
    return list(dict.fromkeys(often))[:_REPERTOIRE_SIZE]


def _name(vector: Vector, id: int) -> str:
    values = dict(zip(PARAMETERS, vector, strict=True))
    known = {
        **PLAYBOOK,
        **{name: style.parameters for name, style in STYLES.items()},
        "default": DEFAULT_STRATEGY,
    }
    return next(
        (name for name, strategy in known.items() if strategy.items() <= values.items()), f"strategy {id}"
    )
