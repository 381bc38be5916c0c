"""`spring-cbr setup` and `spring-cbr doctor`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import typer

from bridge.cli import options
from bridge.cli.output import print_json, print_table, say, show
from casebase.domain.errors import UserError


class Finding(NamedTuple):
    part: str
    status: str  # ok, missing, damaged or limited
    detail: str  # where it is, or the remedy


def setup(
    spring_source: options.SpringSource = None,
    engine: options.EngineFolder = None,
    as_json: options.Json = False,
) -> None:
    """Install the Debian packages that are missing, clear damage from the cache, and build the plugin.

    \b
    Example:
      spring-cbr setup
    """
    from bridge.engine import source
    from bridge.engine.cache import discard_damaged_folders
    from bridge.engine.engines import chosen_engine
    from bridge.engine.plugin import ensure_plugin
    from bridge.engine.system import BUILD_TOOLS, install_missing

    packages = chosen_engine(engine).packages
    if spring_source:
        source.choose_source(spring_source)
    install_missing([*packages, *BUILD_TOOLS], say)
    discard_damaged_folders()
    source.spring_source(say)
    plugin = ensure_plugin(say)
    if as_json:
        print_json({"plugin": str(plugin.folder)})
    else:
        show(f"Ready. The plugin is in {plugin.folder}")


def doctor(
    spring_source: options.SpringSource = None,
    engine: options.EngineFolder = None,
    as_json: options.Json = False,
) -> None:
    """Name each missing or damaged part and its remedy. It changes nothing.

    \b
    Example:
      spring-cbr doctor
    """
    findings = list(_examine(spring_source, engine))
    if as_json:
        print_json({"parts": [finding._asdict() for finding in findings]})
    else:
        print_table(["Part", "Status", "Place or remedy"], findings)
    if any(finding.status in ("missing", "damaged") for finding in findings):
        raise typer.Exit(1)


def _examine(spring_source: Path | None, engine_folder: Path | None) -> Iterator[Finding]:
    from bridge.engine.cache import damaged_folders
    from bridge.engine.engines import chosen_engine
    from bridge.engine.launch import why_not_reproducible
    from bridge.engine.plugin import built_plugin
    from bridge.engine.source import check_source, present_source
    from bridge.engine.system import BUILD_TOOLS, install_command
    from casebase.formats.casebase_file import BUNDLED, load_casebase

    def found(part: str, place: Path | None, remedy: str) -> Finding:
        return Finding(part, "ok", str(place)) if place else Finding(part, "missing", remedy)

    try:
        engine = chosen_engine(engine_folder)
        packages = engine.packages
        yield from (Finding(engine.name, "ok", str(folder)) for folder in engine.base_folders)
    except UserError as error:
        packages = []
        yield Finding("Engine", "missing", str(error))
    for requirement in (*packages, *BUILD_TOOLS):
        yield found(requirement.what, requirement.locate(), install_command([requirement]))
    try:
        source = spring_source or present_source()
        yield found("Spring's source", source and check_source(source), "spring-cbr setup")
    except UserError as error:
        yield Finding("Spring's source", "missing", str(error))
    plugin = built_plugin()
    yield found("Plugin", plugin.folder if plugin else None, "spring-cbr setup")
    for folder, damage in damaged_folders():
        yield Finding(
            f"Cache: {folder.parent.name}", "damaged", f"in {folder}, {damage}; run spring-cbr setup"
        )
    try:
        yield Finding("Bundled case base", "ok", f"{len(load_casebase(BUNDLED).matches)} games")
    except UserError:
        yield Finding("Bundled case base", "missing", "install spring-cbr again")
    if plugin:
        obstacle = why_not_reproducible(plugin)
        remedy = f"{obstacle}; allow that (Docker: --security-opt seccomp=unconfined)"
        yield Finding("Reproducible matches", *(("limited", remedy) if obstacle else ("ok", "")))
