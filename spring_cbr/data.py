"""Recordings and case bases as pandas tables. The columns are those of `export`; see docs/tables.md."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from numbers import Integral
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from bridge.match.steering import loaded_casebase
from bridge.printable import as_text
from bridge.reports.sources import recordings_in
from casebase import tables
from casebase.domain import recording as model
from casebase.domain.arrays import Floats
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.formats import casebase_file as store
from casebase.formats.inputs import user_path
from casebase.formats.recording import reader
from casebase.formats.recording.blocks import UnreadableRecording
from casebase.formats.recording.reader import SUFFIX, parse_recording, read_content
from casebase.models.casebase import CaseBase as StoredCaseBase
from casebase.models.pooled_cases import LOSS, WIN
from casebase.policies.pooled import evidence
from spring_cbr.calling import warn

SituationRow: TypeAlias = "Mapping[str, float] | pd.Series[float]"  # a column that it lacks is ignored

_warn_once = cache(warn)  # for what a table of each of many recordings would repeat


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

    def strategies(self) -> pd.DataFrame:
        return tables.stored_strategy_table(self._stored)

    def observations(self) -> pd.DataFrame:
        return tables.stored_observation_table(self._stored)

    def unit_weights(self) -> pd.DataFrame:
        return tables.unit_weight_table(self._stored)

    def matchups(self) -> pd.DataFrame:
        return tables.matchup_table(self._stored)

    def clusters(self) -> pd.DataFrame:
        return tables.cluster_table(self._stored)

    def repertoire(self) -> pd.DataFrame:
        return tables.repertoire_table(self._stored)

    def accuracy(self) -> pd.DataFrame:
        return tables.accuracy_table(self._stored)

    def mixture(self) -> pd.DataFrame:
        return tables.mixture_table(self._stored)

    def payoffs(self) -> pd.DataFrame:
        return tables.payoff_table(self._stored)

    def cases(self) -> pd.DataFrame:
        return self._cases.copy()

    def nearest(self, situation: SituationRow, count: int = evidence.NEIGHBOURS) -> pd.DataFrame:
        """The rows of `cases()` that `pooled` would retrieve, the nearest first, with `distance` and `weight`."""
        if not (isinstance(count, Integral) and count > 0):
            raise UserError(f"`count` is {count!r}. Give 1 or more.")
        found, distances = evidence.nearest_cases(
            self._stored.pooled_cases, *self._read(situation), count=count
        )
        return self._cases.take(found).assign(distance=distances, weight=evidence.weights_of(distances))

    def prospects(self, situation: SituationRow) -> pd.DataFrame:
        """Each strategy's prospect of a `win` and of a `loss`, and how many of the nearest `cases` played it."""
        pooled_cases, (here, frame) = self._stored.pooled_cases, self._read(situation)
        found, distances = evidence.nearest_cases(pooled_cases, here, frame)
        expected = evidence.pool(pooled_cases, here, found, evidence.weights_of(distances))
        played = [(pooled_cases.strategies[found] == number).sum() for number in range(len(expected))]
        columns = {"strategy": pooled_cases.names, "win": expected[:, WIN], "loss": expected[:, LOSS]}
        return pd.DataFrame(columns | {"cases": played})

    @cached_property
    def _cases(self) -> pd.DataFrame:
        return tables.case_table(self._stored)

    def _read(self, situation: SituationRow) -> tuple[Floats, int]:
        names, remedy = self._stored.situation_columns, "Give one row of `recording.situations(casebase)`"
        try:
            given = dict(situation)
            here, frame = np.array([float(given.get(name, "nan")) for name in names]), int(given["frame"])
        except (KeyError, TypeError, ValueError, OverflowError):
            raise UserError(
                f"a situation needs a `frame`, and one number for each column. {remedy}."
            ) from None
        if unknown := given.keys() - {*self._cases, "recording", "distance", "weight"}:
            raise UserError(
                f"this case base has no column {unknown.pop()!r}. {remedy}, or use {', '.join(names)}."
            )
        return here, min(max(frame, 0), np.iinfo(np.int32).max)


