"""What a tournament's matches come to: the ladder, the table of pairs, and the circles that the ladder hides."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import permutations
from statistics import fmean

from bridge.experiments.rate.ratings import ELO, Ratings, Round
from bridge.experiments.runner import BatchResult
from bridge.experiments.statistics import Interval, mean_interval

_SCORES = {"win": 1.0, "loss": 0.0, "draw": 0.5, "timeout": 0.5}  # any other match is no result


@dataclass(frozen=True)
class RatedMatch:
    player: str
    opponent: str
    seed: int
    team: int  # the player's
    map: str
    outcome: str  # the player's
    frames: int
    digest: str
    recording: str | None = field(compare=False)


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


@dataclass(frozen=True)
class RatingResult(BatchResult):
    version: int
    players: list[RatedPlayer]  # the strongest first
    game: str
    maps: list[str]
    max_minutes: float
    games: int
    failures: int  # matches that gave no result, and count for nobody
    pairs: list[Meeting]
    circles: list[Circle]
    matches: list[RatedMatch]


def rounds_of(names: Sequence[str], matches: Sequence[RatedMatch]) -> list[Round]:
    scores = defaultdict(list)
    for each in matches:
        if each.outcome in _SCORES:
            scores[names.index(each.player), names.index(each.opponent), each.seed].append(
                _SCORES[each.outcome]
            )
    return [Round((one, other), sum(each), len(each)) for (one, other, _), each in scores.items()]


def ladder(names: Sequence[str], matches: Sequence[RatedMatch]) -> list[RatedPlayer]:
    rounds = rounds_of(names, matches)
    ratings, players = Ratings(len(names), rounds), []
    for number, name in enumerate(names):
        own = [each for each in _from_both_sides(rounds) if each.pair[0] == number]
        rating, low, high = (
            round(ELO * each, 1) for each in (ratings.strengths[number], *ratings.interval(number))
        )
        score = round(sum(each.score for each in own) / sum(each.games for each in own), 4) if own else None
        games = sum(name in (each.player, each.opponent) for each in matches)
        players.append(RatedPlayer(name, float(rating), low, high, games, score))
    return sorted(players, key=lambda each: -each.rating)


def meetings(players: Sequence[RatedPlayer], matches: Sequence[RatedMatch]) -> list[Meeting]:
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
