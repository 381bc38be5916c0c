"""The league's course. A season searches for a best response, admits it, and plays games that switch strategies."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from bridge.engine.system import Notify
from bridge.experiments.train.budget import MatchBudget, Pairing, play_generation
from bridge.experiments.train.roster import Roster, member
from bridge.match.spec import AAI, Controller
from casebase.discovery.payoffs import payoff
from casebase.discovery.search import (
    ARMIES,
    HEATS,
    SPREADS,
    Search,
    origin,
    point_of,
    strategy_at,
)
from casebase.domain.arrays import Floats
from casebase.domain.parameters import Strategy
from casebase.models import naming
from casebase.models.casebase import CaseBase
from casebase.policies.exploration import exploring

_FIRST_GENERATIONS, _GENERATIONS, _FRESH_GENERATIONS = 5, 4, 7
_FRESH_EVERY = 3  # seasons
_CONTENDERS = 8  # the strongest members, which go on playing each other and are switched among
_MATCHES_PER_CONTENDER = 4
_SWITCHING_PER_CONTENDER = 12
_RUNGS = (1, 2, 4, 8)  # the budget of a level game's army and of its base, in first factories' costs
_ROUND = 24  # matches on one map
# Ways to play that every league is given, each with what its name adds to the army's.
_KINDS = [
    *(
        ("", dict.fromkeys(ARMIES, -0.5) | {"PREFER_BOTS": 0, "PREFER_VEHICLES": 0, army: 1})
        for army in ARMIES
    ),
    (" and technology", {"PREFER_TECHNOLOGY": 1, "TOWER_SHARE": 0.1}),
]
# A level game can be held only if no commander falls to a stray attack.
_SPARING = {"COMMANDER_PRIORITY": -1.0, "COMMANDER_GUARD": 1.0, "PLANNED_ECONOMY": 1.0}
# A weak opponent cannot finish a match against towers, or against a base that is spread over the map.
_YIELDING = {
    "PREFER_DEFENCES": -1.0,
    "MAX_DEFENCES": 0,
    "MAX_MEX_DISTANCE": 1,
    "COMMANDER_PRIORITY": -1.0,
    "COMMANDER_GUARD": 0.0,
    "ARMY_LIMIT": 5,
    "PLANNED_ECONOMY": 0.0,
    "SQUAD_SHARE": 0.0,
}


class Seasons:
    def __init__(self, roster: Roster, budget: MatchBudget, seed: int, notify: Notify) -> None:
        self._roster, self._budget, self._notify = roster, budget, notify
        self._random = np.random.default_rng(seed)
        self.ladder: list[AAI] = []  # the strategies for losing and for level games

    def play(self, given: Sequence[AAI], earlier: CaseBase | None = None) -> None:
        """Goes on until the budget is spent. `given` are the strategies to start from, some of them `earlier`'s."""
        has_ladder = False
        if given:
            has_ladder = self._take_over([self._roster.add(each) for each in given], earlier)
        for season in count():
            self._add_best_response(*self._plan(season, is_first=not given and season == 0))
            if season == 0 and not has_ladder:
                self._add_ladder()
                self._add_other_kinds()
            else:
                self._play_switching_games()

    def _take_over(self, newcomers: Sequence[int], earlier: CaseBase | None) -> bool:
        """Returns whether an earlier league is continued. A first match shows whether its table still holds."""
        roster, league = self._roster, earlier and earlier.league
        if earlier and league:
            (probe,) = self._budget.play(
                [Pairing(roster.member(newcomers[0]), roster.member(roster.members[0]), 0)]
            )
            is_same_game = probe is not None and earlier.can_judge(probe.arena)
            if probe and is_same_game:
                roster.take_over(league, is_stale=bool(earlier.patch(probe.arena)))
            league = league if is_same_game else None
        self._play_each_other(newcomers)
        return league is not None

    def _plan(self, season: int, *, is_first: bool) -> tuple[Floats, int, Floats]:
        """Where a season's search starts, how many generations it has, and whom it meets how often."""
        roster = self._roster
        if is_first:
            return origin(), _FIRST_GENERATIONS, roster.opposition()
        if season and season % _FRESH_EVERY == 0:
            # The members descend from each other and share their habits, which only an outsider would exploit.
            return origin(), _FRESH_GENERATIONS, roster.opposition(breadth=0)
        return point_of(roster.member(roster.strongest(1)[0]).parameters), _GENERATIONS, roster.opposition()

    def _add_other_kinds(self) -> None:
        """An economy carries over, but every army has a counter, which a search's small steps would not reach."""
        roster = self._roster
        strongest = roster.member(roster.strongest(1)[0]).parameters
        opponents = self._opponents(roster.opposition(), HEATS)
        # Each plays as soon as it joins, so that the budget may end at any point.
        for suffix, changes in _KINDS:
            self._play_each_other([self._admit({**strongest, **changes}, opponents, suffix)])
        self._play_switching_games()

    def _admit(self, strategy: Strategy, opponents: Sequence[Controller], suffix: str = "") -> int:
        found = self._observe(strategy, opponents)
        name = found._replace(army=found.army + suffix).name(
            [*self._roster.names, *(rung.name for rung in self.ladder)]
        )
        return self._roster.add(member(name, strategy, found.play_style))

    def _add_best_response(self, start: Floats, generations: int, opposition: Floats) -> None:
        roster, search = self._roster, self._search(start, SPREADS)
        for _ in range(generations):
            opponents = self._opponents(opposition, HEATS)
            play_generation(search, self._budget, opponents)
        self._play_each_other([self._admit(strategy_at(search.best_guess), opponents)])
        standing = roster.take_stock(self._budget.started)
        strength = ", ".join(
            f"{(1 + payoff) / 2:.0%} against {who}" for who, payoff in standing.payoffs.items()
        )
        self._notify(
            f"After {standing.matches} matches: found {roster.names[-1]}. The mixture scores about {strength}"
        )

    def _observe(self, strategy: Strategy, opponents: Sequence[Controller]) -> naming.Description:
        """Always on one map, since the ground can force the same army on every strategy."""
        pairings = [Pairing(AAI("candidate", strategy), each, heat) for heat, each in enumerate(opponents)]
        return naming.describe(
            [match for match in self._budget.play(pairings, is_trial=True, on_first_map=True) if match]
        )

    def _search(self, start: Floats, spreads: Floats) -> Search:
        return Search(start, spreads, int(self._random.integers(1 << 31)))

    def _draw(self, shares: Floats, count: int) -> list[int]:
        """Evenly spaced through the shares, so that a few draws represent them."""
        places = (self._random.random() + np.arange(count)) / count * shares.sum()
        return list(self._random.permutation(np.searchsorted(np.cumsum(shares), places)).tolist())

    def _opponents(self, shares: Floats, count: int) -> list[Controller]:
        return [self._controller(player) for player in self._draw(shares, count)]

    def _controller(self, player: int) -> Controller:
        return self._roster.controller(player, int(self._random.integers(1 << 31)))

    def _play_each_other(self, newcomers: Sequence[int]) -> None:
        """Fills the payoff table where it matters: the newcomers' rows, and then those of the strongest."""
        roster = self._roster
        rivals = min(len(roster.names), _CONTENDERS)
        each = max(_MATCHES_PER_CONTENDER * rivals // len(newcomers), 8)
        self._play_for_the_table(
            [(player, rival) for player in newcomers for rival in self._rivals(player, each)]
        )
        if len(roster.members) > 2:
            leaders = self._draw(roster.mixture(), rivals)
            self._play_for_the_table(
                [(player, rival) for player in leaders for rival in self._rivals(player, 3)]
            )

    def _rivals(self, player: int, count: int) -> list[int]:
        shares = self._roster.opposition() + 0.5 / len(self._roster.names)
        shares[player] = 0
        return self._draw(shares, count)

    def _play_for_the_table(self, pairs: Sequence[tuple[int, int]]) -> None:
        pairs = [pairs[place] for place in self._random.permutation(len(pairs))]
        for start in range(0, len(pairs), _ROUND):
            due = pairs[start : start + _ROUND]
            pairings = [
                Pairing(self._roster.member(player), self._controller(rival), heat)
                for heat, (player, rival) in enumerate(due)
            ]
            for (player, rival), match in zip(due, self._budget.play(pairings), strict=True):
                if match:
                    self._roster.payoffs.add(player, rival, payoff(match))

    def _play_switching_games(self) -> None:
        roster = self._roster
        contenders = [roster.member(player) for player in roster.strongest(_CONTENDERS)]
        steered = [each for each in contenders if each.parameters]
        self._explore(steered, roster.opposition(), _SWITCHING_PER_CONTENDER * len(steered))

    def _add_ladder(self) -> None:
        """Searches for a way to lose, and gives the strongest member budgets for the strengths between."""
        roster, budget, search = self._roster, self._budget, self._search(origin(), 2 * SPREADS)
        plain = np.eye(len(roster.names))[roster.members[0]]
        play_generation(search, budget, self._opponents(plain, HEATS), -1, _YIELDING)
        losing = naming.unused("loss with a small army", roster.names)
        self.ladder = [member(losing, strategy_at(search.best_guess) | _YIELDING)]
        strongest = roster.member(roster.strongest(1)[0]).parameters
        factory = budget.matches[0].arena.factory_cost if budget.matches else 0
        for rung, size in enumerate(_RUNGS, 1):
            name = naming.unused(f"level game at strength {rung} of {len(_RUNGS)}", roster.names)
            budgets = {"ARMY_BUDGET": round(size * factory), "BASE_BUDGET": round((1 + size) * factory)}
            self.ladder.append(member(name, {**strongest, **_SPARING, **budgets}))
        self._explore(self.ladder, plain, _ROUND)

    def _explore(self, strategies: Sequence[AAI], opposition: Floats, matches: int) -> None:
        policy = exploring({each.name: each.parameters for each in strategies})
        explorer = AAI("explore", policy_name="explore", policy=policy)
        opponents = self._opponents(opposition, matches)
        for start in range(0, matches, _ROUND):
            due = opponents[start : start + _ROUND]
            self._budget.play([Pairing(explorer, opponent, heat) for heat, opponent in enumerate(due)])
