import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from casebase.formats.recording.reader import read_ending

pytestmark = pytest.mark.engine

GAMES = 8
BATCH = ("--games", str(GAMES), "--max-minutes", "3", "--map", "Divide", "--map", "Steppe", "--json")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.cbr")}


@pytest.fixture(scope="module")
def reference(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    subprocess.run([*command, "collect", folder, *BATCH, "--jobs", "3"], check=True)
    assert len({read_ending(path).digest for path in folder.glob("*.cbr")}) == GAMES
    return contents(folder)


@pytest.fixture
def spawn(tmp_path):
    """Starts a process that is killed when the test ends, with its temporary files in the test's folder."""
    with ExitStack() as stack:

        def start(*arguments, **environment):
            process = subprocess.Popen(
                arguments,
                env=os.environ | {"TMPDIR": str(tmp_path), **environment},
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                # A shell's background job, as the tests may be, ignores Ctrl-C and passes that on.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_batch_leaves_no_engine_and_resumes(
    reference, command, cli, spawn, tmp_path, engines, eventually, blow
):
    folder = tmp_path / "gämes 1"
    batch = spawn(*command, "collect", folder, *BATCH, "--jobs", "1")
    eventually(lambda: contents(folder) and engines(tmp_path))
    batch.send_signal(blow)
    messages = batch.communicate(timeout=60)[1]
    eventually(lambda: not engines(tmp_path))
    assert "Traceback" not in messages
    assert blow == signal.SIGKILL or "same command to resume" in messages

    done = len(contents(folder))
    assert (
        json.loads(cli("collect", folder, *BATCH).stdout).items()
        >= {"games": GAMES, "played": GAMES - done}.items()
    )
    assert contents(folder) == reference


def test_two_batches_on_one_folder_share_the_work(reference, command, spawn, tmp_path):
    batches = [spawn(*command, "collect", tmp_path / "games", *BATCH) for _ in range(2)]
    assert sum(json.loads(batch.communicate(timeout=200)[0])["played"] for batch in batches) == GAMES
    assert contents(tmp_path / "games") == reference


def test_dask_delivers_every_game_once_though_a_worker_is_killed(
    reference, command, spawn, tmp_path, engines, eventually
):
    def dask(kind, *arguments, **environment):
        start = (
            sys.executable,
            "-m",
            f"distributed.cli.dask_{kind}",
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        )
        quiet = {"DASK_LOGGING__DISTRIBUTED": "critical"}
        return spawn(*start, "--dashboard-address", "127.0.0.1:0", *arguments, **quiet, **environment)

    card = tmp_path / "scheduler.json"
    dask("scheduler", "--port", "0", "--scheduler-file", card)
    address = json.loads(
        eventually(lambda: card.exists() and card.read_text().endswith("}") and card.read_text())
    )["address"]
    homes = [tmp_path / name for name in ("doomed", "survivor")]
    for home in homes:
        home.mkdir()
    doomed, _ = (dask("worker", address, "--nthreads", "1", "--no-nanny", TMPDIR=str(home)) for home in homes)

    batch = spawn(*command, "collect", tmp_path / "games", *BATCH, "--scheduler", address)
    eventually(lambda: contents(tmp_path / "games") and engines(homes[0]))
    doomed.kill()
    output, messages = batch.communicate(timeout=200)
    assert batch.returncode == 0, messages
    assert json.loads(output)["played"] == GAMES
    assert contents(tmp_path / "games") == reference
    assert engines(tmp_path) == []

    judged = spawn(
        *command,
        "evaluate",
        "--games",
        "2",
        "--max-minutes",
        "1",
        "--alone",
        "--json",
        "--scheduler",
        address,
        "--out",
        tmp_path / "e",
    )
    assert json.loads(judged.communicate(timeout=200)[0])["policies"][0]["outcomes"] == {"timeout": 2}


def test_evaluate_prints_the_policy_beside_its_control(cli):
    lines = cli("evaluate", "--games", 2, "--max-minutes", 1, "--policy", "paper").stdout.splitlines()
    assert [line.split()[:2] for line in lines[-2:]] == [["paper", "0/2"], ["none", "0/2"]]


def test_a_policy_that_fails_makes_the_command_fail(cli, tmp_path):
    (tmp_path / "late.py").write_text(
        "import spring_cbr\nclass P(spring_cbr.Policy):\n    def decide(self, s): return s.observation and 1 / 0"
    )
    short = "--policy", "late:P", "--max-minutes", 0.2
    assert "2 policy_failed" in cli("evaluate", "--games", 2, "--alone", *short, status=1).stdout
    assert "1 policy_failed" in cli("collect", "games", "--games", 1, *short, status=1).stdout
    assert cli("play", *short, status=1).stdout.startswith("policy_failed")
