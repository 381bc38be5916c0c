"""A field made ready for the real engine, and one engine started there."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from bridge.content.stage import Stage
from bridge.engine.builds import engine_build
from bridge.engine.plugin import Plugin
from bridge.engine.process import EngineProcess
from bridge.engine.sandbox import sandbox
from bridge.matches.captions import Captions
from bridge.matches.display import WINDOW_VARIABLES
from bridge.matches.seats import SkirmishAI
from bridge.matches.sessions import Audience, Sessions
from bridge.matches.spec import MatchSpec
from bridge.matches.start import match_script
from bridge.matches.stepping import LiveMatch
from bridge.matches.watch import Deadlines, Watch
from bridge.service.listener import Listener, private_address

_KEPT_FROM_REHEARSAL = ("cache", "analysis")


@dataclass(frozen=True)
class Venue:
    plugin: Plugin
    stage: Stage
    warm: Path  # what the rehearsal left, from which every match starts

    @property
    def builds(self) -> dict[str, str]:
        """Equal for two venues exactly when a seed gives the same match at both."""
        return {"engine": engine_build(), "plugin": self.plugin.build, **self.stage.checksums}

    @contextmanager
    def host(
        self,
        spec: MatchSpec,
        record: BinaryIO | None,
        audience: Audience,
        deadlines: Deadlines,
        *,
        rehearsal: bool = False,
    ) -> Iterator[LiveMatch]:
        bots = spec.theirs.folders if isinstance(spec.theirs, SkirmishAI) else ()
        with (
            closing(Sessions(spec, record, audience, self.stage.game, self.builds)) as sessions,
            sandbox([self.plugin.folder, *self.stage.folders, *bots]) as box,
            Listener(private_address(), sessions.dispatcher) as listener,
        ):
            shutil.copytree(self.warm, box.folder, dirs_exist_ok=True)
            (box.folder / "aai.cfg").write_text(spec.field.aai_config or "")
            if spec.has_window:
                box.environment.update(WINDOW_VARIABLES)
                sessions.dispatcher.captions = Captions(spec, sessions.by_seat)
            script = match_script(spec, self.stage, listener.address, quit_at_end=rehearsal)
            # Another AI is loaded with the engine, and may have threads or files that a fork would not get.
            fresh = rehearsal or not spec.in_lockstep
            with EngineProcess(box, self.plugin, script, headless=not spec.has_window, fresh=fresh) as engine:
                yield LiveMatch(sessions, Watch(sessions, engine, listener, deadlines, await_exit=rehearsal))
            for name in _KEPT_FROM_REHEARSAL:
                if rehearsal and (box.folder / name).exists():
                    shutil.copytree(box.folder / name, self.warm / name)
