"""Checks a match's options, and turns them into its specification."""

from numbers import Integral

from bridge.matches.opponents import opponents
from bridge.matches.options import MatchOptions
from bridge.matches.seats import Human
from bridge.matches.spec import Field, MatchSpec, duel
from bridge.matches.start import UNLIMITED_SPEED
from bridge.matches.steering import data_folders, steered
from casebase.domain.errors import UserError
from casebase.formats.paths import user_path
from casebase.strategies.aai_config import read_aai_config

LONGEST_MINUTES = 1440
_SLOWEST_SPEED = 0.1


def checked_field(options: MatchOptions) -> Field:
    if not 0 < options.max_minutes <= LONGEST_MINUTES:
        raise UserError(
            f"--max-minutes is {options.max_minutes:g}. Give game minutes above 0, up to {LONGEST_MINUTES}."
        )
    return Field(
        str(options.game),
        str(options.map),
        data_folders(options),
        float(options.max_minutes),
        None if options.aai_config is None else read_aai_config(user_path(options.aai_config)),
    )


def factions(options: MatchOptions) -> tuple[str | None, str | None]:
    return options.side, options.opponent_side


def plan_match(options: MatchOptions, *, human: bool = False) -> MatchSpec:
    if human and options.opponent != "aai":
        raise UserError("--human makes you the opponent. Leave out --opponent.")
    if options.team not in (0, 1):
        raise UserError(
            f"--team is {options.team!r}. Give 0 or 1, for the first or the second start position."
        )
    if not isinstance(options.seed, Integral):
        raise UserError(f"--seed is {options.seed!r}. Give a whole number.")
    if options.speed is not None and not options.speed >= _SLOWEST_SPEED:
        raise UserError(f"--speed is {options.speed}. Give {_SLOWEST_SPEED} or more, or leave it out.")
    field, seed = checked_field(options), int(options.seed)
    theirs = opponents(options, field)(seed)
    speed = options.speed and min(options.speed, UNLIMITED_SPEED)
    return duel(
        seed,
        field,
        steered(options),
        Human() if human else theirs,
        int(options.team),
        factions(options),
        speed,
    )
