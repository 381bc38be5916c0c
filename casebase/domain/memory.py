"""What a policy remembers from one match to the next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

MOST_PER_OPPONENT, MOST_ENCOUNTERS = 30, 600


@dataclass(frozen=True)
class Encounter:
    """One finished match."""

    game: str
    policy: str
    opponent: str
    outcome: str
    note: dict[str, Any]  # what the policy's `on_match_end` returned
    seed: int | None = (
        None  # so that `evaluate` can tell the matches that it measures; a policy is not given it
    )
    fingerprint: str = ""  # of an opponent that its name does not tell from others, such as a file


class Memory(Protocol):
    def encounters(self) -> tuple[Encounter, ...]:
        """The oldest first."""

    def keep(self, encounter: Encounter) -> None: ...


@dataclass(frozen=True)
class Snapshot:
    """A memory as it stood before one match of a batch. The batch passes what is `added` on to the next match."""

    held: tuple[Encounter, ...] = ()
    added: list[Encounter] = field(default_factory=list)

    def encounters(self) -> tuple[Encounter, ...]:
        return self.held

    def keep(self, encounter: Encounter) -> None:
        self.added.append(encounter)


def most_recent(encounters: Sequence[Encounter]) -> tuple[Encounter, ...]:
    """Those that a memory has room for."""
    seen, kept = Counter[tuple[str, str, str]](), []
    for each in reversed(encounters):
        seen[key := (each.game, each.policy, each.opponent)] += 1
        if seen[key] <= MOST_PER_OPPONENT:
            kept.append(each)
    return tuple(reversed(kept[:MOST_ENCOUNTERS]))
