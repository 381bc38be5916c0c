"""From a recording to the match that follows it up to a moment, and is played on from there."""

import math
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import TypeVar

from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP
from bridge.match.options import MatchOptions
from bridge.match.planning import POLICY_PREFIX, checked_scenario, has_policy, opponent_options, steered
from bridge.match.policies import NO_POLICY
from bridge.match.runner import content_of
from bridge.match.spec import AAI, CALLER, Branch, Controller, LuaAI, MatchSpec, Scenario, duel
from casebase.domain.clock import FRAMES_PER_MINUTE, OBSERVATION_INTERVAL, clock_time, minutes
from casebase.domain.errors import UserError
from casebase.domain.observations import Digest
from casebase.domain.outcomes import Goal
from casebase.domain.recording import ControllerKind, Recording, SeatRecord
from casebase.formats.recording.reader import load_recording

Options = TypeVar("Options", bound=MatchOptions)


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


def where_recorded(recording: Recording, options: Options) -> Options:
    """The game and the map are found by their recorded names, unless the options name others."""
    return replace(
        options,
        game=recording.arena.game if options.game == DEFAULT_GAME else options.game,
        map=recording.arena.map if options.map == DEFAULT_MAP else options.map,
    )


def aimed_as(seat: SeatRecord, options: Options) -> Options:
    """With the recorded aim, as far as the options give none."""
    options = replace(options, sight=options.sight or seat.sight)
    if (options.goal, options.target, options.difficulty) != (None, None, None):
        return options
    play_out = seat.play_out if options.play_out is None else options.play_out
    if seat.difficulty is not None:
        return replace(options, difficulty=seat.difficulty, play_out=play_out)
    if seat.goal == Goal.TIE:
        return replace(options, target=seat.target, play_out=play_out)
    return replace(options, goal=seat.goal)


def plan_continuation(recording: Recording, at: float | None, options: MatchOptions, ours: AAI) -> MatchSpec:
    """It keeps the match's random numbers. Each seat starts from the parameters that the recorded one started from."""
    assert recording.seed is not None
    scenario = _unchanged_scenario(recording, options)
    frame, digest = _branch_frame(at, recording, scenario), Digest()
    for step in range(int(recording.observations.frames.searchsorted(frame)) + 1):
        digest.add(recording.observations[step])
    ours, theirs = (
        replace(ours, parameters=recording.ours.strategies[0][1]),
        _opponent(options, recording.theirs),
    )
    factions = recording.ours.faction or None, recording.theirs.faction or None
    spec = duel(recording.seed, scenario, ours, theirs, recording.ours.team, factions)
    return replace(spec, branch=Branch(frame, str(digest), recording.seats))


def _unchanged_scenario(recording: Recording, options: MatchOptions) -> Scenario:
    scenario = checked_scenario(options)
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
    return scenario


def _opponent(options: MatchOptions, seat: SeatRecord) -> Controller:
    given = options.opponent
    is_steerable = seat.policy != NO_POLICY or (given == CALLER and seat.controller == ControllerKind.AAI)
    if given != MatchOptions.opponent and not (is_steerable and has_policy(given)):
        raise UserError(
            "--opponent only says where the recorded opponent's policy is, as in policy:mine.py:Mine."
        )
    if seat.controller == ControllerKind.LUA_AI:
        return LuaAI(seat.name)
    policy = seat.policy if given == MatchOptions.opponent else given
    theirs = opponent_options(
        options, policy.removeprefix(POLICY_PREFIX) if isinstance(policy, str) else policy
    )
    try:
        aai = steered(theirs if given == CALLER else aimed_as(seat, theirs), "--opponent-")
    except UserError as error:
        raise UserError(f"for the recorded opponent, whose policy --opponent can name, {error}") from None
    return replace(
        aai, name=seat.name, parameters=seat.strategies[0][1], style=seat.style, play_style=seat.play_style
    )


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
