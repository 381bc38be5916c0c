"""The commands that play many matches, and `build`."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from bridge.cli.options import Json, with_flags
from bridge.cli.output import print_json, print_table, progress, reserve_stdout, resumable, say, show
from bridge.experiments.options import (
    BranchOptions,
    CollectOptions,
    CompareOptions,
    EvaluateOptions,
    RateOptions,
    ReproduceOptions,
    TrainOptions,
)
from casebase.domain.clock import clock_time
from casebase.domain.outcomes import Goal
from casebase.formats.inputs import user_path

if TYPE_CHECKING:
    from bridge.experiments.branch import BranchResult
    from bridge.experiments.compare.measures import Estimate, Measure
    from bridge.experiments.compare.schedule import ComparisonResult
    from bridge.experiments.evaluate import EvaluationResult
    from bridge.experiments.rate.results import RatingResult
    from bridge.experiments.reproduce.schedule import ReproductionResult
    from bridge.experiments.runner import BatchResult
    from bridge.experiments.scoring import Difference, PolicyScore
    from bridge.experiments.train.schedule import TrainingResult
    from bridge.match.sessions import Callbacks

Result = TypeVar("Result", bound="BatchResult")
_SHOWN_CIRCLES = 5
_SHOWN_PERCENT = (25, 50, 75, 100)


def run_schedule(
    schedule: "Callable[[Callbacks], Result]", print_result: Callable[[Result], None], as_json: bool
) -> None:
    from bridge.experiments.runner import result_fields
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


def estimate(
    form: str, value: float | None, interval: Sequence[float] | None = None, scale: float = 1
) -> str:
    """A table's cell, as in "0.5 (0.2 to 0.8)"."""
    if value is None:
        return ""
    mean, *ends = (f"{scale * each:{form}}" for each in (value, *(interval or ())))
    return f"{mean} ({' to '.join(ends)})" if ends else mean


def counted(outcomes: Mapping[str, int]) -> str:
    return ", ".join(
        f"{count} {outcome}" for outcome, count in sorted(outcomes.items(), key=lambda each: -each[1])
    )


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
        outcomes = f": {counted(done.outcomes)}" if done.outcomes else ""
        show(f"{done.games} games in {folder}; this run played {done.played}{outcomes}")

    run_schedule(partial(collect, user_path(folder), options), print_result, as_json)


def build(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Folders of recordings.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the case base goes.")] = Path("my-casebase"),
    games: Annotated[int | None, typer.Option(metavar="N", help="Use only the first N games.")] = None,
    extend: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Add the games to this case base, or to `shipped`.")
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
            [*map(user_path, folders)], user_path(out), games, extend, Callbacks(say, advance)
        )
    history = casebase.history
    sizes = {
        "games": len(casebase.matches),
        "observations": len(history.phases),
        "clusters": len(history.centres),
    }
    if as_json:
        skipped = [asdict(each) for each in intake.skipped]
        print_json({**sizes, "decoded": intake.decoded, "skipped": skipped, "accuracy": casebase.measures})
    else:
        show(f"{out}: " + ", ".join(f"{count} {name}" for name, count in sizes.items()))
        _print_accuracy(**casebase.measures)


