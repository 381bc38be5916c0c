"""What a user may set for a match beside its game and its map."""

from dataclasses import dataclass

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Rules:
    """Each is empty where the game, the map or AAI decides."""

    roles: Pairs = ()  # each unit type's name, and its role
    modoptions: Pairs = ()
    starts: tuple[tuple[float, float], ...] = ()
    aai_config: str = ""  # the checked file's text
    opponent_bonus: float = 0.0  # percent of the income

    @property
    def bonus_mark(self) -> str:
        """Follows the opponent's name, so that such a match is not mistaken for one on equal terms."""
        return f" with a bonus of {self.opponent_bonus:g}%" if self.opponent_bonus else ""
