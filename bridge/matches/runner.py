"""Plays one match in the real engine."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from bridge.content.lookup import find_content
from bridge.content.stage import Stage, stage_for
from bridge.engine.cache import cached_folder, fingerprint
from bridge.engine.plugin import Plugin, ensure_plugin
from bridge.engine.process import EngineProcess
from bridge.engine.sandbox import sandbox
from bridge.engine.system import ENGINE, Notify, require
from bridge.matches.players import adviser_for
from bridge.matches.result import MatchResult
from bridge.matches.spec import Field, MatchSpec
from bridge.matches.start import match_script
from bridge.matches.watch import Deadlines, Watch
from bridge.service.dispatcher import Dispatcher
from bridge.service.listener import Listener, private_address
from bridge.service.protocol import Hello
from bridge.service.session import Session
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Decision

_REHEARSAL_MINUTES = 1.0
_KEPT_FROM_REHEARSAL = ("cache", "analysis")


@dataclass(frozen=True)
class Audience:
    notify: Notify = lambda message: None
    on_frame: Callable[[int], None] = lambda frame: None
    on_decision: Callable[[Decision], None] = lambda decision: None


_NOBODY, _USUAL_DEADLINES = Audience(), Deadlines()


class CannotStart(Exception):
    def __init__(self, result: MatchResult) -> None:
        super().__init__(result.detail)
        self.result = result


def play_match(
    spec: MatchSpec,
    record: BinaryIO | None = None,
    audience: Audience = _NOBODY,
    deadlines: Deadlines = _USUAL_DEADLINES,
) -> MatchResult:
    try:
        plugin, stage, warm = prepare(spec.field, audience.notify, deadlines)
    except CannotStart as failure:
        return failure.result
    if spec.opponent.human:
        stage = stage_for(
            find_content(spec.field.game, spec.field.map, spec.field.data_folders), headless=False
        )
    return _run(spec, plugin, stage, warm, record, audience, deadlines)


def prepare(
    field: Field, notify: Notify, deadlines: Deadlines = _USUAL_DEADLINES
) -> tuple[Plugin, Stage, Path]:
    """Builds what is missing, and rehearses once for each game and map.

    The rehearsal shows within seconds whether AAI can play there. It also leaves the engine's caches and AAI's
    analysis of the map, so that every match starts quickly and from the same files.
    """
    require([ENGINE])
    content = find_content(field.game, field.map, field.data_folders)
    plugin, stage = ensure_plugin(notify), stage_for(content, headless=True)

    def rehearse(folder: Path) -> None:
        notify(f"Preparing {stage.game} on {stage.map}")
        spec = MatchSpec(0, replace(field, max_minutes=_REHEARSAL_MINUTES))
        result = _run(spec, plugin, stage, folder, None, Audience(), deadlines, rehearsal=True)
        if result.outcome == Outcome.TIMEOUT and result.units_built > 0:
            return
        idle = "AAI built nothing in its first minute; the game may ignore its orders, or the map may have no room"
        early = "the game ended by itself within a minute"
        detail = (
            result.detail
            if result.outcome.is_failure
            else idle
            if result.outcome == Outcome.TIMEOUT
            else early
        )
        raise CannotStart(MatchResult(Outcome.NOT_STARTED, detail=detail, log=result.log))

    key = fingerprint(stage.key, plugin.folder.name, field.aai_config or "")
    return plugin, stage, cached_folder(f"rehearsed/{key}", rehearse)


def _run(
    spec: MatchSpec,
    plugin: Plugin,
    stage: Stage,
    warm: Path,
    record: BinaryIO | None,
    audience: Audience,
    deadlines: Deadlines,
    *,
    rehearsal: bool = False,
) -> MatchResult:
    sessions: list[Session] = []
    refusals: list[UserError] = []

    def open_session(hello: Hello) -> Session:
        if sessions:
            raise UserError("this service plays one match only")
        # The shim knows the game by the overlay's name.
        hello = replace(hello, arena=replace(hello.arena, game=stage.game))
        try:
            adviser = adviser_for(spec.player, hello, spec.draw("policy"), audience.notify)
        except UserError as error:
            refusals.append(error)
            raise
        sessions.append(Session(hello, spec.setup(hello.defaults), adviser, record, audience.on_decision))
        return sessions[0]

    def current_session() -> Session | None:
        if refusals:
            raise refusals[0]
        return sessions[0] if sessions else None

    folders = [plugin.folder, *stage.folders, *spec.opponent.folders]
    with sandbox(folders) as box, Listener(private_address(), Dispatcher(open_session)) as listener:
        shutil.copytree(warm, box.folder, dirs_exist_ok=True)
        (box.folder / "aai.cfg").write_text(spec.field.aai_config or "")
        script = match_script(spec, stage, listener.address, quit_at_end=rehearsal)
        try:
            with EngineProcess(box, plugin, script, headless=not spec.opponent.human) as engine:
                watch = Watch(spec, engine, current_session)
                verdict = watch.until_the_end(listener, deadlines, audience.on_frame, await_exit=rehearsal)
        except KeyboardInterrupt:
            for session in sessions:
                session.abandon()
            raise
        for name in _KEPT_FROM_REHEARSAL:
            if rehearsal and (box.folder / name).exists():
                shutil.copytree(box.folder / name, warm / name)

    log = engine.log.text if verdict.outcome.is_failure or rehearsal else ""
    if not sessions:
        return MatchResult(verdict.outcome, verdict.frames, detail=verdict.detail, log=log)
    session = sessions[0]
    doubt = _why_not_reproducible(spec, engine, session)
    ending = session.finish(
        verdict.outcome, verdict.frames, reproducible=not doubt, detail=verdict.detail or doubt
    )
    return MatchResult.of(session, ending, log)


def _why_not_reproducible(spec: MatchSpec, engine: EngineProcess, session: Session) -> str:
    if not spec.opponent.is_aai:
        return f"{spec.opponent.name}'s orders do not come in lockstep"
    return "the service answered late" if session.missed else engine.log.not_reproducible