def _print_accuracy(winner: dict[str, Any], opponent: list[dict[str, float]]) -> None:
    show("", f"Winner named, in {winner['games']} held-out games")
    print_table(
        ["At", *(f"{percent}%" for percent in _SHOWN_PERCENT)],
        [
            [title, *(f"{winner[key][winner['percent'].index(percent)]:.1%}" for percent in _SHOWN_PERCENT)]
            for title, key in (("Fitness function", "evaluation"), ("Dearer army wins", "dearer_army"))
        ],
    )
    if opponent:
        show("", f"Opponent named, in {opponent[0]['games']} held-out games")
        print_table(
            ["At minute", *(str(row["minute"]) for row in opponent)],
            [
                [title, *(f"{row[key]:.0%}" for row in opponent)]
                for title, key in (("Play style", "play_style"), ("Strategy", "strategy"))
            ],
        )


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
    """
    from bridge.experiments.evaluate import evaluate

    names = _policy_names(
        options.policies[:1] if options.policies is EvaluateOptions.policies else options.policies
    )
    policies = [*names, "none"] if len(names) == 1 and not alone else names
    run_schedule(partial(evaluate, replace(options, policies=policies)), _print_evaluation, as_json)
    say(f"To see it as a page: spring-cbr report {options.out}")


def _policy_names(typed: Sequence[object]) -> list[str]:
    """One --policy may list several, with commas."""
    from bridge.match.policies import listed_policies

    return [
        name
        for given in map(str, typed)
        for name in ([given] if os.path.isfile(given) else listed_policies(given))  # noqa: PTH113
    ]


def _print_scores(goal: str, scores: Sequence["PolicyScore"], differences: Sequence["Difference"]) -> None:
    is_tie, gaps = goal == Goal.TIE, {gap.against: gap for gap in differences}
    lead = f"{scores[0].policy} leads by ({'minutes' if is_tie else 'points'})"
    rows = []
    for score in scores:
        row = [score.policy, f"{score.achieved}/{score.games}", estimate(".1%", score.rate, score.interval)]
        if is_tie:
            row.append(estimate(".1f", score.tie_minutes, score.tie_interval))
        if gaps:
            gap = gaps.get(score.policy)
            row.append(estimate("+.1f", gap.difference, gap.interval, 1 if is_tie else 100) if gap else "")
        rows.append([*row, counted(score.outcomes)])
    print_table(
        ["Policy", "Achieved", "Rate (95%)", *["Tie minutes"] * is_tie, *[lead] * bool(gaps), "Outcomes"],
        rows,
    )


def _print_evaluation(result: "EvaluationResult") -> None:
    early = "; stopped early" if result.stopped_early else ""
    show(f"Goal {result.goal}, against {result.opponent}, {result.game} on {result.map}{early}", "")
    _print_scores(result.goal, result.policies, result.differences)
    if (result.matches[-1].series or 0) > 1:
        _print_achieved_by("round", result)
    for key in ("opponent", "map"):
        if len({getattr(match, key) for match in result.matches}) > 1:
            _print_achieved_by(key, result)


def _print_achieved_by(key: str, result: "EvaluationResult") -> None:
    achieved = defaultdict[object, dict[str, list[bool]]](lambda: defaultdict(list))
    for match in result.matches:
        achieved[getattr(match, key)][match.policy].append(match.achieved)
    show("")
    print_table(
        [key.title(), *(score.policy for score in result.policies)],
        [[value, *(f"{sum(met)}/{len(met)}" for met in row.values())] for value, row in achieved.items()],
    )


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
    run_schedule(partial(branch, user_path(recording), options), _print_branches, as_json)
    say(f"To see it as a page: spring-cbr report {options.out}")


def _print_branches(result: "BranchResult") -> None:
    show(
        f"Goal {result.goal}, against {result.opponent}, from {clock_time(result.frame)} of a {result.outcome}",
        "",
    )
    _print_scores(result.goal, result.branches, result.differences)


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

    run_schedule(partial(rate, user_path(folder), options), _print_ratings, as_json)
    say(f"To see it as a page: spring-cbr report {folder}")


def _print_ratings(result: "RatingResult") -> None:
    failures = f", of which {result.failures} gave no result" if result.failures else ""
    show(f"{result.game} on {', '.join(result.maps)}: {result.games} matches{failures}", "")
    places = {each.player: str(place) for place, each in enumerate(result.players, 1)}
    met = {(each.player, each.opponent): f"{each.wins}-{each.losses}/{each.games}" for each in result.pairs}
    print_table(
        ["", "Player", "Elo (95%)", "Matches", "Score"],
        [
            [
                places[each.player],
                each.player,
                estimate("z.0f", each.rating, (each.low, each.high)),
                each.games,
                estimate(".0%", each.score),
            ]
            for each in result.players
        ],
    )
    show("", "Wins-losses/matches of each row against each column")
    print_table(
        ["", *places.values()],
        [[places[one], *(met.get((one, other), "") for other in places)] for one in places],
    )
    for circle in result.circles[:_SHOWN_CIRCLES]:
        kind = "A circle" if circle.is_clear else "A circle, which may be chance"
        show(f"{kind}: {' beats '.join([*circle.players, circle.players[0]])}")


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

    run_schedule(partial(train, user_path(folder), options), _print_training, as_json)


def _print_training(result: "TrainingResult") -> None:
    show(f"{result.casebase}: {len(result.strategies)} strategies from {result.games} matches", "")
    print_table(
        ["Strategy", "Opens"],
        [[name, estimate(".0%", result.mixture.get(name))] for name in result.strategies],
    )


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

    run_schedule(partial(compare, options), _print_comparison, as_json)


def _print_comparison(result: "ComparisonResult") -> None:
    names = [candidate.name for candidate in result.candidates]
    show(*(f"{each.name}: {each.game} on {each.map}" for each in result.candidates))
    show(
        f"{result.games} matches, with 95% intervals. A star marks a difference whose interval leaves out 0."
    )
    _print_measures("Matches", names, result.overall)
    _print_measures("Wins of each strategy", names, result.strategies)
    for name, dominant in zip(names, result.dominant, strict=True):
        show(f"Clearly winning more than half for {name}: {', '.join(dominant) or 'none'}")
    # Factions have units of their own, which only their roles make comparable.
    _print_measures(
        "Built by a side in a match", names, result.roles if result.subject == "side" else result.units
    )


def _print_measures(title: str, names: Sequence[str], measures: Sequence["Measure"]) -> None:
    def cell(measure: "Measure", value: "Estimate | None", sign: str = "") -> str:
        return (
            estimate(f"{sign}z{'.0%' if measure.is_share else '.1f'}", value.mean, value.interval)
            if value
            else "-"
        )

    show("")
    print_table(
        [title, *names, "Difference"],
        [
            [
                each.name,
                cell(each, each.first),
                cell(each, each.second),
                cell(each, each.difference, "+") + " *" * each.differs,
            ]
            for each in measures
        ],
    )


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
      spring-cbr reproduce experiment --trials 100
    """
    from bridge.experiments.reproduce.schedule import reproduce

    run_schedule(partial(reproduce, user_path(folder), options), print_reproduction, as_json)


