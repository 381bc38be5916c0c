"""A match against a human, with a shell script in the graphical engine's place."""

from types import SimpleNamespace

import pytest

from bridge.content.slagfront.archive import game_files
from bridge.engine.log import EngineLog
from bridge.engine.plugin import Plugin
from bridge.engine.process import EngineProcess
from bridge.engine.sandbox import sandbox
from bridge.match.sessions import Callbacks
from bridge.match.spec import Human, OurBot, duel
from bridge.match.watch import Deadlines, Watch
from bridge.service.dispatcher import Dispatcher
from bridge.service.listener import Listener
from tests.addresses import private_address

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
        (OurBot(), PLAYING, "exit 0", "crash", "exited with status 0"),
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
        sessions = SimpleNamespace(spec=duel(0, theirs=opponent), ours=session, callbacks=Callbacks())
        verdict = next(filter(None, iter(Watch(sessions, engine, listener, Deadlines()).advance, 0)))
    assert verdict.outcome == outcome
    assert detail in verdict.detail


def test_no_two_units_share_a_build_picture():
    pictures = [content for name, content in game_files().items() if name.startswith("unitpics/")]
    assert len(set(pictures)) == len(pictures) > 30


@pytest.mark.parametrize(
    ("observations", "seconds", "fault"),
    [
        (None, 170, None),
        (1, 170, None),  # AAI analyses the map in the first frame
        (None, 190, "still loading after 180 s"),
        (1, 190, "still loading after 180 s"),
        (2, 50, None),
        (2, 70, "the game's clock stood still for 60 s"),
    ],
)
def test_a_slow_load_is_no_stalled_clock(observations, seconds, fault):
    now = 0
    session = observations and SimpleNamespace(**vars(PLAYING) | {"observations": observations})
    sessions = SimpleNamespace(spec=duel(0), ours=session, callbacks=Callbacks())
    engine = SimpleNamespace(output=0, read_output=lambda: None, has_exited=False, log=EngineLog())
    silence = SimpleNamespace(wake_on=lambda descriptor: None, serve_once=lambda timeout: False)
    watch, verdict = Watch(sessions, engine, silence, Deadlines(), clock=lambda: now), None
    while now < seconds and not verdict:
        verdict = watch.advance()
        now += 1
    assert fault in verdict.detail if fault else verdict is None


@pytest.mark.engine
@pytest.mark.parametrize("flag", ["--human", "--watch"])
@pytest.mark.debians_spring
def test_a_dead_display_is_refused_before_the_match(cli, tmp_path, flag):
    dead = {"DISPLAY": "", "WAYLAND_DISPLAY": "gone", "XDG_RUNTIME_DIR": str(tmp_path)}
    message = cli("play", flag, "--policy", "none", status=2, **dead).stderr
    assert f"{flag} opens a window, but cannot open the display (WAYLAND_DISPLAY=gone)" in message
