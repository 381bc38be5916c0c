"""Cases of a situation, the strategy played in it and what followed, and the outcome model fitted to them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arrays import Floats, Indices, read_only
from casebase.domain.clock import LATEST_FIRST_FRAME, OBSERVATION_INTERVAL
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import DEFAULT_STRATEGY, PARAMETERS, Strategy
from casebase.features.fitness import win_chance
from casebase.features.situations import describe
from casebase.features.summary import ENEMY, OWN, Lead, own_side_first
from casebase.features.training_match import TrainingMatch, Traits, Vector, as_vector
from casebase.models.branches import find_controls, switch_frames
from casebase.models.opponent_model import OpponentModel
from casebase.paper.fitness import FitnessFunction
from casebase.paper.temporal_difference import lambda_returns

STEPS_PER_CASE = 14  # observations between two cases of one game: about a minute
# Two cases come sooner: when the first factories show, and when the first combat units do.
EARLY_STEPS = (12, 19)
EARLY_FRAMES = tuple(step * OBSERVATION_INTERVAL for step in EARLY_STEPS)
# What is predicted: the prospects of a win and of a loss.
WIN, LOSS = PREDICTIONS = range(2)
NO_STRATEGY = NO_CONTROL = -1


def case_steps(observations: int) -> Indices:
    """The observations of a game that become cases."""
    steps = np.array([0, *EARLY_STEPS, *range(2 * STEPS_PER_CASE, observations, STEPS_PER_CASE)])
    return steps[steps < observations]


@dataclass(frozen=True, eq=False)
class PooledCases:
    """Cases are sorted by frame."""

    names: list[str]  # of the repertoire's strategies
    purposes: list[Goal]  # the goal that each is for
    repertoire: Floats  # [strategy, parameter]
    plays: NDArray[np.int64]  # how many sides of matches played each strategy
    # The outcome model: a prediction is [1, situation] @ effects[strategy].
    effects: Floats  # [strategy, 1 + column, prediction]
    games: NDArray[np.int32]
    sides: NDArray[np.uint8]
    frames: NDArray[np.int32]
    strategies: NDArray[np.int16]  # in the repertoire, or NO_STRATEGY
    situations: NDArray[np.float16]
    surprises: NDArray[np.float16]  # what followed, less what the outcome model expects
    # Of the case at which a branch switched: the match that went on without, and the prospect of a win over that one's.
    controls: NDArray[np.int32]  # NO_CONTROL for any other case
    gains: NDArray[np.float16]

    @property
    def intercepts(self) -> Floats:
        """[strategy, prediction]"""
        return self.effects[:, 0]

    @property
    def slopes(self) -> Floats:
        """[strategy, column, prediction]"""
        return self.effects[:, 1:]

    def predict(self, situation: Floats) -> Floats:
        """[strategy, prediction], by the outcome model alone."""
        return self.intercepts + situation @ self.slopes

    @cached_property
    def standard_errors(self) -> Floats:
        """About that of each strategy's prospects, since one that was seldom played may have been lucky."""
        with np.errstate(divide="ignore"):  # a file of version 1 may hold one that was never played
            return read_only(0.5 / np.sqrt(self.plays))

    @cached_property
    def openings(self) -> Indices:
        """Each game's first cases. A match may have been first observed a little after its start."""
        return read_only(np.flatnonzero(self.frames <= LATEST_FIRST_FRAME))

    @cached_property
    def branches(self) -> Indices:
        return read_only(np.flatnonzero(self.controls != NO_CONTROL))

    @cached_property
    def branched_from(self) -> Indices:
        """For each of `branches`, the strategy that it left, which is the one that its control played throughout."""
        ours = self.openings[self.sides[self.openings] == OWN]
        opened_with = np.full(max(self.games.max(), self.controls.max()) + 1, NO_STRATEGY)
        opened_with[self.games[ours]] = self.strategies[ours]
        return read_only(opened_with[self.controls[self.branches]])

    @cached_property
    def points(self) -> Floats:
        """`situations`, in a type that processors calculate with, and laid out for a search along whole columns."""
        return read_only(self.situations.astype(np.float32, order="F"))

    @property
    def followed(self) -> Floats:
        """[case, prediction]: what the outcome model expected, plus the surprise. NaN for NO_STRATEGY."""
        followed = np.full(self.surprises.shape, np.nan)
        for strategy, (intercepts, slopes) in enumerate(zip(self.intercepts, self.slopes, strict=True)):
            rows = self.strategies == strategy
            followed[rows] = intercepts + self.points[rows] @ slopes + self.surprises[rows]
        return followed


_FORESIGHT = 0.95  # lambda for each case: near fitness counts for something, the result for most
_FITNESS_LIMIT = 40  # beyond it the match is as good as over, and further swings are noise


