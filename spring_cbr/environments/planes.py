"""The field as a stack of square images, for networks that convolve. Rows run south, and columns east."""

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from PIL import Image

from bridge.content.relief import Relief
from casebase.domain.arena import Arena
from casebase.domain.errors import UserError
from casebase.domain.observations import ELMOS_PER_SQUARE
from casebase.features.summary import OWN
from casebase.policies.base import Situation
from spring_cbr.environments.senses import GROUPS, LARGEST, group_worths

_OF_A_SIDE = (*GROUPS, "commander")
PLANES = (*(f"{side}_{name}" for side in ("own", "enemy") for name in _OF_A_SIDE), "metal", "height", "sight")

_USUAL_SIDE, _LARGEST_SIDE = 32, 256
_HEIGHT_UNIT = 256  # elmos


class Planes:
    def __init__(self, side: bool | int) -> None:
        if not (isinstance(side, int | np.integer) and 0 <= int(side) <= _LARGEST_SIDE):
            raise UserError(
                f"planes is {side!r}. Give True, False, or a number of cells up to {_LARGEST_SIDE}."
            )
        self.side = _USUAL_SIDE if side is True else int(side)
        self._ground = np.zeros((2, self.side, self.side), np.float32)

    def space(self) -> spaces.Box:
        is_share = [name.endswith(("commander", "metal", "sight")) for name in PLANES]
        bounds = np.where(np.equal(PLANES, "height"), -LARGEST, 0), np.where(is_share, 1, LARGEST)
        low, high = (
            np.tile(each[:, None, None], (self.side, self.side)).astype(np.float32) for each in bounds
        )
        return spaces.Box(low, high)

    def set_ground(self, relief: Relief) -> None:
        metal, heights = (
            np.asarray(
                Image.fromarray(each.astype(np.float32)).resize((self.side,) * 2, Image.Resampling.BOX)
            )
            for each in (relief.richness, relief.heights)
        )
        self._ground = np.array([metal / (metal.max() or 1), heights / _HEIGHT_UNIT])

    def observe(self, arena: Arena, situation: Situation) -> NDArray[np.float32]:
        armies, sight = (
            np.zeros((2, self.side, self.side, len(_OF_A_SIDE))),
            np.zeros((1, self.side, self.side)),
        )
        if situation.observation is not None:
            units, cell = situation.observation.units, np.array([arena.height, arena.width]) / self.side
            kinds, places = (
                units["type"] - 1,
                np.column_stack([units["z"], units["x"]]) * float(ELMOS_PER_SQUARE),
            )
            worths = group_worths(arena.packed)[kinds] * units["built"][:, None]
            health = arena.is_commander[kinds] * units["health"] / 100
            rows, columns = (places // cell).astype(int).T
            np.add.at(armies, (units["side"], rows, columns), np.column_stack([worths, health]))
            armies[..., -1] = armies[..., -1].clip(max=1)
            south, east = (np.arange(self.side) + 0.5) * cell[:, None]
            watches = (units["side"] == OWN) & (units["built"] == 1)
            for kind, (z, x) in zip(kinds[watches], places[watches], strict=True):
                sight[0, np.hypot(south[:, None] - z, east - x) <= arena.unit_types[kind].sight] = 1
            sight[0, rows[watches], columns[watches]] = 1
        stacked = np.concatenate([*armies.transpose(0, 3, 1, 2), self._ground, sight])
        return stacked.clip(-LARGEST, LARGEST).astype(np.float32)
