"""The commands that play many matches, and `build`."""

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from bridge.cli import results
from bridge.cli.options import Json, with_flags
from bridge.cli.output import print_json, progress, reserve_stdout, resumable, say, show
from bridge.experiments.options import (
    BranchOptions,
    CollectOptions,
    CompareOptions,
    EvaluateOptions,
    RateOptions,
    ReproduceOptions,
    TrainOptions,
)
from casebase.formats.inputs import user_path

if TYPE_CHECKING:
    from bridge.experiments.runner import BatchResult
    from bridge.match.sessions import Callbacks

Result = TypeVar("Result", bound="BatchResult")


def run_schedule(
    schedule: "Callable[[Callbacks], Result]", print_result: Callable[[Result], None], as_json: bool
) -> None:
    from bridge.experiments.result_file import result_fields
    from bridge.match.sessions import Callbacks

    reserve_stdout()
    with resumable(), progress("matches") as advance:
        result = schedule(Callbacks(say, advance))
    if as_json:
        print_json(result_fields(result))
    else:
        print_result(result)
        if not result.reproducible:
            show("These matches are not reproducible.")
    if result.policy_errors:
        raise typer.Exit(1)


@with_flags
def collect(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Gets one recording for each match.")],
    *,
    options: CollectOptions,
    as_json: Json = False,
) -> None:
    """Play matches and record them. Run it again to resume.

    \b
    Examples:
      spring-cbr collect games --games 200
      spring-cbr collect games --games 900 --strategies explore --map Divide --map Lakes
    """
    from bridge.experiments.collect import Collected, collect

    def print_result(done: Collected) -> None:
        outcomes = f": {results.counted(done.outcomes)}" if done.outcomes else ""
        show(f"{done.games} matches in {folder}; this run played {done.played}{outcomes}")

    run_schedule(partial(collect, user_path(folder), options), print_result, as_json)


