"""Recordings and case bases as pandas tables. The columns are those of `export`; see docs/reports.md."""

from pathlib import Path

import pandas as pd

from casebase import tables
from casebase.domain import recording as model
from casebase.domain.outcomes import Outcome
from casebase.formats import casebase_file as store
from casebase.formats.paths import user_path
from casebase.formats.recording import reader
from casebase.models.casebase import CaseBase as StoredCaseBase


class CaseBase:
    def __init__(self, stored: StoredCaseBase) -> None:
        self._stored = stored

    @property
    def stored(self) -> StoredCaseBase:
        """What a policy has as `self.casebase`."""
        return self._stored

    @property
    def game(self) -> str:
        return self._stored.arena.game

    def games(self) -> pd.DataFrame:
        return tables.game_table(self._stored)

    def observations(self) -> pd.DataFrame:
        return tables.stored_observation_table(self._stored)

    def unit_weights(self) -> pd.DataFrame:
        return tables.unit_weight_table(self._stored)

    def clusters(self) -> pd.DataFrame:
        return tables.cluster_table(self._stored)

    def repertoire(self) -> pd.DataFrame:
        return tables.repertoire_table(self._stored)

    def accuracy(self) -> pd.DataFrame:
        return tables.accuracy_table(self._stored)


class Recording:
    def __init__(self, stored: model.Recording) -> None:
        self._stored = stored

    @property
    def game(self) -> str:
        return self._stored.arena.game

    @property
    def map(self) -> str:
        return self._stored.arena.map

    @property
    def seed(self) -> int | None:
        return self._stored.seed

    @property
    def outcome(self) -> Outcome | None:
        """None if the recording was cut off."""
        return self._stored.ending.outcome if self._stored.ending else None

    @property
    def digest(self) -> str | None:
        return self._stored.ending.digest if self._stored.ending else None

    def outcomes(self) -> pd.DataFrame:
        """One row."""
        return tables.outcome_table(self._stored)

    def observations(self, casebase: CaseBase | None = None) -> pd.DataFrame:
        """A row for each observation. With a case base, the fitness and the features are filled in."""
        return tables.observation_table(self._stored, self._judge(casebase))

    def opponent_model(self, casebase: CaseBase) -> pd.DataFrame:
        return tables.opponent_table(self._stored, self._judge(casebase))

    def units(self) -> pd.DataFrame:
        return tables.unit_table(self._stored)

    def decisions(self) -> pd.DataFrame:
        return tables.decision_table(self._stored)

    def changes(self) -> pd.DataFrame:
        return tables.change_table(self._stored)

    def cases(self) -> pd.DataFrame:
        return tables.cited_case_table(self._stored)

    def strategies(self) -> pd.DataFrame:
        return tables.strategy_table(self._stored)

    def _judge(self, casebase: CaseBase | None) -> StoredCaseBase | None:
        if casebase is None:
            return None
        casebase._stored.check(self._stored.arena)
        return casebase._stored


def load_recording(path: str | Path) -> Recording:
    return Recording(reader.load_recording(user_path(path)))


def load_casebase(folder: str | Path | None = None) -> CaseBase:
    """The bundled one, unless a folder is named."""
    return CaseBase(store.load_casebase(store.BUNDLED if folder is None else user_path(folder)))
