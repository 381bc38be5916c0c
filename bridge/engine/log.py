"""What the engine's output says about the match."""

import re
from collections import deque
from dataclasses import dataclass, field

_KEPT_LINES = 3000  # at each end of the log
_STAMP = re.compile(r"^(\[t=[^\]]*\])?(\[f=[^\]]*\])? ?")
# Anchored, so that a player's chat or a unit's name cannot pass for one of ours.
_RESULT = re.compile(r"\[spring-cbr\] result: frame (\d+) (timeout|draw|winner (\d+))$")
_TALLY = re.compile(r"\[spring-cbr\] tally (?:death((?: \d+){7})|harm((?: \d+){4}))?$")
_TEAM_DIED = re.compile(r"\[spring-cbr\] team \d+ died$")
_FAILURE = re.compile(r"Skirmish AI <AdaptiveAAI[^>]*>: \[spring-cbr\] failure: (.*)")
_CRASH = re.compile(r"\[CrashHandler\] Error: .* in Spring ")
_FATAL = re.compile(r"Fatal: |Error: \[(ExitSpringProcess|SpringApp)|Warning: \[Game::Load\].*exception")
_LUA_ERROR = re.compile(r"Error: .*(LuaRules|Failed to load|\.lua)|.*Error.*\.lua")
# An error that the engine itself caught ends the rules, while a game's own complaint may be harmless.
_CAUGHT_LUA_ERROR = re.compile(r"Error: \[(LuaRules|LuaGaia)::\w+\]|Error: \[\w+::LoadCode\]")
_GADGET_ERROR = "Error: Failed to load"
_ABOUT_STARTING = re.compile(r"(?i)(start|spawn)\w*\.lua")
# How the engine came to run the code, which stands before the error itself.
_CALL_PATH = re.compile(
    r"error=\d+ \(LUA_ERR\w+\) |trace=\[Internal Lua error: Call failure\] |\[LuaVFS::\S+ file=| ptop=\d+ cenv=\d"
)
_MOST_ERRORS, _QUOTED_ERRORS = 2000, 3
_LOST_AI = re.compile(
    r"Error: (Failed to initialize an AI for team|Skirmish AI \S+ not found|\[AIWrapper::.* handling EVENT_INIT"
    r"|\[\w+\] unknown skirmish AI|Loading (AI Interface|Skirmish AI) library)"
    r"|\[Game::\w+\] \w+ skirmish AI \"(?!AdaptiveAAI).* being removed from team"
)


@dataclass
class Result:
    frame: int
    timed_out: bool
    winner: int | None


@dataclass
class EngineLog:
    result: Result | None = None
    referee_ready: bool = False
    failure: str = ""  # the shim cannot play
    crash: str = ""
    not_reproducible: str = ""
    fatal: str = ""
    lost_ai: str = ""  # another AI did not load, or the engine removed it
    # As `Death` and `Harm`, but with teams in place of sides.
    deaths: list[list[int]] = field(default_factory=list)
    harms: list[list[int]] = field(default_factory=list)
    _has_a_team_died: bool = False
    _lua_errors: dict[str, None] = field(default_factory=dict)  # each once, in order
    _head: list[str] = field(default_factory=list)
    _tail: deque[str] = field(default_factory=lambda: deque(maxlen=_KEPT_LINES))
    _unfinished: bytes = b""

    def feed(self, output: bytes) -> None:
        *lines, rest = (self._unfinished + output).split(b"\n")
        self._unfinished = rest[-65536:]
        for line in lines:
            self._read(line.decode(errors="replace"))

    def _read(self, line: str) -> None:
        if found := _TALLY.match(line):
            if numbers := found[1] or found[2]:
                (self.deaths if found[1] else self.harms).append([*map(int, numbers.split())])
            return
        (self._head if len(self._head) < _KEPT_LINES else self._tail).append(line)
        message = _STAMP.sub("", line)
        if found := _RESULT.match(message):
            self.result = Result(int(found[1]), found[2] == "timeout", int(found[3]) if found[3] else None)
        elif message == "[spring-cbr] referee ready":
            self.referee_ready = True
        elif message.startswith("[spring-cbr] not reproducible: "):
            self.not_reproducible = message.partition(": ")[2]
        elif message.startswith("ERROR: ld.so:"):
            self.not_reproducible = "the system forbids preloading a library into the engine"
        elif found := _FAILURE.match(message):
            self.failure = self.failure or found[1]
        elif _CRASH.match(message):
            self.crash = self.crash or message
        elif _FATAL.match(message):
            self.fatal = self.fatal or message
        elif self.fatal.endswith(":"):  # its cause is on the next line
            self.fatal += f" {message}"
        elif _TEAM_DIED.match(message):
            self._has_a_team_died = True
        elif _LOST_AI.match(message):
            # A beaten team's AI is removed too.
            if not (self.result or self._has_a_team_died or self.lost_ai):
                self.lost_ai = message[:600]
        elif len(self._lua_errors) < _MOST_ERRORS and (
            _CAUGHT_LUA_ERROR.match(message) or _LUA_ERROR.match(message)
        ):
            self._lua_errors[message] = None

    @property
    def relevant_error(self) -> str:
        """Most games log harmless errors too, so the likeliest few are quoted."""

        def rank(error: str) -> tuple[bool, ...]:
            signs = _CAUGHT_LUA_ERROR.match(error), _ABOUT_STARTING.search(error), _GADGET_ERROR in error
            return tuple(not sign for sign in signs)

        ranked = sorted(self._lua_errors, key=rank)
        likely = [error for error in ranked if not all(rank(error))][:_QUOTED_ERRORS] or ranked[:1]
        return (self.crash or self.fatal)[:600] or " And: ".join(
            _CALL_PATH.sub("", error)[:400] for error in likely
        )

    @property
    def text(self) -> str:
        return "\n".join([*self._head, *self._tail, self._unfinished.decode(errors="replace")])
