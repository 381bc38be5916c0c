"""Who meets whom in a tournament. A round is one pair, one seed and one map, from both start positions.

Which rounds are played depends on the results so far, so the folder keeps their list. It also keeps the players'
names, and a newcomer is rated among them.
"""

import json
import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import chain, combinations, count
from pathlib import Path, PurePath

from bridge.content.lookup import find_content
from bridge.engine.system import Notify
from bridge.experiments.journal import Journal
from bridge.experiments.options import RateOptions
from bridge.experiments.rate import results
from bridge.experiments.rate.ratings import Pair, Ratings
from bridge.experiments.rate.results import RatedMatch, RatingResult
from bridge.experiments.runner import Finished, Runner, check_result_file, open_runner, totals, write_result
from bridge.experiments.schedules import BLOCK, check_unlearned, evaluation_seeds, numbered, scenarios_of
from bridge.match.options import PolicyLike
from bridge.match.planning import ROTAS, has_policy, opponents
from bridge.match.policies import NO_POLICY
from bridge.match.sessions import QUIET, Callbacks
from bridge.match.spec import AAI, Controller, MatchSpec, Scenario, duel
from bridge.printable import as_text
from casebase.domain.errors import UserError
from casebase.formats.storage import write_atomically

VERSION = 1
FILE_NAME = "ratings.json"
ANCHOR = "aai"
MOST_PLAYERS = 60
_ROUNDS = "rounds.json"
_LEAST_WAVE = 4  # rounds that are chosen together


@dataclass(frozen=True)
class _Player:
    name: str
    typed: str | None  # by which a later run finds it again; None for what only Python can pass
    controller: Callable[[int], Controller]  # for a seed

    @property
    def can_observe(self) -> bool:
        """A match is observed and judged from a seat of AAI's."""
        return isinstance(self.controller(0), AAI)


