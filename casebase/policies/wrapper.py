"""A policy that adds something to another."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import Strategy
from casebase.policies.answers import checked_choice
from casebase.policies.base import Choice, Policy, Situation


class Wrapper(Policy):
    def __init__(self, inner: Policy) -> None:
        super().__init__(inner.context)
        self.inner = inner

    def decide(self, situation: Situation) -> Choice | Strategy | None:
        return self.inner.decide(situation)

    def on_match_end(self, outcome: Outcome) -> dict[str, Any] | None:
        return self.inner.on_match_end(outcome)

    def take_prospects(self) -> tuple[Mapping[str, float], str] | None:
        return self.inner.take_prospects()


class HeldBack(Wrapper):
    """Plays the strategies that the inner policy chooses, within limits that change as the match goes on."""

    def __init__(self, inner: Policy) -> None:
        super().__init__(inner)
        self._name, self._strategy = "", dict(self.context.defaults)

    def follow(self, situation: Situation) -> bool:
        """Takes every situation, and says whether the limits have changed."""
        raise NotImplementedError

    def applied_to(self, strategy: Strategy) -> Strategy:
        raise NotImplementedError

    def reason(self) -> str:
        raise NotImplementedError

    def decide(self, situation: Situation) -> Choice | None:
        choice = checked_choice(self.inner.decide(situation))
        if not (self.follow(situation) or choice):
            return None
        if choice is None:
            return Choice(self.applied_to(self._strategy), f"{self._name}: {self.reason()}", name=self._name)
        self._name, self._strategy = choice.name or self._name, {**self._strategy, **choice.parameters}
        return replace(
            choice, parameters=self.applied_to(self._strategy), reason=f"{choice.reason}; {self.reason()}"
        )
