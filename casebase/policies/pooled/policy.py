"""The default policy. It pools the evidence of many similar cases, and plays the strategy with the best prospect."""

from dataclasses import replace
from typing import Any

import numpy as np

from casebase.domain.arrays import Flags, Floats, Indices
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.outcomes import AUTO, HARDEST, Goal, Outcome
from casebase.domain.parameters import DEFAULT_STRATEGY, UNTRAINED_PLANNER
from casebase.features.situations import ABOUT_THE_OPPONENT, MAP, MEMBERSHIPS, OWN_FORCES
from casebase.features.summary import OWN
from casebase.models.casebase import CaseBase, League
from casebase.models.experience import EARLY_FRAMES, LOSS, WIN
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.policies.difficulty.even_game import EvenGame
from casebase.policies.difficulty.levels import Level, next_difficulty
from casebase.policies.pooled.evidence import (
    Describer,
    city_block,
    map_likeness,
    nearest_branches,
    nearest_cases,
    openings_against,
    pool,
    usual_forces,
    weights_of,
)
from casebase.policies.pooled.opponent_memory import OpponentMemory

_REVIEW_FRAMES = FRAMES_PER_MINUTE // 4
_LEAD_TIME = FRAMES_PER_MINUTE // 3  # by which a switch may come before the first branches
_LEAST_GAIN = 0.1  # in prospect, for a switch; less is within the error of the cases
_PROSPECT_WEIGHT = 2  # branches that the prospects count for; one more is taken to have gained nothing
# An opening's share of the lot is its share of the league's mixture plus a little, halved for each such deficit.
_LEAST_SHARE, _DEFICIT_PER_HALVING = 0.02, 0.03
_CITED = 5
_WORTH_TELLING = 0.3  # the weight of remembered matches


def suitable_for(goal: Goal, casebase: CaseBase) -> Flags:
    """Which strategies of the repertoire are made for the goal. If none is, all count."""
    priority, guard = (
        casebase.experience.repertoire[:, casebase.parameter_names.index(name)]
        for name in ("COMMANDER_PRIORITY", "COMMANDER_GUARD")
    )
    suitable = {
        Goal.WIN: priority >= 0,
        # A strategy that guards our commander, or attacks the enemy's, loses only to strong opponents.
        Goal.LOSE: (priority < 0) & (guard == 0),
        Goal.TIE: (priority < 0) & (guard > 0),
    }[goal]
    return np.asarray(suitable | ~suitable.any())


def opening_cases(casebase: CaseBase, goal: Goal) -> Indices:
    """A win is planned against any opponent, and a loss against plain AAI."""
    experience = casebase.experience
    if goal != Goal.LOSE:
        return experience.openings
    is_plain = ~np.array([match.is_against_a_style for match in casebase.matches])
    plain = experience.openings[is_plain[experience.games[experience.openings]]]
    return plain if len(plain) else experience.openings


