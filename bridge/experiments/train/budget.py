"""Plays a training's matches within its budget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from bridge.experiments.runner import Runner
from bridge.match.spec import Controller, Factions, OurBot, Scenario, duel
from casebase.discovery.payoffs import adjudged, trial_score
from casebase.discovery.search import GROUP_SIZE, SEED_GROUPS, Search, strategy_at
from casebase.domain.parameters import Strategy
from casebase.features.training_match import TrainingMatch
from casebase.formats.intake import take_in

_FAILURE = -2.0  # the score of a candidate whose match gave no result


class BudgetSpent(Exception):
    pass


@dataclass(frozen=True)
class Pairing:
    ours: OurBot
    theirs: Controller
    seed_group: int  # the pairings of one group share their seed and their start positions


class MatchBudget:
    """Nothing here depends on the budget but where it stops, so a larger one continues the same training."""

    def __init__(
        self, runner: Runner, scenarios: Sequence[Scenario], factions: Sequence[Factions], seeds: range
    ) -> None:
        """There is one seed for each match of the budget."""
        self.matches: list[TrainingMatch] = []
        self.started = 0
        self._runner, self._seeds, self._seed_groups = runner, seeds, 0
        self._settings, self._rounds = (
            [(scenario, pair) for pair, scenario in product(factions, scenarios)],
            0,
        )
        self._limit = scenarios[0].max_minutes

    def minutes(self, *, is_trial: bool) -> float:
        """A search's matches are shorter, since it judges by the lead."""
        return self._limit * 2 / 3 if is_trial else self._limit

    def play(
        self, pairings: Sequence[Pairing], *, is_trial: bool = False, place: int | None = None
    ) -> list[TrainingMatch | None]:
        """None stands for a match that gave no result. Raises BudgetSpent after playing what the budget allows.

        One call keeps to one map and one pair of factions, so that its matches share a loaded engine. Those take
        turns, unless `place` says which of them it is to be.
        """
        scenario, factions = self._settings[(self._rounds if place is None else place) % len(self._settings)]
        scenario = replace(scenario, max_minutes=self.minutes(is_trial=is_trial))
        first, before = self._seed_groups, self.started
        specs = [
            duel(
                self._seeds[first + each.seed_group],
                scenario,
                each.ours,
                each.theirs,
                (first + each.seed_group) % 2,
                factions,
            )
            for each in pairings[: len(self._seeds) - before]
        ]
        played: list[TrainingMatch | None] = [None] * len(specs)
        for match in self._runner.play(specs):
            for usable in take_in(
                [match.recording] if match.recording and match.ending.is_result else [], None
            ).matches:
                played[match.index] = replace(adjudged(usable), is_trial=is_trial)
        self.matches += filter(None, played)
        self.started += len(specs)
        self._seed_groups += 1 + max((each.seed_group for each in pairings), default=-1)
        self._rounds += place is None
        if len(specs) < len(pairings):
            raise BudgetSpent
        return played

    def scores(self, trials: Sequence[TrainingMatch | None], sign: int = 1) -> list[float]:
        limit = self.minutes(is_trial=True)
        return [sign * trial_score(match, limit) if match else _FAILURE for match in trials]


def play_generation(
    search: Search,
    budget: MatchBudget,
    opponents: Sequence[Controller],
    sign: int = 1,
    given: Strategy | None = None,
) -> None:
    """With `sign` -1, the best candidates are the ones that lose most surely.

    There is one opponent for each seed group. `given` are parameters that the search may not change.
    """
    pairings = [
        Pairing(OurBot("candidate", {**strategy_at(point), **(given or {})}), opponent, seed_group)
        for seed_group, (points, opponent) in enumerate(zip(search.ask(), opponents, strict=True))
        for point in points
    ]
    merits = budget.scores(budget.play(pairings, is_trial=True), sign)
    search.tell(np.reshape(merits, (SEED_GROUPS, GROUP_SIZE)))
