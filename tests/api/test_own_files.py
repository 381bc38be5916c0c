"""The user's own modules beside their script, whatever they are called."""

import subprocess
import sys

import pytest

POLICY = "from spring_cbr import Policy\nclass Mine(Policy):\n    def decide(self, situation):\n        return {}\n"


def run(folder, code):
    (folder / "script.py").write_text(f"import spring_cbr\n{code}")
    return subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True)


def test_a_game_and_maps_of_the_users_own(tmp_path):
    for name in ("game", "maps"):
        (tmp_path / f"{name}.py").write_text(POLICY)
    done = run(
        tmp_path, "for name in 'game', 'maps': spring_cbr.play_mock(policy=f'{name}:Mine', max_minutes=0.1)"
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", ["bridge", "casebase"])
def test_a_clash_with_our_packages_is_named(tmp_path, cli, name):
    (tmp_path / f"{name}.py").write_text(POLICY)
    assert f"{name}.py hides spring-cbr's own package" in run(tmp_path, "").stderr
    assert "Rename yours" in cli("play", "--policy", f"{name}:Mine", status=2, PYTHONSAFEPATH="1").stderr


def test_a_policy_is_found_by_its_files_path(tmp_path):
    (elsewhere := tmp_path / "my policies.v2").mkdir()
    (elsewhere / "helper.py").write_text("")
    (elsewhere / "chosen.py").write_text(f"import helper\n{POLICY}")
    play = f"spring_cbr.play_mock(policy='{elsewhere}/chosen.py:Mine', max_minutes=0.1)"
    done = run(tmp_path, f"print(len({play}.decisions))")
    assert done.stdout == "3\n", done.stderr


def test_a_module_that_exits_on_import_is_an_error(tmp_path, cli):
    (tmp_path / "leaver.py").write_text("import sys\nsys.exit(0)")
    assert "fails on import" in cli("play", "--policy", "leaver:Mine", status=2).stderr
