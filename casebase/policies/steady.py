"""A strategy in place of a policy."""

from typing import ClassVar

from casebase.domain.parameters import Strategy
from casebase.policies.base import Choice, Policy, Situation


class Steady(Policy):
    """Opens with one strategy, and never changes it."""

    opening: ClassVar[Choice]

    def decide(self, situation: Situation) -> Choice | None:
        return self.opening if situation.observation is None else None


def throughout(strategy: Strategy, name: str) -> type[Steady]:
    class Throughout(Steady):
        opening = Choice(dict(strategy), f"{name}, throughout", name=name)

    return Throughout
