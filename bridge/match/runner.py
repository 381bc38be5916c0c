"""Plays one match in the real engine."""

import io
import json
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from bridge.content.overlay import options_against
from bridge.content.prepared import PreparedContent, prepare_content
from bridge.engine.cache import cache_root, cached_folder, fingerprint
from bridge.engine.plugin import Plugin, ensure_plugin
from bridge.engine.process import EngineProcess
from bridge.engine.sandbox import HERE, sandbox
from bridge.engine.system import Notify, require
from bridge.match.rules import applied, check_roles, notices_about
from bridge.match.sessions import QUIET, Callbacks, MatchResult, Sessions
from bridge.match.spec import MatchSpec, OurBot, Scenario, duel
from bridge.match.start_script import match_script, named_files
from bridge.match.stepping import LiveMatch
from bridge.match.watch import Deadlines, Watch
from bridge.match.window import WINDOW_VARIABLES, Captions, check_display
from bridge.service.listener import listening_in
from casebase.domain.arena import Arena
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.domain.parameters import UNTRAINED_PLANNER
from casebase.domain.recording import Recording
from casebase.formats.recording.reader import load_recording
from casebase.formats.storage import write_atomically

_REHEARSAL_MINUTES = 1.0
_KEPT_FROM_REHEARSAL = ("cache", "analysis")
_REHEARSAL, _OPTIONS = "rehearsal.cbr", "options.json"
_SOCKET = "service"
_USUAL_DEADLINES = Deadlines()


@dataclass(frozen=True)
class MatchHost:
    plugin: Plugin
    prepared: PreparedContent
    warm: Path  # what the rehearsal left, from which every match starts

    @property
    def builds(self) -> dict[str, str]:
        """Equal for two hosts exactly when a seed gives the same match at both."""
        return {"engine": self.prepared.engine.build, "plugin": self.plugin.build, **self.prepared.checksums}

    @property
    def rehearsal(self) -> Recording:
        """It tells the game's unit types before any match is played."""
        return load_recording(self.warm / _REHEARSAL)

    def with_options(self, options: dict[str, str]) -> "MatchHost":
        return replace(self, prepared=replace(self.prepared, options=self.prepared.options | options))

    @contextmanager
    def start(
        self,
        spec: MatchSpec,
        record: BinaryIO | None,
        callbacks: Callbacks,
        deadlines: Deadlines,
        *,
        rehearsal: bool = False,
    ) -> Iterator[LiveMatch]:
        bots = dict.fromkeys(folder for bot in spec.other_bots for folder in bot.folders)
        with (
            closing(Sessions(spec, record, callbacks, self.prepared, self.builds)) as sessions,
            sandbox([self.plugin.folder, *self.prepared.folders, *bots], self.prepared.engine) as box,
            listening_in(box.folder, _SOCKET, sessions.dispatcher) as listener,
        ):
            shutil.copytree(self.warm, box.folder, dirs_exist_ok=True)
            for name, text in named_files(spec).items():
                (box.folder / name).write_text(text)
            if spec.has_window:
                box.environment.update(WINDOW_VARIABLES)
                sessions.dispatcher.captions = Captions(spec, sessions.by_seat)
            script = match_script(spec, self.prepared, f"ipc://{HERE}/{_SOCKET}", quit_at_end=rehearsal)
            # Another AI is loaded with the engine, and may have threads or files that a fork would not get.
            fork = None if rehearsal or spec.has_window or not spec.in_lockstep else "loaded"
            if fork and spec.branch and spec.branch.forks:
                fork = "branch"
            with EngineProcess(box, self.plugin, script, headless=not spec.has_window, fork=fork) as engine:
                yield LiveMatch(sessions, Watch(sessions, engine, listener, deadlines, await_exit=rehearsal))
            for name in _KEPT_FROM_REHEARSAL:
                if rehearsal and (box.folder / name).exists():
                    shutil.copytree(box.folder / name, self.warm / name, dirs_exist_ok=True)


class CannotStart(UserError):
    def __init__(self, result: MatchResult, arena: Arena | None = None) -> None:
        super().__init__(result)
        self.result, self.arena = result, arena  # the bot may have got as far as describing the game

    def __str__(self) -> str:
        return f"not_started: {self.result.detail}. The engine's log is {keep_log(self.result)}."


