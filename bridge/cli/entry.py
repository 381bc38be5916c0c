"""Where the `spring-cbr` command starts. It imports next to nothing, so that Ctrl-C is quiet from the first moment."""

import signal
import sys

_INTERRUPTED = 130


def main() -> None:
    was_interrupted = False

    def interrupt(number: int, frame: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as `nohup` or a background job leaves it
            signal.signal(number, interrupt)
    try:
        from bridge.cli.app import main as run

        run()
    except (KeyboardInterrupt, Exception):
        # A library that is interrupted as it loads may raise anything.
        if not was_interrupted:
            raise
        sys.exit(_INTERRUPTED)