@dataclass(frozen=True)
class DrawnCases:
    """The cases of one side of one match lie together, in the order of time."""

    matches: NDArray[np.int64]
    sides: NDArray[np.int64]
    frames: NDArray[np.int64]
    played: NDArray[np.int64]  # a place in `strategies`
    situations: Floats
    followed: Floats  # [case, prediction]
    controls: NDArray[np.int64]
    gains: Floats
    strategies: list[Vector]
    plays: NDArray[np.int64]  # of each strategy: the sides of matches that have a case of it
    names: Mapping[Vector, str]  # of the strategies that a recording names


def draw_cases(
    matches: Sequence[TrainingMatch],
    traits: Traits,
    function: FitnessFunction,
    model: OpponentModel,
) -> DrawnCases:
    index: dict[Vector, int] = {}
    plays: Counter[int] = Counter()
    origins, situations, chances, wins, losses = [], [], [], [], []
    # Against a search's half-formed candidates, any strategy would look strong.
    has_real_matches = not all(match.is_trial for match in matches)
    controls = find_controls(matches)
    sides_in_earnest = (side for match in matches if not match.is_trial for side in match.sides)
    answered = {period.strategy for side in sides_in_earnest if side.answers for period in side.periods}
    for number, match in enumerate(matches):
        if match.is_trial and has_real_matches:
            continue
        steps = case_steps(len(match.summary))
        frames = match.summary.frames[steps]
        # A case belongs to the strategy that was in force for most of the time until the next.
        middles = (frames + np.append(frames[1:], match.summary.frames[-1])) // 2
        if number in controls:  # its control has the earlier cases, and the result is not their doing
            first = min(int(middles.searchsorted(switch_frames(match)[0])), len(steps) - 1)
            steps, frames, middles = steps[first:], frames[first:], middles[first:]
        now = Lead(np.clip(function.assess(match.summary[steps]).fitness, -_FITNESS_LIMIT, _FITNESS_LIMIT))
        for side in _sides_to_learn_from(match, answered):
            played = match.sides[side].played_at(middles, index)
            plays.update(set(played.tolist()))
            fitness, seen = now.seen_by(side), own_side_first(traits[match][steps], side)
            origins.append(np.broadcast_arrays(number, side, frames, played))
            situations.append(
                describe(match.arena, frames, fitness, seen, model.memberships(frames, seen[:, ENEMY]))
            )
            chances.append(win_chance(fitness))
            wins.append(match.winner == side)
            losses.append(match.winner not in (side, None))

    last, chance = np.cumsum(list(map(len, chances))) - 1, np.concatenate(chances)
    followed = np.empty((len(chance), len(PREDICTIONS)))
    followed[:, WIN] = lambda_returns(chance, last, np.array(wins, float), _FORESIGHT)
    followed[:, LOSS] = lambda_returns(1 - chance, last, np.array(losses, float), _FORESIGHT)
    numbers, sides, frames, played = np.concatenate(origins, axis=1)
    compared, gains = _compare(controls, numbers, sides, frames, followed[:, WIN])
    return DrawnCases(
        matches=numbers,
        sides=sides,
        frames=frames,
        played=played,
        situations=np.concatenate(situations),
        followed=followed,
        controls=compared,
        gains=gains,
        strategies=list(index),
        plays=np.array([plays[id] for id in range(len(index))]),
        names=_names(matches),
    )


def _compare(
    controls: Mapping[int, int], matches: Indices, sides: Indices, frames: Indices, wins: Floats
) -> tuple[Indices, Floats]:
    """Gives the first case of each branch its control, and its gain over that one's case of the same frame."""
    (ours,) = np.nonzero(sides == OWN)
    case_at = dict(
        zip(zip(matches[ours].tolist(), frames[ours].tolist(), strict=True), ours.tolist(), strict=True)
    )
    compared, gains = np.full(len(wins), NO_CONTROL), np.zeros(len(wins))
    for branch, control in controls.items():
        case = int(matches.searchsorted(branch))
        if (held := case_at.get((control, int(frames[case])))) is not None:
            compared[case], gains[case] = control, wins[case] - wins[held]
    return compared, gains


def _sides_to_learn_from(match: TrainingMatch, answered: Collection[Vector]) -> list[int]:
    """Those whose strategy is known, but for a training's changing opponents and two kinds that would mislead.

    An explorer is like no real opponent, so whoever met it is left out. And the policy answers the enemy's army, so a
    strategy that has been played with answers is not judged by its matches without.
    """
    return [
        side
        for side, (own, other) in ((OWN, match.sides), (ENEMY, match.sides[::-1]))
        if own.periods
        and own.policy != "changing"
        and (own.is_steered or not (other.explores or own.periods[0].strategy in answered))
    ]


def _names(matches: Sequence[TrainingMatch]) -> dict[Vector, str]:
    """A name that a policy gave a strategy comes before that of an opponent that played the same values."""
    contenders = sorted(
        (each for match in matches for each in match.sides), key=lambda each: not each.is_steered
    )
    names: dict[Vector, str] = {}
    for period in (period for contender in contenders for period in contender.periods if period.name):
        names.setdefault(period.strategy, period.name)
    return names


