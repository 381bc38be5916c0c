"""The default policy. It pools the evidence of many similar cases, and plays the strategy with the best prospect."""

from typing import Any, ClassVar

import numpy as np

from casebase.domain.arrays import Flags, Floats, Indices
from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.outcomes import Goal, Outcome
from casebase.domain.parameters import DEFAULT_STRATEGY, UNTRAINED_PLANNER
from casebase.features.situations import ABOUT_THE_OPPONENT, MAP, MEMBERSHIPS, OWN_FORCES
from casebase.features.summary import OWN
from casebase.models.casebase import CaseBase, League
from casebase.models.pooled_cases import EARLY_FRAMES, LOSS, WIN
from casebase.policies.base import Choice, Context, Policy, Situation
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

_REVIEW_FRAMES = FRAMES_PER_MINUTE // 4
_LEAD_TIME = FRAMES_PER_MINUTE // 3  # by which a switch may come before the first branches
_LEAST_GAIN = 0.1  # in prospect, for a switch; less is within the error of the cases
_PROSPECT_WEIGHT = 2  # branches that the prospects count for; one more is taken to have gained nothing
# An opening's share of the lot is its share of the league's mixture plus a little, halved for each such deficit.
_LEAST_SHARE, _DEFICIT_PER_HALVING = 0.02, 0.03
_CITED = 5


def suitable_for(goal: Goal, casebase: CaseBase) -> Flags:
    """Which strategies of the repertoire are made for the goal. If none is, all count."""
    suitable = np.array([purpose == goal for purpose in casebase.pooled_cases.purposes])
    return np.asarray(suitable | ~suitable.any())


def opening_cases(casebase: CaseBase, goal: Goal) -> Indices:
    """A win is planned against any opponent, and a loss against plain AAI."""
    pooled_cases = casebase.pooled_cases
    if goal != Goal.LOSE:
        return pooled_cases.openings
    is_plain = ~np.array([match.is_against_a_style for match in casebase.matches])
    plain = pooled_cases.openings[is_plain[pooled_cases.games[pooled_cases.openings]]]
    return plain if len(plain) else pooled_cases.openings


class Hindsight:
    """What earlier matches against this opponent add to the case base. Without a memory that is nothing."""

    @property
    def last_forces(self) -> tuple[int, Floats] | None:
        """The opponent's army and factories as they were last noted, and at which frame."""
        return None

    def corrected(self, prospects: Floats, wanted: Outcome) -> Floats:
        return prospects

    def remarks(self, strategy: int, wanted: Outcome) -> list[str]:
        return []


