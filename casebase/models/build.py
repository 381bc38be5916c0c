"""Builds a case base from recorded matches."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from casebase.domain.arena import Arena
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import PARAMETERS
from casebase.features.situations import BehaviourTracker
from casebase.features.summary import Summary
from casebase.features.training_match import StrategyPeriod, TrainingMatch, as_vector
from casebase.features.unit_types import in_order_of, with_all_types
from casebase.models.accuracy import Fit, held_out_measures
from casebase.models.casebase import CaseBase, StoredMatch
from casebase.models.opponent_model import find_behaviours, fit_opponent_model, held_out_recognition
from casebase.models.pooled_cases import draw_cases, fit_pooled_cases
from casebase.models.sight_model import fit_sight_model
from casebase.models.trust import fit_fitness_function
from casebase.models.unit_worth import learn_exchanges
from casebase.paper.index import index_games

FEWEST_DECIDED_GAMES = 10


def build_casebase(
    matches: Sequence[TrainingMatch],
    wanted: Mapping[str, Goal] | None = None,
    fit: Fit = fit_fitness_function,
) -> CaseBase:
    """The matches are of one game, on any of its maps. `wanted` has the purposes of strategies to be kept."""
    if (decided := decided_count(matches)) < FEWEST_DECIDED_GAMES:
        raise UserError(
            f"a case base needs {FEWEST_DECIDED_GAMES} games that ended in a win or a loss, and there are {decided}. "
            f"Collect at least {FEWEST_DECIDED_GAMES - decided} more, with a --max-minutes that lets them end."
        )
    stored, exchanges = [stored_match(match) for match in matches], learn_exchanges(matches)
    matches = _with_a_strategy(in_one_arena(matches))
    function = fit(matches)
    traits = {match: BehaviourTracker(match.arena).traits(match.summary) for match in matches}
    behaviours = find_behaviours(matches, traits)
    opponents = fit_opponent_model(matches, traits, behaviours)
    return CaseBase(
        arena=matches[0].arena,
        matches=stored,
        parameter_names=list(PARAMETERS),
        measures=held_out_measures(matches, fit)
        | {"opponent": held_out_recognition(matches, traits, behaviours)},
        fitness_function=function,
        index=index_games(matches, function),
        opponents=opponents,
        pooled_cases=fit_pooled_cases(draw_cases(matches, traits, function, opponents), wanted or {}),
        sight=fit_sight_model(matches, traits, function, opponents),
        exchanges=exchanges,
    )


def tells_strategies(matches: Sequence[TrainingMatch]) -> bool:
    return any(side.periods for match in matches for side in match.sides)


def _with_a_strategy(matches: Sequence[TrainingMatch]) -> Sequence[TrainingMatch]:
    """A policy needs one to choose. If no match tells any, as with demos, plain AAI stands in for all."""
    if tells_strategies(matches):
        return matches
    plain = [StrategyPeriod(0, as_vector({}), "default")]
    return [
        replace(match, sides=(replace(match.sides[0], periods=plain), replace(match.opponent, periods=plain)))
        for match in matches
    ]


def decided_count(matches: Sequence[TrainingMatch]) -> int:
    return sum(match.winner is not None for match in matches)


def stored_match(match: TrainingMatch) -> StoredMatch:
    opponent = match.opponent
    return StoredMatch(
        name=match.name,
        map=match.arena.map,
        seed=match.seed,
        opponent=opponent.name,
        outcome=match.outcome,
        digest=match.digest,
        style=opponent.style,
        play_style=opponent.play_style,
    )


def in_one_arena(matches: Sequence[TrainingMatch]) -> Sequence[TrainingMatch]:
    """Numbers the unit types alike in all matches, where a map has brought types of its own."""
    arenas = {match.arena.rules: match.arena for match in matches}
    if len(arenas) == 1:
        return matches
    arena = with_all_types(matches[0].arena, arenas.values())

    def renumbered(summary: Summary, source: Arena) -> Summary:
        counts = in_order_of(arena, source, summary.counts)
        return replace(summary, counts=counts, unfinished=in_order_of(arena, source, summary.unfinished))

    return [
        replace(
            match,
            arena=replace(match.arena, unit_types=arena.unit_types, commanders=arena.commanders),
            summary=renumbered(match.summary, match.arena),
            seen=match.seen and renumbered(match.seen, match.arena),
        )
        for match in matches
    ]
