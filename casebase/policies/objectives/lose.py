"""To lose: the best prospect of a loss."""

import numpy as np

from casebase.domain.arrays import Flags, Floats
from casebase.domain.outcomes import Outcome
from casebase.models.experience import LOSS
from casebase.policies.evidence import Evidence
from casebase.policies.objectives.base import Objective


class Lose(Objective):
    wanted = Outcome.LOSS

    def prospects(self, evidence: Evidence) -> Floats:
        return evidence.expected[:, LOSS]

    def _suitable(self) -> Flags:
        """Those that spare the enemy's commander and leave ours unguarded. Others lose only to strong opponents."""
        return np.asarray((self.values("COMMANDER_PRIORITY") < 0) & (self.values("COMMANDER_GUARD") == 0))
