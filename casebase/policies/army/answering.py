"""Sets the likings for single unit types, so that the army answers what the enemy has shown."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from casebase.domain.arena import Arena
from casebase.domain.arrays import Flags, Floats
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.parameters import MOST_LIKINGS, UNTRAINED_PLANNER, Strategy, liking_name
from casebase.features.summary import ENEMY, METAL, OWN
from casebase.models.unit_worth import Exchanges, worth_in
from casebase.policies.answers import checked_choice
from casebase.policies.army.mixture import Contest, Enemy
from casebase.policies.army.scouting import Sightings, build_table, fighters_of, mixture_in_words
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.policies.controls import throughout
from casebase.policies.wrapper import Wrapper

_REVIEW_FRAMES = 2 * OBSERVATION_INTERVAL
_SECONDS_OF_INCOME = 72  # what the army gets in the next two minutes, for which the mixture is chosen
_FACTORY_PRICE = 1.3  # times its cost, for the time that it takes
_LEAST_GAIN = 1.03  # times the strength, for a change
_WORTH_TELLING = 1.1  # times its cost
# A type that has never fought counts half, and three quarters after this much harm in first factories' costs.
_HALF_TRIED = 5.0
_LIKING_PER_E_FOLD = 1 / 6  # with this much more liking, the planner builds a type e times as often
# Likings. The planner puts up a new factory only if its units are liked clearly more than those that it can make.
_AWAITED, _FAVOURITE, _STOPGAP, _UNWANTED = 1.0, 0.6, 0.25, -0.4


class _Plan(NamedTuple):
    strength: float
    added: Floats  # the cost to be spent on each type
    new_factory: int | None = None  # that must be built first


class _Means(NamedTuple):
    """What the team has, by type."""

    owned: Flags
    begun: Flags  # its factories, finished or not
    finished: Flags
    army: Floats  # costs
    spending: float


def _means_of(arena: Arena, situation: Situation) -> _Means:
    units, observation = situation.own_units, situation.observation
    assert units is not None
    assert observation is not None
    owned, finished = (
        np.bincount(each["type"] - 1, minlength=len(arena.unit_types))
        for each in (units, units[units["built"] > 0])
    )
    return _Means(
        owned > 0,
        arena.is_factory & (owned > 0),
        arena.is_factory & (finished > 0),
        owned * arena.costs * arena.is_combat,
        max(_SECONDS_OF_INCOME * float(observation.income[0, OWN, METAL]), arena.factory_cost),
    )


class Answering(Wrapper):
    """Until the enemy has shown a factory or a fighter, the inner policy's strategy chooses the army."""

    def __init__(self, inner: Policy, exchanges: Exchanges) -> None:
        super().__init__(inner)
        self._arena = self.context.arena
        self._worth = worth_in(self._arena, exchanges)
        self._trust = 1 - _HALF_TRIED / (self._worth.evidence.sum(axis=1) + _HALF_TRIED) / 2
        self._sightings = Sightings(self._arena, self._worth)
        self._plan: _Plan | None = None
        self._planned_with: _Means | None = None
        self._likings: Strategy = {}
        self._reviewed_at, self._name = 0, ""

    def decide(self, situation: Situation) -> Choice | None:
        choice = checked_choice(self.inner.decide(situation))
        self._name = choice.name if choice else self._name
        if not (answer := self._answer(situation)) or not choice:
            return choice or answer
        parameters = {**choice.parameters, **answer.parameters}
        return replace(choice, parameters=parameters, reason=f"{choice.reason}; {answer.reason}")

    def _answer(self, situation: Situation) -> Choice | None:
        if situation.summary is None:
            return None
        self._sightings.add((situation.summary.counts + situation.summary.unfinished)[0, ENEMY])
        # AAI's factories would not heed an answer.
        if (
            situation.frame < self._reviewed_at + _REVIEW_FRAMES
            or not situation.parameters["PLANNED_ECONOMY"]
        ):
            return None
        self._reviewed_at, means = situation.frame, _means_of(self._arena, situation)
        if not len(fighters_of(self._arena, means.begun)) or not (enemy := self._sightings.enemy()):
            return None
        contest = Contest(self._worth.rates, self._trust, enemy)
        plan = self._best_plan(contest, means)
        if self._still_serves(contest, means, plan):
            return None
        self._plan, self._planned_with = plan, means
        at_once = self._plan_with(contest, means, means.finished)
        likings = dict.fromkeys(self._likings, 0.0) | self._likings_for(plan, at_once, means.begun)
        if likings == self._likings or len(likings) > MOST_LIKINGS:
            return None
        self._likings = likings
        return Choice(likings, self._reason(enemy, plan), name=self._name)

    def _best_plan(self, contest: Contest, means: _Means) -> _Plan:
        types = np.arange(len(means.owned))
        others = [
            self._plan_with(contest, means, types == each, each) for each in self._new_factories(means.owned)
        ]
        return max([self._plan_with(contest, means, means.begun), *others], key=lambda each: each.strength)

    def _plan_with(
        self, contest: Contest, means: _Means, factories: Flags, new_factory: int | None = None
    ) -> _Plan:
        left = means.spending - self._price(new_factory)
        if left <= 0 or not len(options := fighters_of(self._arena, factories)):
            return _Plan(0, 0 * means.army)
        added = contest.best_addition(means.army, options, left)
        return _Plan(contest.strength(means.army + added), added, new_factory)

    def _still_serves(self, contest: Contest, means: _Means, best: _Plan) -> bool:
        """Whether the present plan was made for these factories, and is nearly as good as the best."""
        plan, then = self._plan, self._planned_with
        if (
            not (plan and then)
            or (means.begun != then.begun).any()
            or (means.finished != then.finished).any()
        ):
            return False
        left = max(means.spending - self._price(plan.new_factory), 0)
        return best.strength < _LEAST_GAIN * contest.strength(
            means.army + left * plan.added / plan.added.sum()
        )

    def _price(self, new_factory: int | None) -> float:
        return 0 if new_factory is None else _FACTORY_PRICE * float(self._arena.costs[new_factory])

    def _new_factories(self, ours: Flags) -> list[int]:
        """The planner knows the terrain, so it says when to take to the water or the air, and when to advance."""
        arena = self._arena
        is_new = build_table(arena)[ours].any(axis=0) & arena.is_factory & ~ours & (arena.levels <= 1)
        return [
            factory
            for factory in np.flatnonzero(is_new).tolist()
            if {arena.unit_types[each].motion for each in fighters_of(arena, np.array([factory]))}
            <= {"bot", "vehicle"}
        ]

    def _likings_for(self, plan: _Plan, at_once: _Plan, factories: Flags) -> dict[str, float]:
        """While a factory is awaited, the finished ones go on with the best that they can make."""
        arena = self._arena
        likings = dict.fromkeys(fighters_of(arena, factories).tolist(), _UNWANTED)
        waits = plan.strength > at_once.strength > 0
        for each, highest in [(at_once, _STOPGAP), (plan, _AWAITED)] if waits else [(plan, _FAVOURITE)]:
            counts = each.added / arena.costs.clip(1)
            for kind in np.flatnonzero(counts).tolist():
                likings[kind] = max(highest + _LIKING_PER_E_FOLD * np.log(counts[kind] / counts.max()), 0.01)
        return {liking_name(arena.unit_types[kind].name): round(float(x), 2) for kind, x in likings.items()}

    def _reason(self, enemy: Enemy, plan: _Plan) -> str:
        arena, ours = self._arena, plan.added.argmax()
        reason = f"against {self._sightings.in_words()}, it builds {mixture_in_words(arena, plan.added)}"
        if plan.new_factory is not None:
            reason += f" in a new {arena.unit_types[plan.new_factory].title}"
        worths = self._worth.ratios[ours] * (enemy.shares >= enemy.shares.max() / 3)
        if worths.max() >= _WORTH_TELLING:
            winner, loser = (arena.unit_types[each].title for each in (ours, worths.argmax()))
            reason += f": {winner} is worth {worths.max():.1f} times its cost against {loser}"
        return reason


def answering(kind: type[Policy], exchanges: Exchanges) -> type[Policy]:
    """For training, which has a table of worth before it has a case base."""

    class Answers(Answering):
        arguments = (getattr(kind, "arguments", None), exchanges)

        def __init__(self, context: Context) -> None:
            super().__init__(kind(context), exchanges)

    return Answers


class TableOnly(Answering):
    """The untrained planner, with answers. Without a case base they come from the unit definitions."""

    usual_sight = "own"

    def __init__(self, context: Context) -> None:
        opening = throughout(UNTRAINED_PLANNER, "untrained planner")(context)
        super().__init__(opening, context.casebase.exchanges if context.casebase else ())
