"""To win: the best prospect of a win."""

import numpy as np

from casebase.domain.arrays import Flags, Floats, Indices
from casebase.domain.outcomes import Outcome
from casebase.models.experience import WIN
from casebase.policies.evidence import Evidence
from casebase.policies.objectives.base import Objective


class Win(Objective):
    wanted = Outcome.WIN

    def prospects(self, evidence: Evidence) -> Floats:
        return evidence.expected[:, WIN]

    def opening_mixture(self) -> Floats | None:
        """The league's, so that no one trick beats every opening."""
        league = self._casebase.league
        return np.array([league.mixture.get(name, 0) for name in self._experience.names]) if league else None

    def opening_cases(self) -> Indices:
        """A win is planned against any opponent."""
        return self._experience.openings

    def _suitable(self) -> Flags:
        """Those that do not spare the enemy's commander."""
        return np.asarray(self.values("COMMANDER_PRIORITY") >= 0)
