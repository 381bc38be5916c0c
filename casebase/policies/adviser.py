"""Follows one match for a policy: turns observations into situations, and choices into decisions."""

import json
import math

from casebase.domain.observations import Observations
from casebase.domain.parameters import PARAMETERS, Strategy, changes, clamped
from casebase.domain.recording import Decision
from casebase.features.summary import summarise
from casebase.policies.base import Choice, Context, Policy, Situation


class Adviser:
    def __init__(
        self, kind: type[Policy] | None, context: Context, parameters: Strategy, frame: int = 0
    ) -> None:
        self._kind, self._context = kind, context
        self._policy: Policy | None = None
        self._parameters = dict(parameters)
        self._first_frame = frame
        self._phase = 0
        self.fitness_history: list[float] = []

    def advise(self, observation: Observations | None) -> Decision | None:
        """Call it with None first, for the opening."""
        if self._kind is None and self._context.casebase is None:
            return None
        situation = self._situation(observation)
        if self._kind is None:
            return None
        self._policy = self._policy or self._kind(self._context)
        answer = self._policy.decide(situation)
        if answer is None:
            return None
        choice = answer if isinstance(answer, Choice) else Choice(answer)
        for name, value in choice.parameters.items():
            if name not in PARAMETERS or math.isnan(value):
                raise ValueError(
                    f"the policy set {name!r} to {value!r}; `spring-cbr strategy` lists what is valid"
                )
        cases = json.loads(json.dumps(choice.cases))  # raises now if they could not be recorded
        changed = changes(self._parameters, clamped(changes(self._parameters, choice.parameters)))
        self._parameters = self._parameters | changed
        fitness = round(situation.fitness, 2)
        return Decision(
            situation.frame,
            situation.phase,
            fitness,
            self._parameters,
            changed,
            str(choice.reason),
            cases,
        )

    def drop_policy(self) -> None:
        self._kind = None

    def _situation(self, observation: Observations | None) -> Situation:
        if observation is None:
            return Situation(self._first_frame, 0, True, dict(self._parameters))
        summary = summarise(self._context.arena, observation, self._phase)
        earlier, self._phase = self._phase, int(summary.phases[0])
        fitness, features = 0.0, None
        if casebase := self._context.casebase:
            scores, rows = casebase.evaluation.assess(summary)
            fitness, features = float(scores[0]), rows[0]
            self.fitness_history.append(fitness)
        frame, is_new = int(summary.frames[0]), self._phase > earlier
        return Situation(
            frame, self._phase, is_new, dict(self._parameters), fitness, features, observation, summary
        )
