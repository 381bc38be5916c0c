"""The league's course. A season searches for new players, admits them, and plays branches that switch."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count

import numpy as np

from bridge.engine.system import Notify
from bridge.experiments.train.budget import MatchBudget, Pairing, play_generation
from bridge.experiments.train.fixtures import Fixtures
from bridge.experiments.train.other_goals import add_other_goals
from bridge.experiments.train.roster import ANSWERING, DEFAULT, Roster, answerer, member, steered
from bridge.match.spec import OurBot
from casebase.discovery import kinds
from casebase.discovery.search import SEED_GROUPS, SPREADS, origin, point_of, strategy_at
from casebase.domain.arrays import Floats
from casebase.domain.clock import OBSERVATION_INTERVAL, clock_time
from casebase.domain.outcomes import Aim, Goal
from casebase.domain.parameters import UNTRAINED_PLANNER, Strategy
from casebase.models import naming
from casebase.models.casebase import CaseBase
from casebase.models.unit_worth import Exchanges, learn_exchanges
from casebase.policies.army.answering import answering
from casebase.policies.exploration import switching
from casebase.policies.pooled.policy import Pooled

_FIRST_GENERATIONS, _GENERATIONS, _FRESH_GENERATIONS = 4, 4, 7
_UNTRAINED, _EARLIER_POLICY = "untrained planner", "the earlier policy"
_FRESH_EVERY = 3  # seasons
_TRIALS_PER_VARIANT, _TRIALS_PER_OPENING = 3, 8
_NEW_ANSWERERS = 4
# Changes of army: how many are tried, how many of those play again, and how many join.
_CHANGES_TRIED, _CHANGES_RETRIED, _CHANGES_ADMITTED = 24, 6, 2
_BRANCHES, _BRANCHED_PER_STRATEGY = 4, 12  # the strategies that go on from one situation, and such situations
# The observations at which a match branches, in turn. By the first, a scout has usually seen the enemy's army.
_BRANCHING_STEPS = (28, 28, 42, 28, 28, 70)


class Seasons:
    def __init__(self, roster: Roster, budget: MatchBudget, seed: int, notify: Notify) -> None:
        self._roster, self._budget, self._notify = roster, budget, notify
        self._fixtures = Fixtures(roster, budget, seed)
        self._earlier_exchanges: Exchanges = ()
        # Of the strategies for losing and for level games, by their names.
        self.purposes: dict[str, Goal] = {}

    def play(self, given: Sequence[OurBot], earlier: CaseBase | None = None) -> None:
        """Goes on until the budget is spent. `given` are the strategies to start from, some of them `earlier`'s."""
        continues_a_league = False
        if given:
            continues_a_league = self._take_over([self._roster.add(each) for each in given], earlier)
        else:
            self._fixtures.play_each_other(
                [self._roster.add(member(_UNTRAINED, UNTRAINED_PLANNER, "aggressive"))]
            )
        for season in count():
            found = self._best_response(*self._plan(season, is_first=not given and season == 0))
            self._admit_response([found])
            if season == 0 and not continues_a_league:
                add_other_goals(self._fixtures, self.purposes)
            if season % _FRESH_EVERY == 0 and (season or not continues_a_league):
                self._add_elites()
            if exchanges := learn_exchanges(self._budget.matches, self._earlier_exchanges):
                self._add_answerers(exchanges)
            self._add_changes_of_army()
            self._play_branches(exchanges)

    def _take_over(self, newcomers: list[int], earlier: CaseBase | None) -> bool:
        """Returns whether an earlier league is continued. A first match shows whether its table still holds."""
        roster, league = self._roster, earlier and earlier.league
        if earlier and league:
            (probe,) = self._budget.play(
                [Pairing(roster.bot(newcomers[0]), roster.bot(roster.members[0]), 0)]
            )
            if probe and earlier.can_judge(probe.arena):
                self._earlier_exchanges = earlier.exchanges
                answered = [each for each in newcomers if roster.names[each] + ANSWERING in league.players]
                newcomers += [roster.add_answerer(each, earlier.exchanges) for each in answered]
                roster.take_over(league, is_stale=bool(earlier.patch(probe.arena)))
                bot = OurBot(_EARLIER_POLICY, {}, "pooled", Pooled, Aim(sight=Pooled.usual_sight), earlier)
                newcomers.append(roster.add_sparring_partner(bot))
            else:
                league = None
        self._fixtures.play_each_other(newcomers)
        return league is not None

    def _plan(self, season: int, *, is_first: bool) -> tuple[Floats, int, Floats]:
        """Where a season's search starts, how many generations it has, and whom it meets how often."""
        roster = self._roster
        if is_first:
            return origin(), _FIRST_GENERATIONS, roster.opposition()
        if season and season % _FRESH_EVERY == 0:
            # The members descend from each other and share their habits, which only an outsider would exploit.
            return origin(), _FRESH_GENERATIONS, roster.opposition(breadth=0)
        return point_of(roster.strongest_member().parameters), _GENERATIONS, roster.opposition()

    def _best_response(
        self,
        start: Floats,
        generations: int,
        opposition: Floats,
        player: Callable[[str, Strategy], OurBot] = OurBot,
    ) -> int:
        """Makes a member of what the search finds. It is named on one map, since the ground can force an army."""
        search = self._fixtures.search(start, SPREADS)
        for _ in range(generations):
            opponents = self._fixtures.opponents(opposition, SEED_GROUPS)
            play_generation(search, self._budget, opponents, player=player)
        found = OurBot("candidate", strategy_at(search.best_guess))
        pairings = [Pairing(found, each, seed_group) for seed_group, each in enumerate(opponents)]
        played = self._budget.play(pairings, is_trial=True, place=0)
        return self._admit(found.parameters, naming.describe(list(filter(None, played))))

    def _admit(self, strategy: Strategy, seen: naming.Description) -> int:
        name = seen.name([*self._roster.names, *self.purposes])
        return self._roster.add(member(name, strategy, seen.play_style))

    def _admit_response(self, players: Sequence[int]) -> None:
        self._fixtures.play_each_other(players)
        standing = self._roster.take_stock(self._budget.started)
        strength = ", ".join(
            f"{(1 + payoff) / 2:.0%} against {'plain AAI' if who == DEFAULT else who}"
            for who, payoff in standing.payoffs.items()
        )
        self._notify(
            f"After {standing.matches} matches: found {self._roster.names[-1]}. The mixture scores about {strength}"
        )

    def _add_elites(self) -> None:
        """Every army has a counter and every map its own needs, so the best of each kind of behaviour joins."""
        roster, fixtures = self._roster, self._fixtures
        tried = kinds.variants(roster.strongest_member().parameters)
        opponents = fixtures.opponents(roster.opposition(), _TRIALS_PER_VARIANT)
        trials = fixtures.trials(
            [OurBot("candidate", each) for each in tried], opponents, from_the_first_map=True
        )
        seen = naming.describe_rivals([list(filter(None, each)) for each in zip(*trials, strict=True)])
        known = [roster.bot(player).parameters for player in roster.members]
        scores = np.array(list(map(self._budget.scores, trials)))
        if best := [each for each in kinds.elites(seen, scores) if tried[each] not in known]:
            fixtures.play_each_other([self._admit(tried[each], seen[each]) for each in best])

    def _add_answerers(self, exchanges: Exchanges) -> None:
        """A strategy that does badly alone may be the best to open with, so all are tried. A search then goes on."""
        roster, fixtures, player = self._roster, self._fixtures, partial(answerer, exchanges=exchanges)
        untried = [
            each
            for each in roster.members
            if each not in roster.answerers.values() and roster.bot(each).parameters.get("PLANNED_ECONOMY")
        ]
        if untried:
            candidates = [player(bot.name, bot.parameters) for bot in map(roster.bot, untried)]
            opponents = fixtures.opponents(roster.opposition(), _TRIALS_PER_OPENING)
            best = fixtures.best_of(candidates, opponents, _NEW_ANSWERERS)
            fixtures.play_each_other([roster.add_answerer(untried[each], exchanges) for each in best])
        if roster.answerers:
            start = point_of(roster.opening(roster.ranked([*roster.answerers])[0]).parameters)
            found = self._best_response(start, _GENERATIONS, roster.opposition(), player)
            self._admit_response([found, roster.add_answerer(found, exchanges)])
            roster.weigh_answers()

    def _add_changes_of_army(self) -> None:
        """People change their plans, so the changes that trouble the mixture most join as sparring partners."""
        roster, fixtures = self._roster, self._fixtures
        changes = kinds.changes_of_army(roster.strongest_member().parameters, _CHANGES_TRIED, fixtures.random)
        bots = [changing(each, roster.names) for each in changes]
        for trials, kept in ((1, _CHANGES_RETRIED), (3, _CHANGES_ADMITTED)):
            bots = [
                bots[each]
                for each in fixtures.best_of(bots, fixtures.opponents(roster.mixture(), trials), kept)
            ]
        distinct = {bot.name: bot for bot in bots}.values()
        fixtures.play_each_other([roster.add_sparring_partner(bot) for bot in distinct])

    def _play_branches(self, exchanges: Exchanges) -> None:
        """Goes on from one situation with each of the leading strategies, so that their results differ by it alone."""
        roster, fixtures = self._roster, self._fixtures
        leaders = roster.leaders(_BRANCHES)
        named = [(each.name, each.parameters) for each in map(roster.opening, leaders)]
        situations = _BRANCHED_PER_STRATEGY * len(leaders) * (len(leaders) > 1)
        openings = fixtures.draw(roster.opposition()[leaders], situations)
        pairings = []
        for seed_group, (opening, opponent) in enumerate(
            zip(openings, fixtures.opponents(roster.opposition(), situations), strict=True)
        ):
            frame = _BRANCHING_STEPS[seed_group % len(_BRANCHING_STEPS)] * OBSERVATION_INTERVAL
            for then in named:
                name = "control" if then is named[opening] else "explore"
                policy = switching(named[opening], frame, then)
                ours = steered(name, name, answering(policy, exchanges) if roster.is_answering else policy)
                pairings.append(Pairing(ours, opponent, seed_group % SEED_GROUPS))
        for start in range(0, len(pairings), size := SEED_GROUPS * len(named) or 1):
            self._budget.play(pairings[start : start + size])


def changing(change: kinds.Change, taken: Sequence[str] = ()) -> OurBot:
    first, then = (kinds.army_of(each) for each in (change.opening, change.then))
    name = naming.unused(f"{first}, and from {clock_time(change.frame)} {then}", taken)
    return steered(name, "changing", switching(("", change.opening), change.frame, ("", change.then)))
