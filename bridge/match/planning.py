"""From a command's options to its scenario, and to the specification of a single match."""

from collections.abc import Sequence
from numbers import Integral

from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP
from bridge.engine.engines import SPRING, chosen_engine
from bridge.match.options import (
    DEFAULT_MINUTES,
    EngineOptions,
    LimitOptions,
    MatchOptions,
    MockOptions,
    PathLike,
    PlayOptions,
    PolicyLike,
    RulesOptions,
    ScenarioOptions,
    TeamOptions,
)
from bridge.match.players import PLAIN, our_seat
from bridge.match.rules import rules_of
from bridge.match.spec import MatchSpec, Scenario
from bridge.match.start_script import UNLIMITED_SPEED
from bridge.match.steering import Steering, opposing
from bridge.match.teams import Lineup
from casebase.domain.errors import UserError
from casebase.formats.inputs import user_path

LONGEST_MINUTES = 1440
_SLOWEST_SPEED = 0.1


def scenario_of(options: ScenarioOptions) -> Scenario:
    return scenario_at(options.game, options.map, options)


def scenario_at(game: PathLike | None, map: PathLike | None, options: RulesOptions) -> Scenario:
    return Scenario(
        str(DEFAULT_GAME if game is None else game),
        str(DEFAULT_MAP if map is None else map),
        tuple(user_path(folder).absolute() for folder in options.data_dirs),
        limit_of(options) if isinstance(options, LimitOptions) else DEFAULT_MINUTES,
        rules_of(options),
        isinstance(options, EngineOptions) and bool(options.keep_log),
        chosen_engine(options.engine),
    )


def limit_of(options: LimitOptions) -> float:
    minutes = DEFAULT_MINUTES if options.max_minutes is None else options.max_minutes
    if not 0 < minutes <= LONGEST_MINUTES:
        raise UserError(f"--max-minutes is {minutes:g}. Give game minutes above 0, up to {LONGEST_MINUTES}.")
    return float(minutes)


def named_opponents(one: "PolicyLike | None", several: Sequence[PolicyLike]) -> list[PolicyLike]:
    """Python has a keyword for one and a keyword for several, where the command line repeats one flag."""
    if several and one not in (None, PLAIN):
        raise UserError("both opponent and opponents are given. Name them all in opponents.")
    return [*several] or [PLAIN if one is None else one]


def plan_match(options: MockOptions, *, human: bool = False) -> MatchSpec:
    """One match. A person takes the first of the opponents' seats."""
    if not isinstance(options.seed, Integral):
        raise UserError(f"--seed is {options.seed!r}. Give a whole number.")
    is_real = isinstance(options, MatchOptions)
    scenario = scenario_of(options) if is_real else Scenario(max_minutes=limit_of(options), engine=SPRING)
    speed, factions = (options.speed, options.factions) if is_real else (None, (None, None))
    if speed is not None and not speed >= _SLOWEST_SPEED:
        raise UserError(f"--speed is {speed}. Give {_SLOWEST_SPEED} or more, or leave it out.")
    steering = Steering.of(options, options.memory, against_human=human)
    team = options if isinstance(options, PlayOptions) else TeamOptions()
    opponents = named_opponents(options.opponent, team.opponents)
    lineup = Lineup.of(
        opponents, team, steering, opposing(steering, options), [scenario], factions, human=human
    )
    if not (isinstance(options.team, Integral) and 0 <= options.team < 2 * len(lineup.opponents)):
        raise UserError(
            f"--team is {options.team!r}. Give a start position from 0 to {2 * len(lineup.opponents) - 1}."
        )
    ours, seed = our_seat(options.policy, steering, scenario), int(options.seed)
    seats = lineup.seats(ours, int(options.team), seed)
    return MatchSpec(seed, scenario, seats, speed and min(speed, UNLIMITED_SPEED), team_play=lineup.team_play)
