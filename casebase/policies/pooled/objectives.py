"""What each strategy is worth for a goal, given the evidence."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from casebase.domain.arrays import Flags, Floats, Indices
from casebase.domain.outcomes import Outcome
from casebase.models.casebase import CaseBase
from casebase.models.experience import LOSS, WIN
from casebase.policies.pooled.evidence import Evidence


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


class Lose(Objective):
    wanted = Outcome.LOSS

    def prospects(self, evidence: Evidence) -> Floats:
        return evidence.expected[:, LOSS]

    def _suitable(self) -> Flags:
        """Those that spare the enemy's commander and leave ours unguarded. Others lose only to strong opponents."""
        return np.asarray((self.values("COMMANDER_PRIORITY") < 0) & (self.values("COMMANDER_GUARD") == 0))


class Hold(Win):
    is_restrained = True
