"""The paper's Figure 3: fitness over time, for each of the three goals."""

import io
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from bridge.reproduction.rows import Course
from casebase.domain.outcomes import Goal
from casebase.features.fitness import TIE_BAND

_COLOURS = {Goal.WIN: "#0060b0", Goal.LOSE: "#c0392b", Goal.TIE: "#207040"}


def typical(courses: Sequence[Course]) -> Course:
    """The tie of median length. For another goal, the match of median length among those that met it, if any did."""
    if courses[0].match.tie_minutes is not None:
        ranked = sorted(courses, key=lambda course: course.match.tie_minutes or 0)
    else:
        met = [course for course in courses if course.match.achieved]
        ranked = sorted(met or courses, key=lambda course: course.match.frames)
    return ranked[len(ranked) // 2]


def draw_courses(courses: Mapping[Goal, Sequence[Course]]) -> bytes:
    """A PNG file's contents. The paper shows only a typical match; here all the others lie behind it."""
    figure = Figure(figsize=(11, 3.6), layout="constrained")
    panels = figure.subplots(1, len(courses), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (goal, matches) in zip(panels, courses.items(), strict=True):
        axes.axhspan(-TIE_BAND, TIE_BAND, color="#f3e9c6", label=f"within {TIE_BAND:g} of a tie")
        lines = [axes.plot(each.minutes, each.fitness, color="#a0a0a0", linewidth=0.6)[0] for each in matches]
        lines[0].set_label(f"each of {len(matches)} matches")
        shown = typical(matches)
        axes.plot(shown.minutes, shown.fitness, color=_COLOURS[goal], linewidth=2, label="a typical one")
        axes.set(title=f"Goal: {goal}", xlabel="game minutes")
        axes.margins(x=0)
        axes.legend(loc="upper right", fontsize=8)
    panels[0].set_ylabel("fitness")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=90)
    return image.getvalue()