def print_reproduction(result: "ReproductionResult") -> None:
    show(
        f"{result.game} on {result.map}, against default AAI, for at most {result.max_minutes:g} minutes",
        f"The case base has {result.games} games and {result.observations} observations. Intervals are 95%.",
    )
    rates, ties = [], []
    for row in result.rows:
        if row.goal == Goal.TIE:
            held = estimate(".1f", row.tie_minutes, row.tie_interval), estimate(".1f", row.tie_deviation)
            fitness = estimate(".2f", row.fitness_mean), estimate(".2f", row.fitness_deviation)
            lead = estimate("+.1f", row.lead, row.lead_interval)
            ties.append([row.policy, row.games, *held, lead, *fitness, counted(row.outcomes)])
        else:
            rate, lead = (
                estimate(".0%", row.rate, row.interval),
                estimate("+.0f", row.lead, row.lead_interval, 100),
            )
            rates.append(
                [row.goal, row.policy, f"{row.achieved}/{row.games}", rate, lead, counted(row.outcomes)]
            )
    show("", "Table 1: winning and losing")
    print_table(["Goal", "Policy", "Achieved", "Rate", "Points over none", "Outcomes"], rates)
    show("", "Table 2: upholding a tie")
    print_table(
        ["Policy", "Matches", "Minutes", "SD", "Minutes over none", "Mean fitness", "SD", "Outcomes"], ties
    )
    show("", f"Figure 3: {result.figure}")
