"""`spring-cbr evaluate`."""

import os
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.cli.options import Jobs, Json, Scheduler, match_options
from bridge.cli.output import print_json, print_table, reserve_stdout, resumable, say, show
from bridge.cli.progress import progress
from bridge.defaults import DEFAULT_POLICY
from bridge.matches.options import POLICY_HELP, SINGLE_MATCH_OPTIONS, MatchOptions
from casebase.domain.outcomes import Outcome

if TYPE_CHECKING:
    from bridge.tournaments.run import EvaluationResult

_POLICIES_HELP = f"{POLICY_HELP} Repeat it to compare; a single one gets the control none beside it."


@match_options(without=("policy", *SINGLE_MATCH_OPTIONS))
def evaluate(
    *,
    policies: Annotated[
        list[str] | None, typer.Option("--policy", metavar="NAME", help=_POLICIES_HELP)
    ] = None,
    options: MatchOptions,
    games: Annotated[int, typer.Option(min=1, metavar="N", help="Matches for each policy.")] = 200,
    jobs: Jobs = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Keeps the matches and the table.")] = Path(
        "evaluation"
    ),
    alone: Annotated[bool, typer.Option("--alone", help="Add no control to a single policy.")] = False,
    stop_early: Annotated[
        bool, typer.Option("--stop-early", help="Stop once the first two policies clearly differ.")
    ] = False,
    series: Annotated[
        int | None,
        typer.Option(min=1, metavar="K", help="Play series of K matches, each from an empty memory."),
    ] = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Measure policies on fresh seeds, in side-swapped pairs. Run it again to resume.

    \b
    Examples:
      spring-cbr evaluate --goal win --games 100
      spring-cbr evaluate --opponent pool --policy pooled --policy fixed --stop-early
    """
    from bridge.batches.executors import Resources
    from bridge.matches.policies import listed_policies
    from bridge.tournaments import run
    from casebase.formats.paths import user_path

    reserve_stdout()
    typed = policies or [DEFAULT_POLICY]
    names = [
        name.strip()
        for given in typed
        for name in ([given] if os.path.isfile(given) else listed_policies(given))  # noqa: PTH113
    ]
    if len(names) == 1 and not alone:
        names.append("none")
    tournament = run.Tournament(names, options, games, stop_early, series)
    with resumable(), progress("matches") as advance:
        result = run.evaluate(tournament, user_path(out), Resources(jobs, scheduler), say, advance)
    if as_json:
        print_json(asdict(result))
    else:
        _print(result)
    say(f"To see it as a page: spring-cbr report {out}")


def _print(result: "EvaluationResult") -> None:
    is_tie = result.goal == "tie"
    early = "; stopped early" if result.stopped_early else ""
    show(f"Goal {result.goal}, against {result.opponent}, {result.game} on {result.map}{early}", "")
    gaps = {gap.against: gap for gap in result.differences}
    rows = []
    for score in result.policies:
        row = [
            score.policy,
            f"{score.achieved}/{score.games}",
            "{:.1%} ({:.0%} to {:.0%})".format(score.rate, *score.interval),
        ]
        if score.tie_minutes is not None and score.tie_interval:
            row.append("{:.1f} ({:.1f} to {:.1f})".format(score.tie_minutes, *score.tie_interval))
        scale, gap = 1 if is_tie else 100, gaps.get(score.policy)
        if gap:
            row.append(
                "{:+.1f} ({:+.1f} to {:+.1f})".format(*(scale * x for x in (gap.difference, *gap.interval)))
            )
        elif gaps:
            row.append("")
        ends = [f"{score.outcomes[outcome]} {outcome}" for outcome in Outcome if outcome in score.outcomes]
        rows.append(
            [*row, ", ".join(ends + [f"{score.policy_errors} policy errors"] * bool(score.policy_errors))]
        )
    lead = f"{result.policies[0].policy} leads by ({'minutes' if is_tie else 'points'})"
    measures = ["Achieved", "Rate (95%)", *["Tie minutes"] * is_tie, *[lead] * bool(gaps)]
    print_table(["Policy", *measures, "Outcomes"], rows)
    if (result.matches[-1].series or 0) > 1:
        _print_rounds(result)


def _print_rounds(result: "EvaluationResult") -> None:
    achieved = defaultdict[tuple[int, str], list[bool]](list)
    for match in result.matches:
        achieved[match.round, match.policy].append(match.achieved)
    policies = [score.policy for score in result.policies]
    show("")
    print_table(
        ["Round", *policies],
        [
            [str(round), *(f"{sum(met := achieved[round, policy])}/{len(met)}" for policy in policies)]
            for round in sorted({round for round, _ in achieved})
        ],
    )