class Recording:
    def __init__(self, stored: model.Recording) -> None:
        self._stored = stored

    @property
    def stored(self) -> model.Recording:
        return self._stored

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
        """None if the recording was cut off, or if a policy failed, after which the outcome is no result."""
        ending = self._stored.ending
        return ending.outcome if ending and not ending.policy_failed else None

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

    def situations(self, casebase: CaseBase) -> pd.DataFrame:
        """A row for each observation, which the case base's `nearest` and `prospects` take."""
        return tables.situation_table(self._stored, self._judge(casebase))

    def units(self) -> pd.DataFrame:
        return tables.unit_table(self._stored)

    def deaths(self) -> pd.DataFrame:
        return tables.death_table(self._stored)

    def combat(self) -> pd.DataFrame:
        return tables.combat_table(self._stored)

    def decisions(self) -> pd.DataFrame:
        return tables.decision_table(self._stored)

    def prospects(self) -> pd.DataFrame:
        """A row for each strategy in each review. It has none if the policy recorded none."""
        return tables.prospect_table(self._stored)

    def changes(self) -> pd.DataFrame:
        return tables.change_table(self._stored)

    def cases(self) -> pd.DataFrame:
        return tables.cited_case_table(self._stored)

    def strategies(self) -> pd.DataFrame:
        return tables.strategy_table(self._stored)

    def players(self) -> pd.DataFrame:
        return tables.player_table(self._stored)

    def _judge(self, casebase: CaseBase | None) -> StoredCaseBase | None:
        if casebase is None:
            return None
        for notice in casebase.stored.check(self._stored.arena).splitlines():
            _warn_once(notice)
        return casebase.stored


def load_recording(path: str | Path) -> Recording:
    return Recording(reader.load_recording(user_path(path)))


def load_casebase(folder: str | Path | None = None) -> CaseBase:
    """Without a folder, the bundled game's shipped one. With "paper", the one that the policy `paper` has there."""
    found = loaded_casebase(folder) or store.SHIPPED
    return CaseBase(store.load_casebase(Path(found)) if isinstance(found, str) else found)


class Recordings(Mapping[str, Recording]):
    """Each by its path within the folder. Its tables are those of one recording, with a column `recording`."""

    def __init__(self, contents: dict[str, bytes], skipped: dict[str, str]) -> None:
        self._contents = contents  # kept packed, since thousands of unpacked matches would fill the memory
        self.skipped = skipped  # why each unreadable file is left out

    def __getitem__(self, name: str) -> Recording:
        return Recording(parse_recording(self._contents[name]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._contents)

    def __len__(self) -> int:
        return len(self._contents)

    def outcomes(self) -> pd.DataFrame:
        """A row for each match."""
        return self._stacked(Recording.outcomes)

    def observations(self, casebase: CaseBase | None = None) -> pd.DataFrame:
        return self._stacked(lambda recording: recording.observations(casebase))

    def opponent_model(self, casebase: CaseBase) -> pd.DataFrame:
        return self._stacked(lambda recording: recording.opponent_model(casebase))

    def situations(self, casebase: CaseBase) -> pd.DataFrame:
        return self._stacked(lambda recording: recording.situations(casebase))

    def units(self) -> pd.DataFrame:
        return self._stacked(Recording.units)

    def deaths(self) -> pd.DataFrame:
        return self._stacked(Recording.deaths)

    def combat(self) -> pd.DataFrame:
        return self._stacked(Recording.combat)

    def worth(self) -> pd.DataFrame:
        """A row for each unit type of each version of a game, with its damage and kills for its cost."""
        return tables.worth_table(self.combat())

    def decisions(self) -> pd.DataFrame:
        return self._stacked(Recording.decisions)

    def prospects(self) -> pd.DataFrame:
        return self._stacked(Recording.prospects)

    def changes(self) -> pd.DataFrame:
        return self._stacked(Recording.changes)

    def cases(self) -> pd.DataFrame:
        return self._stacked(Recording.cases)

    def strategies(self) -> pd.DataFrame:
        return self._stacked(Recording.strategies)

    def players(self) -> pd.DataFrame:
        return self._stacked(Recording.players)

    def _stacked(self, table_of: Callable[[Recording], pd.DataFrame]) -> pd.DataFrame:
        parts = {name: table_of(recording) for name, recording in self.items()}
        table = pd.concat(parts, names=["recording"]).reset_index("recording").reset_index(drop=True)
        return table.astype({"recording": pd.CategoricalDtype(list(self))})


def load_recordings(folder: str | Path) -> Recordings:
    """All in the folder and below it. A file that cannot be read is skipped, with a warning."""
    top, contents, skipped = user_path(folder), dict[str, bytes](), dict[str, str]()
    for path in recordings_in(top):
        name = as_text(path.relative_to(top))
        try:
            parse_recording(content := read_content(path))
            contents[name] = content
        except UnreadableRecording as error:
            skipped[name] = str(error)
            warn(f"Skipped {path}: {error}")
    if not contents:
        raise UserError(
            f"{top} is not a folder with a readable {SUFFIX} file. "
            "Name one that `collect`, `evaluate` or `train` filled, or use load_recording for one file."
        )
    return Recordings(contents, skipped)
