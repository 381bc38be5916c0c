"""Draws each grid with sample paths, beside its learning curves."""

import io
import math
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from casebase.calibration.grid import CELL_NAMES, EMPTY, GOAL, MINE, TREE, TURRET, WALL, Grid
from casebase.calibration.study import (
    METHOD_NAMES,
    PAPER_METHODS,
    WALKER_COUNTS,
    Condition,
    Table,
    draw_course,
    method_pilots,
    study_seed,
    weights_for,
)
from casebase.formats.settings import GridSettings

# The objects have the paper's colours.
_CELL_COLOURS = {EMPTY: "white", WALL: "black", GOAL: "grey", TREE: "#7cbf7c", TURRET: "#7a4a1e", MINE: "red"}
_METHOD_COLOURS = {"straightforward": "#e69f00", "situated": "#0060b0", "knn": "#cc79a7", "vote": "#444444"}


def draw_study(
    grids: Sequence[Grid], table: Table, published: Table | None, settings: GridSettings, seed: int
) -> bytes:
    """The figure as a PNG file's contents."""
    figure = Figure(figsize=(11, 1.75 * len(grids) + 0.9), layout="constrained")
    panels = figure.subplots(len(grids), 2, squeeze=False, width_ratios=(4, 1))
    for number, (course, curves) in enumerate(panels, 1):
        _draw_grid(course, grids[number - 1], number)
        condition = Condition(number, number, WALKER_COUNTS[-1])
        _draw_paths(course, grids, condition, table[condition].best_k, settings, seed)
        _draw_curves(curves, number, table, published)
    panels[-1][0].set_xlabel(f"row (paths: the first repetition with {WALKER_COUNTS[-1]} walkers)")
    panels[-1][1].set_xlabel("walkers observed")
    figure.legend(handles=_legend(published is not None), loc="outside lower center", ncols=10, fontsize=8)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=90)
    return image.getvalue()


def _draw_grid(axes: Axes, grid: Grid, number: int) -> None:
    """The grid lies on its side, with the goal at the right."""
    colours = {cell: to_rgb(colour) for cell, colour in _CELL_COLOURS.items()}
    pixels = [[colours[row[column]] for row in grid.rows] for column in range(grid.width)]
    axes.imshow(pixels, interpolation="nearest", aspect="auto")
    axes.set(yticks=[], ylabel=f"grid {number}")


def _draw_paths(
    axes: Axes, grids: Sequence[Grid], condition: Condition, best_k: int, settings: GridSettings, seed: int
) -> None:
    course = draw_course(grids, condition, study_seed(seed), repetition=0)
    pilots = method_pilots(course, weights_for(grids, settings), settings)
    for index, (method, colour) in enumerate(_METHOD_COLOURS.items()):
        walk = course.run(pilots[best_k if method == "knn" else method])
        # Side by side within a cell, so that a shared stretch shows every method.
        path = [column + 0.18 * (index - 1.5) for column in walk.columns]
        axes.plot(path, color=colour, linewidth=1.2)
        axes.plot(len(path) - 1, path[-1], "x" if walk.died else "o", color=colour)


def _draw_curves(axes: Axes, number: int, table: Table, published: Table | None) -> None:
    conditions = [Condition(number, number, walkers) for walkers in WALKER_COUNTS]
    for method, colour in _METHOD_COLOURS.items():
        scores = [table[condition].scores[method] for condition in conditions]
        errors = [score.deviation / math.sqrt(score.count) for score in scores]
        axes.errorbar(WALKER_COUNTS, [score.mean for score in scores], errors, color=colour, linewidth=1.2)
        if published and method in PAPER_METHODS:
            means = [published[condition].scores[method].mean for condition in conditions]
            axes.plot(WALKER_COUNTS, means, ":", color=colour, linewidth=1.2)
    axes.set(xscale="log", ylim=(0, 1), ylabel="fitness ± s.e.")
    axes.set_xticks(WALKER_COUNTS, [str(count) for count in WALKER_COUNTS])
    axes.minorticks_off()


def _legend(with_published: bool) -> list[Line2D | Patch]:
    handles: list[Line2D | Patch] = [
        Patch(color=_CELL_COLOURS[cell], label=CELL_NAMES[cell]) for cell in (TREE, TURRET, MINE, GOAL)
    ]
    handles += [
        Line2D([], [], color=colour, label=METHOD_NAMES[key]) for key, colour in _METHOD_COLOURS.items()
    ]
    handles.append(Line2D([], [], color="black", linestyle="", marker="x", label="death"))
    if with_published:
        handles.append(Line2D([], [], color="black", linestyle=":", label="published"))
    return handles
