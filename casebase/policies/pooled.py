"""The default policy. It pools the evidence of many similar cases instead of copying one."""

from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from casebase.domain.clock import FRAMES_PER_MINUTE
from casebase.domain.outcomes import Goal
from casebase.features.conduct import TRAIT_NAMES, ConductTracker
from casebase.models.experience import EARLY_FRAMES, LOSS, OWN_COLUMNS, OWN_FACTORIES, WIN, Floats, describe
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.policies.evidence import (
    SETTLED_FRAMES,
    Evidence,
    first_reviews,
    gain_from_answering,
    pool,
    resting_points,
    similar_cases,
)
from casebase.strategies.styles import STYLES

_REVIEW_FRAMES = FRAMES_PER_MINUTE // 2
_SHARP_CHANGE = 8.0  # of fitness since the last review
# A switch wastes queued units. In prospects, or for a tie in tens of fitness.
_SWITCH_MARGINS = {Goal.WIN: 0.05, Goal.LOSE: 0.04, Goal.TIE: 0.1}
_NEW_FACTORY_MARGIN = 0.2  # more, when a win would have to wait for another kind of factory
_FACTORY_LIKINGS = ("PREFER_BOTS", "PREFER_VEHICLES", "PREFER_AIRCRAFT")
_TOLERANCE = 6.0  # how far fitness may stray from a tie's target before it is corrected
_CITED = 5


