"""`spring-cbr serve`."""

import json
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bridge.cli.options import match_options
from bridge.cli.output import reserve_stdout, say, show
from bridge.cli.remembering import NoMemory, with_memory
from bridge.matches.options import STEERING_OPTIONS, MatchOptions
from bridge.protocol_constants import DEFAULT_SERVICE
from casebase.domain.clock import clock_time
from casebase.domain.errors import UserError

if TYPE_CHECKING:
    from bridge.service.lobby import ClosedMatch


@match_options(only=STEERING_OPTIONS)
def serve(
    *,
    address: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where to listen; ipc://PATH is a local socket.")
    ] = DEFAULT_SERVICE,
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
    options: MatchOptions,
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
    from bridge.matches.captions import describe
    from bridge.matches.steering import steered
    from bridge.service.listener import Listener, full_address
    from bridge.service.lobby import Lobby
    from bridge.service.recording_folder import check_folder, default_folder
    from casebase.formats.paths import user_path

    reserve_stdout()
    if record and no_record:
        raise UserError("--record and --no-record contradict each other. Leave one out.")
    if idle_minutes is not None and not idle_minutes > 0:
        raise UserError(f"--idle-minutes is {idle_minutes:g}. Give minutes above 0, or leave it out.")
    folder = None if no_record else user_path(record or default_folder()).absolute()
    keys = user_path(keys).absolute() if keys else None
    options = with_memory(options, no_memory=no_memory)
    lobby = Lobby(
        steered(options),
        folder,
        _say_if_possible,
        lambda match, decision: _say_if_possible(f"Match {match}: {describe(decision)}"),
        lambda match: _print_match(match, as_json),
        flags=options,
    )
    with Listener(full_address(address), lobby.dispatcher, keys, timed=bool(idle_minutes)) as listener:
        if folder:
            check_folder(folder)
            say(f"Recording into {folder}")
        if options.memory:
            say(f"Remembering opponents in {options.memory}")
        if keys:
            say(f"Give each bot a copy of {keys / 'client.key'}, and name it in the AI option `keys`")
        was_asked = _stop_request()

        def should_stop() -> bool:
            idleness = listener.idleness
            return was_asked() or bool(idleness and idle_minutes and idleness.seconds > 60 * idle_minutes)

        say(f"Listening on {listener.address} (Ctrl-C stops)")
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
    line = (
        f"Match {match.match}: {match.outcome or 'unfinished'} after {clock_time(match.frames)} "
        f"({match.observations} observations, {match.decisions} decisions) {match.recording or ''}"
    )
    with suppress(OSError):
        show(json.dumps(asdict(match)) if as_json else line.rstrip())
