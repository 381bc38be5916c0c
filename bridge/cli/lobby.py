"""The commands for matches that a lobby starts: `install` and `serve`."""

import json
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.cli.options import EngineFolder, Json, NoMemory, with_flags, with_memory
from bridge.cli.output import print_json, reserve_stdout, say, show
from bridge.match.options import SeatOptions
from casebase.domain.clock import clock_time
from casebase.domain.errors import UserError

if TYPE_CHECKING:
    from bridge.engine.engines import Engine
    from bridge.lobby.matches import ClosedMatch


def install(
    data_dir: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Your Spring folder. [default: that of --engine, $SPRING_WRITEDIR, or ~/.spring]",
        ),
    ] = None,
    engine_folder: EngineFolder = None,
    games: Annotated[
        list[str] | None,
        typer.Option("--game", metavar="NAME|PATH", help="Also make this game ready; may be repeated."),
    ] = None,
    remote_service: Annotated[
        bool,
        typer.Option("--remote-service", help="Let the lobby ask for a service's address and key file."),
    ] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take out what `install` put there.")] = False,
    as_json: Json = False,
) -> None:
    """Put AdaptiveAAI, the bundled game and its maps where a lobby finds them.

    Run it again after an upgrade. It never overwrites or removes a file that it did not put there.

    \b
    Examples:
      spring-cbr install
      spring-cbr install --game "Balanced Annihilation"
      spring-cbr install --game my-game
      spring-cbr install --engine ~/recoil
      spring-cbr install --remove
    """
    from bridge.engine.engines import chosen_engine
    from bridge.engine.plugin import BOT_NAME, ensure_plugin
    from bridge.lobby import installation
    from bridge.lobby.files import SECOND_NAME, lobby_files, lobby_game, service_starter
    from casebase.formats.inputs import user_path

    if games and remove:
        raise UserError("--remove takes out all that `install` put there. Leave out --game.")
    engine = chosen_engine(engine_folder)
    folder = user_path(data_dir or engine.install_folder).absolute()
    readied = [lobby_game(game, folder, engine) for game in games or ()]
    if remove:
        changes = installation.remove_files(folder)
    else:
        files: dict[str, bytes | Path] = {
            **lobby_files(ensure_plugin(say), remote_service),
            **service_starter(),
            **engine.lobby_links,
        }
        for game in readied:
            files |= game.files
        changes = installation.install_files(folder, files)
    for name in changes.kept:
        say(f"Kept {folder / name}, which has been changed since it was installed")
    for game in readied:
        _warn_if_unsteered(game.game, folder, engine)
    if as_json:
        print_json({"folder": str(folder), **asdict(changes), "games": [game.shown_as for game in readied]})
    elif remove and changes.removed:
        show(f"Removed {len(changes.removed)} files from {folder}")
    elif remove:
        show(f"Nothing of spring-cbr's is in {folder}")
    else:
        done = f"Installed {len(changes.written)} files in" if changes.written else "Up to date in"
        show(f"{done} {folder}. Restart your lobby, and add the bot {BOT_NAME} to a match.")
        show(f"SpringLobby lists it as {SECOND_NAME}.")
        for game in readied:
            show(f"For {game.game}, choose the game {game.shown_as!r} there.")


def _warn_if_unsteered(game: str, folder: Path, engine: "Engine") -> None:
    from bridge.match.runner import CannotStart, prepare
    from bridge.match.spec import Scenario
    from casebase.formats.casebase_file import shipped_for

    try:
        arena = prepare(Scenario(game, data_folders=(folder,), engine=engine), say).rehearsal.arena
    except CannotStart as failure:
        say(f"Notice: {game} is installed, but the bot did not start in a trial match of it: {failure}")
        return
    if not shipped_for(arena):
        say(
            f"Notice: spring-cbr has no case base for {game}, so the bot will play it as plain AAI. "
            "Make one with `spring-cbr train`, and run `spring-cbr serve --casebase DIR` while you play."
        )