class Pooled(Policy):
    needs_casebase = True
    models_opponent: ClassVar[bool] = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._experience = self.casebase.experience
        self._tracker = ConductTracker(context.arena)
        self._traits = np.zeros((1, 2, len(TRAIT_NAMES)))
        self._seen = np.ones(self._experience.points.shape[1])
        self._seen[OWN_COLUMNS:] = self.models_opponent
        self._playing: int | None = None
        self._reviewed_at, self._reviewed_fitness = 0, 0.0

        values = dict(zip(self.casebase.parameter_names, self._experience.repertoire.T, strict=True))
        likings = np.array([values[name] for name in _FACTORY_LIKINGS])
        self._suits = likings == likings.max(axis=0)  # [kind of factory, strategy]
        # A commander dies faster than cases can warn, so a tie spares theirs and guards ours. A win never spares.
        spares, guards = values["COMMANDER_PRIORITY"] < 0, values["COMMANDER_GUARD"] > 0
        fits = {Goal.WIN: ~spares, Goal.TIE: spares & guards}.get(context.goal, np.ones_like(spares))
        self._barred = ~fits & (fits.sum() > 1)

    @cached_property
    def _resting(self) -> Floats:
        return resting_points(self._experience, ~self._barred)

    def follow(self, situation: Situation) -> None:
        if situation.summary is not None:
            self._traits = self._tracker.traits(situation.summary)

    def decide(self, situation: Situation) -> Choice | None:
        self.follow(situation)
        if self._playing is not None and not self._is_review_due(situation):
            return None
        self._reviewed_at, self._reviewed_fitness = situation.frame, situation.fitness
        evidence, worth = self._appraise(situation)
        worth = np.where(self._barred, -np.inf, worth - self._experience.doubt)
        if self._playing is not None:
            worth[self._playing] += _SWITCH_MARGINS[self.context.goal]
        best = int(worth.argmax())
        return None if best == self._playing else self._choose(best, evidence, situation)

    def gamble(self, situation: Situation) -> Choice:
        """For exploration: the less evidence a strategy has here, the more luck can lift it."""
        evidence, worth = self._appraise(situation)
        luck = np.array([self.context.random.gauss() for _ in evidence.support])
        worth += 0.25 * luck / np.sqrt(4 + evidence.support) - self._experience.doubt
        return self._choose(int(worth.argmax()), evidence, situation)

    def _is_review_due(self, situation: Situation) -> bool:
        # Training matches switch at these frames and at none between, so no case speaks for another.
        if early := [frame for frame in EARLY_FRAMES if frame > self._reviewed_at]:
            return situation.frame >= early[0]
        is_sharp = abs(situation.fitness - self._reviewed_fitness) >= _SHARP_CHANGE
        return situation.new_phase or is_sharp or situation.frame >= self._reviewed_at + _REVIEW_FRAMES

    def _memberships(self, situation: Situation) -> Floats:
        return self.casebase.opponents.memberships(np.array([situation.frame]), self._traits[:, 1])

    def _appraise(self, situation: Situation) -> tuple[Evidence, Floats]:
        """The evidence, and what each strategy is worth for the goal."""
        experience, goal = self._experience, self.context.goal
        frame, fitness = np.array([situation.frame]), np.array([situation.fitness])
        here = describe(frame, fitness, self._traits, self._memberships(situation))[0]
        if situation.observation is None:
            cases = self._opening_cases()
            evidence = pool(experience, here, np.zeros_like(here), cases, np.ones(len(cases)))
        else:
            found = similar_cases(experience, here, situation.frame, self._seen)
            evidence = pool(experience, here, self._seen, *found)

        expected = evidence.expected
        if goal == Goal.TIE:
            return evidence, -np.abs(self._resting - self._aim(situation)) / 10
        if goal == Goal.LOSE:
            return evidence, expected[:, LOSS].copy()
        if situation.observation is None and self.models_opponent:
            reviews = experience.points[first_reviews(experience)[0]]
            expected[:, WIN] += gain_from_answering(experience, self._handicaps(reviews) + experience.doubt)
        return evidence, expected[:, WIN] - self._handicaps(here)

    def _aim(self, situation: Situation) -> float:
        """The resting point nearest the target, or the next. A lead given up in a hurry turns into a loss."""
        ladder = np.sort(self._resting[~self._barred])
        # A lead feeds itself, so it is kept with the strategy for a level game.
        rung = int(np.abs(ladder - min(self.context.target, 0)).argmin())
        error = self.context.target - situation.fitness
        if situation.frame >= SETTLED_FRAMES and abs(error) > _TOLERANCE:
            rung += 1 if error > 0 else -1
        return float(ladder[np.clip(rung, 0, len(ladder) - 1)])

    def _handicaps(self, situations: NDArray[np.floating]) -> Floats:
        owned = situations[..., OWN_FACTORIES] > 0
        return np.asarray(_NEW_FACTORY_MARGIN * (owned.any(axis=-1, keepdims=True) & ~(owned @ self._suits)))

    def _opening_cases(self) -> NDArray[np.intp]:
        """Before anything is seen, a win is planned against any opponent, and the other goals against plain AAI."""
        cases, games = self._experience.openings, self.casebase.games
        if self.context.goal == Goal.WIN:
            return cases
        is_plain = np.array([game.opponent not in STYLES for game in games])[self._experience.games[cases]]
        return cases[is_plain] if is_plain.any() else cases

    def _choose(self, strategy: int, evidence: Evidence, situation: Situation) -> Choice:
        self._playing = strategy
        casebase, experience = self.casebase, self._experience
        (own,) = np.nonzero(experience.strategies[evidence.cases] == strategy)
        shown = (own if len(own) else np.arange(len(evidence.cases)))[:_CITED]
        cases = [
            casebase.cite(
                int(experience.games[case]), int(experience.sides[case]), int(experience.frames[case]), weight
            )
            for case, weight in zip(evidence.cases[shown], evidence.weights[shown].tolist(), strict=True)
        ]
        if self.context.goal == Goal.TIE:
            hope = f"fitness settles near {self._resting[strategy]:+.0f}"
        else:
            result, column = ("win", WIN) if self.context.goal == Goal.WIN else ("loss", LOSS)
            hope = f"prospect of a {result} {np.clip(evidence.expected[strategy, column], 0.01, 0.99):.0%}"
        reason = f"{experience.names[strategy]}: {hope}; played in {len(own)} of {len(evidence.cases)} similar cases"
        memberships = self._memberships(situation)[0]
        if self.models_opponent and len(memberships) and memberships.max() > 0.5:
            reason += f"; opponent looks like {casebase.opponents.strategies[memberships.argmax()]}"
        return Choice(casebase.strategy(experience.repertoire[strategy]), reason, cases)


class Unmodelled(Pooled):
    """The ablation: the same policy, knowing of the opponent only what the fitness says."""

    models_opponent = False