class Pooled(Policy):
    """A review takes five steps, and a subclass may replace any: describe, distances, retrieve, prospects, choose.

    For a tie, and at a difficulty, it chooses as for a win. What wraps it then holds the strategy back.
    """

    needs_casebase = knows_difficulty = True
    usual_sight = "own"
    answers_armies: ClassVar[bool] = (
        True  # whether the table of worth chooses its army, once the enemy is seen
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        casebase, is_to_lose = self.casebase, context.goal == Goal.LOSE
        self._pooled_cases = casebase.pooled_cases
        self.columns = casebase.situation_columns
        self.strategies = list(self._pooled_cases.names)
        self.options = suitable_for(Goal.LOSE if is_to_lose else Goal.WIN, casebase)
        self.playing: int | None = None
        self._wanted = Outcome.LOSS if is_to_lose else Outcome.WIN
        self._describer = Describer(casebase, context.arena)
        if self._describer.has_new_water and not is_to_lose:
            # Likings that were learned on land would keep the planner from choosing what gets across best.
            untrained = {**DEFAULT_STRATEGY, **UNTRAINED_PLANNER}
            is_untrained = np.array([each == untrained for each in casebase.repertoire.values()])
            self.options = is_untrained if is_untrained.any() else self.options
        self.hindsight = Hindsight()
        self._reviewed_at = 0
        # Training never tried a switch before this frame, so we have no evidence for one.
        branched_at = self._pooled_cases.frames[self._pooled_cases.branches]
        self._first_review = int(branched_at[0]) - _LEAD_TIME if len(branched_at) else EARLY_FRAMES[-1]

    def describe(self, situation: Situation) -> Floats:
        """A number for each of `columns`, or NaN for one that is to be ignored."""
        here = self._describer.row(situation)
        if self.context.has_allies and self.playing is not None:
            # An observation does not tell a partner's units from its own.
            here[OWN_FORCES] = usual_forces(self._pooled_cases, self.playing, situation.frame)
        return here

    def distances(self, here: Floats, cases: Floats) -> Floats:
        """How unlike the situation each row of `cases` is."""
        return city_block(here, cases)

    def retrieve(self, here: Floats, frame: int) -> tuple[Indices, Floats]:
        """The numbers of the cases to learn from, and their weights."""
        cases, distances = nearest_cases(self._pooled_cases, here, frame, self.distances)
        return cases, weights_of(distances)

    def prospects(self, here: Floats, cases: Indices, weights: Floats) -> Floats:
        """The chance that each of `strategies` meets the goal."""
        return pool(self._pooled_cases, here, cases, weights)[
            :, LOSS if self._wanted == Outcome.LOSS else WIN
        ]

    def choose(self, prospects: Floats) -> int:
        """An index into `strategies`. `options` marks those that suit the goal, and `playing` is the present one."""
        allowed = np.where(self.options, prospects, -np.inf)
        if self.playing is None or allowed.max() > prospects[self.playing] + _LEAST_GAIN:
            return int(allowed.argmax())
        return self.playing

    def decide(self, situation: Situation) -> Choice | None:
        self._describer.follow(situation)
        return self._review(situation) if self.playing is None or self._is_review_due(situation) else None

    def on_match_end(self, outcome: Outcome) -> dict[str, Any]:
        return {}

    def _review(self, situation: Situation) -> Choice | None:
        self._reviewed_at, is_opening = situation.frame, self.playing is None
        here, cases, weights = self._evidence(situation)
        prospects = np.asarray(self.prospects(here, cases, weights), float)
        worth = self.hindsight.corrected(prospects, self._wanted)
        league, choice = self.casebase.league, None
        if is_opening and league and self.hindsight.last_forces is None:
            choice = self._draw(league, worth)
        elif (best := range(len(self.strategies))[self.choose(worth)]) != self.playing:
            gain = 0 if self.playing is None else worth[best] - worth[self.playing]
            reason = self._reason(best, prospects, here, cases)
            choice = self._switch(best, gain, reason, (here, cases, weights))
        assert self.playing is not None
        weighed, rounded = [*self.options.nonzero()[0].tolist(), self.playing], worth.round(4).tolist()
        self.record_prospects(
            {self.strategies[each]: rounded[each] for each in weighed}, self.strategies[self.playing]
        )
        if is_opening and self._wanted == Outcome.WIN and len(branches := self._pooled_cases.branches):
            # Training tried switches only to these strategies, so the cost of any other is unknown.
            self.options &= np.isin(range(len(self.strategies)), self._pooled_cases.strategies[branches])
        return choice

    def _evidence(self, situation: Situation) -> tuple[Floats, Indices, Floats]:
        """Before the first observation only the map is known, and what the memory holds of this opponent."""
        if (forces := self.playing is None and self.hindsight.last_forces) or situation.observation is None:
            here = np.full(len(self.columns), np.nan)
            here[MAP], cases = self._describer.map, opening_cases(self.casebase, self.context.goal)
            cases, weights = (
                openings_against(self._pooled_cases, *forces) if forces else (cases, np.ones(len(cases)))
            )
            return here, cases, weights * map_likeness(self._pooled_cases, here, cases)
        here = self.describe(situation)
        cases, weights = self.retrieve(here, situation.frame)
        return here, np.asarray(cases), np.asarray(weights, float)

    def _draw(self, league: League, prospects: Floats) -> Choice:
        """Every way to lose is as good as another, if it is as likely to work."""
        shares = self.options.astype(float)
        if self._wanted == Outcome.WIN:
            of_faction = league.mixture_for(self.context.faction)
            mixture = np.array([of_faction.get(name, 0) for name in self.strategies])
            deficits = (prospects[self.options].max() - prospects).clip(0)
            shares *= (mixture + _LEAST_SHARE) * np.exp2(-deficits / _DEFICIT_PER_HALVING)
        (opening,) = self.context.random.choices(range(len(shares)), shares.tolist())
        share, prospect = shares[opening] / shares.sum(), _as_percent(prospects[opening])
        reason = (
            f"it picks this opening in {share:.0%} of matches on such a map, "
            f"and puts the chance of a {self._wanted} at {prospect}"
        )
        return self._play(opening, reason, [])

    def _switch(
        self,
        strategy: int,
        gain: float,
        reason: str,
        evidence: tuple[Floats, Indices, Floats],
    ) -> Choice | None:
        """None unless the `gain` in prospect stands up to what this switch gained in similar branches."""
        pooled_cases, (here, cases, weights) = self._pooled_cases, evidence
        if self.playing is not None and self._wanted == Outcome.WIN and len(pooled_cases.branches):
            branches, likeness = nearest_branches(
                pooled_cases, here, (self.playing, strategy), self.distances
            )
            shown = likeness @ pooled_cases.gains[branches]
            if (shown + _PROSPECT_WEIGHT * gain) / (likeness.sum() + _PROSPECT_WEIGHT + 1) < _LEAST_GAIN:
                return None
            if len(branches):
                points = 100 * shown / likeness.sum()
                reason += (
                    f"; in {len(branches)} similar branches, this switch changed it by {points:+.0f} points"
                )
                return self._play(strategy, reason, self._cite_branches(branches, likeness))
        # Only cases that played the strategy moved its prospect.
        own = np.flatnonzero(pooled_cases.strategies[cases] == strategy)[:_CITED]
        return self._play(strategy, reason, self._cite(cases[own], weights[own]))

    def _is_review_due(self, situation: Situation) -> bool:
        if self._reviewed_at < self._first_review:
            return situation.frame >= self._first_review
        return situation.frame >= self._reviewed_at + _REVIEW_FRAMES

    def _reason(self, strategy: int, prospects: Floats, here: Floats, cases: Indices) -> str:
        reasons = [f"it puts the chance of a {self._wanted} at {_as_percent(prospects[strategy])}"]
        if self.playing is not None:
            left, its = self.strategies[self.playing], _as_percent(prospects[self.playing])
            is_level = its == _as_percent(prospects[strategy])
            reasons[0] += f", and rates it above {left}" if is_level else f", against {its} with {left}"
        played = (self._pooled_cases.strategies[cases] == strategy).sum()
        reasons.append(f"{played} of the {len(cases)} most similar cases played it")
        if (memberships := here[MEMBERSHIPS]).max(initial=0) > 0.5:
            reasons.append(
                f"the opponent plays like {self.casebase.opponents.strategies[memberships.argmax()]}"
            )
        return "; ".join([*reasons, *self.hindsight.remarks(strategy, self._wanted)])

    def _cite(self, cases: Indices, weights: Floats) -> list[dict[str, Any]]:
        pooled_cases = self._pooled_cases
        origins = (
            part[cases].tolist() for part in (pooled_cases.games, pooled_cases.sides, pooled_cases.frames)
        )
        return list(map(self.casebase.cite, *origins, weights.tolist()))

    def _cite_branches(self, branches: Indices, weights: Floats) -> list[dict[str, Any]]:
        """Each is followed by its control."""
        cited = []
        for branch, control in zip(
            self._cite(branches, weights), self._pooled_cases.controls[branches].tolist(), strict=True
        ):
            held = self.casebase.cite(control, OWN, branch["frame"], branch["weight"])
            cited += [branch | {"branch": "switched"}, held | {"branch": "held on"}]
        return cited

    def _play(self, strategy: int, reason: str, cases: list[dict[str, Any]]) -> Choice:
        self.playing, name = strategy, self.strategies[strategy]
        return Choice(self.casebase.repertoire_strategy(strategy), f"{name}: {reason}", cases, name)


class PooledHeld(Pooled):
    """The control for its switches and its answers: the same opening, held to the end."""

    answers_armies = False

    def _is_review_due(self, situation: Situation) -> bool:
        return False


class CasesOnly(Pooled):
    """Without the table of worth: each strategy's own likings choose the army."""

    answers_armies = False


class Unmodelled(CasesOnly):
    """The same policy, knowing of the opponent only what the fitness says."""

    def describe(self, situation: Situation) -> Floats:
        here = super().describe(situation)
        here[ABOUT_THE_OPPONENT] = np.nan
        return here


def _as_percent(prospect: float) -> str:
    """Never 0% or 100%, which no case base can be sure of."""
    return f"{min(max(prospect, 0.01), 0.99):.0%}"
