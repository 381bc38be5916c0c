"""Joins what a run of `rate` is told with what its folder remembers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePath

from bridge.defaults import DEFAULT_GAME
from bridge.engine.engines import SPRING, chosen_engine
from bridge.engine.system import Notify
from bridge.experiments.batch import Batch, numbered, scenarios_of
from bridge.experiments.options import RateOptions
from bridge.experiments.rate.folder import Named, Record, Setup, load_record
from bridge.match.options import PolicyLike
from bridge.match.players import GROUPS, PLAIN, Player, distinct_players, parse_player
from bridge.match.rules import agreed, check_equal_terms
from bridge.match.spec import OurBot, Scenario
from bridge.match.steering import Steering, loaded_casebase
from casebase.domain.errors import UserError

MOST_PLAYERS = 60


@dataclass(frozen=True)
class Entries:
    record: Record  # with this run's set-up and players
    batch: Batch
    scenarios: list[Scenario]
    players: list[Player]  # plain AAI first, and then the others by the names that they have in this folder


def entries_for(folder: Path, options: RateOptions, notify: Notify) -> Entries:
    record, batch, given = load_record(folder), Batch.of(options), scenarios_of(options)
    check_equal_terms(given[0].rules, "rate")
    stored = record.setup
    scenarios = _as_set_up(stored, folder, given, options) if stored else given
    contents = [each.find_content() for each in scenarios]
    steering, casebase = _steering(stored, folder, options)
    engine = scenarios[0].engine
    setup = record.setup = Setup(
        Named.of(scenarios[0].game, folder, contents[0].game, is_file=scenarios[0].game != DEFAULT_GAME),
        [Named.of(each.map, folder, content.map) for each, content in zip(scenarios, contents, strict=True)],
        scenarios[0].max_minutes,
        stored.seed if stored else batch.seed,
        [Named.of(each, folder) for each in scenarios[0].data_folders],
        scenarios[0].rules,
        options.side or (stored.side if stored else None),
        casebase,
        Named.of(engine.folder, folder, engine.name) if engine.folder else None,
    )
    if stored:
        _check_agreement(stored, setup, folder, options)
    players = _players(options.players, record, folder, steering, scenarios[0], notify)
    return Entries(record, replace(batch, seed=setup.seed), scenarios, players)


def _as_set_up(setup: Setup, folder: Path, given: Sequence[Scenario], options: RateOptions) -> list[Scenario]:
    """An option that names the same game or map may say where it is now."""
    first, names_maps = given[0], bool(options.maps or options.map)
    remembered = (Path(each.found_from(folder)) for each in setup.data_dirs)
    usual = replace(
        first,
        game=first.game if options.game else setup.game.found_from(folder),
        data_folders=tuple(dict.fromkeys([*first.data_folders, *filter(Path.is_dir, remembered)])),
        engine=chosen_engine(options.engine or (setup.engine.found_from(folder) if setup.engine else None)),
        max_minutes=setup.max_minutes if options.max_minutes is None else first.max_minutes,
        rules=agreed(setup.rules, first.rules, f"{folder} was set up") if setup.is_whole else first.rules,
    )
    maps = [each.map for each in given] if names_maps else [each.found_from(folder) for each in setup.maps]
    return [replace(usual, map=each) for each in maps]


def _steering(stored: Setup | None, folder: Path, options: RateOptions) -> tuple[Steering, Named | None]:
    given = options.casebase
    if given is None and stored and stored.casebase:
        if not stored.casebase.typed:
            raise UserError(
                f"{folder} was set up with a case base that Python passed. Give --casebase again."
            )
        given = stored.casebase.found_from(folder)
    casebase = loaded_casebase(given)
    steering = Steering(casebase=casebase, timeout=options.policy_timeout)
    if casebase is None:
        return steering, None
    identity = casebase if isinstance(casebase, str) else casebase.fingerprint
    is_typed = isinstance(given, str | PurePath)
    return steering, Named.of(given, folder, identity) if is_typed else Named("", identity=identity)


def _check_agreement(stored: Setup, now: Setup, folder: Path, options: RateOptions) -> None:
    """A file may have been edited or trained further. Its matches are then played again."""

    def is_same(old: Named | None, new: Named | None) -> bool:
        if old is None or new is None:
            return old is new
        return old.identity == new.identity or (bool(new.typed) and old.found_from(folder) == new.typed)

    same_maps = len(stored.maps) == len(now.maps) and all(map(is_same, stored.maps, now.maps))
    agreements = {
        "--game": (is_same(stored.game, now.game), stored.game.identity),
        "--map": (same_maps, ", ".join(each.identity for each in stored.maps)),
        "--engine": (
            is_same(stored.engine, now.engine),
            stored.engine.identity if stored.engine else SPRING.name,
        ),
        "--max-minutes": (stored.max_minutes == now.max_minutes, f"{stored.max_minutes:g}"),
        "--seed": (options.seed in (None, stored.seed), stored.seed),
    }
    if stored.is_whole:
        agreements["--side"] = str(stored.side).casefold() == str(now.side).casefold(), stored.side or "none"
        agreements["--casebase"] = (
            is_same(stored.casebase, now.casebase),
            stored.casebase.typed if stored.casebase else "none",
        )
    for flag, (agrees, earlier) in agreements.items():
        if not agrees:
            raise UserError(
                f"{folder} was set up with another {flag} ({earlier}), and its ratings hold only for that. "
                f"Leave out {flag}, or use another folder."
            )


def _players(
    given: Sequence[PolicyLike],
    record: Record,
    folder: Path,
    steering: Steering,
    scenario: Scenario,
    notify: Notify,
) -> list[Player]:
    """It enters the newcomers into the record."""
    named = [member for each in given for member in GROUPS.get(str(each).strip().casefold(), [each])]
    earlier, lost = dict[str, Player](), dict[str, UserError]()
    for name, entry in record.entrants.items():
        try:
            if entry is None:
                raise UserError("only Python can pass it. Name it again.")
            earlier[name] = parse_player(entry.found_from(folder), steering, scenario)
        except UserError as error:
            lost[name] = error
    players = dict[str, Player]()
    for player in distinct_players([PLAIN, *named], steering, scenario):
        known = (name for name, each in earlier.items() if _is_same(player, each, name))
        # A file that has moved takes its old name again.
        spellings = (numbered(player.name, number) for number in count(1))
        name = next(known, None) or next(
            each for each in spellings if each not in players and each not in earlier
        )
        players[name] = player
        record.entrants[name] = (
            Named.of(player.file or player.name, folder, is_file=bool(player.file))
            if player.is_typed
            else None
        )
    for name, player in earlier.items():
        # An earlier release took two spellings for two players.
        if name not in players and not any(map(player.is_same_as, players.values())):
            players[name] = player
    for name in sorted(lost.keys() - players.keys()):
        notify(f"{name} has played in this folder, but is left out: {lost[name]}")
    if not 2 <= len(players) <= MOST_PLAYERS:
        raise UserError(
            f"there are {len(players) - 1} players beside plain AAI. Name 1 to {MOST_PLAYERS - 1} with --player."
        )
    return [
        replace(players[name], name=name) for name in sorted(players, key=lambda name: (name != PLAIN, name))
    ]


def _is_same(player: Player, earlier: Player, earlier_name: str) -> bool:
    """A copy of a strategy file under the same name is the same player."""
    ours, theirs = player.at(0), earlier.at(0)
    is_copy = (
        player.name == earlier_name
        and isinstance(ours, OurBot)
        and isinstance(theirs, OurBot)
        and ours.fingerprint == theirs.fingerprint
    )
    return player.is_same_as(earlier) or is_copy
