"""Plays a training's matches within its budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from bridge.experiments.runner import Runner
from bridge.match.spec import Controller, Factions, OurBot, Scenario, duel
from casebase.discovery.payoffs import adjudged, trial_score
from casebase.discovery.search import GROUP_SIZE, SEED_GROUPS, Search, strategy_at
from casebase.discovery.verdicts import Judge, learn_judge
from casebase.domain.parameters import Strategy
from casebase.features.training_match import TrainingMatch
from casebase.formats.intake import take_in
from casebase.models.build import FEWEST_DECIDED_GAMES, decided_count

_FAILURE = -2.0  # the score of a candidate whose match gave no result
_WHOLE_BEFORE_A_JUDGE = 60  # matches
# The matches of every ninth seed are played to the end. With an even number, all would have one start position.
_CHECK_EVERY = 9


class BudgetSpent(Exception):
    pass


@dataclass(frozen=True)
class Pairing:
    ours: OurBot
    theirs: Controller
    seed_group: int  # the pairings of one group share their seed and their start positions


def _in_turn(scenarios: Sequence[Scenario], factions: Sequence[Factions]) -> list[tuple[Scenario, Factions]]:
    """Every map with every pair of factions, in an order in which both change from each to the next."""
    return [
        (scenario, factions[(turn + place) % len(factions)])
        for turn, (place, scenario) in product(range(len(factions)), enumerate(scenarios))
    ]


class MatchBudget:
    """Nothing here depends on the budget but where it stops, so a larger one continues the same training."""

    def __init__(
        self, runner: Runner, scenarios: Sequence[Scenario], factions: Sequence[Factions], seeds: range
    ) -> None:
        """There is one seed for each match of the budget."""
        self.matches: list[TrainingMatch] = []
        self.started = 0
        self._runner, self._seeds, self._seed_groups = runner, seeds, 0
        self._settings, self._rounds = _in_turn(scenarios, factions), 0
        self._whole: list[TrainingMatch] = []  # that were played to their end
        self._judge: Judge | None = None
        self._next_judge_at = _WHOLE_BEFORE_A_JUDGE
        # Whether each was right, in whole matches that its judge had not learned from.
        self.checked_verdicts: list[bool] = []
        self._limit = scenarios[0].max_minutes

    def minutes(self, *, is_trial: bool) -> float:
        """A search's matches are shorter, since it judges by the lead."""
        return self._limit * 2 / 3 if is_trial else self._limit

    def play(
        self,
        pairings: Sequence[Pairing],
        *,
        is_trial: bool = False,
        place: int | None = None,
        to_the_end: bool = False,
    ) -> list[TrainingMatch | None]:
        """None stands for a match that gave no result. Raises BudgetSpent after playing what the budget allows.

        One call keeps to one map and one pair of factions, so that its matches share a loaded engine. Those take
        turns, unless `place` says which of them it is to be. A side that holds back may lead and never win, so its
        matches must be played `to_the_end`.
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
        judge = None if to_the_end else self._present_judge()
        specs = [replace(each, judge=judge) if each.seed % _CHECK_EVERY else each for each in specs]
        played: list[TrainingMatch | None] = [None] * len(specs)
        for match in self._runner.play(specs):
            for usable in take_in(
                [match.recording] if match.recording and match.ending.is_result else [], None
            ).matches:
                played[match.index] = replace(adjudged(usable), is_trial=is_trial)
        self.matches += filter(None, played)
        if not to_the_end:
            self._check(
                [match for match, spec in zip(played, specs, strict=True) if match and not spec.judge]
            )
        self.started += len(specs)
        self._seed_groups += 1 + max((each.seed_group for each in pairings), default=-1)
        self._rounds += place is None
        if len(specs) < len(pairings):
            raise BudgetSpent
        return played

    def _present_judge(self) -> Judge | None:
        """It is learned anew each time that the whole matches have doubled."""
        if len(self._whole) >= self._next_judge_at and decided_count(self._whole) >= FEWEST_DECIDED_GAMES:
            self._judge, self._next_judge_at = learn_judge(self._whole), 2 * len(self._whole)
        return self._judge

    def _check(self, whole: Sequence[TrainingMatch]) -> None:
        self._whole += whole
        if self._judge:
            self.checked_verdicts += [
                each for each in map(self._judge.is_right_about, whole) if each is not None
            ]

    def scores(self, trials: Sequence[TrainingMatch | None], sign: int = 1) -> list[float]:
        limit = self.minutes(is_trial=True)
        return [sign * trial_score(match, limit) if match else _FAILURE for match in trials]


def play_generation(
    search: Search,
    budget: MatchBudget,
    opponents: Sequence[Controller],
    sign: int = 1,
    given: Strategy | None = None,
    player: Callable[[str, Strategy], OurBot] = OurBot,
) -> None:
    """With `sign` -1, the best candidates are the ones that lose most surely.

    There is one opponent for each seed group. `given` are parameters that the search may not change, and `player`
    makes a candidate from a name and a strategy.
    """
    pairings = [
        Pairing(player("candidate", {**strategy_at(point), **(given or {})}), opponent, seed_group)
        for seed_group, (points, opponent) in enumerate(zip(search.ask(), opponents, strict=True))
        for point in points
    ]
    merits = budget.scores(budget.play(pairings, is_trial=True, to_the_end=sign < 0), sign)
    search.tell(np.reshape(merits, (SEED_GROUPS, GROUP_SIZE)))
