import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from bridge.cli.app import app

ROOT = Path(__file__).parents[2]


def test_help_imports_nothing_heavy():
    code = "import sys, bridge.cli.app; print({'numpy', 'zmq', 'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_every_command_gives_an_example():
    for name, command in typer.main.get_command(app).commands.items():
        assert f"spring-cbr {name}" in command.help


def test_ctrl_c_while_a_library_loads_is_quiet(cli, tmp_path):
    (tmp_path / "typer.py").write_text(
        "import signal\ntry:\n    signal.raise_signal(signal.SIGTERM)\nexcept BaseException:\n    raise ImportError"
    )
    assert cli("play", status=130).stderr == ""


def test_version(cli):
    assert re.fullmatch(r"spring-cbr \d+\.\d+\.\d+\n", cli("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("play --policy best", "Our seat takes none, pooled"),
        ("play --policy nowhere:Mine", "no module is named"),
        ("play --casebase nothing", "holds no case base"),
        ("play --goal win --target 5", "needs the goal tie"),
        ("play --max-minutes nan", "game minutes above 0"),
        ("play --opponent missing.toml", "does not exist"),
        ("play --record=", "is empty"),
        ("play --opponent ~nobody-at-all/x", "does not exist"),
        ("play --speed nan", "Give 0.1 or more"),
        ("play --human", "DISPLAY is not set"),
        ("play --data-dir loop", "not a folder"),
        ("play --game loop/x.sdd", "does not exist"),
        ("play --opponent a/\udcff\x1b[31m.toml", "\\udcff\\x1b[31m.toml"),
        ("play --opponent rush --opponent air", "--opponent is given 2 times"),
        ("evaluate --seed 1 --seed=2", "--seed is given 2 times"),
        ("build nothing", "not a folder"),
        ("setup --spring-source .", "top folder of Spring"),
    ],
)
def test_bad_input_gets_a_remedy_and_no_traceback(cli, tmp_path, arguments, message):
    (tmp_path / "loop").symlink_to("loop")
    run = cli(*arguments.split(), status=2, DISPLAY="", WAYLAND_DISPLAY="")
    assert message in run.stderr
    assert "Traceback" not in run.stderr


def test_doctor_names_what_is_missing_and_changes_nothing(cli, tmp_path):
    run = cli("doctor", "--json", status=1, PATH=str(tmp_path), SPRING_CBR_CACHE=str(tmp_path / "cache"))
    remedies = {
        part["part"]: part["detail"]
        for part in json.loads(run.stdout)["parts"]
        if part["status"] == "missing"
    }
    assert remedies["CMake"] == "sudo apt-get install cmake"
    assert remedies["Plugin"] == "spring-cbr setup"
    assert not any(tmp_path.iterdir())
