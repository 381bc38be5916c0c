"""A strategy in place of a policy."""

from casebase.domain.parameters import Strategy
from casebase.policies.base import Choice, Policy, Situation


def throughout(strategy: Strategy, name: str) -> type[Policy]:
    class Throughout(Policy):
        """Opens with one strategy, and never changes it."""

        arguments = (name, dict(strategy))

        def decide(self, situation: Situation) -> Choice | None:
            return (
                None
                if situation.observation is not None
                else Choice(strategy, f"{name}, throughout", name=name)
            )

    return Throughout
