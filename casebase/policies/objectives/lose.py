"""To lose: the best prospect of a loss."""

from casebase.domain.arrays import Floats
from casebase.models.experience import LOSS
from casebase.policies.base import Situation
from casebase.policies.evidence import Evidence
from casebase.policies.objectives.base import Objective, as_percent


class Lose(Objective):
    switch_margin = 0.04

    def worth(self, evidence: Evidence, situation: Situation) -> Floats:
        return evidence.expected[:, LOSS]

    def hope(self, strategy: int, evidence: Evidence, situation: Situation) -> str:
        return f"prospect of a loss {as_percent(evidence.expected[strategy, LOSS])}"
