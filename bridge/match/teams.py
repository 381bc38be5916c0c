"""Who sits where, in a duel or in a match with several players on each side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bridge.match.options import PolicyLike, TeamOptions
from bridge.match.players import PLAIN, STRATEGY_PREFIX, Player, parse_player
from bridge.match.rules import applied
from bridge.match.runner import content_of
from bridge.match.spec import Factions, Human, OurBot, Scenario, Seat
from bridge.match.steering import Steering
from casebase.domain.errors import UserError


@dataclass(frozen=True)
class Lineup:
    """Everyone but our own seat. There is one more opponent than there are allies."""

    opponents: Sequence[Player]
    allies: Sequence[Player] = ()
    factions: Factions = (None, None)
    team_play: bool = True

    @classmethod
    def of(
        cls,
        opponents: Sequence[PolicyLike],
        team: TeamOptions,
        ours: Steering,
        theirs: Steering,
        scenarios: Sequence[Scenario],
        factions: Factions,
        *,
        human: bool = False,
    ) -> "Lineup":
        """A person takes the first of the opponents' seats. A single opponent is copied into all the others."""
        size = 1 + len(team.allies)
        check_team_play(team)
        if ours.memory and size > 1:
            raise UserError("a memory learns only from duels. Leave out --memory, or --ally.")
        _check_count(opponents, size - human, is_duel=size == 1)
        for scenario in scenarios if size > 1 else ():
            _check_starts(scenario, size)
        named = [parse_player(each, theirs, scenarios[0]) for each in opponents]
        check_steering_is_used(theirs, named)
        return cls(
            [Player.of(Human())] * human + named * ((size - human) // len(named)),
            [_ally(each, ours.for_allies(), scenarios[0]) for each in team.allies],
            factions,
            not team.no_team_play,
        )

    @property
    def turns(self) -> int:
        """After this many, the same players come again."""
        return math.lcm(*(len(each.members) for each in (*self.opponents, *self.allies)))

    def seats(self, ours: OurBot, team: int, turn: int) -> tuple[Seat, ...]:
        """With our seat at the start `team`. The first opponent starts opposite."""
        (our_faction, their_faction), teams = self.factions, range(2 * len(self.opponents))
        our_teams = [team, *(other for other in teams[team % 2 :: 2] if other != team)]
        enemies = zip(self.opponents, our_teams, strict=True)
        allies = zip(self.allies, our_teams[1:], strict=True)
        return (
            Seat(ours, team, our_faction),
            *(Seat(player.at(turn), opposite ^ 1, their_faction) for player, opposite in enemies),
            *(Seat(player.at(turn), place, our_faction) for player, place in allies),
        )


def check_team_play(team: TeamOptions) -> None:
    if team.no_team_play and not team.allies:
        raise UserError("--no-team-play changes nothing in a duel. Leave it out, or add --ally.")


def check_steering_is_used(theirs: Steering, opponents: Sequence[Player]) -> None:
    """An option that no opponent heeds is more likely a mistake than a wish."""
    uses_casebase = any(each.name.startswith(STRATEGY_PREFIX) for each in opponents)
    is_given = theirs.wishes.names_a_goal or (theirs.casebase and not uses_casebase)
    if is_given and not any(each.has_policy for each in opponents):
        raise UserError(
            f"the opponent {opponents[0].name!r} has no policy, so it takes no goal, target or case base. "
            "Leave those out, or use --opponent policy:NAME."
        )


def _check_count(opponents: Sequence[PolicyLike], seats: int, *, is_duel: bool) -> None:
    if seats == 0 and [*opponents] != [PLAIN]:
        raise UserError("--human makes you the opponent. Leave out --opponent.")
    if len(opponents) in (1, seats):
        return
    said = f"--opponent is given {len(opponents)} times, but"
    if is_duel:
        raise UserError(f"{said} a duel has one. Keep one, or add --ally.")
    raise UserError(
        f"{said} with --ally each names one player of the other side, which has room for {seats}. "
        "Give one for each, or one to be copied. To meet other opponents, run it again with those."
    )


def _ally(given: PolicyLike, steering: Steering, scenario: Scenario) -> Player:
    try:
        return parse_player(given, steering, scenario)
    except UserError as error:
        raise UserError(f"for --ally, which is named like an opponent, {error}") from None


def _check_starts(scenario: Scenario, size: int) -> None:
    content = applied(scenario.rules, content_of(scenario))
    if len(content.starts) < 2 * size:
        source = "--start gives" if scenario.rules.starts else f"{content.map} has"
        raise UserError(
            f"{size} against {size} needs {2 * size} start positions, but {source} {len(content.starts)}. "
            f"Give --start X,Z {2 * size} times, for the two sides in turn, or choose another map."
        )