@with_flags
def serve(
    *,
    address: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT",
            help="Where to listen, or ipc://PATH. [default: a socket that only you can reach]",
        ),
    ] = None,
    keys: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="CURVE keys, made if missing. Needed to serve other machines."),
    ] = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where recordings go. [default: in your data folder]"),
    ] = None,
    no_record: Annotated[bool, typer.Option("--no-record", help="Keep no recordings.")] = False,
    idle_minutes: Annotated[
        float | None, typer.Option(metavar="M", help="Stop when no bot has been connected for this long.")
    ] = None,
    options: SeatOptions,
    no_memory: NoMemory = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each match.")] = False,
) -> None:
    """Steer and record the AdaptiveAAIs of matches that a lobby starts, until Ctrl-C.

    An installed bot starts this service itself, with the defaults. Run it to choose other options, or to
    follow the decisions. A bot's own AI options win over those given here.

    \b
    Examples:
      spring-cbr serve
      spring-cbr serve --difficulty easy --record my-games
      spring-cbr serve --address 0.0.0.0:5927 --keys my-keys
    """
    from bridge.engine.engines import SPRING
    from bridge.lobby.files import has_outdated_bot
    from bridge.lobby.matches import Lobby
    from bridge.lobby.recording_folder import check_folder, default_folder
    from bridge.match.players import our_seat
    from bridge.match.spec import Scenario
    from bridge.match.steering import Steering
    from bridge.match.window import describe
    from bridge.service.addresses import service_addresses
    from bridge.service.listener import Listener
    from casebase.formats.inputs import user_path

    reserve_stdout()
    if record and no_record:
        raise UserError("--record and --no-record contradict each other. Leave one out.")
    if idle_minutes is not None and not idle_minutes > 0:
        raise UserError(f"--idle-minutes is {idle_minutes:g}. Give minutes above 0, or leave it out.")
    folder = None if no_record else user_path(record or default_folder()).absolute()
    keys = user_path(keys).absolute() if keys else None
    options = with_memory(options, no_memory=no_memory)
    steering = Steering.of(options, options.memory)
    lobby = Lobby(
        our_seat(options.policy, steering, Scenario(engine=SPRING)),
        folder,
        _say_if_possible,
        lambda match, decision: _say_if_possible(f"Match {match}: {describe(decision)}"),
        lambda match: _print_match(match, as_json),
        flags=steering.wishes,
    )
    first, *others = service_addresses(address, keys is not None)
    with Listener(first, lobby.dispatcher, keys, timed=bool(idle_minutes)) as listener:
        addresses = [listener.address, *map(listener.listen_on, others)]
        if has_outdated_bot(spring := SPRING.install_folder):
            _say_if_possible(
                f"Notice: the bot in {spring} is from another version. Run `spring-cbr install` again."
            )
        if folder:
            check_folder(folder)
            _say_if_possible(f"Recording into {folder}")
        if options.memory:
            _say_if_possible(f"Remembering opponents in {options.memory}")
        if keys:
            _say_if_possible(
                f"Give each bot a copy of {keys / 'client.key'}, and name it in the AI option `keys`"
            )
        was_asked = _stop_request()

        def should_stop() -> bool:
            idleness = listener.idleness
            return was_asked() or bool(idleness and idle_minutes and idleness.seconds > 60 * idle_minutes)

        _say_if_possible(f"Listening on {' and '.join(addresses)} (Ctrl-C stops)")
        lobby.serve(listener, should_stop)
    _say_if_possible(
        "Stopped. Matches that are still running keep their last parameters."
        if was_asked()
        else "Stopped, since no bot is connected."
    )


def _stop_request() -> Callable[[], bool]:
    """The first signal stops the service between two messages. A second stops it at once."""
    asked = False

    def ask(number: int, frame: object) -> None:
        nonlocal asked
        if asked:
            raise KeyboardInterrupt
        asked = True

    signal.signal(signal.SIGINT, ask)
    signal.signal(signal.SIGTERM, ask)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as `nohup` leaves it
        signal.signal(signal.SIGHUP, ask)
    return lambda: asked


def _say_if_possible(message: str) -> None:
    # The service's own output may lie on the disk that is full.
    with suppress(OSError):
        say(message)


def _print_match(match: "ClosedMatch", as_json: bool) -> None:
    decisions = f"{match.decisions} decision" + "s" * (match.decisions != 1)
    line = (
        f"Match {match.match}: {match.outcome or 'unfinished'} after {clock_time(match.frames)} "
        f"({match.observations} observations, {decisions}) {match.recording or ''}"
    )
    with suppress(OSError):
        show(json.dumps(asdict(match)) if as_json else line.rstrip())
