import os
import shutil
from pathlib import Path

import pytest

from bridge.engine.cache import folder_fingerprint
from bridge.engine.engines import SPRING
from bridge.engine.plugin import SOURCES, cmake_build
from bridge.engine.source import source_entry

LIST = """\
# deb http://old.example/ubuntu noble main

deb [arch=amd64 signed-by=/keys/a.gpg] http://mirror.example/ubuntu noble main universe # all
"""
STANZAS = """\
# Made by the installer.

Types: deb
URIs: http://security.example/ubuntu
Suites: noble-security
Components: main


Types: deb
# the main archive
URIs: http://mirror.example/ubuntu
Components: main
 universe
Suites: noble
Signed-By:
 -----BEGIN PGP PUBLIC KEY BLOCK-----
 .
 key"""


def test_a_source_entry_keeps_its_mirror_and_signing_options(tmp_path):
    (tmp_path / "a.list").write_text(LIST)
    (tmp_path / "a.sources").write_text(STANZAS)
    assert source_entry(tmp_path / "a.list", 3, "universe") == (
        "deb-src [arch=amd64 signed-by=/keys/a.gpg] http://mirror.example/ubuntu noble universe\n"
    )
    assert source_entry(tmp_path / "a.sources", 2, "universe") == (
        "Types: deb-src\nURIs: http://mirror.example/ubuntu\nComponents: universe\nSuites: noble\n"
        "Signed-By:\n -----BEGIN PGP PUBLIC KEY BLOCK-----\n .\n key\n"
    )


def test_a_fingerprint_follows_names_and_contents_but_not_the_place(tmp_path):
    copy = Path(shutil.copytree(SOURCES, tmp_path / "copy"))
    assert folder_fingerprint(copy) == folder_fingerprint(SOURCES)
    (copy / "CMakeLists.txt").rename(copy / "CMakeLists.txu")
    renamed = folder_fingerprint(copy)
    (copy / "CMakeLists.txu").write_text("")
    assert len({folder_fingerprint(SOURCES), renamed, folder_fingerprint(copy)}) == 3


def test_another_engine_has_another_build(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    engine, names = tmp_path / "spring-headless", []
    for content in ("one", "other", "one"):
        engine.write_text(content)
        engine.chmod(0o755)
        names.append(SPRING.build)
    assert names[0] == names[2] != names[1]


# A program that prints "wrapped" only if --wrap works, and that the compiler warns of.
PROJECT = {
    "CMakeLists.txt": f"""
        cmake_minimum_required(VERSION 3.18)
        project(Trial CXX)
        include("{SOURCES}/shim/shim.cmake")
        set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${{CMAKE_BINARY_DIR}}/out)
        add_executable(trial main.cpp word.cpp)
        target_compile_options(trial PRIVATE ${{OUR_WARNINGS}})
        target_link_options(trial PRIVATE -Wl,--wrap=word)""",
    "main.cpp": """
        extern "C" { int puts(const char*); const char* word(); const char* __wrap_word() { return "wrapped"; } }
        int main() { int unused; puts(word()); }""",
    "word.cpp": 'extern "C" const char* word() { return "plain"; }',
}


@pytest.mark.shim
def test_neither_a_warning_nor_the_users_flags_spoil_a_build(tmp_path, monkeypatch):
    for name, text in PROJECT.items():
        (tmp_path / name).write_text(text)
    monkeypatch.delenv("SPRING_CBR_WERROR", raising=False)
    monkeypatch.setenv("CXXFLAGS", "-flto -Werror")
    products = cmake_build(tmp_path, tmp_path / "build", tmp_path)
    with os.popen(f"'{products}/trial'") as output:
        assert output.read() == "wrapped\n"
