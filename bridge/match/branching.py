"""From a recording to the match that follows it up to a moment, and is played on from there."""

import math
from dataclasses import replace
from numbers import Real
from pathlib import Path

from bridge.engine.engines import SPRING
from bridge.match.options import DEFAULT_MINUTES, PolicyLike, ScenarioOptions
from bridge.match.planning import scenario_at
from bridge.match.players import PLAIN, our_seat, parse_player
from bridge.match.policies import NO_POLICY
from bridge.match.rules import agreed
from bridge.match.runner import content_of
from bridge.match.spec import CALLER, Branch, Controller, LuaAI, MatchSpec, OurBot, Scenario, duel
from bridge.match.steering import Steering
from casebase.domain.clock import FRAMES_PER_MINUTE, OBSERVATION_INTERVAL, clock_time, minutes
from casebase.domain.errors import UserError
from casebase.domain.observations import Digest
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import ControllerKind, Recording, SeatRecord
from casebase.formats.recording.reader import load_recording


def replayable(path: Path) -> Recording:
    recording = load_recording(path)
    ending, theirs = recording.ending, recording.theirs
    if any(seat.controller == ControllerKind.HUMAN for seat in recording.seats):
        cause = "a person played in it"
    elif len(recording.seats) > 2:
        raise UserError(
            f"{path} is a match of teams, and only a duel can be played on. Name one without --ally."
        )
    elif recording.seed is None:
        cause = "it comes from a lobby or a demo, and has no seed"
    elif ending is None or ending.outcome.is_failure:
        cause = "it was cut off, or its match failed"
    elif not ending.reproducible or theirs.controller not in (ControllerKind.AAI, ControllerKind.LUA_AI):
        cause = f"its match is not reproducible ({ending.detail or f'{theirs.name} played in it'})"
    else:
        return recording
    raise UserError(f"{path} cannot be replayed: {cause}. Name a match that `play` or a batch recorded.")


def recorded_scenario(recording: Recording, options: ScenarioOptions) -> Scenario:
    """The options say where the game and the map are, if their recorded names do not find them."""
    arena = recording.arena
    given = scenario_at(options.game or arena.game, options.map or arena.map, options)
    _check_unchanged(recording, given)
    return replace(
        given,
        max_minutes=_recorded_limit(recording) if options.max_minutes is None else given.max_minutes,
        rules=given.rules
        if recording.rules is None
        else agreed(recording.rules, given.rules, "the match was played"),
    )


def _recorded_limit(recording: Recording) -> float:
    """An earlier release stored none, but a match that reached its limit shows it."""
    assert recording.ending
    played = minutes(recording.ending.frames)
    guess = played if recording.ending.outcome == Outcome.TIMEOUT else max(DEFAULT_MINUTES, math.ceil(played))
    return recording.max_minutes or guess


def _check_unchanged(recording: Recording, scenario: Scenario) -> None:
    if (engine := recording.builds.get("engine_name", SPRING.name)) != scenario.engine.name:
        raise UserError(
            f"the match was played on {engine}, and cannot be replayed on {scenario.engine.name}. "
            "Choose that engine with --engine, or leave the option out for Debian's Spring."
        )
    try:
        checksums = content_of(scenario).checksums
    except UserError as error:
        raise UserError(
            f"{error} Name the recorded match's files with --game, --map or --data-dir."
        ) from None
    for part, checksum in checksums.items():
        if recording.builds.get(part, checksum) != checksum:
            raise UserError(
                f"the match cannot be replayed: its {part} has changed since it was recorded. "
                f"Give --{part} the version that it was played with."
            )


def recorded_opponent(
    seat: SeatRecord, given: "PolicyLike | None", steering: Steering, scenario: Scenario
) -> Controller:
    """`given` says where its policy is now, or hands its seat to the caller."""
    is_steerable = seat.policy != NO_POLICY or (given == CALLER and seat.controller == ControllerKind.AAI)
    if is_given := given not in (None, PLAIN):
        assert given is not None
        if not (is_steerable and parse_player(given, steering, scenario).has_policy):
            raise UserError(
                "--opponent only says where the recorded opponent's policy is, as in policy:mine.py:Mine."
            )
    if seat.controller == ControllerKind.LUA_AI:
        return LuaAI(seat.name)
    if given != CALLER:
        steering = steering.wishing(steering.wishes.or_as_recorded(seat))
    try:
        our_bot = our_seat(given if given and is_given else seat.policy, steering, scenario)
    except UserError as error:
        raise UserError(f"for the recorded opponent, whose policy --opponent can name, {error}") from None
    return replace(
        our_bot,
        name=seat.name,
        parameters=seat.strategies[0][1],
        style=seat.style,
        play_style=seat.play_style,
    )


def plan_continuation(
    recording: Recording, at: float | None, scenario: Scenario, ours: OurBot, theirs: Controller
) -> MatchSpec:
    """It keeps the match's random numbers. Each seat starts from the parameters that the recorded one started from."""
    assert recording.seed is not None
    frame, digest = _branch_frame(at, recording, scenario), Digest()
    for step in range(int(recording.observations.frames.searchsorted(frame)) + 1):
        digest.add(recording.observations[step])
    ours = replace(ours, parameters=recording.ours.strategies[0][1])
    own, other = (seat.given_faction or seat.faction or None for seat in (recording.ours, recording.theirs))
    spec = duel(recording.seed, scenario, ours, theirs, recording.ours.team, (own, other))
    return replace(spec, branch=Branch(frame, str(digest), recording.seats))


def _branch_frame(at: float | None, recording: Recording, scenario: Scenario) -> int:
    """The first observation from that minute on. Its answer must still take effect."""
    frames = recording.observations.frames
    usable = frames[1:-1][frames[1:-1] + OBSERVATION_INTERVAL < scenario.last_frame]
    if not (isinstance(at, Real) and len(usable) and 0 <= at * FRAMES_PER_MINUTE <= usable[-1]):
        last = math.floor(10 * minutes(usable[-1])) / 10 if len(usable) else 0
        raise UserError(
            f"--at is {'missing' if at is None else repr(at)}. Give a game minute from 0 to {last:g}: the recording "
            f"ends at {clock_time(frames[-1])}, and --max-minutes is {scenario.max_minutes:g}."
        )
    return int(usable[usable.searchsorted(at * FRAMES_PER_MINUTE)])