def build(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Folders of recordings.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the case base goes.")] = Path("my-casebase"),
    games: Annotated[int | None, typer.Option(metavar="N", help="Use only the first N games.")] = None,
    extend: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Add the games to this case base, or to `shipped`.")
    ] = None,
    fitness: Annotated[
        str | None,
        typer.Option(
            metavar="cautious|paper",
            help="cautious scales an early lead down. paper does not, as in `reproduce`. [default: cautious]",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Build a case base from recordings. It needs no engine.

    \b
    Examples:
      spring-cbr build games --out my-casebase
      spring-cbr build games --extend shipped --out my-casebase
    """
    from bridge.experiments.build import build
    from bridge.match.sessions import Callbacks

    with progress("files") as advance:
        casebase, intake = build(
            [*map(user_path, folders)], user_path(out), games, extend, fitness, Callbacks(say, advance)
        )
    index = casebase.index
    sizes = {
        "games": len(casebase.matches),
        "observations": len(index.phases),
        "clusters": len(index.centres),
    }
    if as_json:
        skipped = [asdict(each) for each in intake.skipped]
        print_json({**sizes, "decoded": intake.decoded, "skipped": skipped, "accuracy": casebase.measures})
    else:
        show(f"{out}: " + ", ".join(f"{count} {name}" for name, count in sizes.items()))
        results.print_accuracy(casebase.measures["winner"], casebase.measures["opponent"])


@with_flags
def evaluate(
    *,
    options: EvaluateOptions,
    alone: Annotated[bool, typer.Option("--alone", help="Add no control to a single policy.")] = False,
    as_json: Json = False,
) -> None:
    """Measure policies on fresh seeds, in side-swapped pairs. Run it again to resume.

    \b
    Examples:
      spring-cbr evaluate --goal win --games 100
      spring-cbr evaluate --opponent pool --policy pooled --policy fixed --stop-early
      spring-cbr evaluate --opponent rush --opponent turtle --map Divide --map Lakes
      spring-cbr evaluate --ally rush --opponent rush --games 40
    """
    from bridge.experiments.evaluate import evaluate

    names = _policy_names(
        options.policies[:1] if options.policies is EvaluateOptions.policies else options.policies
    )
    policies = [*names, "none"] if len(names) == 1 and not alone else names
    run_schedule(partial(evaluate, replace(options, policies=policies)), results.print_evaluation, as_json)
    say(f"To see it as a page: spring-cbr report {options.out}")


def _policy_names(typed: Sequence[object]) -> list[str]:
    """One --policy may list several, with commas."""
    from bridge.match.policies import listed_policies

    return [
        name
        for given in map(str, typed)
        for name in ([given] if os.path.isfile(given) else listed_policies(given))  # noqa: PTH113
    ]


@with_flags
def branch(
    recording: Annotated[Path, typer.Argument(metavar="RECORDING", help="A match from `play` or a batch.")],
    *,
    options: BranchOptions,
    as_json: Json = False,
) -> None:
    """Play a recorded match on from one of its moments, many times with each policy. Run it again to resume.

    \b
    Example:
      spring-cbr branch match.cbr --at 1.3 --policy pooled --policy "strategy:rush with raiders" --games 16
    """
    from bridge.experiments.branch import branch

    options = replace(options, policies=_policy_names(options.policies))
    run_schedule(partial(branch, user_path(recording), options), results.print_branches, as_json)
    say(f"To see it as a page: spring-cbr report {options.out}")


@with_flags
def rate(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Keeps the players, the matches and the ratings.")
    ],
    *,
    options: RateOptions,
    as_json: Json = False,
) -> None:
    """Rate players on one Elo scale, with plain AAI at 0. Run it again to resume, or to add a player.

    \b
    Examples:
      spring-cbr rate ladder --player pooled --player rush --player level:easy --games 160
      spring-cbr rate ladder --player mine.toml --games 200
    """
    from bridge.experiments.rate.schedule import rate

    run_schedule(partial(rate, user_path(folder), options), results.print_ratings, as_json)
    say(f"To see it as a page: spring-cbr report {folder}")


@with_flags
def train(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Keeps the matches, and gets the case base.")],
    *,
    options: TrainOptions,
    as_json: Json = False,
) -> None:
    """Find strategies for a game by playing it, and build a case base. Run it again to resume, or to go on.

    \b
    Examples:
      spring-cbr train trained --from-scratch --games 300
      spring-cbr train ba --game ba --opponent DAI --map Divide --map Lakes --games 2000
    """
    from bridge.experiments.train.schedule import train

    run_schedule(partial(train, user_path(folder), options), results.print_training, as_json)


@with_flags
def compare(*, options: CompareOptions, as_json: Json = False) -> None:
    """Compare two versions of a game, two maps or two factions. Run it again to resume.

    Give one of --game, --map and --side twice.

    \b
    Examples:
      spring-cbr compare --game Slagfront --game my-game
      spring-cbr compare --game ba --side arm --side core --strategy aai --games 40
    """
    from bridge.experiments.compare.schedule import compare

    run_schedule(partial(compare, options), results.print_comparison, as_json)
    say(f"To see it as a page: spring-cbr report {options.out}")


@with_flags
def reproduce(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Keeps the matches, and gets the case base and the figure.")
    ],
    *,
    options: ReproduceOptions,
    as_json: Json = False,
) -> None:
    """Run the paper's experiment, and print its tables beside ours. Run it again to resume, or with more trials.

    \b
    Examples:
      spring-cbr reproduce experiment
      spring-cbr reproduce experiment --trials 100 --policy mine:Variant
      spring-cbr reproduce other --parameters aai
    """
    from bridge.experiments.reproduce.schedule import reproduce

    options = replace(options, policies=_policy_names(options.policies))
    run_schedule(partial(reproduce, user_path(folder), options), results.print_reproduction, as_json)
