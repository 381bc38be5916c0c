import json
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.engine

ROOT = Path(__file__).parents[2]


@pytest.mark.debians_spring
def test_the_wheel_sets_up_and_plays_outside_the_checkout(tmp_path):
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]
    for name in tracked:
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "tree" / name, follow_symlinks=False)
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, tmp_path / "tree"], check=True)

    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        home.chmod(0o755)
        # Debian's own Python, since another user may not be able to reach the one that runs the tests.
        subprocess.run(["/usr/bin/python3", "-m", "venv", "--without-pip", home / "venv"], check=True)
        install = ["--python", home / "venv/bin/python", "install", "--no-compile", *tmp_path.glob("*.whl")]
        subprocess.run([*pip, *install], check=True)
        user = {}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(home, nobody.pw_uid, nobody.pw_gid)
            user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        proxies = {key: value for key, value in os.environ.items() if key.lower().endswith("_proxy")}
        environment = {"HOME": str(home), "PATH": "/usr/bin:/bin", **proxies}
        environment["PYTHONPYCACHEPREFIX"] = str(home / "bytecode")

        def run(*arguments):
            return subprocess.check_output(
                [home / "venv/bin/spring-cbr", *arguments], cwd=home, env=environment, **user
            )

        run("setup")
        result = json.loads(run("play", "--max-minutes", "2", "--json", "--record", "match.cbr"))
        run("report", "match.cbr", "--out", "match.html")
        assert (result["outcome"], result["reproducible"]) == ("timeout", True)
        assert result["decisions"]
        assert (home / "match.html").stat().st_size > 0

    here = [sys.executable, "-c", "import spring_cbr; print(spring_cbr.play(max_minutes=2).digest)"]
    assert subprocess.check_output(here, text=True).strip() == result["digest"]
