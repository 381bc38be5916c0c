"""`--engine`, on folders that only look like an engine's."""

import json

import pytest

from bridge.content.lookup import searched_folders
from bridge.engine.engines import SPRING, VARIABLE, chosen_engine
from bridge.engine.sandbox import HERE, sandbox
from casebase.domain.errors import UserError


def engine_in(folder, answer="echo 'spring-headless version 2025.04.10 (Headless)'"):
    for name in ("base", "AI/Interfaces/C"):
        (folder / name).mkdir(parents=True)
    (folder / "libunitsync.so").touch()
    (folder / "spring-headless").write_text(f"#!/bin/sh\n{answer}\n")
    (folder / "spring-headless").chmod(0o755)
    return folder


def test_the_option_wins_over_the_environment_and_that_over_debians_spring(tmp_path, monkeypatch):
    one, other = engine_in(tmp_path / "one"), engine_in(tmp_path / "the other")
    monkeypatch.delenv(VARIABLE, raising=False)
    assert chosen_engine() == SPRING
    monkeypatch.setenv(VARIABLE, str(one))
    assert (chosen_engine().name, chosen_engine().folder) == ("Recoil 2025.04.10", one)
    assert chosen_engine(other).folder == chosen_engine(other / "spring-headless").folder == other


@pytest.mark.parametrize("line", ["play", "collect out", "evaluate", "train out", "install", "setup"])
def test_an_unknown_version_is_refused_with_the_known_ones(cli, tmp_path, line):
    folder = engine_in(tmp_path / "new", "echo 'spring-headless version 2031.02.1 (Headless)'")
    said = " ".join(cli(*line.split(), "--engine", folder, status=2).stderr.split())
    assert "has the version 2031.02.1" in said
    assert "It knows Debian's Spring 106, and Recoil 2025.01" in said
    assert [each.name for each in tmp_path.iterdir()] == ["new"]


@pytest.mark.parametrize(
    ("answer", "missing", "cause"),
    [
        ("echo 'libSDL2 is not found' >&2", "", r"does not tell its version \(libSDL2 is not found\)"),
        ("echo x version 2025.04.1", "libunitsync.so", "lacks its libunitsync.so"),
        ("", "spring-headless", "there is no program spring-headless"),
    ],
)
def test_a_broken_engine_is_refused_with_the_cause(tmp_path, answer, missing, cause):
    engine_in(tmp_path, answer)
    if missing:
        (tmp_path / missing).unlink()
    with pytest.raises(UserError, match=cause):
        chosen_engine(tmp_path)


def test_doctor_names_the_engine_or_its_fault(cli, tmp_path):
    parts = json.loads(cli("doctor", "--engine", tmp_path, "--json", status=1).stdout)["parts"]
    assert (parts[0]["part"], parts[0]["status"]) == ("Engine", "missing")


def test_a_recoil_sees_its_lobbys_games_and_none_of_the_systems_bots(tmp_path):
    engine = chosen_engine(engine_in(tmp_path / "lobby" / "engine" / "2025.04.10"))
    assert searched_folders([], engine)[:2] == (engine.folder, tmp_path / "lobby")
    with sandbox([], engine) as box:
        assert (box.environment["SPRING_ISOLATED"], box.data_folders) == (HERE, (engine.folder,))


@pytest.mark.engine
def test_install_puts_the_bot_into_the_engines_folder_and_takes_it_out(cli, plugin, tmp_path):
    folder = engine_in(tmp_path / "recoil")
    before = sorted(folder.rglob("*"))
    cli("install", "--engine", folder)
    assert (folder / "AI/Skirmish/AdaptiveAAI/1/libSkirmishAI.so").is_file()
    assert not (folder / "engine").exists()
    cli("install", "--engine", folder, "--remove")
    assert sorted(folder.rglob("*")) == before
