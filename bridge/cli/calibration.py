"""`grid` and `calibrate`: the grid study, and the search for retrieval settings."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bridge.cli import options
from bridge.cli.output import print_json, print_table, progress, say, show
from casebase.formats.inputs import user_path

if TYPE_CHECKING:
    from casebase.calibration.grid import Grid
    from casebase.calibration.search import SearchResult

Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same results.")]
GridFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--grid", metavar="FILE", help="Your own grid. Give several to transfer from the last to the others."
    ),
]


def grid(
    repetitions: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="For every row. Default: the paper's 30, and 100 in transfer."),
    ] = None,
    seed: Seed = 0,
    grid_files: GridFiles = None,
    weights_file: Annotated[
        Path | None,
        typer.Option("--weights", metavar="FILE", help="Situated weights; they replace those in --settings."),
    ] = None,
    settings_file: Annotated[
        Path | None, typer.Option("--settings", metavar="FILE", help="A file that `calibrate` wrote.")
    ] = None,
    random_grids: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="Also check the orderings on N random grids.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the CSV files and the figure into this folder.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Run the grid study, and print its table beside the published one.

    Walkers cross an obstacle course by four methods, using cases from a few random walkers.
    No engine is needed, and no file is written without --out.

    \b
    Examples:
      spring-cbr grid --out grid-study
      spring-cbr grid --grid mine.txt --weights weights.txt --repetitions 300
    """
    from casebase.calibration.input_files import read_weights
    from casebase.calibration.report import GridStudy
    from casebase.formats.settings import load_settings

    grids, out = _read_grids(grid_files), out and user_path(out)
    settings = load_settings(settings_file and user_path(settings_file)).grid
    if weights_file:
        settings = replace(settings, weights=read_weights(user_path(weights_file)))
    study = GridStudy(grids, settings, seed, repetitions, random_grids, grids == _read_grids(None))
    with progress("random grids") as advance:
        report = study.run(out, advance)

    if as_json:
        print_json({"seed": seed, "mean_absolute_difference": report.difference, **report.records()})
    else:
        title, header, rows = report.results_table()
        show(title)
        print_table(header, rows)
        if report.difference is not None:
            show("", f"Mean absolute difference from the published means: {report.difference:.3f}")
            show("The grids are reconstructions, chosen to make this small.")
        for title, header, rows in report.claim_tables():
            show("", title)
            print_table(header, rows)
    if out:
        for path in report.write(out):
            say(f"Wrote {path}")
    else:
        say("Add --out DIR to write CSV files and a figure.")


def _read_grids(paths: list[Path] | None) -> "list[Grid]":
    """The user's grids, or else the bundled three."""
    from bridge.content.folders import GRID_FILES
    from casebase.calibration.grid import can_be_finished
    from casebase.calibration.input_files import read_grid

    grids = []
    for path in paths or GRID_FILES:
        grids.append(read_grid(user_path(path)))
        if not can_be_finished(grids[-1]):
            say(f"warning: no walker can reach the goal of {path}, so fitness stays below 1.")
    return grids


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
    seed: Seed = 0,
    as_json: options.Json = False,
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
    from casebase.calibration.search import calibrate_casebase, calibrate_grids
    from casebase.formats.casebase_file import load_casebase
    from casebase.formats.settings import save_settings, settings_to_update

    out = user_path(out)
    earlier = settings_to_update(out)
    searches: Mapping[str, SearchResult[Any]]
    with progress("settings") as advance:
        if casebase is None:
            found = calibrate_grids(_read_grids(grid_files), seed, repetitions, candidates, advance)
            searches, chosen = {"situated": found.situated, "knn": found.knn}, asdict(found.settings)
            settings = replace(earlier, grid=found.settings)
        else:
            search = calibrate_casebase(load_casebase(user_path(casebase)), seed, candidates, advance)
            searches, chosen = {"spring": search}, asdict(search.best)
            settings = replace(earlier, spring=search.best)
    if as_json:
        gains = {name: search.record() for name, search in searches.items()}
        print_json({"file": str(out), "settings": chosen, "searches": gains})
    else:
        _print_gains(searches, chosen)
    save_settings(settings, out)
    say(f"Wrote {out}. Use it with --settings.")


def _print_gains(searches: "Mapping[str, SearchResult[Any]]", chosen: Mapping[str, object]) -> None:
    rows = []
    for name, each in searches.items():
        scores = f"{each.baseline_score:.3f}", f"{each.held_out_score:.3f}", f"{each.gain:+.3f}"
        rows.append(
            [name, each.candidates, each.items, *scores, "{:+.3f} to {:+.3f}".format(*each.gain_interval)]
        )
    print_table(
        ["search", "candidates", "trials", "paper's settings", "held out", "gain", "95% interval"], rows
    )
    for name, search in searches.items():
        if search.gain <= 0:
            show(f"The {name} search gained nothing, so the paper's settings stay.")
    numbers = (f"{name} = {value:g}" for name, value in chosen.items() if isinstance(value, int | float))
    show(f"Chosen: {', '.join(numbers)}")
