"""Builds a test's C++ under the sanitizers, again only when a source changes."""

import shutil
from pathlib import Path

from bridge.engine.cache import cache_root, cached_folder, fingerprint, source_files
from bridge.engine.plugin import SOURCES, cmake_build, generated_headers
from bridge.engine.source import spring_source


def build_sanitized(project, *parts):
    """The folder of a CMake project's products. `parts` are the folders of the plugin that it uses."""
    sources = [path for path in source_files(project) if path.suffix != ".py"]
    sources += [path for part in parts for path in source_files(SOURCES / part)]
    sources += [SOURCES / "launcher" / "launch.cpp", Path(__file__).with_suffix(".cmake")]

    def build(folder):
        spring = spring_source(print)
        tree = cache_root() / "build" / fingerprint(str(project), str(spring))
        shutil.copytree(cmake_build(project, tree, spring), folder, dirs_exist_ok=True)

    return cached_folder("sanitized/" + fingerprint(*sources, *generated_headers().values()), build)
