"""`grid` and `calibrate`: the grid study, and the search for retrieval settings."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bridge.cli.output import print_json, print_table, say, show
from casebase.domain.errors import UserError
from casebase.formats.inputs import user_path
from casebase.formats.storage import check_replaceable, starts_with, write_atomically

if TYPE_CHECKING:
    from casebase.calibration.grid import Grid
    from casebase.calibration.results import Table
    from casebase.calibration.search import SearchResult
    from casebase.calibration.survey import Finding
    from casebase.formats.settings import GridSettings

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
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same results.")] = 0,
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
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Run the grid study, and print its table beside the published one.

    Walkers cross an obstacle course by four methods, using cases from a few random walkers.
    No engine is needed, and no file is written without --out.

    \b
    Examples:
      spring-cbr grid --out grid-study
      spring-cbr grid --grid mine.txt --weights weights.txt --repetitions 300
    """
    from casebase.calibration.published import PUBLISHED
    from casebase.calibration.records import as_csv, comparison_records, finding_records, row_records
    from casebase.calibration.results import mean_absolute_difference
    from casebase.calibration.study import run_study, weights_for
    from casebase.calibration.weights_file import read_weights
    from casebase.formats.settings import load_settings

    grids = load_grids(grid_files)
    settings = load_settings(user_path(settings_file) if settings_file else None).grid
    if weights_file:
        settings = replace(settings, weights=read_weights(user_path(weights_file)))
    # Every mistake in the input should surface before the long part.
    weights_for(grids, settings)
    if random_grids:
        _check_fits_random_grids(settings)
    if out:
        out = user_path(out)
        _prepare_folder(out, with_orderings=bool(random_grids))

    table = run_study(grids, settings, seed, repetitions)
    published = PUBLISHED if grids == load_grids(None) else None
    difference = mean_absolute_difference(table, published) if published else None
    findings = _survey(random_grids, settings, seed, repetitions) if random_grids else []
    records = {
        "rows": row_records(table, published, settings.k),
        "comparisons": comparison_records(table, published),
        "orderings": finding_records(findings),
    }

    if as_json:
        print_json({"seed": seed, "mean_absolute_difference": difference, **records})
    else:
        _print_report(table, published, difference, findings, settings.k)

    if out is None:
        say("Add --out DIR to write CSV files and a figure.")
        return
    from casebase.calibration.figure import draw_study

    files = {f"grid-{name}.csv": as_csv(rows).encode() for name, rows in records.items() if rows}
    files["grid-study.png"] = draw_study(grids, table, published, settings, seed)
    for name, content in files.items():
        write_atomically(out / name, content)
        say(f"Wrote {out / name}")


def load_grids(paths: list[Path] | None) -> "list[Grid]":
    """The user's grids, or else the bundled three."""
    from bridge.content.folders import GRID_FILES
    from casebase.calibration.grid_file import read_grid
    from casebase.calibration.simulator import can_be_finished

    grids = []
    for path in paths or GRID_FILES:
        grids.append(read_grid(user_path(path)))
        if not can_be_finished(grids[-1]):
            say(f"warning: no walker can reach the goal of {path}, so fitness stays below 1.")
    return grids


def _check_fits_random_grids(settings: "GridSettings") -> None:
    from casebase.calibration.grid_generator import WIDTH

    if settings.weights and len(settings.weights[0]) != WIDTH:
        raise UserError(f"random grids are {WIDTH} cells wide, unlike your weights. Drop --random-grids.")


def _survey(count: int, settings: "GridSettings", seed: int, repetitions: int | None) -> "list[Finding]":
    from casebase.calibration.grid_generator import random_grid
    from casebase.calibration.survey import findings, survey_tables

    grids = [random_grid(f"survey {seed} {number}") for number in range(count)]
    tables = []
    for table in survey_tables(grids, settings, seed, repetitions):
        tables.append(table)
        if len(tables) % 5 == 0:
            say(f"{len(tables)} of {count} random grids")
    return findings(tables)


def _print_report(
    table: "Table", published: "Table | None", difference: float | None, findings: "list[Finding]", k: int
) -> None:
    from casebase.calibration.report import confidence_tables, findings_table, results_table

    first = results_table(table, published, k)
    show(first.title)
    print_table(first.header, first.rows)
    if difference is not None:
        show("", f"Mean absolute difference from the published means: {difference:.3f}")
        show("The grids are reconstructions, chosen to make this small.")
    for title, header, rows in [
        *confidence_tables(table, published),
        *([findings_table(findings)] if findings else []),
    ]:
        show("", title)
        print_table(header, rows)


def _is_a_figure(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(100)
    return head.startswith(b"\x89PNG") and b"Matplotlib" in head


def _prepare_folder(folder: Path, *, with_orderings: bool) -> None:
    check_replaceable(folder / "grid-study.png", "the study's figure", _is_a_figure)
    headings = {"rows": b"train,test,walkers,", "comparisons": b"claim,grids,walkers,"}
    if with_orderings:
        headings["orderings"] = b"claim,walkers,methods,"
    for name, heading in headings.items():
        check_replaceable(folder / f"grid-{name}.csv", "a table of the study", starts_with(heading))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"cannot write into the folder {folder}: {error.strerror}. Name another folder with --out."
        ) from None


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
