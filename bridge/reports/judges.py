"""Which case base gives a recorded match its fitness, on a page or in a table."""

from pathlib import Path

from bridge.match.steering import loaded_casebase
from casebase.domain.recording import Recording
from casebase.formats.casebase_file import (
    BUNDLED,
    FILE_NAME,
    SHIPPED,
    SHIPPED_PAPER,
    load_casebase,
    shipped_for,
)
from casebase.models.casebase import CaseBase


class Judges:
    """The user's case base comes first, then a shipped one that the match cites, and then that of its batch."""

    def __init__(self, given: Path | None, of_the_batch: CaseBase | str = SHIPPED) -> None:
        self._given, self._of_the_batch = loaded_casebase(given), of_the_batch

    @property
    def fingerprint(self) -> str:
        return repr([getattr(each, "fingerprint", each) for each in (self._given, self._of_the_batch)])

    def of(self, recording: Recording) -> CaseBase:
        """It may be of another game, which `casebase_for` tells."""
        judge = self._given or (SHIPPED_PAPER if _cites_the_papers(recording) else self._of_the_batch)
        if isinstance(judge, str):
            return shipped_for(recording.arena, judge) or load_casebase(BUNDLED)
        return judge


def _cites_the_papers(recording: Recording) -> bool:
    """By its decisions and not by its policy's name, since a user's variant has any name."""
    cited = {str(case.get("digest")) for decision in recording.decisions for case in decision.cases}
    papers = shipped_for(recording.arena, SHIPPED_PAPER) if cited else None
    return papers is not None and cited <= {match.digest for match in papers.matches}


def stored_judge(batch: Path, whereabouts: str | None) -> CaseBase | str:
    """The case base that a batch's result names, if it is still there."""
    if whereabouts == SHIPPED_PAPER:
        return SHIPPED_PAPER
    is_there = whereabouts not in (None, "", SHIPPED) and (batch / str(whereabouts) / FILE_NAME).is_file()
    return load_casebase(batch / str(whereabouts)) if is_there else SHIPPED


def casebase_for(recording: Recording, casebase: CaseBase) -> tuple[CaseBase | None, list[str]]:
    """The case base if it can judge this match; otherwise None. Also any notice about it."""
    arena = recording.arena
    if recording.sides > 2:
        return None, [
            f"Fitness compares two sides, so for a match of {recording.sides} it is left out, "
            "with the features and the opponent model."
        ]
    if casebase.can_judge(arena):
        notices = []
        if arena.map not in casebase.maps:
            notices.append(f"The case base has not seen {arena.map}, so its fitness is less sure there.")
        if changed := len(casebase.patch(arena)):
            notices.append(
                f"The game has changed in {changed} of its unit types since the case base was built, "
                "so its fitness is less sure."
            )
        return casebase, notices
    return None, [
        f"The case base was built from {casebase.arena.game}, whose units differ from those of {arena.game}, "
        "so fitness, features and the opponent model are left out. Pass --casebase with one for this game."
    ]
