"""Follows one match for a policy: turns observations into situations, and choices into decisions."""

import math
from typing import Any

from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.likings import check_likings
from casebase.domain.observations import Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy, changes, clamped
from casebase.domain.recording import Decision, Review
from casebase.features.own_sight import OwnSight, SeenTracker, with_commander_assumed
from casebase.features.summary import OWN, summarise
from casebase.policies.answers import checked_choice, storable_note, storable_review
from casebase.policies.assembly import assembled
from casebase.policies.base import Choice, Context, Policy, Situation, is_built_in


class Adviser:
    def __init__(
        self,
        kind: type[Policy] | None,
        context: Context,
        parameters: Strategy,
        frame: int = 0,
        sides: int = 2,
    ) -> None:
        """With over two `sides`, the policy steers by a comparison with all enemies, which is no fitness to report."""
        self.kind, self.context = kind, context
        self.note: dict[str, Any] | None = None  # for the memory, once the match is over
        self._fog = (OwnSight(context.arena), SeenTracker(context.arena)) if context.sight == "own" else None
        self._policy: Policy | None = None
        self._parameters = dict(parameters)
        self._first_frame, self._sides = frame, sides
        self._phase = 0
        self.fitness_history: list[float] = []
        self.reviews: list[Review] = []

    @property
    def runs_foreign_code(self) -> bool:
        return self.kind is not None and not is_built_in(self.kind)

    def advise(self, observation: Observations | Outcome | None) -> Decision | None:
        """Call it with None first, for the opening, and with the outcome last."""
        if isinstance(observation, Outcome):
            self.finish(observation)
            return None
        if self.kind is None and self.context.casebase is None:
            return None
        situation = self.situation(observation)
        if self.kind is None:
            return None
        self._policy = self._policy or assembled(self.kind, self.context)
        answer = self._policy.decide(situation)
        if given := self._policy.take_prospects():
            review = Review(situation.frame, *given)
            self.reviews.append(storable_review(review) if self.runs_foreign_code else review)
        return self.decision(situation, answer)

    def finish(self, outcome: Outcome) -> None:
        """Tells the policy how its match ended, and keeps its note."""
        if self.kind and self._policy and not outcome.is_failure:
            self.note = storable_note(self._policy.on_match_end(outcome))

    def drop_policy(self) -> None:
        self.kind = None

    def situation(self, observation: Observations | None) -> Situation:
        """Call it once for each observation, in order."""
        if observation is None:
            # The sides start alike, but of a match that is joined later nothing is known yet.
            is_level = self.context.casebase and self._first_frame < OBSERVATION_INTERVAL
            return Situation(
                self._first_frame, 0, True, dict(self._parameters), 0.0 if is_level else math.nan
            )
        is_own = observation.units["side"] == OWN
        if self.context.has_allies and observation.teams is not None:
            is_own = observation.teams == self.context.team
        own_units = observation.units.compress(is_own)
        if self._fog:
            observation = self._fog[0].view(observation)
        if self.kind is None or self.runs_foreign_code:
            # What a user writes into these arrays must not reach the recording.
            observation = observation.copy()
        summary = summarise(self.context.arena, observation, self._phase)
        earlier, self._phase = self._phase, int(summary.phases[0])
        fitness, features, estimate = math.nan, None, None
        if casebase := self.context.casebase:
            judged = with_commander_assumed(summary) if self._fog else summary
            scores, rows = casebase.fitness_function.assess(judged)
            fitness, features = float(scores[0]), rows[0]
            if self._fog and casebase.sight:
                estimate = casebase.sight.estimate(judged.frames, self._fog[1].clues(judged, scores))
                fitness = estimate.fitness
            self.fitness_history.append(fitness if self._sides <= 2 else math.nan)
        frame, is_new = int(summary.frames[0]), self._phase > earlier
        return Situation(
            frame,
            self._phase,
            is_new,
            dict(self._parameters),
            fitness,
            features,
            observation,
            summary,
            estimate,
            own_units,
        )

    def decision(self, situation: Situation, answer: Choice | Strategy | None) -> Decision | None:
        """Raises ValueError or TypeError, and changes nothing, if the answer could not be applied or recorded."""
        is_ours = isinstance(answer, Choice) and self.kind is not None and not self.runs_foreign_code
        if not isinstance(choice := answer if is_ours else checked_choice(answer), Choice):
            return None
        changed = changes(self._parameters, clamped(changes(self._parameters, choice.parameters)))
        check_likings(self._parameters | changed, self.context.arena)
        self._parameters = self._parameters | changed
        is_known = math.isfinite(situation.fitness) and self._sides <= 2
        moment = situation.frame, situation.phase, round(situation.fitness, 2) if is_known else None
        return Decision(*moment, dict(self._parameters), changed, choice.reason, choice.cases, choice.name)
