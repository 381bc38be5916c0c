"""Writes the tables of docs/results.md from docs/results.csv, each between its two markers."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import pandas as pd

from bridge.experiments.rate.tallies import RatedPlayer, ladder
from bridge.experiments.statistics import mean_interval
from bridge.experiments.table import MatchRow
from bridge.match.options import DEFAULT_MINUTES
from casebase.domain.clock import FRAMES_PER_MINUTE
from scripts.results.economy import INCOME_MINUTES
from scripts.results.eighteen import GROUPS
from scripts.results.studies import STUDIES, opponent_named
from scripts.results.trainings import REPOSITORY

PAGE = REPOSITORY / "docs" / "results.md"
_LEVEL_FRAMES = 20 * FRAMES_PER_MINUTE
_HELD = ["Matches", "Lasted 20 minutes", "Lost by then", "Distance from the aim"]

Row = list[object]


def publish(matches: pd.DataFrame) -> None:
    PAGE.write_text(with_tables(PAGE.read_text(), matches))


def with_tables(page: str, matches: pd.DataFrame) -> str:
    def table(marked: re.Match[str]) -> str:
        kind, *studies = marked[2].split()
        header, *rows = _KINDS[kind](pd.concat(matches[matches["study"] == name] for name in studies))
        rule: Row = ["---"] * len(header)
        lines = [" | ".join(map(str, row)) for row in (header, rule, *rows)]
        return marked[1] + "".join(f"| {line} |\n" for line in lines) + marked[3]

    return re.sub(r"(<!-- table: (.*?) -->\n).*?(<!-- end -->)", table, page, flags=re.DOTALL)


def _arms(matches: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame, pd.DataFrame]]:
    """Each arm's study title (on its first row only), label and matches, and the matches of the arm under test."""
    for name, study in matches.groupby("study", sort=False):
        arms = list(study.groupby("arm", sort=False))
        for place, (label, arm) in enumerate(arms):
            yield "" if place else STUDIES[str(name)].title, str(label), arm, arms[0][1]


def _estimate(values: Iterable[float], low: float, high: float, style: str, scale: float = 1) -> str:
    pairs = list(values)
    mean, *ends = (scale * each for each in (sum(pairs) / len(pairs), *mean_interval(pairs, low, high)))
    return f"{mean:{style}} ({ends[0]:{style}} to {ends[1]:{style}})"


def _by_pair(arm: pd.DataFrame, values: "pd.Series[bool] | pd.Series[float]") -> "pd.Series[float]":
    """The matches of a series depend on each other too."""
    study = arm["study"].iloc[0]
    has_series = "series" in STUDIES[study].options
    return values.astype(float).groupby(arm["setting" if has_series else "seed"]).mean()


def _rates(matches: pd.DataFrame, wanted: str, heading: str) -> Iterator[Row]:
    yield ["Opponent", "Policy", "Matches", heading, "Timeouts", "Lead of the first row, in points"]
    for title, label, arm, tested in _arms(matches):
        ours, theirs = (_by_pair(each, each["outcome"] == wanted) for each in (tested, arm))
        gaps = (ours - theirs).dropna()
        lead = "" if title or gaps.empty else _estimate(gaps, -1, 1, "+.0f", 100)
        timeouts = (arm["outcome"] == "timeout").sum()
        yield [title, label, len(arm), _estimate(theirs, 0, 1, ".0%"), timeouts, lead]


def _groups(matches: pd.DataFrame) -> Iterator[Row]:
    """Against the eighteen. The strategies that dropped out in the first round of the race are left out."""
    yield ["Player", "Matches", "Won", *GROUPS, "Timeouts", "Lead of the first row, in points"]
    first_round = STUDIES[matches["study"].iloc[0]].arms[-1].games
    for (_, _, arm, _), row in zip(_arms(matches), list(_rates(matches, "win", ""))[1:], strict=True):
        wins, opponents = arm["outcome"] == "win", [opponent_named(each) for each in arm["opponent"]]
        by_group = [f"{wins[[each in group for each in opponents]].mean():.0%}" for group in GROUPS.values()]
        if len(arm) > first_round:
            yield [*row[1:4], *by_group, *row[4:]]


def _held(arm: pd.DataFrame) -> Row:
    """The columns of _HELD. The distance is the median over the matches that last."""
    lasts = arm["frames"] >= _LEVEL_FRAMES
    lost, distance = ~lasts & (arm["outcome"] == "loss"), arm["mean_fitness"][lasts].abs().median()
    return [len(arm), f"{lasts.mean():.0%}", f"{lost.mean():.0%}", f"{distance:.0f}"]


def _level(matches: pd.DataFrame) -> Iterator[Row]:
    yield ["Opponent", "Policy", *_HELD, "Level minutes", "Tie time, in minutes"]
    for title, label, arm, _ in _arms(matches):
        limit = STUDIES[arm["study"].iloc[0]].options.get("max_minutes", DEFAULT_MINUTES)
        yield [title, label, *_held(arm), *_times(arm, limit)]


