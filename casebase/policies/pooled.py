"""The default policy. It pools the evidence of many similar cases instead of copying one."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from casebase.clock import FRAMES_PER_MINUTE
from casebase.experience import DRIFT, END, LOSS, OWN_COLUMNS, WIN, Floats, describe
from casebase.features.conduct import TRAIT_NAMES, ConductTracker
from casebase.outcomes import Goal
from casebase.policies.base import Choice, Context, Policy, Situation
from casebase.retrieval import nearest, similarities, weighted_distances, weighted_mean
from casebase.strategies.styles import STYLES

NEIGHBOURS = 300
_SEARCHED = 2500  # cases from about the same game time
_SLICE = 500
_MODEL_WEIGHT = 30.0  # the outcome model counts for this many cases
_OPENING_MODEL_WEIGHT = 5.0  # the model cannot tell opponents apart yet
_REVIEW_FRAMES = FRAMES_PER_MINUTE // 2
_OPENING_FRAMES = 3 * FRAMES_PER_MINUTE // 2  # no training match switches earlier, so no case speaks for it
_SHARP_CHANGE = 8.0  # of fitness since the last review
# A switch wastes queued units and factories. In prospects, or for a tie in tens of fitness.
_SWITCH_MARGINS = {Goal.WIN: 0.08, Goal.LOSE: 0.04, Goal.TIE: 0.2}
_END_PENALTY = 3.0  # in tens of fitness, when an even game is to be held
_CITED = 5


@dataclass(frozen=True)
class Evidence:
    expected: Floats  # [strategy, prediction]
    support: Floats  # the weight of the cases behind each strategy
    cases: NDArray[np.intp]
    weights: Floats


class Pooled(Policy):
    needs_casebase = True
    models_opponent: ClassVar[bool] = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._experience = self.casebase.experience
        self._tracker = ConductTracker(context.arena)
        self._traits = np.zeros((1, 2, len(TRAIT_NAMES)))
        self._weights = np.ones(self._experience.points.shape[1])
        self._weights[OWN_COLUMNS:] = self.models_opponent
        self._playing: int | None = None
        self._reviewed_at, self._reviewed_fitness = 0, 0.0

    def follow(self, situation: Situation) -> None:
        if situation.summary is not None:
            self._traits = self._tracker.traits(situation.summary)

    def decide(self, situation: Situation) -> Choice | None:
        self.follow(situation)
        if self._playing is not None and situation.frame < _OPENING_FRAMES:
            return None
        is_sharp = abs(situation.fitness - self._reviewed_fitness) >= _SHARP_CHANGE
        if not (situation.new_phase or is_sharp or situation.frame >= self._reviewed_at + _REVIEW_FRAMES):
            return None
        self._reviewed_at, self._reviewed_fitness = situation.frame, situation.fitness
        evidence = self._evidence(situation)
        worth = self._worth(evidence, situation) - self._experience.doubt
        if self._playing is not None:
            worth[self._playing] += _SWITCH_MARGINS[self.context.goal]
        best = int(worth.argmax())
        return None if best == self._playing else self._choose(best, evidence, situation)

    def gamble(self, situation: Situation) -> Choice:
        """For exploration: the less evidence a strategy has here, the more luck can lift it."""
        evidence = self._evidence(situation)
        luck = np.array([self.context.random.gauss() for _ in evidence.support])
        worth = self._worth(evidence, situation) + 0.25 * luck / np.sqrt(4 + evidence.support)
        return self._choose(int(worth.argmax()), evidence, situation)

    def _memberships(self, situation: Situation) -> Floats:
        return self.casebase.opponents.memberships(np.array([situation.frame]), self._traits[:, 1])

    def _evidence(self, situation: Situation) -> Evidence:
        experience = self._experience
        frame, fitness = np.array([situation.frame]), np.array([situation.fitness])
        here = describe(frame, fitness, self._traits, self._memberships(situation))[0]

        is_opening = situation.observation is None
        cases, weights = self._opening_cases() if is_opening else self._similar_cases(here, situation.frame)

        # Where the policy is blind, it assumes what similar cases had; and it never extrapolates in time.
        typical = weighted_mean(experience.points[cases], weights)
        here = np.where(self._weights > 0, here, typical)
        here[0] = min(here[0], typical[0])
        played = (experience.strategies[cases] == np.arange(len(experience.names))[:, None]).astype(float)
        support, model_weight = played @ weights, _OPENING_MODEL_WEIGHT if is_opening else _MODEL_WEIGHT
        surprise = (
            (played * weights) @ experience.surprises[cases].astype(float) / (support + model_weight)[:, None]
        )
        return Evidence(np.append(1, here) @ experience.effects + surprise, support, cases, weights)

    def _similar_cases(self, here: Floats, frame: int) -> tuple[NDArray[np.intp], Floats]:
        experience = self._experience
        middle = int(np.searchsorted(experience.frames, frame))
        first = max(0, min(middle - _SEARCHED // 2, len(experience.frames) - _SEARCHED))
        searched = experience.points[first : first + _SEARCHED]
        # In slices that fit the processor's cache, and need no fresh pages from the kernel.
        slices = (searched[start : start + _SLICE] for start in range(0, len(searched), _SLICE))
        distances = np.concatenate([weighted_distances(here, part, self._weights) for part in slices])
        found = nearest(distances, NEIGHBOURS)
        return first + found, similarities(distances[found], distances[found[-1]] + 1e-6)

    def _opening_cases(self) -> tuple[NDArray[np.intp], Floats]:
        """Before anything is seen, the opponent is taken to be plain AAI, the one most often met."""
        experience, games = self._experience, self.casebase.games
        cases = np.flatnonzero(experience.frames == experience.frames[0])
        is_plain = np.array([games[game].opponent not in STYLES for game in experience.games[cases].tolist()])
        cases = cases[is_plain] if is_plain.any() else cases
        return cases, np.ones(len(cases))

    def _worth(self, evidence: Evidence, situation: Situation) -> Floats:
        expected = evidence.expected
        if self.context.goal == Goal.TIE:
            miss = (situation.fitness - self.context.target) / 10 + expected[:, DRIFT]
            return np.asarray(-np.abs(miss) - _END_PENALTY * expected[:, END])
        return expected[:, WIN if self.context.goal == Goal.WIN else LOSS].copy()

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
        expected = evidence.expected[strategy]
        hope = {
            Goal.WIN: f"prospect of a win {np.clip(expected[WIN], 0.01, 0.99):.0%}",
            Goal.LOSE: f"prospect of a loss {np.clip(expected[LOSS], 0.01, 0.99):.0%}",
            Goal.TIE: f"fitness expected at {situation.fitness + 10 * expected[DRIFT]:+.0f}",
        }[self.context.goal]
        reason = f"{experience.names[strategy]}: {hope}; played in {len(own)} of {len(evidence.cases)} similar cases"
        memberships = self._memberships(situation)[0]
        if self.models_opponent and len(memberships) and memberships.max() > 0.5:
            reason += f"; opponent looks like {casebase.opponents.strategies[memberships.argmax()]}"
        return Choice(casebase.strategy(experience.repertoire[strategy]), reason, cases)


class Unmodelled(Pooled):
    """The ablation: the same policy, knowing of the opponent only what the fitness says."""

    models_opponent = False
