"""A policy that exists only in a Jupyter kernel's memory plays in batches."""

import json
import os
from pathlib import Path

import pytest
from jupyter_client import KernelManager

pytestmark = pytest.mark.engine

DEFINITION = """
import json, spring_cbr
EXTRA = 0

class Miner(spring_cbr.Policy):
    def __init__(self, context, mines):
        super().__init__(context)
        self.mines = mines

    def decide(self, situation):
        if situation.observation is None:
            print("opening")
            return {"OPENING_MINES": self.mines + EXTRA}

def sweep():
    policies = [spring_cbr.with_arguments(Miner, mines=mines) for mines in (1, 3)]
    table = spring_cbr.evaluate(policies=policies, games=1, max_minutes=1.5, jobs=1)
    rows = [[match.policy, match.digest, match.policy_error] for match in table.matches]
    with open("rows.json", "w") as file:
        json.dump([table.reused, *rows], file)
"""


@pytest.fixture
def run_cell(tmp_path):
    manager = KernelManager(ip="127.0.0.1", connection_file=str(tmp_path / "kernel.json"))
    variables = {"IPYTHONDIR": str(tmp_path / "ipython"), "PYTHONPATH": str(Path(__file__).parents[2])}
    manager.start_kernel(cwd=str(tmp_path), env=os.environ | variables)
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(120)

        def run(code):
            reply = client.execute_interactive(code, timeout=240)["content"]
            assert reply["status"] == "ok", "\n".join(reply["traceback"])

        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_a_class_from_a_cell_is_swept_reused_and_replayed_when_a_cell_changes_it(run_cell, tmp_path):
    def sweep():
        run_cell("sweep()")
        return json.loads((tmp_path / "rows.json").read_text())

    run_cell(DEFINITION)
    reused, one, three = sweep()
    assert (reused, one[::2], three[::2]) == (
        0,
        ["__main__:Miner(mines=1)", False],
        ["__main__:Miner(mines=3)", False],
    )
    assert one[1] != three[1]
    assert sweep() == [2, one, three]
    run_cell("EXTRA = 2")
    reused, now_three, _ = sweep()
    assert (reused, now_three[1]) == (0, three[1])
