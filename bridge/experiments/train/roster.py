"""A league's players, and what their matches say about whom to play and whom to train against."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from bridge.match.players import Player
from bridge.match.spec import Controller, OurBot
from casebase.discovery.payoffs import Payoffs, robust_mixture
from casebase.domain.arrays import Floats
from casebase.domain.outcomes import Aim
from casebase.domain.parameters import DEFAULT_STRATEGY, Strategy
from casebase.domain.recording import UNSTEERED
from casebase.models.casebase import League, Standing
from casebase.models.unit_worth import Exchanges
from casebase.policies.army.answering import answering
from casebase.policies.base import Policy
from casebase.policies.controls import throughout

DEFAULT = "default"
ANSWERING = ", answering"  # ends an answerer's name
_OUTSIDE_SHARE = 0.6  # of the training, if there are outside opponents
# Of the rest, this much goes to all of the league by how dangerous each is, so that no response forgets the others.
_BREADTH = 0.7


def member(name: str, strategy: Strategy, play_style: str = "") -> OurBot:
    """It sets every parameter, so that a switch to it leaves nothing of the strategy before."""
    return OurBot(name, {**DEFAULT_STRATEGY, **strategy}, style=name, play_style=play_style)


def answerer(name: str, strategy: Strategy, exchanges: Exchanges) -> OurBot:
    return steered(name + ANSWERING, "answering", answering(throughout(strategy, name), exchanges))


def steered(name: str, policy_name: str, policy: type[Policy]) -> OurBot:
    """Like the default policy, it does not see through the fog."""
    return OurBot(name, policy_name=policy_name, policy=policy, aim=Aim(sight="own"))


class Roster:
    """Outside opponents come first, and then plain AAI. The league's own players are of three kinds.

    A *member* keeps to one strategy. An *answerer* opens as a member does, and then answers the enemy's army as the
    policy would have when it joined. A *sparring partner* is only ever met.
    """

    def __init__(self, outsiders: Sequence[Player], names: Sequence[str]) -> None:
        self.payoffs = Payoffs()
        self.names, self._outsiders = [*names], list(outsiders)
        self.members: list[int] = []
        self.answerers: dict[int, int] = {}  # and the member whose strategy each opens with
        self.answers_pay = True
        self._bots: dict[int, OurBot] = {}
        self._standings: list[Standing] = []
        self._earlier_matches = 0
        self.add(OurBot(DEFAULT, style=UNSTEERED, play_style="balanced"))

    def add(self, newcomer: OurBot) -> int:
        self.members.append(self.add_sparring_partner(newcomer))
        return self.members[-1]

    def add_answerer(self, member: int, exchanges: Exchanges) -> int:
        opening = self.bot(member)
        player = self.add_sparring_partner(answerer(opening.name, opening.parameters, exchanges))
        self.answerers[player] = member
        return player

    def add_sparring_partner(self, newcomer: OurBot) -> int:
        self._bots[len(self.names)] = newcomer
        self.names.append(newcomer.name)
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
        self._standings, self.answers_pay = list(league.standings), league.answers_pay
        self._earlier_matches = league.standings[-1].matches if league.standings else 0

    def bot(self, player: int) -> OurBot:
        return self._bots[player]

    def opening(self, player: int) -> OurBot:
        """Of a member or an answerer."""
        return self._bots[self.answerers.get(player, player)]

    def controller(self, player: int, seed: int) -> Controller:
        return self._outsiders[player].at(seed) if player < len(self._outsiders) else self.bot(player)

    def estimates(self, faction: str = "") -> Floats:
        count = len(self.names)
        return self.payoffs.estimates_as(faction, count) if faction else self.payoffs.estimates(count)

    def weigh_answers(self) -> None:
        """In some games the table of worth misses what wins, and a good army is better left as it is."""
        means = self.estimates().mean(axis=1)
        self.answers_pay = bool(means[[*self.answerers]].max() >= means[self.members].max())

    @property
    def is_answering(self) -> bool:
        return bool(self.answerers) and self.answers_pay

    @property
    def contenders(self) -> list[int]:
        """Those that the policy could be."""
        return [*self.answerers] if self.is_answering else self.members

    def mixture(self, faction: str = "") -> Floats:
        """For each player; 0 for any but the contenders."""
        shares, margins = np.zeros(len(self.names)), self.payoffs.margins(len(self.names))
        shares[self.contenders] = robust_mixture(
            self.estimates(faction)[self.contenders], margins[self.contenders]
        )
        return shares

    def opposition(self, breadth: float = _BREADTH) -> Floats:
        """How often to train against each player."""
        mixture, outside = self.mixture(), len(self._outsiders)
        shares, danger = (1 - breadth) * mixture, 1.1 - mixture @ self.estimates()
        shares[outside:] += breadth * danger[outside:] / danger[outside:].sum()
        if outside:
            shares *= 1 - _OUTSIDE_SHARE
            shares[:outside] = _OUTSIDE_SHARE * danger[:outside] / danger[:outside].sum()
        return shares

    def ranked(self, players: Sequence[int], faction: str = "") -> list[int]:
        """Those that do best against the opposition come first."""
        worth = self.estimates(faction) @ self.opposition()
        return sorted(players, key=lambda player: -worth[player])

    def strongest_member(self, faction: str = "") -> OurBot:
        return self.bot(self.ranked(self.members, faction)[0])

    def leaders(self, count: int) -> list[int]:
        """Those of the mixture, and then the strongest other contenders. Plain AAI is never among them."""
        shares, players = (
            self.mixture(),
            self.ranked([each for each in self.contenders if each != self.members[0]]),
        )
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
            mixture=self._openings(),
            best_single=self.strongest_member().name,
            standings=list(self._standings),
            faction_mixtures={each: self._openings(each) for each in self.payoffs.factions},
            faction_best_singles={each: self.strongest_member(each).name for each in self.payoffs.factions},
            answers_pay=self.answers_pay,
        )

    def _openings(self, faction: str = "") -> dict[str, float]:
        shares = enumerate(self.mixture(faction).tolist())
        return {self.opening(player).name: round(share, 3) for player, share in shares if share}