def keep_log(result: MatchResult, place: Path | None = None) -> Path:
    path = place or cache_root() / "logs" / f"{fingerprint(result.log)}.log"
    text = f"{result.log}\n\nspring-cbr: {result.outcome}: {result.detail}\n{result.policy_error}"
    write_atomically(path, text.encode(errors="backslashreplace"))
    return path


def play_match(
    spec: MatchSpec,
    record: BinaryIO | None = None,
    callbacks: Callbacks = QUIET,
    deadlines: Deadlines = _USUAL_DEADLINES,
) -> MatchResult:
    try:
        with live_match(spec, record, callbacks, deadlines) as match:
            return match.play_out()
    except CannotStart as failure:
        return failure.result


@contextmanager
def live_match(
    spec: MatchSpec,
    record: BinaryIO | None = None,
    callbacks: Callbacks = QUIET,
    deadlines: Deadlines = _USUAL_DEADLINES,
) -> Iterator[LiveMatch]:
    if spec.has_window:
        check_display("--watch" if spec.watched else "--human", spec.scenario.engine)
    host = prepare(spec.scenario, callbacks.notify, deadlines)
    if spec.has_window:
        drawn = applied(spec.scenario.rules, content_of(spec.scenario, headless=False))
        host = replace(host, prepared=drawn).with_options(host.prepared.options)
    with host.start(spec, record, callbacks, deadlines) as match:
        yield match


def content_of(scenario: Scenario, *, headless: bool = True) -> PreparedContent:
    """As the game's and the map's files are now."""
    require(scenario.engine.packages)
    return prepare_content(scenario.find_content(), headless=headless)


def prepare(scenario: Scenario, notify: Notify, deadlines: Deadlines = _USUAL_DEADLINES) -> MatchHost:
    """Builds what is missing, and rehearses once for each game and map.

    The rehearsal shows within seconds whether the bot can play there. It also leaves the engine's caches and AAI's
    analysis of the map, so that every match starts quickly and from the same files.
    """
    content, plugin = content_of(scenario), ensure_plugin(notify)
    prepared = applied(scenario.rules, content)
    for notice in notices_about(scenario.rules, content):
        notify(notice)

    def rehearse(folder: Path) -> None:
        notify(f"Preparing {prepared.game} on {prepared.map}")
        _rehearse(MatchHost(plugin, prepared, folder), scenario, notify, deadlines)

    key = fingerprint(
        prepared.key, plugin.folder.name, repr(replace(scenario.rules, opponent_bonus=0)), _REHEARSAL
    )
    folder = cached_folder(f"rehearsed/{key}", rehearse)
    return MatchHost(plugin, prepared, folder).with_options(json.loads((folder / _OPTIONS).read_text()))


def _rehearse(
    host: MatchHost, scenario: Scenario, notify: Notify, deadlines: Deadlines, failed: str = ""
) -> None:
    """A game that fails is tried again, for as long as the overlay has more mends for its errors."""
    planner, record = OurBot("the planner", UNTRAINED_PLANNER), io.BytesIO()
    spec = duel(0, replace(scenario, max_minutes=_REHEARSAL_MINUTES), planner, planner)
    with host.start(spec, record, QUIET, deadlines, rehearsal=True) as match:
        result = match.play_out()
    arena = match.sessions.ours.hello.arena if match.sessions.ours else None
    if arena:
        check_roles(scenario.rules, arena)
    (host.warm / _REHEARSAL).write_bytes(record.getvalue())
    (host.warm / _OPTIONS).write_text(json.dumps(host.prepared.options))
    if result.outcome == Outcome.TIMEOUT:
        return
    detail = result.detail if result.outcome.is_failure else "the game ended by itself within a minute"
    if failed not in ("", detail):
        detail = f"{failed}. As for an older engine, {detail}"
    if (mended := host.with_options(options_against(result.log))) == host:
        raise CannotStart(MatchResult(Outcome.NOT_STARTED, detail=detail, log=result.log), arena)
    notify(f"Preparing {host.prepared.game} again, as for an older engine")
    _rehearse(mended, scenario, notify, deadlines, failed or detail)
