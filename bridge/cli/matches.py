"""The commands around one match: `play`, `memory` and `strategy`."""

from collections import Counter, defaultdict
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.cli.options import Json, NoMemory, with_flags, with_memory
from bridge.cli.output import print_json, print_table, progress, reserve_stdout, say, show
from bridge.match.options import PlayOptions
from casebase.domain.clock import clock_time
from casebase.domain.errors import UserError
from casebase.domain.parameters import PARAMETERS
from casebase.formats.inputs import user_path

if TYPE_CHECKING:
    from bridge.match.sessions import MatchResult


@with_flags
def play(
    *,
    options: PlayOptions,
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
      spring-cbr play --ally rush --opponent turtle
      spring-cbr play --watch --speed 4
      spring-cbr play --human --difficulty easy
    """
    from bridge.match.planning import plan_match
    from bridge.match.runner import play_match
    from bridge.match.sessions import Callbacks
    from bridge.match.window import describe, without_repeats
    from casebase.formats.recording.writer import recording_file

    reserve_stdout()
    if human and watch:
        raise UserError("--human makes you a player, and --watch a spectator. Leave one out.")
    options = with_memory(options, no_memory=no_memory, by_default=human and not options.allies)
    spec = replace(plan_match(options, human=human), watched=watch)
    with (
        recording_file(record and user_path(record)) as stream,
        progress("", lambda frame, _: f"{clock_time(frame)} played") as advance,
    ):
        callbacks = Callbacks(
            say,
            advance,
            without_repeats(lambda made: say(describe(made))),
            without_repeats(lambda made: say(describe(made, "the opponent: "))),
        )
        result = play_match(spec, stream, callbacks)
    _conclude(result, as_json, human)


def _conclude(result: "MatchResult", as_json: bool, human: bool) -> None:
    from bridge.match.runner import keep_log
    from casebase.domain.recording import POLICY_FAILED

    summary = {key: value for key, value in asdict(result).items() if key not in ("log", "fitness")}
    for notice in result.notices:
        say(notice)
    if result.outcome.is_failure:
        summary["log"] = str(keep_log(result))
        say(f"error: {result.detail}\nThe engine's log is {summary['log']}")
    elif result.log:
        summary["log"] = str(keep_log(result))
        say(f"The engine's log is {summary['log']}")
    if human and not result.outcome.is_failure:
        say("The outcome is the bot's.")
    if as_json:
        print_json(summary)
    elif result.observations:
        decisions = f"{len(result.decisions)} decision" + "s" * (len(result.decisions) != 1)
        facts = f"{result.observations} observations, {decisions}, digest {result.digest}"
        verdict = POLICY_FAILED if result.policy_error else result.outcome
        show(f"{verdict} after {clock_time(result.frames)} ({facts})")
    else:
        show(result.outcome)
    if result.outcome.is_failure or result.policy_error:
        raise typer.Exit(1)


def memory(
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="[default: that of `serve` and `play --human`]")
    ] = None,
    forget: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Forget this opponent. May be repeated.")
    ] = None,
    forget_all: Annotated[bool, typer.Option("--forget-all", help="Forget every opponent.")] = False,
    as_json: Json = False,
) -> None:
    """List the opponents that the bot remembers, or forget them.

    \b
    Examples:
      spring-cbr memory
      spring-cbr memory --forget Alice
    """
    from casebase.formats.inputs import user_path
    from casebase.formats.memory_file import FILE_NAME, MemoryFolder, default_folder

    store, names = MemoryFolder(user_path(folder or default_folder())), forget or []
    known = {each.opponent for each in store.encounters()}
    if folder and not (store.folder / FILE_NAME).exists() and not _is_empty(store.folder):
        raise UserError(f"{folder} holds no memory. Name the folder that --memory was given.")
    if unknown := [name for name in names if name not in known]:
        raise UserError(
            f"{store.folder} remembers nobody named {unknown[0]!r}. Leave out --forget to see the names."
        )
    if known and (forget_all or names):
        store.change(lambda held: [each for each in held if not (forget_all or each.opponent in names)])
        say(f"Forgot {'every opponent' if forget_all else ', '.join(names)}")
    outcomes = defaultdict[tuple[str, str, str], Counter[str]](Counter)
    for each in store.encounters():
        outcomes[each.opponent, each.game, each.policy][each.outcome] += 1
    rows = [
        {
            "opponent": opponent,
            "game": game,
            "policy": policy,
            "matches": ends.total(),
            "outcomes": dict(ends),
        }
        for (opponent, game, policy), ends in outcomes.items()
    ]
    if as_json:
        print_json({"folder": str(store.folder), "opponents": rows})
    elif rows:
        print_table(
            ["Opponent", "Game", "Policy", "The bot's results"],
            [
                [*key, ", ".join(f"{count} {end}" for end, count in ends.items())]
                for key, ends in outcomes.items()
            ],
        )
    else:
        show(f"{store.folder} remembers nobody")


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and not any(folder.iterdir())


def strategy(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A strategy file to check.")] = None,
    template: Annotated[
        bool, typer.Option("--template", help="Print a strategy file to start from.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Print the parameters with their ranges and meanings, or a template, or check a strategy file.

    \b
    Examples:
      spring-cbr strategy --template > mine.toml
      spring-cbr strategy mine.toml
      spring-cbr play --opponent mine.toml
    """
    from casebase.strategies.files import read_strategy, strategy_template

    if template:
        show(*strategy_template().splitlines())
    elif file and as_json:
        print_json(read_strategy(user_path(file)))
    elif file:
        show(*(f"{name} = {value:.10g}" for name, value in sorted(read_strategy(user_path(file)).items())))
    elif as_json:
        print_json({"parameters": [vars(p) | {"kind": p.kind.__name__} for p in PARAMETERS.values()]})
    else:
        rows = [
            (p.name, f"{p.low:.10g} to {p.high:.10g}", f"{p.default:.10g}", p.meaning)
            for p in PARAMETERS.values()
        ]
        print_table(["Parameter", "Range", "Default", "Meaning"], rows)
        show(
            "",
            "A strategy file has one `NAME = value` on each line. `spring-cbr strategy --template` prints one.",
        )
