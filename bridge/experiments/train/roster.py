"""A league's players, and what their matches say about whom to play and whom to train against."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from bridge.match.players import Player
from bridge.match.spec import Controller, OurBot
from casebase.discovery.payoffs import Payoffs, robust_mixture
from casebase.domain.arrays import Floats, Indices
from casebase.domain.parameters import DEFAULT_STRATEGY, Strategy
from casebase.domain.recording import UNSTEERED
from casebase.models.casebase import League, Standing

DEFAULT = "default"
_OUTSIDE_SHARE = 0.6  # of the training, if there are outside opponents
_BREADTH = 0.4  # of the rest goes to all members alike, so that a response does not forget the earlier ones


def member(name: str, strategy: Strategy, play_style: str = "") -> OurBot:
    """It sets every parameter, so that a switch to it leaves nothing of the strategy before."""
    return OurBot(name, {**DEFAULT_STRATEGY, **strategy}, style=name, play_style=play_style)


class Roster:
    """Outside opponents come first. The members, whose strategies we can play, follow from default AAI on."""

    def __init__(self, outsiders: Sequence[Player], names: Sequence[str]) -> None:
        self.payoffs = Payoffs()
        self.names, self._outsiders = [*names, DEFAULT], list(outsiders)
        self._members = [OurBot(DEFAULT, style=UNSTEERED, play_style="balanced")]
        self._standings: list[Standing] = []
        self._earlier_matches = 0

    @property
    def members(self) -> Indices:
        return np.arange(len(self._outsiders), len(self.names))

    def add(self, newcomer: OurBot) -> int:
        self.names.append(newcomer.name)
        self._members.append(newcomer)
        return len(self.names) - 1

    def take_over(self, league: League, *, is_stale: bool) -> None:
        """An earlier league's results among the players that are here too. After a patch each counts as one match."""
        known = [
            (league.players.index(name), player)
            for player, name in enumerate(self.names)
            if name in league.players
        ]
        for (row, player), (column, rival) in combinations(known, 2):
            met = league.meetings[row][column]
            for _ in range(min(met, 1) if is_stale else met):
                self.payoffs.add(player, rival, league.payoffs[row][column])
        self._standings = list(league.standings)
        self._earlier_matches = league.standings[-1].matches if league.standings else 0

    def member(self, player: int) -> OurBot:
        return self._members[player - len(self._outsiders)]

    def controller(self, player: int, seed: int) -> Controller:
        return self._outsiders[player].at(seed) if player < len(self._outsiders) else self.member(player)

    def estimates(self) -> Floats:
        return self.payoffs.estimates(len(self.names))

    def mixture(self) -> Floats:
        """For each player; 0 for the outside opponents."""
        shares, margins = np.zeros(len(self.names)), self.payoffs.margins(len(self.names))
        shares[self.members] = robust_mixture(self.estimates()[self.members], margins[self.members])
        return shares

    def opposition(self, breadth: float = _BREADTH) -> Floats:
        """How often to train against each player."""
        mixture, outside = self.mixture(), len(self._outsiders)
        shares = (1 - breadth) * mixture
        shares[self.members] += breadth / len(self.members)
        if outside:
            danger = 1.1 - mixture @ self.estimates()[:, :outside]
            shares *= 1 - _OUTSIDE_SHARE
            shares[:outside] = _OUTSIDE_SHARE * danger / danger.sum()
        return shares

    def strongest(self, count: int) -> Indices:
        """The members that do best against the opposition, the best first."""
        worth = self.estimates()[self.members] @ self.opposition()
        return self.members[np.argsort(-worth, kind="stable")[:count]]

    def leaders(self, count: int) -> list[int]:
        """Those of the mixture, and then the strongest of the rest. Default AAI is never among them."""
        shares, players = self.mixture(), self.strongest(len(self.members)).tolist()
        players.remove(self.members[0])
        return sorted(players, key=lambda player: -shares[player])[:count]

    def take_stock(self, matches: int) -> Standing:
        against = (self.mixture() @ self.estimates()).round(3).tolist()
        yardsticks = self.names[: len(self._outsiders) + 1]
        self._standings.append(
            Standing(self._earlier_matches + matches, dict(zip(yardsticks, against, strict=False)))
        )
        return self._standings[-1]

    def league(self) -> League:
        return League(
            players=list(self.names),
            payoffs=self.estimates().round(3).tolist(),
            meetings=self.payoffs.counts(len(self.names)).astype(int).tolist(),
            mixture={
                name: round(share, 3)
                for name, share in zip(self.names, self.mixture().tolist(), strict=True)
                if share
            },
            best_single=self.names[self.strongest(1)[0]],
            standings=list(self._standings),
        )