_FEWEST_PLAYS = 8
_REPERTOIRE_SIZE = 48
_SINGLE_STRATEGIES = 4  # for each of win and loss, when strategies do not repeat
_MOST_COMPONENTS = 12
_MOST_CASES_PER_SIDE = 20
_MOST_ROWS = 40_000
_RIDGE = 20.0
_LOW, _HIGH = (np.array([getattr(p, end) for p in PARAMETERS.values()]) for end in ("low", "high"))


def apparent_purpose(strategy: Strategy) -> Goal:
    """For a strategy that nobody has said this of, as in a folder of recordings.

    One that spares the enemy's commander cannot win. If it guards ours, it will not lose to a weak opponent either.
    """
    if strategy.get("COMMANDER_PRIORITY", 0) >= 0:
        return Goal.WIN
    return Goal.TIE if strategy.get("COMMANDER_GUARD", 0) > 0 else Goal.LOSE


def fit_pooled_cases(cases: DrawnCases, wanted: Mapping[str, Goal]) -> PooledCases:
    """`wanted` has the purposes of named strategies. Those are in the repertoire if they have any case."""
    rows = _thinned(cases)
    intercepts, slopes = _fit_outcome_model(cases, rows)
    opening = cases.situations[cases.frames.argmin()]
    chosen = _repertoire(cases, intercepts + np.einsum("c,scp->sp", opening, slopes), wanted)
    place = np.full(len(cases.strategies), NO_STRATEGY)
    place[chosen] = range(len(chosen))
    rows = rows[np.argsort(cases.frames[rows], kind="stable")]
    played, situations = cases.played[rows], cases.situations[rows]
    expected = intercepts[played] + np.einsum("rc,rcp->rp", situations, slopes[played])
    return PooledCases(
        names=_distinct_names(cases, chosen),
        purposes=[
            wanted.get(cases.names.get(vector, ""))
            or apparent_purpose(dict(zip(PARAMETERS, vector, strict=True)))
            for vector in (cases.strategies[id] for id in chosen)
        ],
        repertoire=np.array([cases.strategies[id] for id in chosen]),
        plays=cases.plays[chosen],
        effects=np.concatenate([intercepts[chosen, None], slopes[chosen]], axis=1),
        games=cases.matches[rows].astype(np.int32),
        sides=cases.sides[rows].astype(np.uint8),
        frames=cases.frames[rows].astype(np.int32),
        strategies=place[played].astype(np.int16),
        situations=situations.astype(np.float16),
        surprises=(cases.followed[rows] - expected).astype(np.float16),
        controls=cases.controls[rows].astype(np.int32),
        gains=cases.gains[rows].astype(np.float16),
    )


def _fit_outcome_model(cases: DrawnCases, rows: Indices) -> tuple[Floats, Floats]:
    """A ridge regression on every product of a situation's column and a strategy's component.

    It gives intercepts of [strategy, prediction], and slopes of [strategy, column, prediction].
    """
    from scipy.linalg import solve  # scikit-learn takes longer to import than this takes to fit

    scaled = (np.array(cases.strategies) - _LOW) / (_HIGH - _LOW)
    centred = scaled - np.average(scaled, axis=0, weights=cases.plays)
    # Parameters that are the same in every strategy that repeats would only fit noise when some do repeat.
    weights = np.where(cases.plays >= _FEWEST_PLAYS, 1.0, 1e-3)
    _, axes = np.linalg.eigh((centred.T * weights) @ centred)
    components = np.column_stack([np.full(len(scaled), 3.0), centred @ axes[:, ::-1][:, :_MOST_COMPONENTS]])

    mean = cases.situations[rows].mean(axis=0)
    context = np.column_stack([np.ones(len(rows)), cases.situations[rows] - mean]).astype(np.float32)
    design = components.astype(np.float32)[cases.played[rows], :, None] * context[:, None, :]
    flat = design.reshape(len(rows), -1)
    spread = flat.T @ flat + _RIDGE * np.eye(flat.shape[1], dtype=np.float32)
    coefficients = solve(spread, flat.T @ cases.followed[rows].astype(np.float32), assume_a="pos").T
    effects = np.einsum("sk,pkc->scp", components, coefficients.reshape(-1, *design.shape[1:]))
    at_the_mean, slopes = effects[:, 0], effects[:, 1:]
    return at_the_mean - np.einsum("c,scp->sp", mean, slopes), slopes


def _thinned(cases: DrawnCases) -> Indices:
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


def _repertoire(cases: DrawnCases, at_the_start: Floats, wanted: Collection[str]) -> list[int]:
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


def _distinct_names(cases: DrawnCases, chosen: list[int]) -> list[str]:
    """Recordings may give one name to different values, which a number then tells apart."""
    given, names = {as_vector(DEFAULT_STRATEGY): "default", **cases.names}, list[str]()
    for id in chosen:
        name = given.get(cases.strategies[id], f"strategy {id}")
        while name in names:
            name = f"{name} ({id})"
        names.append(name)
    return names
