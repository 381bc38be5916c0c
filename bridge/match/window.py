"""A match in the graphical engine: whether a window can open, and what the bot says in its console."""

import math
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Mapping

from bridge.engine.engines import Engine
from bridge.engine.system import require
from bridge.match.options import level_name
from bridge.match.spec import MatchSpec
from bridge.printable import one_line
from bridge.service.session import Session
from casebase.domain.clock import clock_time
from casebase.domain.errors import UserError
from casebase.domain.outcomes import AUTO, Goal
from casebase.domain.recording import Decision
from casebase.features.summary import PHASE_NAMES
from casebase.policies.adviser import Adviser
from casebase.policies.base import Context

_COLOUR_NAMES, _PARTNERS_COLOUR_NAMES = ("Blue", "Orange"), ("Light blue", "Yellow")
_SIGHTS = {"own": "only what its team sees or has seen", "all": "the whole map, when it chooses a strategy"}


def describe(decision: Decision, whose: str = "") -> str:
    fitness = "" if decision.fitness is None else f"{decision.fitness:+.0f}"
    moment = f"{clock_time(decision.frame):>6}  {PHASE_NAMES[decision.phase]:<10} {fitness:>4}"
    return f"{moment}  {whose}" + one_line(decision.reason or f"{len(decision.changed)} parameters changed")


def without_repeats(show: Callable[[Decision], None]) -> Callable[[Decision], None]:
    """A level raises its budgets every minute, for a reason that stays the same and is worth one line."""
    last_reason = ""

    def show_if_new(decision: Decision) -> None:
        nonlocal last_reason
        if is_news(decision, last_reason):
            show(decision)
        last_reason = decision.reason

    return show_if_new


def is_news(decision: Decision, last_reason: str) -> bool:
    """A decision that only adjusts a strategy repeats the end of the reason for which that was chosen."""
    adjustment = decision.reason.removeprefix(f"{decision.strategy}: ")
    is_same_strategy = last_reason.startswith(f"{decision.strategy}: ") or not decision.strategy
    return not (decision.reason and is_same_strategy and last_reason.endswith(adjustment))


def introduction(adviser: Adviser) -> list[str]:
    """How the bot is about to play."""
    context = adviser.context
    if adviser.kind is None:
        return ["No policy steers this bot, so it does not adapt."]
    return [f"Goal: {_goal(context)}.", f"Sight: {_SIGHTS[context.sight]}.", f"Memory: {_memory(context)}."]


def _goal(context: Context) -> str:
    if context.difficulty == AUTO:
        return "win, at a difficulty that follows its results against you"
    if context.difficulty is not None:
        return f"win, at the difficulty {level_name(context.difficulty)}"
    if context.goal != Goal.TIE:
        return context.goal
    side = "ahead" if context.target > 0 else "behind"
    held = f"stay {side}, at a fitness of {context.target:+g}" if context.target else "stay level"
    return held if math.isinf(context.play_out) else f"{held}, and play out from minute {context.play_out:g}"


def _memory(context: Context) -> str:
    if not context.opponent:
        return "off"
    count = sum(each.opponent == context.opponent for each in context.memory)
    return f"{count} earlier match{'es' * (count != 1)} against {context.opponent}"


class Captions:
    """A spectator is shown every decision. A human opponent is told only how the bot plays."""

    def __init__(self, spec: MatchSpec, sessions: Mapping[int, Session]) -> None:
        self._spec, self._sessions = spec, sessions
        self._shown: Counter[int] = Counter()

    def __call__(self, session: Session) -> list[str]:
        if not self._spec.watched:
            return [] if session.observations else introduction(session.guard.adviser)
        seat = next(index for index, each in self._sessions.items() if each is session)
        reasons = ["", *(made.reason for made in session.decisions)]
        new = [
            made
            for place, made in enumerate(session.decisions)
            if place >= self._shown[seat] and is_news(made, reasons[place])
        ]
        self._shown[seat] = len(session.decisions)
        colour = (_COLOUR_NAMES if seat < 2 else _PARTNERS_COLOUR_NAMES)[self._spec.side_of(seat)]
        return [" ".join(describe(made, f"{colour}: ").split()) for made in new]


# Left to itself, SDL falls back to drawing off screen, and the match runs with nobody able to see it.
WINDOW_VARIABLES = {"SDL_VIDEODRIVER": "x11,wayland"}
_SECONDS_TO_ANSWER = 20
# Asks the engine's own window library, in a process of its own, since a display can keep it waiting.
_PROBE = "import ctypes, sys; sys.exit(ctypes.CDLL('libSDL2-2.0.so.0').SDL_VideoInit(None) != 0)"


def check_display(flag: str, engine: Engine) -> None:
    remedy = "Run it on a desktop, or with `ssh -X`."
    named = [f"{key}={os.environ[key]}" for key in ("DISPLAY", "WAYLAND_DISPLAY") if os.environ.get(key)]
    if not named:
        raise UserError(f"{flag} opens a window, but DISPLAY is not set. {remedy}")
    require(engine.packages)  # which bring the window library
    if not engine.program(headless=False):
        raise UserError(
            f"{flag} opens a window, but {engine.name} lacks its program `spring`. Install it whole."
        )
    if not _opens():
        raise UserError(f"{flag} opens a window, but cannot open the display ({', '.join(named)}). {remedy}")


def _opens() -> bool:
    try:
        probe = subprocess.run(
            [sys.executable, "-I", "-c", _PROBE],
            env=os.environ | WINDOW_VARIABLES,
            capture_output=True,
            timeout=_SECONDS_TO_ANSWER,
        )
    except subprocess.TimeoutExpired:
        return False
    return probe.returncode == 0
