"""Short names for the builds of the engine and the plugin. A seed gives one digest only while both stay the same."""

from functools import cache
from pathlib import Path

from bridge.engine.cache import fingerprint
from bridge.engine.plugin import built_plugin, ensure_plugin
from bridge.engine.system import BUILD_TOOLS, ENGINE, Notify

ABSENT = "absent"


def engine_build() -> str:
    """The fingerprint of the headless engine's binary."""
    binary = ENGINE.locate()
    return _binary_fingerprint(binary, binary.stat().st_size, binary.stat().st_ctime_ns) if binary else ABSENT


@cache
def _binary_fingerprint(binary: Path, size: int, changed_at: int) -> str:
    return fingerprint(binary)


def plugin_build(notify: Notify = lambda message: None) -> str:
    """The fingerprint of all that the plugin was made from. It builds the plugin if that is due and possible."""
    can_build = all(tool.locate() for tool in BUILD_TOOLS)
    plugin = ensure_plugin(notify) if can_build else built_plugin()
    return plugin.build if plugin else ABSENT
