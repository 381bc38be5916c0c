"""Finds what a demo needs, and learns its game's unit types from the bot, as every other recording does."""

import io
from dataclasses import dataclass, replace
from pathlib import Path

from bridge.content.bundled import bundled_folder
from bridge.content.lookup import Content, ask_unitsync, matching_names
from bridge.content.stage import stage_for
from bridge.demos.demo_file import Demo, UnusableDemo
from bridge.engine.cache import cached_folder, fingerprint
from bridge.engine.plugin import Plugin
from bridge.matches.runner import keep_log
from bridge.matches.sessions import Audience
from bridge.matches.spec import Field, duel
from bridge.matches.venue import Venue
from bridge.matches.watch import Deadlines
from casebase.domain.outcomes import Outcome
from casebase.domain.recording import Recording
from casebase.formats.recording.reader import load_recording

_SAMPLE = "sample.cbr"
_SAMPLE_MINUTES = 0.1


@dataclass(frozen=True)
class Ground:
    venue: Venue
    sample: Recording  # the first seconds of a match with the demo's game, map and options


def content_for(demo: Demo, searched: tuple[Path, ...]) -> Content:
    folders = (bundled_folder(), *searched)
    installed, setup = ask_unitsync(folders), demo.setup
    games = matching_names(setup.game, installed["games"])
    maps = matching_names(setup.map, dict.fromkeys(installed["maps"], ()))
    missing = [f"the game {setup.game!r}"] * (not games) + [f"the map {setup.map!r}"] * (not maps)
    # A release gives demos its major version alone.
    if demo.engine not in (installed["engine"], installed["engine"].partition(".")[0]):
        needs = " and ".join([f"the engine {demo.engine!r}", *missing])
        raise UnusableDemo(f"it needs {needs}. This is Spring {installed['engine']}, which cannot replay it")
    if missing:
        raise UnusableDemo(
            f"it needs {' and '.join(missing)}. Install exactly that version, or name its folder with --data-dir"
        )
    return Content(games[0], maps[0], folders)


def ground_for(demo: Demo, content: Content, plugin: Plugin) -> Ground:
    """Demos that share a game, a map and options share the sample, and the engine's caches that it leaves."""
    # The options can change the unit types.
    options = {key: value for key, value in demo.setup.options.items() if key not in ("minspeed", "maxspeed")}
    stage = replace(stage_for(content, headless=True), options=options)

    def play_sample(folder: Path) -> None:
        spec, record = duel(0, Field(stage.game, stage.map, max_minutes=_SAMPLE_MINUTES)), io.BytesIO()
        with Venue(plugin, stage, folder).host(
            spec, record, Audience(), Deadlines(), rehearsal=True
        ) as match:
            result = match.play_out()
        if result.outcome != Outcome.TIMEOUT:
            raise UnusableDemo(
                f"the bot, which describes the unit types, cannot start in {stage.game} on {stage.map}: "
                f"{result.detail or 'the game ended at once'}. The engine's log is {keep_log(result)}"
            )
        (folder / _SAMPLE).write_bytes(record.getvalue())

    key = fingerprint(stage.key, plugin.folder.name, repr(sorted(options.items())))
    folder = cached_folder(f"samples/{key}", play_sample)
    return Ground(Venue(plugin, stage, folder), load_recording(folder / _SAMPLE))