def rate(folder: Path, options: RateOptions, callbacks: Callbacks = QUIET) -> RatingResult:
    evaluation_seeds(options.seed, options.games)  # checks both numbers
    scenarios = scenarios_of(options)
    earlier, _ = _stored(folder / _ROUNDS)
    tournament = _Tournament(_players(options, scenarios[0], earlier, callbacks.notify), options, scenarios)
    with open_runner(Journal(folder), options, callbacks, options.games // 2 * 2) as runner:
        check_result_file(folder / FILE_NAME, "a table of ratings", "players")
        finished = tournament.play(runner, folder / _ROUNDS)
        matches = tournament.matches
        players = results.ladder([each.name for each in tournament.players], matches)
        pairs = results.meetings(players, matches)
        result = RatingResult(
            version=VERSION,
            players=players,
            game=tournament.contents[scenarios[0]].game,
            maps=[content.map for content in tournament.contents.values()],
            max_minutes=scenarios[0].max_minutes,
            games=len(matches),
            failures=sum(not match.ending.is_result for match in finished),
            pairs=pairs,
            circles=results.circles(pairs),
            matches=matches,
            **totals(finished),
        )
        write_result(folder / FILE_NAME, result)
    return result


class _Tournament:
    def __init__(self, players: list[_Player], options: RateOptions, scenarios: list[Scenario]) -> None:
        self.players, self._options, self._scenarios = players, options, scenarios
        self.contents = {each: find_content(each.game, each.map, each.data_folders) for each in scenarios}
        self.matches: list[RatedMatch] = []
        self._seeds, self._budget = evaluation_seeds(options.seed, BLOCK), options.games // 2
        self._names, self._met = [each.name for each in players], Counter[Pair]()
        # Of a pair, the first takes our seat, whatever the order in which the two were named.
        seating = sorted(
            range(len(players)), key=lambda each: (not players[each].can_observe, players[each].name)
        )
        self._playable = [pair for pair in combinations(seating, 2) if players[pair[0]].can_observe]
        check_unlearned([each.controller(0) for each in players], self._seeds)
        if self._budget < len(players) - 1:
            raise UserError(
                f"--games {options.games} is too few for {len(players)} players, plain AAI among them: each needs a "
                f"pair of matches at least. Give {2 * len(players) - 2} or more, and about 40 for each player."
            )

    def play(self, runner: Runner, file: Path) -> list[Finished]:
        typed, listed = _stored(file)
        typed |= {each.name: each.typed for each in self.players}
        by_names = {(self._names[one], self._names[other]): (one, other) for one, other in self._playable}
        stored = [by_names[names] for names in listed if names in by_names]
        first_meetings = [pair for pair in self._playable if 0 in pair]
        seen = {player for pair in stored for player in pair}
        new = [pair for pair in first_meetings if max(pair) not in seen]
        wave, finished = self._within_budget([*stored, *new], runner.notify), []
        while wave:
            # Listed before they are played, so that a run which is stopped goes on with the same.
            listed += [(self._names[one], self._names[other]) for one, other in new]
            write_atomically(
                file, json.dumps({"version": VERSION, "entrants": typed, "rounds": listed}).encode()
            )
            finished += self._play(wave, runner)
            ratings = Ratings(len(self.players), results.rounds_of(self._names, self.matches))
            size = min(max(_LEAST_WAVE, self._met.total() // 8), self._budget - self._met.total())
            wave = new = ratings.most_telling(self._playable, size)
        return finished

    def _within_budget(self, pairs: list[Pair], notify: Notify) -> list[Pair]:
        """Where some must be left out, each player's first round stays, and then each pair's earliest."""
        if len(pairs) <= self._budget:
            return pairs
        notify(
            f"--games {self._options.games} leaves out {2 * (len(pairs) - self._budget)} of this folder's matches. "
            "Give a larger one to use them all, and to rate a new player well."
        )
        met, seen, ranks = Counter[Pair](), {0}, []
        for pair in pairs:
            ranks.append(met[pair] if seen >= {*pair} else -1)
            met[pair] += 1
            seen |= {*pair}
        return [pair for _, pair in sorted(zip(ranks, pairs, strict=True))[: self._budget]]

    def _play(self, pairs: Sequence[Pair], runner: Runner) -> list[Finished]:
        planned = [(pair, spec) for pair in pairs for spec in self._next_round(pair)]
        finished = runner.play_all([spec for _, spec in planned])
        for ((one, other), spec), match in zip(planned, finished, strict=True):
            self.matches.append(
                RatedMatch(
                    player=self._names[one],
                    opponent=self._names[other],
                    seed=spec.seed,
                    team=spec.team,
                    map=self.contents[spec.scenario].map,
                    outcome=match.ending.verdict,
                    frames=match.ending.frames,
                    digest=match.ending.digest,
                    recording=match.recording_name,
                )
            )
        return finished

    def _next_round(self, pair: Pair) -> list[MatchSpec]:
        one, other = (self.players[each] for each in pair)
        # Each pair has seeds and a first map of its own, which depend on nothing but the two names.
        offset = int.from_bytes(sha256(f"{one.name}\0{other.name}".encode()).digest()[:4])
        turn, side = offset + self._met[pair], self._options.side
        self._met[pair] += 1
        seed, scenario = self._seeds[turn % BLOCK], self._scenarios[turn % len(self._scenarios)]
        ours = one.controller(seed)
        assert isinstance(ours, AAI)
        return [duel(seed, scenario, ours, other.controller(seed), team, (side, side)) for team in (0, 1)]


def _players(
    options: RateOptions, scenario: Scenario, earlier: dict[str, str | None], notify: Notify
) -> list[_Player]:
    """Plain AAI first, and then the others by name."""
    named = [member for each in options.players for member in ROTAS.get(str(each).casefold(), [each])]
    players: dict[str, _Player] = {}
    for given in [ANCHOR, *named]:
        player = _player(given, options, scenario)
        if player.typed is None or all(player.typed != each.typed for each in players.values()):
            known = [name for name, typed in earlier.items() if typed and typed == player.typed]
            spellings = (numbered(player.name, number) for number in count(1))
            name = next(
                chain(known, (each for each in spellings if each not in players and not earlier.get(each)))
            )
            players[name] = replace(player, name=name)
    for name, typed in earlier.items():
        if name not in players:
            try:
                if typed is None:
                    raise UserError("only Python can pass it. Name it again.")
                players[name] = replace(_player(typed, options, scenario), name=name)
            except UserError as error:
                notify(f"{name} has played in this folder, but is left out: {error}")
    if not 2 <= len(players) <= MOST_PLAYERS:
        raise UserError(
            f"there are {len(players) - 1} players beside plain AAI. Name 1 to {MOST_PLAYERS - 1} with --player."
        )
    return sorted(players.values(), key=lambda each: (each.name != ANCHOR, each.name))


def _player(given: PolicyLike, options: RateOptions, scenario: Scenario) -> _Player:
    aimed = replace(
        options, opponent=given, opponent_casebase=options.casebase if has_policy(given) else None
    )
    controller = opponents(aimed, scenario)
    if not isinstance(given, str | PurePath):
        return _Player(controller(0).name, None, controller)
    is_file = os.path.isfile(given)  # noqa: PTH113, since pathlib raises for long arguments
    if str(given).casefold() in (ANCHOR, NO_POLICY):
        return _Player(ANCHOR, ANCHOR, opponents(replace(options, opponent=ANCHOR), scenario))
    return _Player(as_text(given), str(Path(given).resolve() if is_file else given), controller)


def _stored(file: Path) -> tuple[dict[str, str | None], list[tuple[str, str]]]:
    """How each player was named, and the rounds so far."""
    if not file.exists():
        return {}, []
    try:
        stored = json.loads(file.read_bytes())
        if stored["version"] > VERSION:
            raise UserError(
                f"{file} has format {stored['version']}, newer than this release's. Upgrade spring-cbr."
            )
        typed = {str(name): each and str(each) for name, each in stored["entrants"].items()}
        return typed, [(str(one), str(other)) for one, other in stored["rounds"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UserError(
            f"{file} is not a tournament's list of rounds, so it is left alone. Move it away."
        ) from None
