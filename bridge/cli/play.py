"""`spring-cbr play`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.cli import options
from bridge.cli.output import print_json, say
from bridge.cli.progress import progress
from bridge.defaults import DEFAULT_GAME, DEFAULT_MAP, DEFAULT_MINUTES, DEFAULT_POLICY
from casebase.domain.clock import clock_time
from casebase.domain.errors import UserError

if TYPE_CHECKING:
    from bridge.matches.result import MatchResult
    from casebase.domain.recording import Decision


def play(
    goal: options.GoalOption = None,
    target: options.Target = None,
    policy: options.PolicyOption = DEFAULT_POLICY,
    opponent: options.OpponentOption = "aai",
    human: Annotated[
        bool, typer.Option("--human", help="Open the graphical engine, with you as the opponent.")
    ] = False,
    casebase: options.Casebase = None,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the match's recording.")] = None,
    seed: options.Seed = 0,
    team: Annotated[int, typer.Option(min=0, max=1, metavar="0|1", help="Our start position.")] = 0,
    game: options.Game = DEFAULT_GAME,
    map: options.Map = DEFAULT_MAP,
    data_dirs: options.DataDirs = None,
    max_minutes: options.MaxMinutes = DEFAULT_MINUTES,
    speed: Annotated[
        float | None,
        typer.Option(min=0.1, metavar="X", help="Times real time. [default: as fast as is fair]"),
    ] = None,
    aai_config: options.AaiConfig = None,
    settings: options.SettingsFile = None,
    as_json: options.Json = False,
) -> None:
    """Play one match in the real engine, and show each decision.

    \b
    Examples:
      spring-cbr play --goal win
      spring-cbr play --goal tie --opponent rush --map Lakes --record match.cbr
      spring-cbr play --human --target -5
    """
    from bridge.matches.opponents import opponents
    from bridge.matches.players import checked_player
    from bridge.matches.runner import Audience, play_match
    from bridge.matches.spec import Field, MatchSpec, Opponent
    from casebase.formats.recording.writer import recording_file

    if human and opponent != "aai":
        raise UserError("--human makes you the opponent. Leave out --opponent.")
    field = Field.checked(game, map, data_dirs or (), max_minutes, aai_config)
    rival = Opponent("human", human=True) if human else opponents(opponent, field)(seed)
    spec = MatchSpec(
        seed, field, checked_player(policy, goal, target, casebase, settings), rival, team, speed
    )
    with (
        recording_file(record) as stream,
        progress("", lambda frame, _: f"{clock_time(frame)} played") as show,
    ):
        audience = Audience(
            say, lambda frame: show(frame, field.last_frame), lambda made: say(describe(made))
        )
        result = play_match(spec, stream, audience)
    _conclude(result, as_json, human)


def describe(decision: "Decision") -> str:
    from casebase.features.phases import PHASE_NAMES

    moment = f"{clock_time(decision.frame):>6}  {PHASE_NAMES[decision.phase]:<10} {decision.fitness:+4.0f}"
    return f"{moment}  {decision.reason or f'{len(decision.changed)} parameters changed'}"


def _conclude(result: "MatchResult", as_json: bool, human: bool) -> None:
    from bridge.batches.batch import keep_log

    summary = {key: value for key, value in asdict(result).items() if key not in ("log", "fitness")}
    if result.policy_error:
        say(f"The policy failed, and the match went on with its last parameters:\n{result.policy_error}")
    if result.outcome.is_failure:
        summary["log"] = str(keep_log(result))
        say(f"error: {result.detail}\nThe engine's log is {summary['log']}")
    elif human:
        say(f"The outcome is the bot's. The match is not reproducible: {result.detail}")
    elif not result.reproducible:
        say(f"This match is not reproducible: {result.detail}")
    if as_json:
        print_json(summary)
    elif result.observations:
        decisions = f"{len(result.decisions)} decision" + "s" * (len(result.decisions) != 1)
        facts = f"{result.observations} observations, {decisions}, digest {result.digest}"
        print(f"{result.outcome} after {clock_time(result.frames)} ({facts})")
    else:
        print(result.outcome)
    if result.outcome.is_failure or result.policy_error:
        raise typer.Exit(1)
