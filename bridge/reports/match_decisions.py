"""The data of a match's decisions: what each changed, the army that followed, and the games that it cited."""

from collections import Counter
from typing import Any

import pandas as pd

from bridge.reports.casebase_page import game_curve
from bridge.reports.page import records
from casebase import tables
from casebase.domain.parameters import PARAMETERS, parameter_named
from casebase.domain.recording import Recording
from casebase.models.casebase import CaseBase
from casebase.tables.armies import armies


def decision_data(recording: Recording, casebase: CaseBase) -> dict[str, Any]:
    decisions, cases = tables.decision_table(recording), tables.cited_case_table(recording)
    is_adjustment = decisions["adjusts"].notna()
    cases["stored"] = _stored_games(cases, casebase)
    names = dict.fromkeys([*PARAMETERS, *(name for made in recording.decisions for name in made.changed)])
    return {
        "decisions": records(decisions[~is_adjustment]),
        # As arrays, because a policy may change every parameter at every observation.
        "adjustments": _arrays_by(
            "adjusts", decisions[is_adjustment][["adjusts", "decision", "frame", "reason"]]
        ),
        "changes": _arrays_by("decision", tables.change_table(recording).drop(columns="frame")),
        "cases": _arrays_by("decision", cases.drop(columns="digest")),
        "armies": {
            number: [[kind.title, count, kind in army.asked] for kind, count in army.begun.most_common()]
            for number, army in armies(recording).items()
            if army.begun
        },
        "games": {
            game: vars(casebase.matches[game]) | {"points": game_curve(casebase, game)}
            for game in cases["stored"].dropna().unique().tolist()
        },
        "parameters": {
            each.name: [each.low, each.high, each.meaning]
            for each in filter(None, map(parameter_named, names))
        },
    }


def _stored_games(cases: pd.DataFrame, casebase: CaseBase) -> "pd.Series[int]":
    """Each case's game in the case base, if it is there. A case without a digest needs a name that no other has."""
    digests = {match.digest: game for game, match in enumerate(casebase.matches)}
    uses = Counter(match.name for match in casebase.matches)
    names = {match.name: game for game, match in enumerate(casebase.matches) if uses[match.name] == 1}
    return (
        cases["digest"].map(digests).where(cases["digest"].notna(), cases["game"].map(names)).astype("Int64")
    )


def _arrays_by(key: str, table: pd.DataFrame) -> dict[int, list[list[Any]]]:
    grouped: dict[int, list[list[Any]]] = {}
    for row in records(table):
        grouped.setdefault(row.pop(key), []).append(list(row.values()))
    return grouped
