"""Finds the matches that are one and the same until a switch of strategy, since they show what it caused."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from casebase.features.summary import OWN
from casebase.features.training_match import TrainingMatch


def switch_frames(match: TrainingMatch) -> list[int]:
    """Of the observer's side. The opening is no switch."""
    return [each.first_frame for each in match.sides[OWN].periods if each.first_frame > 0]


def find_controls(matches: Sequence[TrainingMatch]) -> dict[int, int]:
    """For each *branch*, a match with one switch, its *control*: the match that went on without. Both by place."""
    steady = defaultdict[tuple[int | None, str], list[int]](list)
    for place, match in enumerate(matches):
        if not (match.is_trial or switch_frames(match)):
            steady[match.seed, match.arena.map].append(place)
    return {
        place: control
        for place, match in enumerate(matches)
        if len(frames := switch_frames(match)) == 1 and not match.is_trial
        for control in steady.get((match.seed, match.arena.map), ())
        if _agree_before(match, matches[control], frames[0])
    }


def _agree_before(branch: TrainingMatch, control: TrainingMatch, frame: int) -> bool:
    shared = int(branch.summary.frames.searchsorted(frame))
    return (
        1 < shared < min(len(branch.summary), len(control.summary))
        and branch.sides[OWN].periods[:-1] == control.sides[OWN].periods
        and all(
            np.array_equal(getattr(branch.summary, part)[:shared], getattr(control.summary, part)[:shared])
            for part in ("counts", "unfinished", "economy")
        )
    )
