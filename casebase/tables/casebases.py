"""The tables of a case base."""

from itertools import permutations

import numpy as np
import pandas as pd

from casebase.domain.clock import FRAMES_PER_MINUTE, OBSERVATION_INTERVAL
from casebase.features.fitness import FEATURE_NAMES
from casebase.features.summary import Lead
from casebase.models.casebase import CaseBase, StoredMatch
from casebase.models.pooled_cases import LOSS, NO_CONTROL, WIN
from casebase.models.unit_worth import worth_in
from casebase.paper.clusters import positions
from casebase.paper.index import FITNESS_STEP, UNKNOWN_STRATEGY
from casebase.tables.columns import labels, public_table, time_columns, typed_table


@public_table
def game_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each stored game, as side 0 saw it. Names may repeat; the number in `game` does not."""
    index = casebase.index
    rows = ({"game": number, **vars(match)} for number, match in enumerate(casebase.matches))
    table = typed_table(rows, game=int, name=str, map=str, seed=int, opponent=str, outcome=str, digest=str)
    return table.assign(
        observations=index.lengths,
        minutes=(index.lengths - 1) * OBSERVATION_INTERVAL / FRAMES_PER_MINUTE,
        final_fitness=index.fitness_at(int(index.lengths.max())),
        style=pd.array([match.style for match in casebase.matches], dtype="string"),
        play_style=pd.array([match.play_style for match in casebase.matches], dtype="string"),
    )


@public_table
def stored_strategy_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each parameter of each strategy that a side of a stored game played, from `frame` on."""
    index, names = casebase.index, casebase.parameter_names
    is_new = np.diff(index.played, axis=0, prepend=UNKNOWN_STRATEGY) != 0
    is_new[index.starts] = True
    rows, sides = np.nonzero(is_new & (index.played != UNKNOWN_STRATEGY))
    games = index.starts.searchsorted(rows, "right") - 1
    periods = {"game": games, "side": sides, "frame": (rows - index.starts[games]) * OBSERVATION_INTERVAL}
    return pd.DataFrame(
        {
            **{column: values.repeat(len(names)) for column, values in periods.items()},
            "parameter": labels(names, np.tile(np.arange(len(names)), len(rows))),
            "value": index.strategies[index.played[rows, sides]].ravel(),
        }
    )


@public_table
def stored_observation_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each stored observation, as side 0 saw it, with its place among the clusters."""
    index = casebase.index
    game = np.repeat(np.arange(len(index.lengths)), index.lengths)
    return pd.DataFrame(
        {
            "game": game,
            **time_columns((np.arange(len(game)) - index.starts[game]) * OBSERVATION_INTERVAL),
            "phase": index.phases.astype(np.int64),
            "fitness": index.fitness_steps * FITNESS_STEP,
            **dict(zip(FEATURE_NAMES, index.features.T.astype(np.float64), strict=True)),
            "position": positions(index.phases, index.features),
            "cluster": index.clusters,
        }
    )


@public_table
def case_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each case of `pooled`: where it is from, the strategy played, what followed, and the situation."""
    pooled_cases = casebase.pooled_cases
    followed, sides = pooled_cases.followed, pooled_cases.sides.tolist()
    is_branch = pooled_cases.controls != NO_CONTROL
    matches = [casebase.matches[game] for game in pooled_cases.games.tolist()]
    return pd.DataFrame(
        {
            "case": np.arange(len(matches)),
            "game": pooled_cases.games.astype(np.int64),
            "side": pooled_cases.sides.astype(np.int64),
            **time_columns(pooled_cases.frames.astype(np.int64)),
            "strategy": pd.Series(
                pd.Categorical.from_codes(pooled_cases.strategies, pd.Index(pooled_cases.names))
            ),
            "outcome": pd.array(list(map(StoredMatch.outcome_for, matches, sides)), dtype="string"),
            "win": followed[:, WIN],
            "loss": followed[:, LOSS],
            "control": pd.Series(pooled_cases.controls, dtype="Int64").where(is_branch),
            "gain": np.where(is_branch, pooled_cases.gains, np.nan).astype(np.float64),
            **dict(zip(casebase.situation_columns, pooled_cases.points.T.astype(np.float64), strict=True)),
        }
    )


@public_table
def unit_weight_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each unit type. `weight` is what a lead of one such unit adds to the material in a usual war."""
    kinds, weights = casebase.arena.unit_types, casebase.fitness_function.unit_weights.tolist()
    rows = (
        vars(kind) | {"type": kind.name, "type_id": kind.id, "cost": kind.cost, "weight": weight}
        for kind, weight in zip(kinds, weights, strict=True)
    )
    return typed_table(
        rows, type=str, type_id=int, title=str, role=str, motion=str, level=int, cost=float, weight=float
    )


@public_table
def matchup_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each ordered pair of the unit types that have fought.

    `worth` is the cost of `against` that `type` is a match for, for each of its own. `evidence` is the cost of what
    the two destroyed of each other.
    """
    arena, worth = casebase.arena, worth_in(casebase.arena, casebase.exchanges)
    (fought,), kinds, ratios = np.nonzero(worth.evidence.sum(axis=1)), arena.unit_types, worth.ratios
    rows = (
        {"type": kinds[ours].name, "against": kinds[theirs].name, "worth": ratios[ours, theirs]}
        | {"evidence": worth.evidence[ours, theirs] * arena.factory_cost}
        for ours, theirs in permutations(fought, 2)
    )
    return typed_table(rows, type=str, against=str, worth=float, evidence=float)


