"""Builds the plugin into the cache: once, and again when its sources change."""

import json
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import spring_ai_plugin
from bridge import protocol_constants as protocol
from bridge.engine.cache import (
    cache_root,
    cached_folder,
    fingerprint,
    folder_fingerprint,
    whole_folder,
    working_folder,
)
from bridge.engine.engines import KNOWN_ENGINES, KNOWN_RECOILS
from bridge.engine.source import chosen_source, source_fingerprint, spring_source
from bridge.engine.system import BUILD_TOOLS, Notify, require
from casebase.domain.clock import OBSERVATION_INTERVAL
from casebase.domain.errors import UserError
from casebase.domain.parameters import AAI_SETTINGS, PARAMETERS

SOURCES = Path(spring_ai_plugin.__file__).parent
BOT_NAME = "AdaptiveAAI"
BOT_FOLDER = Path("AI/Skirmish", BOT_NAME, "1")


@dataclass(frozen=True)
class Plugin:
    """A Spring data folder that holds the bot, with the engine's launcher beside it."""

    folder: Path

    @property
    def launcher(self) -> Path:
        return self.folder / "launch"

    @property
    def preload(self) -> Path:
        return self.folder / "libEnginePreload.so"

    @property
    def build(self) -> str:
        """The fingerprint of what it was made from. It holds no path or date, so equal systems agree on it."""
        return (self.folder / "build.txt").read_text()


@cache
def _sources_fingerprint() -> str:
    return folder_fingerprint(SOURCES)


@cache
def generated_headers() -> dict[str, str]:
    parameters = "".join(
        f"{'SETTING' if p in AAI_SETTINGS else 'STEERING'}"
        f"({p.name}, {str(p.kind is int).lower()}, {p.low}, {p.high}, {p.default})\n"
        for p in PARAMETERS.values()
    )
    constants = (
        f"constexpr int kProtocolVersion = {protocol.PROTOCOL_VERSION};\n"
        f"constexpr int kObservationInterval = {OBSERVATION_INTERVAL};\n"
        f"constexpr int kMaxReplyBytes = {protocol.MAX_REPLY_BYTES};\n"
        f'constexpr char kSocketFolderPrefix[] = "{protocol.SOCKET_FOLDER_PREFIX}";\n'
        f'constexpr char kSocketFolderVariable[] = "{protocol.SOCKET_FOLDER_VARIABLE}";\n'
        f'constexpr char kSocketName[] = "{protocol.SOCKET_NAME}";\n'
        f'constexpr char kKeyedService[] = "{protocol.KEYED_SERVICE}";\n'
        f"constexpr const char* kKnownRecoils[] = {{{json.dumps(KNOWN_RECOILS)[1:-1]}}};\n"
        f'constexpr char kKnownEngines[] = "{KNOWN_ENGINES}";\n'
        f'constexpr char kPluginBuild[] = "{_sources_fingerprint()}";\n'
    )
    return {"parameters.inc": parameters, "protocol.inc": constants}


def _name() -> str:
    chosen = chosen_source()
    return "plugin/" + fingerprint(
        *generated_headers().values(), source_fingerprint(chosen) if chosen else ""
    )


def built_plugin() -> Plugin | None:
    folder = whole_folder(_name())
    return Plugin(folder) if folder else None


def ensure_plugin(notify: Notify) -> Plugin:
    return Plugin(cached_folder(_name(), lambda folder: _build(folder, notify)))


def cmake_build(project: Path, build: Path, spring: Path) -> Path:
    """Builds a CMake project that includes the shim, and returns the folder of its products."""
    generated, log = build / "generated", build.with_name(build.name + ".log")
    options = [f"-DSPRING_SOURCE={spring}", f"-DGENERATED={generated}", "-DCMAKE_BUILD_TYPE=Release"]
    commands = (
        ["cmake", "-S", str(project), "-B", str(build), *options],
        ["cmake", "--build", str(build), "--parallel", str(len(os.sched_getaffinity(0)))],
    )
    with working_folder(build), log.open("w") as output:
        generated.mkdir(exist_ok=True)
        for name, text in generated_headers().items():
            header = generated / name
            if not header.exists() or header.read_text() != text:
                header.write_text(text)
        run = partial(subprocess.run, stdout=output, stderr=output, env=os.environ | {"TMPDIR": str(build)})
        succeeded = all(run(command).returncode == 0 for command in commands)
    if not succeeded:
        raise UserError(f"the plugin did not build; see {log}. `spring-cbr doctor` checks its needs.")
    return build / "out"


def _compiler_version() -> str:
    compiler = os.environ.get("CXX") or "c++"
    try:
        run = subprocess.run(
            [*shlex.split(compiler), "--version"], capture_output=True, text=True, check=True
        )
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise UserError(f"the compiler {compiler!r} does not run. Unset CXX, or point it at g++.") from error
    return run.stdout.partition("\n")[0].partition(" ")[2]  # without the name that it was called by


def _build(folder: Path, notify: Notify) -> None:
    require(BUILD_TOOLS)
    spring = spring_source(notify)
    notify("Building the plugin (about a minute, once)")
    # The build tree is kept, so that an edit to the plugin recompiles only what it touches.
    compiler, source = _compiler_version(), source_fingerprint(spring)
    tree = cache_root() / "build" / fingerprint(str(SOURCES), str(spring), source, compiler)
    products = cmake_build(SOURCES, tree, spring)
    # The compiler's flags are among the plugin's sources.
    (folder / "build.txt").write_text(fingerprint(*generated_headers().values(), source, compiler))
    bot = folder / BOT_FOLDER
    bot.mkdir(parents=True)
    for name in ("libSkirmishAI.so", "libHostedAAI.so"):
        shutil.copy(products / name, bot)
    shutil.copytree(spring / "AI/Skirmish/AAI/data/cfg", bot / "aai")  # Recoil comes without AAI
    for name in ("AIInfo.lua", "AIOptions.lua"):
        shutil.copy(SOURCES / "lua" / name, bot)
    for name in ("launch", "libEnginePreload.so", "libUnsteeredAAI.so"):
        shutil.copy(products / name, folder)
