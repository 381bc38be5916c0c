"""The league's course. A season searches for a best response, admits it, and plays branches that switch."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from bridge.engine.system import Notify
from bridge.experiments.train.budget import MatchBudget, Pairing, play_generation
from bridge.experiments.train.roster import Roster, member
from bridge.match.spec import Controller, OurBot
from casebase.discovery import kinds
from casebase.discovery.payoffs import payoff
from casebase.discovery.search import (
    ARMIES,
    SEED_GROUPS,
    SPREADS,
    Search,
    origin,
    point_of,
    strategy_at,
)
from casebase.domain.arrays import Floats
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import UNTRAINED_PLANNER, Strategy
from casebase.models import naming
from casebase.models.casebase import CaseBase
from casebase.policies.exploration import exploring, switching

_FIRST_GENERATIONS, _GENERATIONS, _FRESH_GENERATIONS = 5, 4, 7
_UNTRAINED = "untrained planner"
_FRESH_EVERY = 3  # seasons
_CONTENDERS = 8  # the strongest members, which go on playing each other and are switched among
_MATCHES_PER_CONTENDER = 4
_TRIALS_PER_VARIANT, _MATCHES_PER_NEWCOMER = 5, 16
_BRANCHES, _BRANCHED_PER_STRATEGY = 6, 16  # the strategies that go on from one situation, and such situations
# The observations at which a match branches, in turn. By the first, a scout has usually seen the enemy's army.
_BRANCHING_STEPS = (28, 28, 42, 28, 28, 70)
_LEVEL_BUDGETS = (1, 2, 4, 8)  # the budget of a level game's army and of its base, in first factories' costs
_ROUND = 24  # matches on one map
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
# Each is a mistake that people make too.
_WAYS_TO_LOSE: dict[str, dict[str, float]] = {
    "a small army": {},
    "reckless attacks": {"ARMY_LIMIT": 8, "MAX_GROUP_SIZE": 2, "ATTACK_BOLDNESS": 50, "ATTACK_COMMITMENT": 1},
    "the wrong army": {"ARMY_LIMIT": 10, **dict.fromkeys(ARMIES, -1), "PREFER_ANTI_AIR": 1},
}


class Seasons:
    def __init__(self, roster: Roster, budget: MatchBudget, seed: int, notify: Notify) -> None:
        self._roster, self._budget, self._notify = roster, budget, notify
        self._random = np.random.default_rng(seed)
        self.purposes: dict[
            str, Goal
        ] = {}  # of the strategies for losing and for level games, by their names

    def play(self, given: Sequence[OurBot], earlier: CaseBase | None = None) -> None:
        """Goes on until the budget is spent. `given` are the strategies to start from, some of them `earlier`'s."""
        continues_a_league = False
        if given:
            continues_a_league = self._take_over([self._roster.add(each) for each in given], earlier)
        else:
            self._play_each_other([self._roster.add(member(_UNTRAINED, UNTRAINED_PLANNER, "aggressive"))])
        for season in count():
            self._add_best_response(*self._plan(season, is_first=not given and season == 0))
            if season == 0 and not continues_a_league:
                self._add_other_goals()
            if season % _FRESH_EVERY == 0 and (season or not continues_a_league):
                self._add_elites()
            self._play_branches()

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

    def _add_elites(self) -> None:
        """Every army has a counter and every map its own needs, so the best of each kind of behaviour joins."""
        roster, budget = self._roster, self._budget
        tried = kinds.variants(roster.member(roster.strongest(1)[0]).parameters)
        trials = [
            budget.play(
                [Pairing(OurBot("candidate", each), opponent, 0) for each in tried],
                is_trial=True,
                place=place,
            )
            for place, opponent in enumerate(self._opponents(roster.opposition(), _TRIALS_PER_VARIANT))
        ]
        seen = naming.describe_rivals([list(filter(None, each)) for each in zip(*trials, strict=True)])
        known = [roster.member(player).parameters for player in roster.members]
        best = [
            each
            for each in kinds.elites(seen, np.array(list(map(budget.scores, trials))))
            if tried[each] not in known
        ]
        if best:
            self._play_each_other([self._admit(tried[each], seen[each]) for each in best])

    def _admit(self, strategy: Strategy, seen: naming.Description) -> int:
        name = seen.name([*self._roster.names, *self.purposes])
        return self._roster.add(member(name, strategy, seen.play_style))

    def _add_best_response(self, start: Floats, generations: int, opposition: Floats) -> None:
        roster, search = self._roster, self._search(start, SPREADS)
        for _ in range(generations):
            opponents = self._opponents(opposition, SEED_GROUPS)
            play_generation(search, self._budget, opponents)
        found = strategy_at(search.best_guess)
        self._play_each_other([self._admit(found, self._observe(found, opponents))])
        standing = roster.take_stock(self._budget.started)
        strength = ", ".join(
            f"{(1 + payoff) / 2:.0%} against {who}" for who, payoff in standing.payoffs.items()
        )
        self._notify(
            f"After {standing.matches} matches: found {roster.names[-1]}. The mixture scores about {strength}"
        )

    def _observe(self, strategy: Strategy, opponents: Sequence[Controller]) -> naming.Description:
        """Always on one map, since the ground can force the same army on every strategy."""
        pairings = [
            Pairing(OurBot("candidate", strategy), each, seed_group)
            for seed_group, each in enumerate(opponents)
        ]
        return naming.describe(
            [match for match in self._budget.play(pairings, is_trial=True, place=0) if match]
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
        each = max(_MATCHES_PER_CONTENDER * rivals // len(newcomers), _MATCHES_PER_NEWCOMER)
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
                Pairing(self._roster.member(player), self._controller(rival), seed_group)
                for seed_group, (player, rival) in enumerate(due)
            ]
            for (player, rival), match in zip(due, self._budget.play(pairings), strict=True):
                if match:
                    self._roster.payoffs.add(player, rival, payoff(match))

    def _play_branches(self) -> None:
        """Goes on from one situation with each of the leading strategies, so that their results differ by it alone."""
        roster = self._roster
        leaders = roster.leaders(_BRANCHES)
        named = [(each.name, each.parameters) for each in map(roster.member, leaders)]
        situations = _BRANCHED_PER_STRATEGY * len(leaders) * (len(leaders) > 1)
        openings = self._draw(roster.opposition(breadth=0.1)[leaders], situations)
        pairings = []
        for seed_group, (opening, opponent) in enumerate(
            zip(openings, self._opponents(roster.opposition(), situations), strict=True)
        ):
            frame = _BRANCHING_STEPS[seed_group % len(_BRANCHING_STEPS)] * OBSERVATION_INTERVAL
            for then in named:
                name = "control" if then is named[opening] else "explore"
                ours = OurBot(name, policy_name=name, policy=switching(named[opening], frame, then))
                pairings.append(Pairing(ours, opponent, seed_group % SEED_GROUPS))
        for start in range(0, len(pairings), size := SEED_GROUPS * len(named) or 1):
            self._budget.play(pairings[start : start + size])

    def _add_other_goals(self) -> None:
        """Searches for a way to lose, and gives the strongest member budgets for the strengths between."""
        roster, budget, search = self._roster, self._budget, self._search(origin(), 2 * SPREADS)
        plain = np.eye(len(roster.names))[roster.members[0]]
        play_generation(search, budget, self._opponents(plain, SEED_GROUPS), -1, _YIELDING)
        losing = [
            member(
                naming.unused(f"loss with {name}", roster.names),
                strategy_at(search.best_guess) | _YIELDING | way,
            )
            for name, way in _WAYS_TO_LOSE.items()
        ]
        strongest = roster.member(roster.strongest(1)[0]).parameters
        factory = budget.matches[0].arena.factory_cost if budget.matches else 0
        level = []
        for strength, size in enumerate(_LEVEL_BUDGETS, 1):
            name = naming.unused(f"level game at strength {strength} of {len(_LEVEL_BUDGETS)}", roster.names)
            budgets = {"ARMY_BUDGET": round(size * factory), "BASE_BUDGET": round((1 + size) * factory)}
            level.append(member(name, {**strongest, **_SPARING, **budgets}))
        self.purposes = {each.name: Goal.LOSE for each in losing} | {each.name: Goal.TIE for each in level}
        policy = exploring({each.name: each.parameters for each in (*losing, *level)})
        explorer = OurBot("explore", policy_name="explore", policy=policy)
        budget.play(
            [
                Pairing(explorer, each, seed_group)
                for seed_group, each in enumerate(self._opponents(plain, _ROUND))
            ]
        )
