"""What an objective has to say."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from casebase.domain.arrays import Flags, Floats, Indices
from casebase.domain.outcomes import Outcome
from casebase.models.casebase import CaseBase
from casebase.policies.evidence import Evidence


class Objective(ABC):
    """One instance serves one match. Its arrays have an entry for each strategy of the repertoire."""

    wanted: ClassVar[Outcome]
    is_restrained: ClassVar[bool] = False

    def __init__(self, casebase: CaseBase) -> None:
        self._casebase, self._experience = casebase, casebase.experience
        suitable = self._suitable()
        self.options: Flags = suitable | ~suitable.any()

    @abstractmethod
    def prospects(self, evidence: Evidence) -> Floats:
        """Of the wanted outcome."""

    def opening_mixture(self) -> Floats | None:
        """How often to open with each strategy, where that is not left to `prospects`."""
        return None

    def opening_cases(self) -> Indices:
        """The cases from which the opening is planned: by default, those against plain AAI."""
        cases = self._experience.openings
        is_plain = ~np.array([match.is_against_a_style for match in self._casebase.matches])
        plain = cases[is_plain[self._experience.games[cases]]]
        return plain if len(plain) else cases

    def _suitable(self) -> Flags:
        return np.ones(len(self._experience.names), bool)

    def values(self, parameter: str) -> Floats:
        return self._experience.repertoire[:, self._casebase.parameter_names.index(parameter)]
