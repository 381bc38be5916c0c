"""Short ways for a test to say who plays."""

from dataclasses import replace

from bridge.match.options import MatchOptions
from bridge.match.planning import opponents, steered
from bridge.match.spec import Scenario


def under(policy, goal=None, target=None, parameters=None, **options):
    aai = steered(MatchOptions(goal=goal, target=target or None, policy=policy, **options))
    return replace(aai, parameters=parameters or {})


def style(name):
    return opponents(MatchOptions(opponent=name), Scenario())(0)


def with_our(recording, **changes):
    return replace(recording, seats=(replace(recording.ours, **changes), *recording.seats[1:]))
