"""Tables of a case base's strategies: how their matches ended, and the league in which `train` found them."""

import numpy as np
import pandas as pd

from casebase.features.summary import Lead
from casebase.models.casebase import CaseBase
from casebase.tables import typed_table


def result_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each strategy of the repertoire. A match counts for every strategy that has a case from it."""
    experience, history = casebase.experience, casebase.history
    final = Lead(history.fitness_at(int(history.lengths.max())))
    plays = np.unique(np.column_stack([experience.strategies, experience.games, experience.sides]), axis=0)
    fitness, rows = final.seen_by_both(), []
    for number, name in enumerate(experience.names):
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


def mixture_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each strategy of the mixture, and for the best single one."""
    rows = (
        {"strategy": name, "share": share, "best_single": name == league.best_single}
        for league in filter(None, [casebase.league])
        for name, share in ({league.best_single: 0.0} | league.mixture).items()
    )
    return typed_table(rows, strategy=str, share=float, best_single=bool)


def strength_table(casebase: CaseBase) -> pd.DataFrame:
    """A row for each yardstick, at each point where the training took stock of its mixture."""
    rows = (
        {"matches": standing.matches, "against": other, "payoff": payoff}
        for standing in (casebase.league.standings if casebase.league else [])
        for other, payoff in standing.payoffs.items()
    )
    return typed_table(rows, matches=int, against=str, payoff=float)
