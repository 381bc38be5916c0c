"""To lose: the best prospect of a loss."""

from casebase.domain.arrays import Floats
from casebase.domain.outcomes import Outcome
from casebase.models.experience import LOSS
from casebase.policies.base import Situation
from casebase.policies.evidence import Evidence
from casebase.policies.objectives.base import Objective


class Lose(Objective):
    switch_margin = 0.04
    wanted = Outcome.LOSS

    def prospects(self, evidence: Evidence, situation: Situation) -> Floats:
        return evidence.expected[:, LOSS]
