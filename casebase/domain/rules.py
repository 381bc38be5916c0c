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
