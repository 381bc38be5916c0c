"""`spring-cbr grid`: the grid study."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.cli.output import print_json, print_table, say, show
from casebase.domain.errors import UserError
from casebase.formats.outputs import check_replaceable, starts_with
from casebase.formats.paths import user_path
from casebase.formats.storage import write_atomically

if TYPE_CHECKING:
    from casebase.calibration.grid import Grid
    from casebase.calibration.results import Table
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
    from bridge.content.grids import GRID_FILES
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
