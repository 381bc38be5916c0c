"""Who meets whom in a training, and the matches that fill its payoff table."""

from collections.abc import Sequence

import numpy as np

from bridge.experiments.train.budget import MatchBudget, Pairing
from bridge.experiments.train.roster import Roster
from bridge.match.spec import Controller, OurBot
from casebase.discovery.payoffs import payoff
from casebase.discovery.search import Search
from casebase.domain.arrays import Floats
from casebase.features.training_match import TrainingMatch

ROUND = 24  # matches on one map
_CONTENDERS = 8  # the strongest players, which go on playing each other
_MATCHES_PER_CONTENDER, _MATCHES_PER_NEWCOMER = 4, 16


class Fixtures:
    def __init__(self, roster: Roster, budget: MatchBudget, seed: int) -> None:
        self.roster, self.budget, self.random = roster, budget, np.random.default_rng(seed)

    def trials(
        self,
        candidates: Sequence[OurBot],
        opponents: Sequence[Controller],
        *,
        from_the_first_map: bool = False,
    ) -> list[list[TrainingMatch | None]]:
        """[opponent, candidate]. All candidates meet an opponent on the same map and seed."""
        return [
            self.budget.play(
                [Pairing(each, opponent, 0) for each in candidates],
                is_trial=True,
                place=place if from_the_first_map else None,
            )
            for place, opponent in enumerate(opponents)
        ]

    def best_of(self, candidates: Sequence[OurBot], opponents: Sequence[Controller], count: int) -> list[int]:
        """The places of those that score best in such trials."""
        scores = np.sum([self.budget.scores(each) for each in self.trials(candidates, opponents)], axis=0)
        return list(np.argsort(-scores, kind="stable")[:count].tolist())

    def search(self, start: Floats, spreads: Floats) -> Search:
        return Search(start, spreads, int(self.random.integers(1 << 31)))

    def draw(self, shares: Floats, count: int) -> list[int]:
        """Evenly spaced through the shares, so that a few draws represent them."""
        places = (self.random.random() + np.arange(count)) / count * shares.sum()
        return list(self.random.permutation(np.searchsorted(np.cumsum(shares), places)).tolist())

    def opponents(self, shares: Floats, count: int) -> list[Controller]:
        return [self._controller(player) for player in self.draw(shares, count)]

    def _controller(self, player: int) -> Controller:
        return self.roster.controller(player, int(self.random.integers(1 << 31)))

    def play_each_other(self, newcomers: Sequence[int]) -> None:
        """Fills the payoff table where it matters: the newcomers' rows, and then those of the strongest."""
        roster = self.roster
        rivals = min(len(roster.names), _CONTENDERS)
        each = max(_MATCHES_PER_CONTENDER * rivals // len(newcomers), _MATCHES_PER_NEWCOMER)
        self._play_for_the_table(self._pairs(newcomers, each))
        if len(roster.members) > 2:
            self._play_for_the_table(self._pairs(self.draw(roster.mixture(), rivals), 3))

    def _pairs(self, players: Sequence[int], count: int) -> list[tuple[int, int]]:
        """Draws `count` rivals for each of the players."""
        shares = self.roster.opposition() + 0.5 / len(self.roster.names)
        places = np.arange(len(shares))
        return [
            (player, rival) for player in players for rival in self.draw(shares * (places != player), count)
        ]

    def _play_for_the_table(self, pairs: Sequence[tuple[int, int]]) -> None:
        pairs = [pairs[place] for place in self.random.permutation(len(pairs))]
        for start in range(0, len(pairs), ROUND):
            due = pairs[start : start + ROUND]
            pairings = [
                Pairing(self.roster.bot(player), self._controller(rival), seed_group)
                for seed_group, (player, rival) in enumerate(due)
            ]
            for (player, rival), match in zip(due, self.budget.play(pairings), strict=True):
                if match:
                    self.roster.payoffs.add(
                        player, rival, payoff(match), [side.faction for side in match.sides]
                    )
