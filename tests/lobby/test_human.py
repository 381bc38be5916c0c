"""A match against a human, with a shell script in the graphical engine's place."""

from types import SimpleNamespace

import pytest

from bridge.content.slagfront.archive import game_files
from bridge.engine.plugin import Plugin
from bridge.engine.process import EngineProcess
from bridge.engine.sandbox import sandbox
from bridge.matches.seats import AAI, Human
from bridge.matches.sessions import Audience
from bridge.matches.spec import duel
from bridge.matches.watch import Deadlines, Watch
from bridge.service.dispatcher import Dispatcher
from bridge.service.listener import Listener, private_address

HUMAN = Human()
CRASH = "[CrashHandler] Error: Segmentation fault (SIGSEGV) in Spring 106.0"
PLAYING = SimpleNamespace(
    frame=254, observations=2, result=None, hello=SimpleNamespace(has_enemy=True), units_built=lambda side: 1
)


@pytest.mark.parametrize(
    ("opponent", "session", "behaviour", "outcome", "detail"),
    [
        (HUMAN, PLAYING, "exit 0", "timeout", "you left before the end"),
        (HUMAN, PLAYING, "echo '[spring-cbr] result: frame 300 winner 1'", "loss", ""),
        (HUMAN, PLAYING, "exit 1", "crash", "exited with status 1"),
        (HUMAN, PLAYING, f"echo '{CRASH}'", "crash", "crashed"),
        (HUMAN, None, "exit 0", "not_started", "the window was closed"),
        (AAI(), PLAYING, "exit 0", "crash", "exited with status 0"),
    ],
)
def test_leaving_early_is_told_apart_from_a_crash(tmp_path, opponent, session, behaviour, outcome, detail):
    plugin = Plugin(tmp_path)
    plugin.launcher.write_text(f"#!/bin/sh\necho '[spring-cbr] referee ready'\n{behaviour}\n")
    plugin.launcher.chmod(0o755)
    with (
        sandbox([]) as box,
        Listener(private_address(), Dispatcher(pytest.fail)) as listener,
        EngineProcess(box, plugin, "", headless=False) as engine,
    ):
        sessions = SimpleNamespace(spec=duel(0, theirs=opponent), ours=session, audience=Audience())
        verdict = next(filter(None, iter(Watch(sessions, engine, listener, Deadlines()).advance, 0)))
    assert verdict.outcome == outcome
    assert detail in verdict.detail


def test_no_two_units_share_a_build_picture():
    pictures = [content for name, content in game_files().items() if name.startswith("unitpics/")]
    assert len(set(pictures)) == len(pictures) > 30
