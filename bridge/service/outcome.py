"""How a match ended, from the shim's messages alone. A lobby's match has no referee and no log to read."""

from casebase.domain.arena import Arena
from casebase.domain.observations import Observations
from casebase.domain.outcomes import Outcome

# `released` is not among them: the engine also releases a bot when it crashes, or when its host leaves.
_STATED = {
    "win": Outcome.WIN,
    "loss": Outcome.LOSS,
    "draw": Outcome.DRAW,
    "timeout": Outcome.TIMEOUT,
    "team_died": Outcome.LOSS,
}


def stated_outcome(result: str | None) -> Outcome | None:
    return _STATED.get(result or "")


class CommanderWatch:
    """The side that was seen without a commander while the other still had one has lost."""

    def __init__(self, arena: Arena) -> None:
        self.outcome: Outcome | None = None
        self._is_commander = arena.is_commander
        # In some games a side never has one, and that is no defeat.
        self._both_had_one = False

    def see(self, observation: Observations) -> None:
        units = observation.units
        led = set(units["side"][self._is_commander[units["type"] - 1]].tolist())
        if len(led) == 2:
            self._both_had_one, self.outcome = True, None
        elif led and self._both_had_one and self.outcome is None:
            self.outcome = Outcome.WIN if 0 in led else Outcome.LOSS
