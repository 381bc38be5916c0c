"""Adds matches to a case base whose own recordings are not at hand."""

from collections.abc import Mapping, Sequence

import numpy as np

from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import PARAMETERS
from casebase.features.situations import BehaviourTracker
from casebase.features.training_match import TrainingMatch, as_vector
from casebase.models.build import decided_count, in_one_arena, stored_match, tells_strategies
from casebase.models.casebase import CaseBase
from casebase.models.pooled_cases import NO_CONTROL, NO_STRATEGY, DrawnCases, draw_cases, fit_pooled_cases
from casebase.models.sight_model import fit_sight_model
from casebase.models.trust import fit_fitness_function
from casebase.models.unit_worth import learn_exchanges
from casebase.paper.clusters import cluster_centres, positions
from casebase.paper.index import UNKNOWN_STRATEGY, GameIndex, index_games

_MATCHES_TO_RELEARN = 100  # decided ones, before a patched game's unit weights are learned anew


def extend_casebase(
    earlier: CaseBase, matches: Sequence[TrainingMatch], wanted: Mapping[str, Goal] | None = None
) -> CaseBase:
    """The cases of both are pooled, and the repertoire and the outcome model are fitted to them all.

    The opponent model stays, because the earlier cases are described in its terms. So does the fitness function,
    unless the game has been patched: fitness is a logarithm of odds under any function, so cases stay comparable.
    """
    known = {match.digest for match in earlier.matches}
    if not (matches := [match for match in matches if match.digest not in known]):
        raise UserError(
            "there is no match that the case base does not hold already. Name a folder of new ones."
        )
    if not tells_strategies(matches):
        raise UserError(
            "no recording says which strategy was played, so there is no case to add. "
            "Build a new case base from these and a folder from `collect`."
        )
    earlier.check(matches[0].arena)
    stored, is_patched = [stored_match(match) for match in matches], bool(earlier.patch(matches[0].arena))
    exchanges, matches = learn_exchanges(matches, earlier.exchanges), in_one_arena(matches)
    relearns = is_patched and decided_count(matches) >= _MATCHES_TO_RELEARN
    function = (
        fit_fitness_function(matches) if relearns else earlier.for_arena(matches[0].arena).fitness_function
    )
    traits = {match: BehaviourTracker(match.arena).traits(match.summary) for match in matches}
    cases = _pooled(earlier, draw_cases(matches, traits, function, earlier.opponents))
    return earlier.with_parts(
        arena=matches[0].arena,
        matches=[*earlier.matches, *stored],
        parameter_names=list(PARAMETERS),
        fitness_function=function,
        index=_joined(earlier, index_games(matches, function)),
        pooled_cases=fit_pooled_cases(cases, {**earlier.trained_strategies, **(wanted or {})}),
        sight=earlier.sight or fit_sight_model(matches, traits, function, earlier.opponents),
        exchanges=exchanges,
    )


def _pooled(earlier: CaseBase, new: DrawnCases) -> DrawnCases:
    old = earlier.pooled_cases
    vectors = [as_vector(earlier.strategy(row)) for row in old.repertoire]
    strategies = list(dict.fromkeys([*vectors, *new.strategies]))
    ids = {vector: id for id, vector in enumerate(strategies)}
    old_ids, new_ids = (np.array([ids[vector] for vector in each]) for each in (vectors, new.strategies))
    rows = np.lexsort((old.frames, old.sides, old.games))
    rows = rows[old.strategies[rows] != NO_STRATEGY]
    plays = np.zeros(len(strategies), np.int64)
    np.add.at(plays, np.append(old_ids, new_ids), np.append(old.plays, new.plays))
    return DrawnCases(
        matches=np.append(old.games[rows], new.matches + len(earlier.matches)),
        sides=np.append(old.sides[rows], new.sides),
        frames=np.append(old.frames[rows], new.frames),
        played=np.append(old_ids[old.strategies[rows]], new_ids[new.played]),
        situations=np.vstack([old.points[rows], new.situations]),
        followed=np.vstack([old.followed[rows], new.followed]),
        controls=np.append(
            old.controls[rows], new.controls + len(earlier.matches) * (new.controls != NO_CONTROL)
        ),
        gains=np.append(old.gains[rows], new.gains),
        strategies=strategies,
        plays=plays,
        names={**new.names, **dict(zip(vectors, old.names, strict=True))},
    )


def _joined(earlier: CaseBase, new: GameIndex) -> GameIndex:
    old = earlier.index
    known = np.array([as_vector(earlier.strategy(row)) for row in old.strategies])
    strategies, ids = np.unique(np.vstack([known, new.strategies]), axis=0, return_inverse=True)
    old_ids, new_ids = (np.append(each, UNKNOWN_STRATEGY) for each in np.split(ids.ravel(), [len(known)]))
    places = np.concatenate([positions(each.phases, each.features) for each in (old, new)])
    return GameIndex(
        lengths=np.append(old.lengths, new.lengths),
        phases=np.append(old.phases, new.phases),
        fitness_steps=np.append(old.fitness_steps, new.fitness_steps),
        feature_steps=np.vstack([old.feature_steps, new.feature_steps]),
        centres=cluster_centres(places),
        strategies=strategies,
        played=np.vstack([old_ids[old.played], new_ids[new.played]]).astype(np.int32),
    )
