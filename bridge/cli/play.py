"""`spring-cbr play`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.cli.options import Json, match_options
from bridge.cli.output import print_json, reserve_stdout, say, show
from bridge.cli.progress import progress
from bridge.cli.remembering import NoMemory, with_memory
from bridge.matches.options import MatchOptions
from casebase.domain.clock import clock_time
from casebase.domain.errors import UserError

if TYPE_CHECKING:
    from bridge.matches.result import MatchResult


@match_options()
def play(
    *,
    options: MatchOptions,
    no_memory: NoMemory = False,
    human: Annotated[
        bool, typer.Option("--human", help="Open the graphical engine, with you as the opponent.")
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Watch in the graphical engine, with the decisions on screen.")
    ] = False,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep the match's recording.")] = None,
    as_json: Json = False,
) -> None:
    """Play one match in the real engine, and show each decision.

    \b
    Examples:
      spring-cbr play --goal win
      spring-cbr play --goal tie --opponent rush --map Lakes --record match.cbr
      spring-cbr play --opponent policy:pooled --opponent-goal tie
      spring-cbr play --watch --speed 4
      spring-cbr play --human --difficulty easy
    """
    from bridge.matches.aims import checked_aim
    from bridge.matches.captions import describe
    from bridge.matches.planning import plan_match
    from bridge.matches.runner import play_match
    from bridge.matches.sessions import Audience
    from bridge.service.ai_options import sight_against_human
    from casebase.formats.paths import user_path
    from casebase.formats.recording.writer import recording_file

    reserve_stdout()
    if human and watch:
        raise UserError("--human makes you a player, and --watch a spectator. Leave one out.")
    options = with_memory(options, no_memory=no_memory, by_default=human)
    if human and not options.sight:
        options = replace(options, sight=sight_against_human(checked_aim(options).goal))
    spec = replace(plan_match(options, human=human), watched=watch)
    with (
        recording_file(record and user_path(record)) as stream,
        progress("", lambda frame, _: f"{clock_time(frame)} played") as advance,
    ):
        audience = Audience(
            say,
            lambda frame: advance(frame, spec.field.last_frame),
            lambda made: say(describe(made)),
            lambda made: say(describe(made, "the opponent: ")),
        )
        result = play_match(spec, stream, audience)
    _conclude(result, as_json, human)


def _conclude(result: "MatchResult", as_json: bool, human: bool) -> None:
    from bridge.matches.runner import keep_log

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
        show(f"{result.outcome} after {clock_time(result.frames)} ({facts})")
    else:
        show(result.outcome)
    if result.outcome.is_failure or result.policy_error:
        raise typer.Exit(1)