def _times(arm: pd.DataFrame, limit: float) -> Row:
    return [_estimate(_by_pair(arm, arm[each]), 0, limit, ".1f") for each in ("level_minutes", "tie_minutes")]


def _goals(matches: pd.DataFrame) -> Iterator[Row]:
    """One of the paper's experiments, from its studies of winning, of losing and of the tie."""
    names = list(dict.fromkeys(matches["study"]))
    limit = STUDIES[names[0]].options.get("max_minutes", DEFAULT_MINUTES)
    yield ["Policy", "Won", "Lost on request", "Level minutes", "Tie time, in minutes", "Timeouts"]
    by_pair = {}
    for label, arm in matches.groupby("arm", sort=False):
        goals = win, lose, tie = [arm[arm["study"] == name] for name in names]
        won, lost = _by_pair(win, win["outcome"] == "win"), _by_pair(lose, lose["outcome"] == "loss")
        by_pair[label] = won, lost, _by_pair(tie, tie["level_minutes"]), _by_pair(tie, tie["tie_minutes"])
        timeouts = ", ".join(str((each["outcome"] == "timeout").sum()) for each in goals)
        yield [
            label,
            _estimate(won, 0, 1, ".0%"),
            _estimate(lost, 0, 1, ".0%"),
            *_times(tie, limit),
            timeouts,
        ]
    for control in ("paper-held", "paper-shuffled"):
        gaps = [
            (ours - theirs).dropna() for ours, theirs in zip(by_pair["paper"], by_pair[control], strict=True)
        ]
        points = (_estimate(each, -1, 1, "+.0f", 100) for each in gaps[:2])
        minutes = (_estimate(each, -limit, limit, "+.1f") for each in gaps[2:])
        yield [f"*Lead over {control}*", *points, *minutes, ""]


def _case_bases(matches: pd.DataFrame) -> Iterator[Row]:
    """A row for each of the paper's experiments, whose studies come in threes: winning, losing and the tie."""
    controls = ("paper-held", "paper-shuffled")
    yield ["Case base", "Won", *controls, "Lost on request", *controls, "Level minutes", "Plain AAI's"]
    studies = dict(list(matches.groupby("study", sort=False)))
    for names in zip(*[iter(studies)] * 3, strict=True):
        win, lose, tie = (studies[name] for name in names)
        row: Row = [STUDIES[str(names[0])].title]
        for study, wanted in ((win, "win"), (lose, "loss")):
            rates = (study["outcome"] == wanted).groupby(study["arm"]).mean().map("{:.0%}".format)
            row += [rates.get(each, "") for each in ("paper", *controls)]
        minutes = tie.groupby("arm")["level_minutes"].mean().map("{:.0f}".format)
        yield [*row, minutes["paper"], minutes.get("none", "")]


def _economy(matches: pd.DataFrame) -> Iterator[Row]:
    incomes = [f"Metal at minute {minute}: ours, theirs" for minute in INCOME_MINUTES]
    yield [
        "Map",
        "Matches",
        "Won",
        *incomes,
        "Lasted 20 minutes",
        "At the second level by then",
        "Metal wasted",
    ]
    for name, on_map in matches[matches["arm"] == "untrained"].groupby("map", sort=False):
        lasting = on_map.dropna(subset="wasted_metal")
        yield [
            name,
            len(on_map),
            (on_map["outcome"] == "win").sum(),
            *(
                ", ".join(f"{on_map[f'{side}_metal_at_{minute}'].mean():.1f}" for side in ("own", "enemy"))
                for minute in INCOME_MINUTES
            ),
            len(lasting),
            int(lasting["second_level"].sum()),
            f"{lasting['wasted_metal'].mean():.0%}" if len(lasting) else "",
        ]


def _rated(matches: pd.DataFrame, anchor: str) -> list[RatedPlayer]:
    players = matches[["arm", "opponent"]].replace(r"^policy:|\.toml$", "", regex=True).replace("none", "aai")
    played = [
        MatchRow(player, seed, 0, opponent, outcome, 0)
        for player, opponent, seed, outcome in players.join(matches[["seed", "outcome"]]).to_numpy()
    ]
    return ladder(list(dict.fromkeys([anchor, *players.to_numpy().ravel()])), played)


def _ratings(matches: pd.DataFrame) -> Iterator[Row]:
    yield ["Player", "Rating", "95% interval", "Matches"]
    for each in _rated(matches, "aai"):
        interval = "" if each.player == "aai" else f"{each.low:+.0f} to {each.high:+.0f}"
        yield [each.player, f"{each.rating:+.0f}", interval, each.games]


_KINDS: dict[str, Callable[[pd.DataFrame], Iterator[Row]]] = {
    "wins": partial(_rates, wanted="win", heading="Won"),
    "losses": partial(_rates, wanted="loss", heading="Lost"),
    "groups": _groups,
    "ratings": _ratings,
    "level": _level,
    "goals": _goals,
    "case_bases": _case_bases,
    "economy": _economy,
}
