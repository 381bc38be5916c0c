"""What observer.lua prints during a replay."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A view is 2 for a unit in sight, 1 for one that is only on radar, and else 0.
_UNIT_COLUMNS = ("id", "type", "team", "health", "built", "x", "z", "neutral", "our_view", "their_view")
SEEN_UNIT = np.dtype([(name, np.int32) for name in _UNIT_COLUMNS])
IN_SIGHT, ON_RADAR = 2, 1


class Team(NamedTuple):
    ally: int
    handicap: float
    faction: str


class SeenType(NamedTuple):
    name: str
    metal: int
    energy: int
    health: int


@dataclass(frozen=True)
class Scene:
    frame: int
    units: NDArray[np.void]  # of SEEN_UNIT, by id
    resources: dict[int, NDArray[np.float32]]  # by team: [income or stock, metal or energy]


@dataclass
class Transcript:
    types: list[SeenType] = field(default_factory=list)
    teams: dict[int, Team] = field(default_factory=dict)
    scenes: list[Scene] = field(default_factory=list)
    last: Scene | None = None  # at the game's end
    winners: list[int] | None = None  # ally teams; None if the game never ended
    _units: list[str] = field(default_factory=list)
    _resources: dict[int, NDArray[np.float32]] = field(default_factory=dict)

    def take(self, kind: str, text: str) -> None:
        fields = text.split()
        match kind:
            case "type":
                # The game's rules may be loaded anew in mid-match, and the observer with them.
                self.types[int(fields[0]) - 1 :] = [SeenType(" ".join(fields[4:]), *map(int, fields[1:4]))]
            case "team":
                handicap = float(_floats(fields[2:6])[0])
                self.teams[int(fields[0])] = Team(int(fields[1]), handicap, " ".join(fields[6:]))
            case "units":
                self._units += fields
            case "resources":
                self._resources[int(fields[0])] = _floats(fields[1:]).reshape(2, 2)
            case "observation":
                self.scenes.append(self._scene(int(text)))
            case "last":
                self.last = self._scene(int(text))
            case "winners":
                self.winners = list(map(int, fields))

    def _scene(self, frame: int) -> Scene:
        scene = Scene(
            frame, np.sort(np.array(self._units, np.int32).view(SEEN_UNIT), order="id"), self._resources
        )
        self._units, self._resources = [], {}
        return scene


def _floats(their_bytes: list[str]) -> NDArray[np.float32]:
    return np.frombuffer(bytes(map(int, their_bytes)), np.float32)
