"""`build`: from recordings to a stored case base. It plays no match, and `train` and `reproduce` end with it."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path

from bridge.engine.system import Notify
from bridge.match.advisers import resolved
from bridge.match.options import CaseBaseLike
from bridge.match.sessions import Callbacks
from bridge.match.steering import loaded_casebase
from casebase.domain.errors import UserError
from casebase.formats.casebase_file import FILE_NAME, check_destination, save_casebase
from casebase.formats.intake import Intake, list_files, take_in
from casebase.models.accuracy import Fit
from casebase.models.build import build_casebase, tells_strategies
from casebase.models.casebase import CaseBase
from casebase.models.extension import extend_casebase
from casebase.models.trust import fit_fitness_function
from casebase.paper.fitness import fit_paper_function

_FITS: dict[str, Fit] = {"cautious": fit_fitness_function, "paper": fit_paper_function}


def build(
    folders: Sequence[Path],
    out: Path,
    games: int | None,
    extend: CaseBaseLike | None,
    fitness: str | None,
    callbacks: Callbacks,
) -> tuple[CaseBase, Intake]:
    if games is not None and not (isinstance(games, Integral) and games > 0):
        raise UserError(f"--games is {games!r}. Give 1 or more, or leave it out to use them all.")
    fit = _fit(fitness, is_extension=extend is not None)
    check_destination(out)
    given, earlier = loaded_casebase(extend), None
    files, cache = list_files(folders, out / FILE_NAME), out / ".summaries"
    intake = take_in(files, cache, callbacks.on_progress)
    if given and intake.matches:
        earlier = resolved(given, intake.matches[0].arena)
        if intake.skipped:  # the case base's own game comes before the one that most recordings are of
            intake = replace(take_in(files, cache, like=earlier.arena), decoded=intake.decoded)
    for skipped in intake.skipped:
        callbacks.notify(f"Skipped {skipped.file}: {skipped.reason}")
    if (matches := intake.matches[:games]) and earlier:
        casebase = extend_casebase(earlier, matches)
        if casebase.arena.game != earlier.arena.game or earlier.patch(casebase.arena):
            callbacks.notify(
                f"Notice: the recordings are of another version of the game ({casebase.arena.game}) "
                "than the case base, whose cases are kept beside theirs"
            )
    else:
        casebase = build_casebase(matches, fit=fit)
        if not tells_strategies(matches):
            callbacks.notify(
                "Notice: no recording says which strategy was played, so this case base can judge a match but "
                "offers only plain AAI. Add a folder from `collect`."
            )
    store(casebase, out, callbacks.notify)
    return casebase, intake


def _fit(fitness: str | None, *, is_extension: bool) -> Fit:
    if fitness is not None and is_extension:
        raise UserError("--extend keeps the fitness of the case base that it extends. Leave out --fitness.")
    if (name := "cautious" if fitness is None else str(fitness).strip().casefold()) not in _FITS:
        raise UserError(f"--fitness is {fitness!r}. Use {' or '.join(_FITS)}.")
    return _FITS[name]


def store(casebase: CaseBase, out: Path, notify: Notify, *, with_strategies: bool = False) -> None:
    if aside := save_casebase(casebase, out, with_strategies=with_strategies):
        notify(f"{out} held a different case base, which is now in {aside}")
