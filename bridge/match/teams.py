"""Matches with several players on each side: who sits where."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral

from bridge.match.options import PolicyLike, TeamOptions
from bridge.match.planning import (
    Rota,
    each_opponent,
    has_policy,
    opponents,
    plan_match,
    without_opponent_options,
)
from bridge.match.runner import content_of
from bridge.match.spec import Human, MatchSpec, Scenario, Seat
from casebase.domain.errors import UserError


@dataclass(frozen=True)
class Lineup:
    """Everyone but our own seat. There is one more opponent than there are allies."""

    opponents: Sequence[Rota]
    allies: Sequence[Rota] = ()
    team_play: bool = True

    @classmethod
    def of(cls, options: TeamOptions, scenarios: Sequence[Scenario], *, human: bool = False) -> "Lineup":
        """A person takes the first of the opponents' seats."""
        size = 1 + len(options.allies)
        if options.memory is not None:
            raise UserError("a memory learns only from duels. Leave out --memory, or --ally.")
        named = opposing_players(options, size - human)
        for scenario in scenarios:
            _check_starts(scenario, size)
        return cls(
            [Rota.of(Human())] * human + each_opponent(named, options, scenarios[0]),
            [_ally(given, options, scenarios[0]) for given in options.allies],
            not options.no_team_play,
        )

    @property
    def turns(self) -> int:
        """After this many, the same players come again."""
        return math.lcm(*(len(rota.members) for rota in (*self.opponents, *self.allies)))

    def seated(self, duel: MatchSpec, team: int, turn: int) -> MatchSpec:
        """The duel with these players, and with our seat at the start `team`. The first opponent starts opposite."""
        (ours, theirs), teams = duel.seats, range(2 * len(self.opponents))
        our_teams = [team, *(other for other in teams[team % 2 :: 2] if other != team)]
        enemies = zip(self.opponents, our_teams, strict=True)
        allies = zip(self.allies, our_teams[1:], strict=True)
        seats = (
            replace(ours, team=team),
            *(Seat(rota(turn), opposite ^ 1, theirs.faction) for rota, opposite in enemies),
            *(Seat(rota(turn), place, ours.faction) for rota, place in allies),
        )
        return replace(duel, seats=seats, team_play=self.team_play)


def plan_play(options: TeamOptions, *, human: bool = False) -> MatchSpec:
    """The one match of `play`: a duel, unless there are allies."""
    check_team_play(options)
    if not options.allies:
        return plan_match(replace(options, opponent=opposing_players(options, 1)[0]), human=human)
    last = 2 * len(options.allies) + 1
    if not (isinstance(options.team, Integral) and 0 <= options.team <= last):
        raise UserError(f"--team is {options.team!r}. Give a start position from 0 to {last}.")
    duel = plan_match(replace(without_opponent_options(options), team=0), human=human)
    return Lineup.of(options, [duel.scenario], human=human).seated(duel, int(options.team), duel.seed)


def check_team_play(options: TeamOptions) -> None:
    if options.no_team_play and not options.allies:
        raise UserError("--no-team-play changes nothing in a duel. Leave it out, or add --ally.")


def opposing_players(options: TeamOptions, seats: int) -> list[PolicyLike]:
    """One for each seat. A single one is copied."""
    if options.opponents and options.opponent != "aai":
        raise UserError("both opponent and opponents are given. Name them all in opponents.")
    given = [*options.opponents] or [options.opponent]
    if len(given) in (1, seats):
        return given * (seats // len(given))
    if not options.allies:
        raise UserError(
            f"--opponent is given {len(given)} times, but a duel has one. Keep one, or add --ally."
        )
    raise UserError(
        f"--opponent is given {len(given)} times, but with --ally each names one player of the other side, which has "
        f"room for {seats}. Give one for each, or one to be copied. To meet other opponents, run it again with those."
    )


def _ally(given: PolicyLike, options: TeamOptions, scenario: Scenario) -> Rota:
    """One with a policy plays to win, from our case base."""
    casebase = options.casebase if has_policy(given) else None
    try:
        return opponents(
            replace(without_opponent_options(options), opponent=given, opponent_casebase=casebase), scenario
        )
    except UserError as error:
        raise UserError(f"for --ally, which is named like an opponent, {error}") from None


def _check_starts(scenario: Scenario, size: int) -> None:
    content = scenario.overrides.applied_to(content_of(scenario))
    if len(content.starts) < 2 * size:
        source = "--start gives" if scenario.overrides.starts else f"{content.map} has"
        raise UserError(
            f"{size} against {size} needs {2 * size} start positions, but {source} {len(content.starts)}. "
            f"Give --start X,Z {2 * size} times, for the two sides in turn, or choose another map."
        )
