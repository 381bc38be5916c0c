"""What `train` found out about its strategies, as a case base keeps it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Standing:
    """How strong the mixture was at one point of the training."""

    matches: int
    payoffs: dict[str, float]  # against default AAI and each outside opponent, from -1 to 1


@dataclass(frozen=True)
class League:
    players: list[str]  # the strategies that play to win, and the outside opponents
    payoffs: list[list[float]]  # the row's against the column's, from -1 to 1
    meetings: list[list[int]]  # the matches behind each
    mixture: dict[str, float]  # how often to open with each strategy
    best_single: str  # the strategy for whoever may play only one
    standings: list[Standing]
