"""The field from above, for `render`."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from casebase.domain.arena import Arena
from casebase.domain.clock import clock_time
from casebase.domain.observations import ELMOS_PER_SQUARE
from casebase.policies.base import Situation

SIDE = 512  # pixels, for any map, so that the frames of a video or of a vector of environments fit together
COLOURS = (86, 180, 233), (230, 159, 0)  # ours and the enemy's
_MARGIN, _GROUND = (12, 14, 16), (38, 46, 40)


def picture(arena: Arena, situation: Situation) -> NDArray[np.uint8]:
    """Buildings are squares and other units discs, larger if dearer, and hollow until they are finished."""
    image = Image.new("RGB", (SIDE, SIDE), _MARGIN)
    pen, scale = ImageDraw.Draw(image), SIDE / max(arena.width, arena.height)
    left, top = (SIDE - scale * arena.width) / 2, (SIDE - scale * arena.height) / 2
    pen.rectangle((left, top, SIDE - left, SIDE - top), _GROUND)
    for unit in () if situation.observation is None else situation.observation.units:
        kind, colour = arena.unit_types[unit["type"] - 1], COLOURS[unit["side"]]
        is_commander = kind.id in arena.commanders
        radius = 8 if is_commander else min(2 + 4 * (kind.cost / arena.factory_cost) ** 0.5, 7)
        x, y = (edge + scale * ELMOS_PER_SQUARE * int(unit[axis]) for edge, axis in ((left, "x"), (top, "z")))
        (pen.rectangle if kind.motion == "static" else pen.ellipse)(
            (x - radius, y - radius, x + radius, y + radius),
            colour if unit["built"] else None,
            "white" if is_commander else colour,
        )
    pen.text((8, 6), clock_time(situation.frame), "white", font_size=16)
    return np.array(image)
