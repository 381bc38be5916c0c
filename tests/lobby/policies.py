"""A policy for the service that a test starts."""

from casebase.domain.outcomes import Goal
from casebase.policies.base import Choice, Policy

SCOUTS = {Goal.WIN: 9, Goal.LOSE: 1}


class ByGoal(Policy):
    """Changes a parameter in the second observation. It also names its commander, for the test to destroy."""

    def decide(self, situation):
        if situation.observation is None or situation.frame < 127:
            return None
        units = situation.observation.units
        ours = units[(units["side"] == 0) & self.context.arena.is_commander[units["type"] - 1]]
        report = f"{self.context.goal} owns {(units['side'] == 0).sum()}, led by {ours['id'].tolist()}"
        return Choice({"MAX_SCOUTS": SCOUTS[self.context.goal]}, report)
