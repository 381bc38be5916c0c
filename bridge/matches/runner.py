"""Plays one match in the real engine."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from bridge.content.lookup import find_content
from bridge.content.stage import Stage, stage_for
from bridge.engine.cache import cache_root, cached_folder, fingerprint
from bridge.engine.plugin import ensure_plugin
from bridge.engine.system import ENGINE, Notify, require
from bridge.matches.display import check_display
from bridge.matches.result import MatchResult
from bridge.matches.sessions import Audience
from bridge.matches.spec import Field, MatchSpec, duel
from bridge.matches.stepping import LiveMatch
from bridge.matches.venue import Venue
from bridge.matches.watch import Deadlines
from casebase.domain.errors import UserError
from casebase.domain.outcomes import Outcome
from casebase.formats.storage import write_atomically

_REHEARSAL_MINUTES = 1.0
_NOBODY, _USUAL_DEADLINES = Audience(), Deadlines()


class CannotStart(UserError):
    def __init__(self, result: MatchResult) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return f"not_started: {self.result.detail}. The engine's log is {keep_log(self.result)}."


def keep_log(result: MatchResult, place: Path | None = None) -> Path:
    path = place or cache_root() / "logs" / f"{fingerprint(result.log)}.log"
    text = f"{result.log}\n\nspring-cbr: {result.outcome}: {result.detail}\n"
    write_atomically(path, text.encode(errors="backslashreplace"))
    return path


def play_match(
    spec: MatchSpec,
    record: BinaryIO | None = None,
    audience: Audience = _NOBODY,
    deadlines: Deadlines = _USUAL_DEADLINES,
) -> MatchResult:
    try:
        with live_match(spec, record, audience, deadlines) as match:
            return match.play_out()
    except CannotStart as failure:
        return failure.result


@contextmanager
def live_match(
    spec: MatchSpec,
    record: BinaryIO | None = None,
    audience: Audience = _NOBODY,
    deadlines: Deadlines = _USUAL_DEADLINES,
) -> Iterator[LiveMatch]:
    if spec.has_window:
        check_display("--watch" if spec.watched else "--human")
    venue = prepare(spec.field, audience.notify, deadlines)
    if spec.has_window:
        venue = replace(venue, stage=stage_of(spec.field, headless=False))
    with venue.host(spec, record, audience, deadlines) as match:
        yield match


def stage_of(field: Field, *, headless: bool = True) -> Stage:
    """As the game's and the map's files are now."""
    require([ENGINE])
    return stage_for(find_content(field.game, field.map, field.data_folders), headless=headless)


def prepare(field: Field, notify: Notify, deadlines: Deadlines = _USUAL_DEADLINES) -> Venue:
    """Builds what is missing, and rehearses once for each game and map.

    The rehearsal shows within seconds whether AAI can play there. It also leaves the engine's caches and AAI's
    analysis of the map, so that every match starts quickly and from the same files.
    """
    stage, plugin = stage_of(field), ensure_plugin(notify)

    def rehearse(folder: Path) -> None:
        notify(f"Preparing {stage.game} on {stage.map}")
        spec = duel(0, replace(field, max_minutes=_REHEARSAL_MINUTES))
        with Venue(plugin, stage, folder).host(spec, None, _NOBODY, deadlines, rehearsal=True) as match:
            result = match.play_out()
        if result.outcome != Outcome.TIMEOUT:
            detail = (
                result.detail if result.outcome.is_failure else "the game ended by itself within a minute"
            )
            raise CannotStart(MatchResult(Outcome.NOT_STARTED, detail=detail, log=result.log))

    key = fingerprint(stage.key, plugin.folder.name, field.aai_config or "")
    return Venue(plugin, stage, cached_folder(f"rehearsed/{key}", rehearse))
