"""What a tournament's matches come to: the ladder, the table of pairs, and the circles that the ladder hides."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from statistics import fmean

from bridge.experiments.rate.ratings import ELO, Ratings, Round
from bridge.experiments.statistics import Interval, mean_interval
from bridge.experiments.table import MatchRow
from casebase.domain.outcomes import Outcome

_FAILURES_TO_LEAVE = 4


@dataclass(frozen=True)
class RatedPlayer:
    player: str
    rating: float  # in Elo, with plain AAI at 0
    low: float
    high: float
    games: int
    score: float | None  # its share of the points, if any of its matches gave a result


@dataclass(frozen=True)
class Meeting:
    """One player's matches against another. Each pair has two, one from each side."""

    player: str
    opponent: str
    games: int
    wins: int
    losses: int
    score: float
    interval: Interval
    expected: float  # from the two ratings


@dataclass(frozen=True)
class Circle:
    players: list[str]  # each beats the next, and the last the first
    is_clear: bool  # whether all three intervals leave out an even score


def rounds_of(names: Sequence[str], matches: Sequence[MatchRow]) -> list[Round]:
    """Of the matches between those players."""
    scores, places = defaultdict(list), {name: place for place, name in enumerate(names)}
    for each in matches:
        if each.is_result and each.player in places and each.opponent in places:
            scores[places[each.player], places[each.opponent], each.seed].append(Outcome(each.outcome).score)
    return [Round((one, other), sum(each), len(each)) for (one, other, _), each in scores.items()]


def broken_players(names: Sequence[str], matches: Sequence[MatchRow]) -> list[str]:
    """Those of whose matches several, and most, gave no result. A failure does not say whose it was.

    So the one with the largest share of failures is blamed first, and its matches then count against nobody else.
    """
    broken: list[str] = []
    while True:
        played, failed = Counter[str](), Counter[str]()
        for each in matches:
            if each.player not in broken and each.opponent not in broken:
                played.update((each.player, each.opponent))
                failed.update(() if each.is_result else (each.player, each.opponent))
        suspects = [
            name for name in names if failed[name] >= _FAILURES_TO_LEAVE and 2 * failed[name] > played[name]
        ]
        if not suspects:
            return broken
        broken.append(max(suspects, key=lambda name: failed[name] / played[name]))


def ladder(names: Sequence[str], matches: Sequence[MatchRow]) -> list[RatedPlayer]:
    rounds = rounds_of(names, matches)
    ratings, players = Ratings(len(names), rounds), []
    both_ways = _from_both_sides(rounds)
    for number, name in enumerate(names):
        own = [each for each in both_ways if each.pair[0] == number]
        rating, low, high = (
            round(ELO * each, 1) for each in (ratings.strengths[number], *ratings.interval(number))
        )
        score = round(sum(each.score for each in own) / sum(each.games for each in own), 4) if own else None
        games = sum(name in (each.player, each.opponent) for each in matches)
        players.append(RatedPlayer(name, float(rating), low, high, games, score))
    return sorted(players, key=lambda each: -each.rating)


def meetings(players: Sequence[RatedPlayer], matches: Sequence[MatchRow]) -> list[Meeting]:
    names, met, ends = [each.player for each in players], defaultdict(list), defaultdict(list)
    for each in _from_both_sides(rounds_of(names, matches)):
        met[each.pair].append(each)
    for match in matches:
        ends[match.player, match.opponent].append(match.outcome)
    table = []
    for (one, other), rounds in sorted(met.items()):
        ours, theirs = ends[names[one], names[other]], ends[names[other], names[one]]
        shares = [each.score / each.games for each in rounds]
        table.append(
            Meeting(
                player=names[one],
                opponent=names[other],
                games=sum(each.games for each in rounds),
                wins=ours.count("win") + theirs.count("loss"),
                losses=ours.count("loss") + theirs.count("win"),
                score=round(fmean(shares), 4),
                interval=mean_interval(shares, 0, 1),
                expected=round(1 / (1 + 10 ** ((players[other].rating - players[one].rating) / 400)), 4),
            )
        )
    return table


def circles(table: Sequence[Meeting]) -> list[Circle]:
    """Of three players each, the clear ones first. Where all have met, any longer circle holds one of these."""
    beats = {(each.player, each.opponent): each for each in table if each.score > 0.5}
    found = []
    for trio in permutations(sorted({each.player for each in table}), 3):
        links = [beats.get(pair) for pair in zip(trio, (*trio[1:], trio[0]), strict=True)]
        if trio[0] == min(trio) and all(links):
            found.append(Circle([*trio], all(link and link.interval[0] > 0.5 for link in links)))
    return sorted(found, key=lambda circle: not circle.is_clear)


def _from_both_sides(rounds: Sequence[Round]) -> list[Round]:
    return [*rounds, *(Round((other, one), games - score, games) for (one, other), score, games in rounds)]
