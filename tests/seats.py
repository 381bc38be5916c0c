"""Short ways for a test to say who plays."""

from dataclasses import replace

from bridge.match.options import SeatOptions
from bridge.match.players import our_seat, parse_player
from bridge.match.spec import Scenario
from bridge.match.steering import Steering


def under(policy, goal=None, target=None, parameters=None, **options):
    given = SeatOptions(goal=goal, target=target or None, **options)
    return replace(
        our_seat(policy, Steering.of(given, given.memory), Scenario()), parameters=parameters or {}
    )


def style(name):
    return parse_player(name, Steering(), Scenario()).at(0)


def with_our(recording, **changes):
    return replace(recording, seats=(replace(recording.ours, **changes), *recording.seats[1:]))
