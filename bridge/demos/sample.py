"""Finds what a demo needs, and learns its game's unit types from the bot, as every other recording does."""

import io
from dataclasses import dataclass, replace
from pathlib import Path

from bridge.content.bundled import bundled_folder
from bridge.content.lookup import Content, ask_unitsync, matching_names
from bridge.content.prepared import prepare_content
from bridge.demos.demo_file import Demo, UnusableDemo, demo_version
from bridge.engine.cache import cached_folder, fingerprint
from bridge.engine.engines import SPRING
from bridge.engine.plugin import Plugin
from bridge.match.runner import MatchHost, keep_log
from bridge.match.sessions import Callbacks
from bridge.match.spec import Scenario, duel
from bridge.match.watch import Deadlines
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Recording
from casebase.formats.recording.reader import load_recording

_SAMPLE = "sample.cbr"
_SAMPLE_MINUTES = 0.1
_UNNAMED_VERSION = "106"  # Debian's build reports none


@dataclass(frozen=True)
class SampleMatch:
    """The first seconds of a match with a demo's game, map and options."""

    host: MatchHost
    recording: Recording


def content_for(demo: Demo, searched: tuple[Path, ...]) -> Content:
    folders = (bundled_folder(), *searched)
    installed, setup = ask_unitsync(folders), demo.setup
    games = matching_names(setup.game, installed["games"])
    maps = matching_names(setup.map, dict.fromkeys(installed["maps"], ()))
    missing = [f"the game {setup.game!r}"] * (not games) + [f"the map {setup.map!r}"] * (not maps)
    ours, theirs = (demo_version(each) or _UNNAMED_VERSION for each in (installed["engine"], demo.engine))
    if theirs != ours:
        needs = " and ".join([f"the engine {theirs!r}", *missing])
        raise UnusableDemo(f"it needs {needs}. This is Spring {ours}, which cannot replay it")
    if missing:
        raise UnusableDemo(
            f"it needs {' and '.join(missing)}. Install exactly that version, or name its folder with --data-dir"
        )
    return Content(games[0], maps[0], folders)


def sample_for(demo: Demo, content: Content, plugin: Plugin) -> SampleMatch:
    """Demos that share a game, a map and options share the sample, and the engine's caches that it leaves."""
    # The options can change the unit types.
    options = {key: value for key, value in demo.setup.options.items() if key not in ("minspeed", "maxspeed")}
    prepared = replace(prepare_content(content, headless=True), options=options)

    def play_sample(folder: Path) -> None:
        spec = duel(0, Scenario(prepared.game, prepared.map, max_minutes=_SAMPLE_MINUTES, engine=SPRING))
        record = io.BytesIO()
        with MatchHost(plugin, prepared, folder).start(
            spec, record, Callbacks(), Deadlines(), rehearsal=True
        ) as match:
            result = match.play_out()
        if result.outcome != Outcome.TIMEOUT:
            raise UnusableDemo(
                f"the bot, which describes the unit types, cannot start in {prepared.game} on {prepared.map}: "
                f"{result.detail or 'the game ended at once'}. The engine's log is {keep_log(result)}"
            )
        (folder / _SAMPLE).write_bytes(record.getvalue())

    key = fingerprint(prepared.key, plugin.folder.name, repr(sorted(options.items())))
    folder = cached_folder(f"samples/{key}", play_sample)
    return SampleMatch(MatchHost(plugin, prepared, folder), load_recording(folder / _SAMPLE))
