"""Recording matches, building a case base from them, and the paper's experiment, which does both."""

from collections.abc import Sequence
from dataclasses import fields
from numbers import Integral
from typing import TYPE_CHECKING

from bridge.batches import collection
from bridge.batches.executors import Resources
from bridge.batches.schedules import plan_collection
from bridge.matches.options import SINGLE_MATCH_OPTIONS, MatchOptions, PathLike, PolicyLike
from bridge.matches.steering import loaded_casebase
from bridge.reproduction import REPRODUCTION_GAMES, REPRODUCTION_OPTIONS
from casebase.domain.errors import UserError
from casebase.formats.casebase_file import BUNDLED, FILE_NAME, check_destination, save_casebase, shipped_for
from casebase.formats.intake import list_files, take_in
from casebase.formats.paths import user_path
from casebase.models.build import build_casebase
from casebase.models.extension import extend_casebase
from spring_cbr.data import CaseBase, load_casebase
from spring_cbr.matches import keywords, listed
from spring_cbr.notices import warn

if TYPE_CHECKING:
    from bridge.reproduction.run import ReproductionResult


@keywords(without=("memory", *SINGLE_MATCH_OPTIONS))
def collect(
    folder: PathLike,
    *,
    games: int = 200,
    strategies: str | None = None,
    policy: "PolicyLike | None" = None,
    opponent: "PolicyLike | None" = None,
    maps: Sequence[PathLike] = (),
    options: MatchOptions,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> collection.Collected:
    """Plays `games` matches, and keeps a recording of each in `folder`. It resumes from that folder."""
    specs = plan_collection(
        options, games, strategies, [str(each) for each in listed(maps)], policy, opponent
    )
    return collection.collect(user_path(folder), specs, Resources(jobs, scheduler), warn, lambda *_: None)


def build(
    folders: PathLike | Sequence[PathLike],
    out: PathLike = "my-casebase",
    *,
    games: int | None = None,
    extend: PathLike | CaseBase | None = None,
) -> CaseBase:
    """Writes a case base to the folder `out`, from all the recordings or the first `games`. It needs no engine.

    With `extend`, the matches are added to that case base, or to the game's own if it is "shipped".
    """
    if games is not None and not (isinstance(games, Integral) and games > 0):
        raise UserError(f"games is {games!r}. Give 1 or more, or leave it out to use them all.")
    out = user_path(out)
    check_destination(out)
    files = list_files([user_path(folder) for folder in listed(folders)], out / FILE_NAME)
    intake = take_in(files, out / ".summaries")
    for skipped in intake.skipped:
        warn(f"Skipped {skipped.file}: {skipped.reason}")
    matches = intake.matches[:games]
    if extend == "shipped" and matches:
        extend = shipped_for(matches[0].arena.game) or BUNDLED
    if extend is not None and matches:
        save_casebase(extend_casebase(loaded_casebase(extend), matches), out)
    else:
        save_casebase(build_casebase(matches), out)
    return load_casebase(out)


@keywords(without={each.name for each in fields(MatchOptions)} - {*REPRODUCTION_OPTIONS})
def reproduce(
    folder: PathLike,
    *,
    games: int = REPRODUCTION_GAMES,
    trials: int | None = None,
    options: MatchOptions,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "ReproductionResult":
    """Builds a case base from `games` matches as the paper did, and plays `trials` for each goal and policy."""
    from bridge.reproduction import run  # it loads Matplotlib, which nothing else here needs

    return run.reproduce(
        run.Reproduction(options, games, trials),
        user_path(folder),
        Resources(jobs, scheduler),
        warn,
        lambda *_: None,
    )
