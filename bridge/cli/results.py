"""The results of batches, as text."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from bridge.cli.output import print_table, show
from casebase.domain.clock import clock_time
from casebase.domain.outcomes import Goal

if TYPE_CHECKING:
    from bridge.experiments.compare.measures import Estimate, Measure
    from bridge.experiments.reproduce.schedule import ReproductionResult
    from bridge.experiments.results import BranchResult, ComparisonResult, EvaluationResult, RatingResult
    from bridge.experiments.scoring import Difference, PolicyScore
    from bridge.experiments.train.schedule import TrainingResult

_SHOWN_CIRCLES = 5
_SHOWN_PERCENT = (25, 50, 75, 100)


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


def print_accuracy(winner: dict[str, Any], opponent: list[dict[str, float]]) -> None:
    show("", f"How often the winner is predicted, in {winner['games']} matches that were not learned from")
    print_table(
        ["Share of the match played", *(f"{percent}%" for percent in _SHOWN_PERCENT)],
        [
            [title, *(f"{winner[key][winner['percent'].index(percent)]:.1%}" for percent in _SHOWN_PERCENT)]
            for title, key in (("Fitness function", "evaluation"), ("Dearer army wins", "dearer_army"))
        ],
    )
    if opponent:
        show("", f"How often the kind of opponent is recognised, in {opponent[0]['games']} such matches")
        print_table(
            ["At minute", *(str(row["minute"]) for row in opponent)],
            [
                [title, *(f"{row[key]:.0%}" for row in opponent)]
                for title, key in (("Play style", "play_style"), ("Strategy", "strategy"))
            ],
        )


def _print_scores(goal: str, scores: Sequence["PolicyScore"], differences: Sequence["Difference"]) -> None:
    is_tie = goal == Goal.TIE
    gaps = {gap.against: gap for gap in differences if gap.measure != "tie_minutes"}
    lead = f"{scores[0].policy} leads by ({'level minutes' if is_tie else 'points'})"
    rows = []
    for score in scores:
        row = [score.policy, f"{score.achieved}/{score.games}", estimate(".1%", score.rate, score.interval)]
        if is_tie:
            row.append(estimate(".1f", score.level_minutes, score.level_interval))
            row.append(estimate(".1f", score.tie_minutes, score.tie_interval))
        if gaps:
            gap = gaps.get(score.policy)
            row.append(estimate("+.1f", gap.difference, gap.interval, 1 if is_tie else 100) if gap else "")
        rows.append([*row, counted(score.outcomes)])
    print_table(
        [
            "Policy",
            "Achieved",
            "Rate (95%)",
            *["Level minutes", "Tie minutes"] * is_tie,
            *[lead] * bool(gaps),
            "Outcomes",
        ],
        rows,
    )


def print_evaluation(result: "EvaluationResult") -> None:
    early = "; stopped early" if result.stopped_early else ""
    allies = result.allies and f"with {result.allies}{'' if result.team_play else ' and no team play'}, "
    show(f"Goal {result.goal}, {allies}against {result.opponent}, {result.game} on {result.map}{early}", "")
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


def print_branches(result: "BranchResult") -> None:
    show(
        f"Goal {result.goal}, against {result.opponent}, from {clock_time(result.frame)} of a {result.outcome}",
        "",
    )
    _print_scores(result.goal, result.branches, result.differences)


def print_ratings(result: "RatingResult") -> None:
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
    if result.unranked:
        show(f"Not ranked, since their matches gave no result: {', '.join(result.unranked)}")
    show("", "Wins-losses/matches of each row against each column")
    print_table(
        ["", *places.values()],
        [[places[one], *(met.get((one, other), "") for other in places)] for one in places],
    )
    for circle in result.circles[:_SHOWN_CIRCLES]:
        kind = "A circle" if circle.is_clear else "A circle, which may be chance"
        show(f"{kind}: {' beats '.join([*circle.players, circle.players[0]])}")


def print_training(result: "TrainingResult") -> None:
    show(f"{result.casebase}: {len(result.strategies)} strategies from {result.games} matches", "")
    print_table(
        ["Strategy", "Share of openings"],
        [[name, estimate(".0%", result.mixture.get(name))] for name in result.strategies],
    )


def print_comparison(result: "ComparisonResult") -> None:
    names = [candidate.name for candidate in result.candidates]
    show(*(f"{each.name}: {each.game} on {each.map}" for each in result.candidates))
    show(
        f"{result.games} matches, with 95% intervals. A star marks a difference whose interval leaves out 0."
    )
    _print_measures("Matches", names, result.overall)
    _print_measures("Wins of each strategy", names, result.strategies)
    for name, dominant in zip(names, result.dominant, strict=True):
        show(
            f"Strategies that clearly win over half of their matches in {name}: {', '.join(dominant) or 'none'}"
        )
    # Factions have units of their own, which only their roles make comparable.
    built = result.roles_per_minute if result.subject == "side" else result.units_per_minute
    _print_measures("Built by a side in a minute", names, built, ".2f")
    show("", result.verdict)


def _print_measures(
    title: str, names: Sequence[str], measures: Sequence["Measure"], form: str = ".1f"
) -> None:
    def cell(measure: "Measure", value: "Estimate | None", sign: str = "") -> str:
        return (
            estimate(f"{sign}z{'.0%' if measure.is_share else form}", value.mean, value.interval)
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


def print_reproduction(result: "ReproductionResult") -> None:
    settings = f", and the methods have the settings of {result.settings}" if result.settings else ""
    show(
        f"{result.game} on {result.map}, against plain AAI, for at most {result.max_minutes:g} minutes",
        f"The case base has {result.games} games and {result.observations} observations. Intervals are 95%.",
        f"Strategies are drawn by --parameters {result.parameters}{settings}.",
    )
    rates, ties = [], []
    for row in result.rows:
        if row.goal == Goal.TIE:
            level = estimate(".1f", row.level_minutes, row.level_interval)
            lead = estimate("+.1f", row.lead, row.lead_interval)
            tie = estimate(".1f", row.tie_minutes, row.tie_interval), estimate(".1f", row.tie_deviation)
            variance = estimate(".2f", row.fitness_variance)
            ties.append([row.policy, row.games, level, lead, *tie, variance, counted(row.outcomes)])
        else:
            rate = estimate(".0%", row.rate, row.interval)
            lead = estimate("+.0f", row.lead, row.lead_interval, 100)
            rates.append(
                [row.goal, row.policy, f"{row.achieved}/{row.games}", rate, lead, counted(row.outcomes)]
            )
    show("", "Table 1: winning and losing")
    print_table(["Goal", "Policy", "Achieved", "Rate", "Points over none", "Outcomes"], rates)
    show("", "Table 2: upholding a tie")
    times = ["Level minutes", "Over none", "Tie minutes", "Their SD"]
    print_table(["Policy", "Matches", *times, "Fitness variance", "Outcomes"], ties)
    show(
        "Level minutes were spent within the band. Tie minutes run until a match was last within it.",
        "The variance is that of the fitness during a match's tie minutes. The paper's fitness has another scale.",
        "",
        f"Figure 3: {result.figure}",
    )
