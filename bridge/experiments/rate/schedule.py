"""Who meets whom in a tournament. A round is one pair, one seed and one map, from both start positions.

Which rounds are played depends on the results so far, so the folder keeps their list.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import combinations
from pathlib import Path

from bridge.engine.system import Notify
from bridge.experiments.batch import BLOCK, check_unlearned
from bridge.experiments.journal import FAILED, Journal
from bridge.experiments.options import RateOptions
from bridge.experiments.rate import tallies
from bridge.experiments.rate.entries import Entries, entries_for
from bridge.experiments.rate.folder import save_record
from bridge.experiments.rate.ratings import Pair, Ratings
from bridge.experiments.result_file import check_result_file, file_in, write_result
from bridge.experiments.results import RatingResult
from bridge.experiments.runner import Runner, open_runner, totals
from bridge.experiments.table import MatchRow, row_of
from bridge.match.sessions import QUIET, Callbacks
from bridge.match.spec import MatchSpec, OurBot, duel
from casebase.domain.errors import UserError

_LEAST_WAVE = 4  # rounds that are chosen together
_ANCHOR = 0  # the place of plain AAI among the players


def rate(folder: Path, options: RateOptions, callbacks: Callbacks = QUIET) -> RatingResult:
    entries, file = entries_for(folder, options, QUIET.notify), file_in(folder, RatingResult.kind)
    _Tournament(entries)  # refuses a bad request before anything is written
    with open_runner(Journal(folder), entries.batch.resources, callbacks, options.games // 2 * 2) as runner:
        check_result_file(file, RatingResult.kind)
        # Read again, since another run may have added players while this one waited for the folder.
        tournament = _Tournament(entries := entries_for(folder, options, runner.notify))
        tournament.play(runner, folder)
        matches, unranked = tournament.matches, tournament.unranked()
        for name in unranked:
            runner.notify(
                f"{name} is not ranked, since its matches gave no result. See the logs in {folder / FAILED}"
            )
        players = tallies.ladder(
            [each.name for each in entries.players if each.name not in unranked], matches
        )
        pairs, first = tallies.meetings(players, matches), entries.scenarios[0]
        result = RatingResult(
            players=players,
            game=tournament.contents[first].game,
            maps=[content.map for content in tournament.contents.values()],
            max_minutes=first.max_minutes,
            rules=first.rules,
            games=len(matches),
            failures=sum(not match.is_result for match in matches),
            pairs=pairs,
            circles=tallies.circles(pairs),
            unranked=unranked,
            matches=matches,
            **totals(runner.finished.values()),
        )
        write_result(file, result, runner.notify)
    return result


class _Tournament:
    def __init__(self, entries: Entries) -> None:
        self._record, self._players, self._scenarios = entries.record, entries.players, entries.scenarios
        self.contents = {each: each.find_content() for each in self._scenarios}
        self.matches: list[MatchRow] = []
        self._seeds, self._games = entries.batch.evaluation_seeds, entries.batch.games
        self._budget, self._names, self._met = (
            self._games // 2,
            [each.name for each in self._players],
            Counter[Pair](),
        )
        # A match is observed from a seat of AAI's. Otherwise the names decide which of a pair takes our seat.
        is_aai = [isinstance(each.at(0), OurBot) for each in self._players]
        seating = sorted(range(len(is_aai)), key=lambda each: (not is_aai[each], self._names[each]))
        self._playable = [pair for pair in combinations(seating, 2) if is_aai[pair[0]]]
        check_unlearned([each.at(0) for each in self._players], self._seeds)
        if self._budget < len(is_aai) - 1:
            raise UserError(
                f"--games {self._games} is too few for {len(is_aai)} players, plain AAI among them: each needs a "
                f"pair of matches at least. Give {2 * len(is_aai) - 2} or more, and about 40 for each player."
            )

    def play(self, runner: Runner, folder: Path) -> None:
        by_names = {(self._names[one], self._names[other]): (one, other) for one, other in self._playable}
        stored = [by_names[names] for names in self._record.rounds if names in by_names]
        seen = {player for pair in stored for player in pair}
        new = [pair for pair in self._playable if _ANCHOR in pair and max(pair) not in seen]
        wave = self._within_budget([*stored, *new], runner.notify)
        while wave:
            # Listed before they are played, so that a run which is stopped goes on with the same.
            self._record.rounds += [(self._names[one], self._names[other]) for one, other in new]
            save_record(self._record, folder)
            self._play(wave, runner)
            wave = new = self._next_wave()

    def unranked(self) -> list[str]:
        """Those who broke most of their matches, and those without any result."""
        broken = tallies.broken_players(self._names[1:], self.matches)
        return [*broken, *(self._names[each] for each in self._unproven() if self._names[each] not in broken)]

    def _unproven(self) -> list[int]:
        proven = {name for each in self.matches if each.is_result for name in (each.player, each.opponent)}
        return [place for place, name in enumerate(self._names) if place != _ANCHOR and name not in proven]

    def _next_wave(self) -> list[Pair]:
        """A player without a result meets only plain AAI, so that a failure can be nobody else's."""
        broken, left = tallies.broken_players(self._names[1:], self.matches), self._budget - self._met.total()
        playable = [pair for pair in self._playable if not any(self._names[each] in broken for each in pair)]
        unproven = self._unproven()
        if second_chances := [pair for pair in playable if _ANCHOR in pair and max(pair) in unproven]:
            return second_chances[:left]
        ratings = Ratings(len(self._names), tallies.rounds_of(self._names, self.matches))
        return (
            ratings.most_telling(playable, min(max(_LEAST_WAVE, self._met.total() // 8), left))
            if playable
            else []
        )

    def _within_budget(self, pairs: list[Pair], notify: Notify) -> list[Pair]:
        """Where some must be left out, each player's first round stays, and then each pair's earliest."""
        if len(pairs) <= self._budget:
            return pairs
        notify(
            f"--games {self._games} leaves out {2 * (len(pairs) - self._budget)} of this folder's matches. "
            "Give a larger one to use them all, and to rate a new player well."
        )
        met, seen, ranks = Counter[Pair](), {0}, []
        for pair in pairs:
            ranks.append(met[pair] if seen >= {*pair} else -1)
            met[pair] += 1
            seen |= {*pair}
        return [pair for _, pair in sorted(zip(ranks, pairs, strict=True))[: self._budget]]

    def _play(self, pairs: Sequence[Pair], runner: Runner) -> None:
        planned = [(pair, spec) for pair in pairs for spec in self._next_round(pair)]
        finished = runner.play_all([spec for _, spec in planned], must_start=False)
        for ((one, other), spec), match in zip(planned, finished, strict=True):
            content = self.contents[spec.scenario]
            row = row_of(spec, match, content.game, content.map)
            self.matches.append(replace(row, policy=self._names[one], opponent=self._names[other]))

    def _next_round(self, pair: Pair) -> list[MatchSpec]:
        one, other = (self._players[each] for each in pair)
        # Each pair has seeds and a first map of its own, which depend on nothing but the two names.
        offset = int.from_bytes(sha256(f"{one.name}\0{other.name}".encode()).digest()[:4])
        turn, side = offset + self._met[pair], self._record.setup.side if self._record.setup else None
        self._met[pair] += 1
        seed, scenario = self._seeds[turn % BLOCK], self._scenarios[turn % len(self._scenarios)]
        ours = one.at(seed)
        assert isinstance(ours, OurBot)
        return [duel(seed, scenario, ours, other.at(seed), team, (side, side)) for team in (0, 1)]