class Pooled(Policy):
    """A review takes five steps, and a subclass may replace any: describe, distances, retrieve, prospects, choose.

    For a tie, and at a difficulty, it chooses as for a win and then holds the strategy back.
    """

    needs_casebase = knows_difficulty = True
    usual_sight = "own"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        casebase, is_to_lose = self.casebase, context.goal == Goal.LOSE
        self._experience = casebase.experience
        self.columns = casebase.situation_columns
        self.strategies = list(self._experience.names)
        self.options = suitable_for(Goal.LOSE if is_to_lose else Goal.WIN, casebase)
        self.playing: int | None = None
        self._wanted = Outcome.LOSS if is_to_lose else Outcome.WIN
        self._describer = Describer(casebase, context.arena)
        if self._describer.has_new_water and not is_to_lose:
            # Likings that were learned on land would keep the planner from choosing what gets across best.
            untrained = {**DEFAULT_STRATEGY, **UNTRAINED_PLANNER}
            is_untrained = np.array([each == untrained for each in casebase.repertoire.values()])
            self.options = is_untrained if is_untrained.any() else self.options
        self._memory = OpponentMemory(context, self._experience)
        known = [each for each in context.memory if each.opponent == context.opponent]
        self._level = next_difficulty(known) if isinstance(context.difficulty, str) else context.difficulty
        self._limiter: EvenGame | Level | None = None
        if context.goal == Goal.TIE:
            self._limiter = EvenGame(context)
        elif self._level is not None:
            self._limiter = Level(context, casebase, self._level)
        # A held match's result says nothing of its strategies.
        self._weighs_memory = context.goal != Goal.TIE and context.difficulty in (None, HARDEST)
        self._expected: Floats | None = None  # the opening's prospects, if the memory has matches to weigh
        self._frame, self._reviewed_at = 0, 0
        # No case speaks for an earlier switch.
        branched_at = self._experience.frames[self._experience.branches]
        self._first_review = int(branched_at[0]) - _LEAD_TIME if len(branched_at) else EARLY_FRAMES[-1]

    def describe(self, situation: Situation) -> Floats:
        """A number for each of `columns`, or NaN for one that is to be ignored."""
        here = self._describer.row(situation)
        if self.context.has_allies and self.playing is not None:
            # An observation does not tell a partner's units from its own.
            here[OWN_FORCES] = usual_forces(self._experience, self.playing, situation.frame)
        return here

    def distances(self, here: Floats, cases: Floats) -> Floats:
        """How unlike the situation each row of `cases` is."""
        return city_block(here, cases)

    def retrieve(self, here: Floats, frame: int) -> tuple[Indices, Floats]:
        """The numbers of the cases to learn from, and their weights."""
        cases, distances = nearest_cases(self._experience, here, frame, self.distances)
        return cases, weights_of(distances)

    def prospects(self, here: Floats, cases: Indices, weights: Floats) -> Floats:
        """The chance that each of `strategies` meets the goal."""
        return pool(self._experience, here, cases, weights)[:, LOSS if self._wanted == Outcome.LOSS else WIN]

    def choose(self, prospects: Floats) -> int:
        """A place in `strategies`. `options` marks those that suit the goal, and `playing` is the present one."""
        allowed = np.where(self.options, prospects, -np.inf)
        if self.playing is None or allowed.max() > prospects[self.playing] + _LEAST_GAIN:
            return int(allowed.argmax())
        return self.playing

    def decide(self, situation: Situation) -> Choice | None:
        self._describer.follow(situation)
        self._frame = situation.frame
        if self.context.opponent and self._memory.is_note_due(situation.frame):
            self._memory.note_forces(self._describer.row(situation))
        choice = self._review(situation) if self.playing is None or self._is_review_due(situation) else None
        return self._held_back(choice, situation, self._limiter) if self._limiter else choice

    def on_match_end(self, outcome: Outcome) -> dict[str, Any]:
        note = self._memory.note(self._frame)
        return note | {AUTO: self._level} if self.context.difficulty == AUTO else note

    def _review(self, situation: Situation) -> Choice | None:
        self._reviewed_at, is_opening = situation.frame, self.playing is None
        here, cases, weights = self._evidence(situation)
        worth = prospects = np.asarray(self.prospects(here, cases, weights), float)
        if is_opening and self._memory and self._weighs_memory:
            self._expected = prospects
        if self._expected is not None:
            worth = prospects + self._memory.corrections(self._expected, self._wanted)
        league, choice = self.casebase.league, None
        if is_opening and league and self._memory.last_forces is None:
            choice = self._draw(league, worth, situation)
        elif (best := range(len(self.strategies))[self.choose(worth)]) != self.playing:
            gain = 0 if self.playing is None else worth[best] - worth[self.playing]
            reason = self._reason(best, prospects, here, cases)
            choice = self._switch(best, gain, reason, (here, cases, weights), situation)
        assert self.playing is not None
        weighed, rounded = [*self.options.nonzero()[0].tolist(), self.playing], worth.round(4).tolist()
        self.record_prospects(
            {self.strategies[each]: rounded[each] for each in weighed}, self.strategies[self.playing]
        )
        if is_opening and self._wanted == Outcome.WIN and len(branches := self._experience.branches):
            # Nothing shows what a switch to any other would cost.
            self.options &= np.isin(range(len(self.strategies)), self._experience.strategies[branches])
        return choice

    def _evidence(self, situation: Situation) -> tuple[Floats, Indices, Floats]:
        """Before the first observation only the map is known, and what the memory holds of this opponent."""
        if (forces := self.playing is None and self._memory.last_forces) or situation.observation is None:
            here = np.full(len(self.columns), np.nan)
            here[MAP], cases = self._describer.map, opening_cases(self.casebase, self.context.goal)
            cases, weights = (
                openings_against(self._experience, *forces) if forces else (cases, np.ones(len(cases)))
            )
            return here, cases, weights * map_likeness(self._experience, here, cases)
        here = self.describe(situation)
        cases, weights = self.retrieve(here, situation.frame)
        return here, np.asarray(cases), np.asarray(weights, float)

    def _draw(self, league: League, prospects: Floats, situation: Situation) -> Choice:
        """Every way to lose is as good as another, if it is as likely to work."""
        shares = self.options.astype(float)
        if self._wanted == Outcome.WIN:
            mixture = np.array([league.mixture.get(name, 0) for name in self.strategies])
            deficits = (prospects[self.options].max() - prospects).clip(0)
            shares *= (mixture + _LEAST_SHARE) * np.exp2(-deficits / _DEFICIT_PER_HALVING)
        (opening,) = self.context.random.choices(range(len(shares)), shares.tolist())
        share, prospect = shares[opening] / shares.sum(), _as_percent(prospects[opening])
        reason = (
            f"drawn by lot, as in {share:.0%} of openings on such a map; "
            f"the case base gives it {prospect} for a {self._wanted}"
        )
        return self._play(opening, reason, [], situation)

    def _switch(
        self,
        strategy: int,
        gain: float,
        reason: str,
        evidence: tuple[Floats, Indices, Floats],
        situation: Situation,
    ) -> Choice | None:
        """None unless the `gain` in prospect stands up to what this switch gained in similar branches."""
        experience, (here, cases, weights) = self._experience, evidence
        if self.playing is not None and self._wanted == Outcome.WIN and len(experience.branches):
            branches, likeness = nearest_branches(experience, here, (self.playing, strategy), self.distances)
            shown = likeness @ experience.gains[branches]
            if (shown + _PROSPECT_WEIGHT * gain) / (likeness.sum() + _PROSPECT_WEIGHT + 1) < _LEAST_GAIN:
                return None
            if len(branches):
                points = 100 * shown / likeness.sum()
                reason += (
                    f"; in the {len(branches)} most similar branches, this switch made {points:+.0f} points"
                )
                return self._play(strategy, reason, self._cite_branches(branches, likeness), situation)
        # Only cases that played the strategy moved its prospect.
        own = np.flatnonzero(experience.strategies[cases] == strategy)[:_CITED]
        return self._play(strategy, reason, self._cite(cases[own], weights[own]), situation)

    def _is_review_due(self, situation: Situation) -> bool:
        if self._reviewed_at < self._first_review:
            return situation.frame >= self._first_review
        return situation.frame >= self._reviewed_at + _REVIEW_FRAMES

    def _held_back(
        self, choice: Choice | None, situation: Situation, limiter: EvenGame | Level
    ) -> Choice | None:
        if not (limiter.follow(situation) or choice):
            return None
        assert self.playing is not None
        name, strategy = self.strategies[self.playing], self.casebase.repertoire_strategy(self.playing)
        parameters, why = limiter.applied_to(strategy), limiter.reason()
        if choice:
            return replace(choice, parameters=parameters, reason=f"{choice.reason}; {why}")
        return Choice(parameters, f"{name}: {why}", name=name)

    def _reason(self, strategy: int, prospects: Floats, here: Floats, cases: Indices) -> str:
        reasons = [f"the case base gives it {_as_percent(prospects[strategy])} for a {self._wanted}"]
        if self.playing is not None:
            left, its = self.strategies[self.playing], _as_percent(prospects[self.playing])
            is_level = its == _as_percent(prospects[strategy])
            reasons[0] += f", and rates it above {left}" if is_level else f", and {its} to {left}"
        played = (self._experience.strategies[cases] == strategy).sum()
        reasons.append(f"{played} of the {len(cases)} most similar cases played it")
        if (memberships := here[MEMBERSHIPS]).max(initial=0) > 0.5:
            reasons.append(
                f"the opponent plays like {self.casebase.opponents.strategies[memberships.argmax()]}"
            )
        tried, achieved = self._memory.record(self._wanted)
        if self._weighs_memory and tried[strategy] > _WORTH_TELLING:
            reasons.append(
                f"it met the goal in {achieved[strategy] / tried[strategy]:.0%} of remembered matches like this"
            )
        elif self._weighs_memory and tried.sum() - achieved.sum() > _WORTH_TELLING:
            reasons.append(
                f"{self.strategies[(tried - achieved).argmax()]} failed in remembered matches like this"
            )
        return "; ".join(reasons)

    def _cite(self, cases: Indices, weights: Floats) -> list[dict[str, Any]]:
        experience = self._experience
        origins = (part[cases].tolist() for part in (experience.games, experience.sides, experience.frames))
        return list(map(self.casebase.cite, *origins, weights.tolist()))

    def _cite_branches(self, branches: Indices, weights: Floats) -> list[dict[str, Any]]:
        """Each is followed by its control."""
        cited = []
        for branch, control in zip(
            self._cite(branches, weights), self._experience.controls[branches].tolist(), strict=True
        ):
            held = self.casebase.cite(control, OWN, branch["frame"], branch["weight"])
            cited += [branch | {"branch": "switched"}, held | {"branch": "held on"}]
        return cited

    def _play(self, strategy: int, reason: str, cases: list[dict[str, Any]], situation: Situation) -> Choice:
        self.playing, name = strategy, self.strategies[strategy]
        self._memory.play(strategy, situation.frame)
        return Choice(self.casebase.repertoire_strategy(strategy), f"{name}: {reason}", cases, name)


class PooledHeld(Pooled):
    """The control for its switches: the same opening, held to the end."""

    def _is_review_due(self, situation: Situation) -> bool:
        return False


class Unmodelled(Pooled):
    """The ablation: the same policy, knowing of the opponent only what the fitness says."""

    def describe(self, situation: Situation) -> Floats:
        here = super().describe(situation)
        here[ABOUT_THE_OPPONENT] = np.nan
        return here


def _as_percent(prospect: float) -> str:
    """Never 0% or 100%, which no case base can be sure of."""
    return f"{min(max(prospect, 0.01), 0.99):.0%}"
