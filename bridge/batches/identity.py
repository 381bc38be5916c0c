"""A name for a match that changes with whatever could change its result. Reusing a stored match rests on it."""

import json
import math
import sys
from collections.abc import Callable
from dataclasses import astuple
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import bridge
import casebase
from bridge.content.lookup import bot_files
from bridge.engine.cache import fingerprint
from bridge.engine.plugin import SOURCES
from bridge.matches.seats import AAI, Seat, SkirmishAI
from bridge.matches.spec import MatchSpec
from casebase.policies.base import Policy, is_built_in

# Version 1 named no build, so a match stored under it cannot be shown to be the same, and is played again.
VERSION = 2
_APART_FROM_PLAY = {
    "cli",
    "reports",
    "tournaments",
    "training",
    "reproduction",
    "comparisons",
    "demos",
    "calibration",
    "tables.py",
}


def _code_build() -> str:
    """Our own code that has a part in a match, and the library that does its arithmetic."""
    roots = [Path(package.__path__[0]) for package in (bridge, casebase)]
    files = [
        path
        for root in roots
        for path in sorted(root.rglob("*.py"))
        if path.relative_to(root).parts[0] not in _APART_FROM_PLAY
    ]
    return fingerprint(*files, *sorted((SOURCES / "lua").glob("*.lua")), version("numpy"))


# Taken as the code is loaded, since that is what plays even if the files change later.
CODE_BUILD = _code_build()


class Identities:
    """Those of one run. They leave out where things lie, so a batch can move to another folder or machine."""

    def __init__(self) -> None:
        self._bot_build = cache(lambda bot: fingerprint(*bot_files(bot.name, bot.folders)))
        self._policy: Callable[[Any], object] = cache(_policy)

    def of(self, spec: MatchSpec, builds: dict[str, str]) -> str:
        fields = {
            "version": VERSION,
            "builds": builds | {"code": CODE_BUILD},
            "seed": spec.seed,
            "last_frame": spec.field.last_frame,
            "aai_config": spec.field.aai_config,
            "seats": [self._seat(seat) for seat in spec.seats],
        }
        return fingerprint(json.dumps(fields, sort_keys=True))[:12]

    def _seat(self, seat: Seat) -> dict[str, Any]:
        controller = seat.controller
        fields = {
            "team": seat.team,
            "faction": seat.faction and seat.faction.casefold(),
            "controller": controller.kind.value,
            "name": controller.name,
        }
        if isinstance(controller, SkirmishAI):
            return fields | {"version": controller.version, "build": self._bot_build(controller)}
        return fields | self._steering(controller) if isinstance(controller, AAI) else fields

    def _steering(self, aai: AAI) -> dict[str, Any]:
        settings = aai.settings
        unusual = {
            "play_out": aai.play_out < math.inf and str(aai.play_out),
            "sight": aai.sight != "all" and aai.sight,
            "memory": aai.memory and aai.policy and [astuple(each) for each in aai.memory.encounters()],
        }
        return {name: value for name, value in unusual.items() if value} | {
            "parameters": {name: float(value) for name, value in aai.parameters.items()},
            "policy": aai.policy and self._policy(aai.policy),
            "goal": aai.goal.value,
            "target": aai.target,
            "casebase": aai.casebase and aai.casebase.fingerprint,
            "settings": [dict(settings.feature_weights), settings.similar_games, settings.best_games],
            "style": [aai.style, aai.play_style],
        }


def _policy(kind: type[Policy]) -> object:
    """For a user's policy this only keeps its versions apart: `decides_alike` is what shows sameness."""
    if is_built_in(kind):
        return [kind.__qualname__, getattr(kind, "arguments", None)]
    source = getattr(sys.modules.get(kind.__module__), "__file__", None)
    is_in_file = source and Path(source).is_file()
    return [kind.__qualname__, fingerprint(Path(str(source))) if is_in_file else ""]
