"""`build`, decisions, `report` and `export` at a usual size and at ten times it, on synthetic recordings."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans

from casebase.features.training_match import TrainingMatch
from casebase.formats.casebase_file import BUNDLED, load_casebase
from casebase.formats.intake import list_files, take_in
from casebase.models.casebase import CaseBase
from casebase.paper.clusters import positions
from scripts.benchmark import synthetic
from scripts.benchmark.decisions import time_decisions

_PAPER_GAMES, _PAPER_OBSERVATIONS = 200, 130_552
_EVALUATED = 100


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
        for command, suffix in (("report", ".html"), ("export", ".parquet")):
            print(f"{command} of that case base: {_timed(command, out, '--out', out.with_suffix(suffix))[2]}")
    print(f"Ten times the size takes {seconds[1] / seconds[0]:.1f}x the time")
    (added := folder / "added").mkdir()
    synthetic.write_recording(added / "one.cbr", arena, 10**6, short)
    print(f"build --extend, with one more game: {_timed('build', added, '--extend', out, '--out', out)[2]}")
    _against_kmeans(*paper_sized, seconds[0])


def _timed_build(recordings: Path, out: Path) -> float:
    built, seconds, cost = _timed("build", recordings, "--out", out)
    size = "{observations} synthetic observations, k = {clusters}, {decoded} recordings decoded"
    print(f"build, {size.format(**built)}: {cost}", flush=True)
    return seconds


def report_and_export(folder: Path) -> None:
    """A second report of an evaluation finds its replays up to date."""
    for games in (_EVALUATED, 10 * _EVALUATED):
        source = folder / f"evaluation{games}"
        synthetic.write_evaluation(source, load_casebase(BUNDLED).arena, games)
        commands = {
            "report": ("report", source, "--out", folder / f"{games}.html"),
            "report again": ("report", source, "--out", folder / f"{games}.html"),
            "export": ("export", source, "--out", folder / f"{games}.csv"),
            "export of the recordings": (
                "export",
                source / "recordings",
                "--out",
                folder / f"{games}.parquet",
            ),
            "export of their units": (
                "export",
                source / "recordings",
                "--table",
                "units",
                "--out",
                folder / "u.parquet",
            ),
        }
        for name, arguments in commands.items():
            print(f"{name}, {games} matches: {_timed(*arguments)[2]}", flush=True)


def _timed(*arguments: object) -> tuple[dict[str, Any], float, str]:
    """The whole command, Python's start included: its result, its seconds, and its cost in words."""
    command = [
        sys.executable,
        "-c",
        "from bridge.cli.app import main; main()",
        *map(str, arguments),
        "--json",
    ]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        result, used = json.load(process.stdout), os.wait4(process.pid, 0)[2]
    seconds, cpu = time.perf_counter() - began, used.ru_utime + used.ru_stime
    return result, seconds, f"{seconds:.1f} s, {cpu:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MB"


def _against_kmeans(casebase: CaseBase, games: list[TrainingMatch], build_seconds: float) -> None:
    index = casebase.index
    points = positions(
        index.phases, np.concatenate([casebase.fitness_function.assess(g.summary).features for g in games])
    )
    inertia = ((points - index.centres[index.cluster_of(points)]) ** 2).sum()
    began = time.perf_counter()
    theirs = KMeans(len(index.centres), random_state=0).fit(points[:, None])
    seconds = time.perf_counter() - began
    print(f"scikit-learn's KMeans alone at the paper's size: {seconds:.1f} s")
    print(f"The whole build is {seconds / build_seconds:.1f}x faster")
    print(f"Inertia: {inertia / theirs.inertia_:.2f} of scikit-learn's")
