"""`spring-cbr calibrate`: the search for retrieval settings."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bridge.cli.grid import GridFiles, load_grids
from bridge.cli.output import print_json, print_table, say, show
from casebase.formats.paths import user_path

if TYPE_CHECKING:
    from casebase.calibration.search import SearchResult


def calibrate(
    casebase: Annotated[
        Path | None,
        typer.Argument(metavar="[CASEBASE]", help="A case base's folder. Without one, the grids."),
    ] = None,
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The settings file. If it exists, its other section is kept."),
    ] = Path("settings.toml"),
    grid_files: GridFiles = None,
    repetitions: Annotated[
        int, typer.Option(min=1, metavar="N", help="Trials for each row of the grid study.")
    ] = 40,
    candidates: Annotated[int, typer.Option(min=1, metavar="N", help="How many settings to try.")] = 40,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same results.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Search for better retrieval settings by cross-validation, and write them to a file.

    On grids, it searches the situated weights, the window step and k. On a case base, it searches
    the feature weights, N and M of the policy `paper`. The gain over the papers' settings is measured on
    trials or games that had no say in the choice.

    \b
    Example:
      spring-cbr calibrate --out tuned.toml
      spring-cbr grid --settings tuned.toml
      spring-cbr calibrate my-casebase --out tuned.toml
      spring-cbr play --policy paper --casebase my-casebase --settings tuned.toml
    """
    from casebase.calibration.grid_search import calibrate_grids
    from casebase.calibration.spring_search import calibrate_casebase
    from casebase.formats.casebase_file import load_casebase
    from casebase.formats.settings import save_settings, settings_to_update

    out = user_path(out)
    earlier = settings_to_update(out)
    if casebase is None:
        found = calibrate_grids(load_grids(grid_files), seed, repetitions, candidates, _show_progress)
        _print_gains({"situated": found.situated, "knn": found.knn}, asdict(found.settings), out, as_json)
        save_settings(replace(earlier, grid=found.settings), out)
    else:
        search = calibrate_casebase(load_casebase(user_path(casebase)), seed, candidates, _show_progress)
        _print_gains({"spring": search}, asdict(search.best), out, as_json)
        save_settings(replace(earlier, spring=search.best), out)
    say(f"Wrote {out}. Use it with --settings.")


def _show_progress(done: int, total: int) -> None:
    if done % 10 == 0 or done == total:
        say(f"{done} of {total} settings scored")


def _print_gains(
    searches: "Mapping[str, SearchResult[Any]]", chosen: Mapping[str, object], out: Path, as_json: bool
) -> None:
    if as_json:
        gains = {name: _gain_record(search) for name, search in searches.items()}
        print_json({"file": str(out), "settings": chosen, "searches": gains})
        return
    print_table(
        ["search", "candidates", "trials", "paper's settings", "held out", "gain", "95% interval"],
        [
            [
                name,
                search.candidates,
                search.items,
                f"{search.baseline_score:.3f}",
                f"{search.held_out_score:.3f}",
                f"{search.gain:+.3f}",
                "{:+.3f} to {:+.3f}".format(*search.gain_interval),
            ]
            for name, search in searches.items()
        ],
    )
    for name, search in searches.items():
        if search.gain <= 0:
            show(f"The {name} search gained nothing, so the paper's settings stay.")
    numbers = (f"{name} = {value:g}" for name, value in chosen.items() if isinstance(value, int | float))
    show(f"Chosen: {', '.join(numbers)}")


def _gain_record(search: "SearchResult[Any]") -> dict[str, object]:
    return {
        "candidates": search.candidates,
        "trials": search.items,
        "baseline": search.baseline_score,
        "held_out": search.held_out_score,
        "gain": search.gain,
        "interval": search.gain_interval,
    }
