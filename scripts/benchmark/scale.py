"""`build` and decisions at the paper's size and at ten times it, on synthetic recordings."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans

from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.intake import list_files, take_in
from casebase.models.casebase import CaseBase
from casebase.models.history import positions
from casebase.models.training_match import TrainingMatch
from scripts.benchmark import synthetic
from scripts.benchmark.decisions import time_decisions

_PAPER_GAMES, _PAPER_OBSERVATIONS = 200, 130_552


def build_and_decide(folder: Path) -> None:
    arena, recordings = load_casebase(BUNDLED).arena, folder / "synthetic"
    recordings.mkdir()
    short, longer = divmod(_PAPER_OBSERVATIONS, _PAPER_GAMES)
    seconds = []
    for games in (_PAPER_GAMES, 10 * _PAPER_GAMES):
        for seed in range(len(list(recordings.iterdir())), games):
            synthetic.write_recording(
                recordings / f"{seed:05}.cbr", arena, seed, short + (seed % _PAPER_GAMES < longer)
            )
        out = folder / f"casebase{games}"
        seconds.append(_timed_build(recordings, out))
        casebase = load_casebase(out)
        if games == _PAPER_GAMES:
            paper_sized = casebase, take_in(list_files([recordings]), out / ".summaries").matches
        time_decisions(casebase)
    print(f"Ten times the size takes {seconds[1] / seconds[0]:.1f}x the time")
    synthetic.write_recording(recordings / "added.cbr", arena, 10**6, short)
    _timed_build(recordings, out)
    _against_kmeans(*paper_sized, seconds[0])


def _timed_build(recordings: Path, out: Path) -> float:
    """The whole command, Python's start included."""
    command = [sys.executable, "-c", "from bridge.cli.app import main; main()", "build", str(recordings)]
    began = time.perf_counter()
    with subprocess.Popen([*command, "--out", str(out), "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        built = json.load(process.stdout)
        megabytes = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    seconds = time.perf_counter() - began
    size = "{observations} synthetic observations, k = {clusters}, {decoded} recordings decoded".format(
        **built
    )
    print(f"build, {size}: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
    return seconds


def _against_kmeans(casebase: CaseBase, games: list[TrainingMatch], build_seconds: float) -> None:
    history = casebase.history
    points = positions(
        history.phases, np.concatenate([casebase.fitness_function.assess(g.summary).features for g in games])
    )
    inertia = ((points - history.centres[history.cluster_of(points)]) ** 2).sum()
    began = time.perf_counter()
    theirs = KMeans(len(history.centres), random_state=0).fit(points[:, None])
    seconds = time.perf_counter() - began
    print(f"scikit-learn's KMeans alone at the paper's size: {seconds:.1f} s")
    print(f"The whole build is {seconds / build_seconds:.1f}x faster")
    print(f"Inertia: {inertia / theirs.inertia_:.2f} of scikit-learn's")
