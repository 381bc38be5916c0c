"""Picks a repertoire of strategies from the cases, and fits the outcome model."""

from collections.abc import Collection

import numpy as np

from casebase.domain.arrays import Floats, Indices
from casebase.domain.parameters import DEFAULT_STRATEGY, PARAMETERS
from casebase.models.experience import LOSS, NO_STRATEGY, WIN, Experience
from casebase.models.experience_cases import Cases
from casebase.models.training_match import as_vector

_FEWEST_PLAYS = 8
_REPERTOIRE_SIZE = 48
_SINGLE_STRATEGIES = 4  # for each of win and loss, when strategies do not repeat
_MOST_COMPONENTS = 12
_MOST_CASES_PER_SIDE = 20
_MOST_ROWS = 40_000
_RIDGE = 20.0
_LOW, _HIGH = (np.array([getattr(p, end) for p in PARAMETERS.values()]) for end in ("low", "high"))


def fit_experience(cases: Cases, wanted: Collection[str] = ()) -> Experience:
    """The strategies named in `wanted` are in the repertoire if they have any case."""
    rows = _thinned(cases)
    intercepts, slopes = _fit_outcome_model(cases, rows)
    opening = cases.situations[cases.frames.argmin()]
    chosen = _repertoire(cases, intercepts + np.einsum("c,scp->sp", opening, slopes), wanted)
    place = np.full(len(cases.strategies), NO_STRATEGY)
    place[chosen] = range(len(chosen))
    rows = rows[np.argsort(cases.frames[rows], kind="stable")]
    played, situations = cases.played[rows], cases.situations[rows]
    expected = intercepts[played] + np.einsum("rc,rcp->rp", situations, slopes[played])
    return Experience(
        names=_distinct_names(cases, chosen),
        repertoire=np.array([cases.strategies[id] for id in chosen]),
        plays=cases.plays[chosen],
        effects=np.concatenate([intercepts[chosen, None], slopes[chosen]], axis=1),
        games=cases.matches[rows].astype(np.int32),
        sides=cases.sides[rows].astype(np.uint8),
        frames=cases.frames[rows].astype(np.int32),
        strategies=place[played].astype(np.int16),
        situations=situations.astype(np.float16),
        surprises=(cases.followed[rows] - expected).astype(np.float16),
    )


def _fit_outcome_model(cases: Cases, rows: Indices) -> tuple[Floats, Floats]:
    """A ridge regression on every product of a situation's column and a strategy's component.

    It gives intercepts of [strategy, prediction], and slopes of [strategy, column, prediction].
    """
    from sklearn.linear_model import Ridge

    scaled = (np.array(cases.strategies) - _LOW) / (_HIGH - _LOW)
    centred = scaled - np.average(scaled, axis=0, weights=cases.plays)
    # Parameters that are the same in every strategy that repeats would only fit noise when some do repeat.
    weights = np.where(cases.plays >= _FEWEST_PLAYS, 1.0, 1e-3)
    _, axes = np.linalg.eigh((centred.T * weights) @ centred)
    components = np.column_stack([np.full(len(scaled), 3.0), centred @ axes[:, ::-1][:, :_MOST_COMPONENTS]])

    mean = cases.situations[rows].mean(axis=0)
    context = np.column_stack([np.ones(len(rows)), cases.situations[rows] - mean]).astype(np.float32)
    design = components.astype(np.float32)[cases.played[rows], :, None] * context[:, None, :]
    regression = Ridge(_RIDGE, fit_intercept=False, copy_X=False)
    regression.fit(design.reshape(len(rows), -1), cases.followed[rows].astype(np.float32))
    effects = np.einsum("sk,pkc->scp", components, regression.coef_.reshape(-1, *design.shape[1:]))
    at_the_mean, slopes = effects[:, 0], effects[:, 1:]
    return at_the_mean - np.einsum("c,scp->sp", mean, slopes), slopes


def _thinned(cases: Cases) -> Indices:
    """Long stalemates would outnumber everything else, so each side of a match gives a limited number."""
    run = 2 * cases.matches + cases.sides
    lengths = np.bincount(run)[run]
    place = np.arange(len(run)) - np.searchsorted(run, run)
    rows = np.flatnonzero(
        (place < _MOST_CASES_PER_SIDE / 2) | (place % -(-lengths // _MOST_CASES_PER_SIDE) == 0)
    )
    return (
        rows if len(rows) <= _MOST_ROWS else np.sort(np.random.default_rng(0).choice(rows, _MOST_ROWS, False))
    )


def _repertoire(cases: Cases, at_the_start: Floats, wanted: Collection[str]) -> list[int]:
    """The strategies that were played often; failing those, the ones that look best for a win and for a loss."""
    often = [int(id) for id in np.argsort(-cases.plays, kind="stable") if cases.plays[id] >= _FEWEST_PLAYS]
    if len(often) < 2 * _SINGLE_STRATEGIES:
        # One that was in force only for a moment has no case to speak for it.
        (played,) = np.nonzero(cases.plays)
        for aim in (WIN, LOSS):
            often += played[np.argsort(-at_the_start[played, aim])[:_SINGLE_STRATEGIES]].tolist()
    named = [
        id for id, each in enumerate(cases.strategies) if cases.plays[id] and cases.names.get(each) in wanted
    ]
    return list(dict.fromkeys([*named, *often]))[:_REPERTOIRE_SIZE]


def _distinct_names(cases: Cases, chosen: list[int]) -> list[str]:
    """Recordings may give one name to different values, which a number then tells apart."""
    given, names = {as_vector(DEFAULT_STRATEGY): "default", **cases.names}, list[str]()
    for id in chosen:
        name = given.get(cases.strategies[id], f"strategy {id}")
        while name in names:
            name = f"{name} ({id})"
        names.append(name)
    return names
