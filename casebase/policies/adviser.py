"""Follows one match for a policy: turns observations into situations, and choices into decisions."""

import json
import math
from collections.abc import Mapping
from typing import Any

import msgpack

from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.observations import Observations
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import PARAMETERS, Strategy, changes, clamped
from casebase.domain.recording import Decision, Review
from casebase.features.own_sight import OwnSight, SeenTracker, with_commander_assumed
from casebase.features.summary import summarise
from casebase.formats.fields import check_nesting, finite
from casebase.policies.base import Choice, Context, Policy, Situation, is_built_in, take_prospects

_LONGEST_REASON, _LONGEST_CITATION = 10_000, 100_000  # characters; 64 of each must fit a recording's block
_LONGEST_NOTE = 10_000
_MOST_PROSPECTS, _LONGEST_NAME = 1000, 200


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
        self._policy = self._policy or self.kind(self.context)
        answer = self._policy.decide(situation)
        if given := take_prospects(self._policy):
            review = Review(situation.frame, *given)
            self.reviews.append(_storable_review(review) if self.runs_foreign_code else review)
        return self.decision(situation, answer)

    def finish(self, outcome: Outcome) -> None:
        """Tells the policy how its match ended, and keeps its note."""
        if self.kind and self._policy and not outcome.is_failure:
            self.note = _storable_note(self._policy.on_match_end(outcome))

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
        )

    def decision(self, situation: Situation, answer: Choice | Strategy | None) -> Decision | None:
        """Raises ValueError or TypeError, and changes nothing, if the answer could not be applied or recorded."""
        is_ours = isinstance(answer, Choice) and self.kind is not None and not self.runs_foreign_code
        if not isinstance(choice := answer if is_ours else checked_choice(answer), Choice):
            return None
        changed = changes(self._parameters, clamped(changes(self._parameters, choice.parameters)))
        self._parameters = self._parameters | changed
        is_known = math.isfinite(situation.fitness) and self._sides <= 2
        moment = situation.frame, situation.phase, round(situation.fitness, 2) if is_known else None
        return Decision(*moment, dict(self._parameters), changed, choice.reason, choice.cases, choice.name)


def checked_choice(answer: Choice | Strategy | None) -> Choice | None:
    """A policy's answer, as it can be applied and recorded."""
    if answer is None:
        return None
    choice = answer if isinstance(answer, Choice) else Choice(answer)
    if not hasattr(choice.parameters, "items"):
        raise TypeError(f"the policy answered {answer!r}; return parameters by name, a Choice or None")
    for name, value in choice.parameters.items():
        if name not in PARAMETERS or math.isnan(value):
            raise ValueError(
                f"the policy set {name!r} to {value!r}; `spring-cbr strategy` lists what is valid"
            )
    return Choice(choice.parameters, _text(choice.reason), _storable_cases(choice.cases), _text(choice.name))


def _text(value: object) -> str:
    return str(value)[:_LONGEST_REASON].encode(errors="backslashreplace").decode()


def _storable_review(review: Review) -> Review:
    try:
        stored = {_text(name): round(finite(float(value)), 4) for name, value in review.prospects.items()}
        if _text(review.chosen) not in stored:
            raise ValueError(f"the chosen {review.chosen!r:.60} is not among them")
        if len(stored) > _MOST_PROSPECTS or max(map(len, stored)) > _LONGEST_NAME:
            raise ValueError(f"the limit is {_MOST_PROSPECTS} names of {_LONGEST_NAME} characters")
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            f"the policy's prospects cannot be recorded ({error}). Give a dict of finite numbers by name"
        ) from None
    return Review(review.frame, stored, _text(review.chosen))


def _storable_note(note: dict[str, Any] | None) -> dict[str, Any]:
    try:
        packed = json.dumps(dict(note or {}), allow_nan=False)
        check_nesting(json.loads(packed))
        if len(packed) > _LONGEST_NOTE:
            raise ValueError(f"it has more than {_LONGEST_NOTE} characters")
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(
            f"the policy's note cannot be kept ({error}). Return a small dict that JSON can hold"
        ) from None
    return dict(json.loads(packed))


def _storable_cases(cases: list[dict[str, Any]]) -> list[dict[str, Any]]:
    remedy = "Cite each case as a dict of texts and finite numbers, such as {'game': 'a.cbr', 'frame': 127}"
    try:
        if not all(isinstance(case, Mapping) for case in cases or ()):
            raise TypeError("a case is no dict")
        packed = json.dumps(list(cases or ()), allow_nan=False, ensure_ascii=False).encode()
        if len(packed) > _LONGEST_CITATION:
            raise ValueError("they are too long")
        stored: list[dict[str, Any]] = json.loads(packed)
        msgpack.unpackb(msgpack.packb(stored))
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise ValueError(f"the policy's cases cannot be recorded ({error}). {remedy}") from None
    return stored