@public_table
def cluster_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each cluster. `won` and `lost` count its observations by how their games ended."""
    index = casebase.index
    outcomes = np.repeat([match.outcome for match in casebase.matches], index.lengths)
    count = len(index.centres)
    return pd.DataFrame(
        {
            "cluster": np.arange(count),
            "centre": index.centres,
            "observations": np.bincount(index.clusters, minlength=count),
            "won": np.bincount(index.clusters[outcomes == "win"], minlength=count),
            "lost": np.bincount(index.clusters[outcomes == "loss"], minlength=count),
        }
    )


@public_table
def repertoire_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each parameter of each strategy that the policy `pooled` chooses among."""
    pooled_cases = casebase.pooled_cases
    rows = (
        {"strategy": name, "plays": plays, "parameter": parameter, "value": value}
        for name, plays, values in zip(
            pooled_cases.names, pooled_cases.plays, pooled_cases.repertoire, strict=True
        )
        for parameter, value in zip(casebase.parameter_names, values, strict=True)
    )
    return typed_table(rows, strategy=str, plays=int, parameter=str, value=float)


@public_table
def accuracy_table(casebase: CaseBase) -> pd.DataFrame:
    """How often each predictor names the winner of a held-out game, at each `percent` of its length."""
    winner = casebase.measures["winner"]
    rows = (
        {"predictor": predictor, "percent": percent, "games": winner["games"], "accuracy": accuracy}
        for predictor in ("evaluation", "dearer_army")
        for percent, accuracy in zip(winner["percent"], winner[predictor], strict=True)
    )
    return typed_table(rows, predictor=str, percent=int, games=int, accuracy=float)


@public_table
def reliability_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each phase and tenth of the chance of a win: the mean `chance` given, and the games `won`.

    The games are held out, and each counts once in a row. A case base of an earlier release has no rows.
    """
    return typed_table(casebase.measures["reliability"], phase=int, chance=float, games=int, won=int)


@public_table
def recognition_table(casebase: CaseBase) -> pd.DataFrame:
    """How often each level of the opponent model names the opponent of a held-out game, by game minute."""
    rows = (
        row | {"level": level, "accuracy": row[level]}
        for level in ("play_style", "strategy")
        for row in casebase.measures["opponent"]
    )
    return typed_table(rows, level=str, minute=int, games=int, accuracy=float)


@public_table
def result_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each strategy of the repertoire. A match counts for every strategy that has a case from it."""
    pooled_cases, index = casebase.pooled_cases, casebase.index
    final = Lead(index.fitness_at(int(index.lengths.max())))
    plays = np.unique(
        np.column_stack([pooled_cases.strategies, pooled_cases.games, pooled_cases.sides]), axis=0
    )
    fitness, rows = final.seen_by_both(), []
    for number, name in enumerate(pooled_cases.names):
        games, sides = plays[plays[:, 0] == number, 1:].T
        outcomes = [casebase.matches[game].outcome_for(side) for game, side in zip(games, sides, strict=True)]
        won, lost = outcomes.count("win"), outcomes.count("loss")
        rows.append(
            {
                "strategy": name,
                "matches": len(games),
                "won": won,
                "lost": lost,
                "undecided": len(games) - won - lost,
            }
            | {"final_fitness": fitness[games, sides].mean() if len(games) else None}
        )
    return typed_table(rows, strategy=str, matches=int, won=int, lost=int, undecided=int, final_fitness=float)


@public_table
def payoff_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each ordered pair of the league's players."""
    rows = (
        {"player": player, "against": other, "payoff": payoff, "matches": matches}
        for league in filter(None, [casebase.league])
        for player, payoffs, meetings in zip(league.players, league.payoffs, league.meetings, strict=True)
        for other, payoff, matches in zip(league.players, payoffs, meetings, strict=True)
        if other != player
    )
    return typed_table(rows, player=str, against=str, payoff=float, matches=int)


@public_table
def mixture_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each strategy of the mixture, and for the best single one."""
    rows = (
        {"strategy": name, "share": share, "best_single": name == league.best_single}
        for league in filter(None, [casebase.league])
        for name, share in ({league.best_single: 0.0} | league.mixture).items()
    )
    return typed_table(rows, strategy=str, share=float, best_single=bool)


@public_table
def strength_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each yardstick, at each point where the training took stock of its mixture."""
    rows = (
        {"matches": standing.matches, "against": other, "payoff": payoff}
        for standing in (casebase.league.standings if casebase.league else [])
        for other, payoff in standing.payoffs.items()
    )
    return typed_table(rows, matches=int, against=str, payoff=float)
