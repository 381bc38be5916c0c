"""Who hurt and killed whom in a match. Sides are those of the observations, and types are their ids."""

from typing import NamedTuple

NO_KILLER = 0  # in place of a type


class Death(NamedTuple):
    frame: int
    unit: int
    type: int
    side: int
    built: int  # percent
    killer_type: int
    killer_side: int
    team: int | None = None  # its owner, which an earlier release did not record


class Harm(NamedTuple):
    """All that one side's units of one type did to the enemy's of another."""

    side: int
    type: int
    victim_type: int
    damage: int  # hit points, without what went beyond a victim's last


class Combat(NamedTuple):
    deaths: list[Death]
    harms: list[Harm]
