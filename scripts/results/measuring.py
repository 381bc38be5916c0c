"""Plays a study, and keeps a row for each match."""

import logging
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import spring_cbr
from bridge.experiments.scoring import ScoredMatch
from bridge.match.advisers import shipped_casebase
from casebase.formats.recording.reader import load_recording
from casebase.tables import observation_table
from scripts.results.studies import ROUNDS_BEFORE_CHANGE, STUDIES, Arm, Study
from scripts.results.trainings import REPOSITORY, Site

RESULTS = REPOSITORY / "docs" / "results.csv"
SETTLED_MINUTE = 5


def options_of(study: Study, arm: Arm, setting: int, site: Site) -> dict[str, Any]:
    """As `play` and `evaluate` take them."""
    options = {"policy": "pooled", **study.options, **study.settings[setting], **arm.options}
    named = {"casebase": site.casebase(options["casebase"])} if "casebase" in options else {}
    return options | named | ({"data_dirs": site.data_dirs} if "game" in options else {})


def measure(name: str, site: Site) -> None:
    """Each arm is written out as it ends."""
    study, rows = STUDIES[name], list[dict[str, Any]]()
    (site.folder / "rows").mkdir(parents=True, exist_ok=True)
    for arm in study.arms:
        played = [{"study": name, "arm": arm.label, **row} for row in _rows(study, arm, site)]
        logging.info("%s, %s: %s", name, arm.label, pd.DataFrame(played)["outcome"].value_counts().to_dict())
        rows += played
        pd.DataFrame(rows).to_csv(site.folder / "rows" / f"{name}.csv", index=False)


def merge(site: Site) -> pd.DataFrame:
    """Into docs/results.csv. A study that the folder lacks keeps its published rows."""
    published = pd.read_csv(RESULTS)
    measured = {name: site.folder / "rows" / f"{name}.csv" for name in STUDIES}
    table = pd.concat(
        pd.read_csv(path) if path.exists() else published[published["study"] == name]
        for name, path in measured.items()
    )
    table.to_csv(RESULTS, index=False)
    return pd.read_csv(RESULTS)


def _rows(study: Study, arm: Arm, site: Site) -> Iterator[dict[str, Any]]:
    """The settings take the pairs of matches in turn."""
    count = len(study.settings)
    for setting in range(min(count, arm.games // 2)):
        options = options_of(study, arm, setting, site)
        options |= {"policies": [options.pop("policy")], "out": site.folder / "matches", "jobs": site.jobs}
        games, seed = 2 * len(range(setting, arm.games // 2, count)), study.first_seed + setting
        if "then" in options:
            played = _with_a_change_of_plan(options, games, seed)
        else:
            result = spring_cbr.evaluate(games=games, seed=seed, **options)
            played = (_row(match) for match in result.matches)
        yield from ({"setting": setting, **row} for row in played)


def _with_a_change_of_plan(options: dict[str, Any], games: int, seed: int) -> Iterator[dict[str, Any]]:
    """Both plans are played from one file in turn, so that the bot meets them under one name."""
    first, second, length = options.pop("opponent"), options.pop("then"), options.pop("series")
    stages = [(first, 0, ROUNDS_BEFORE_CHANGE), (second, ROUNDS_BEFORE_CHANGE, length - ROUNDS_BEFORE_CHANGE)]
    for series in range(games // length):
        with TemporaryDirectory() as folder:
            for plan, before, rounds in stages:
                result = spring_cbr.evaluate(
                    games=rounds,
                    seed=100 * seed + length * series + before,
                    opponent=shutil.copy(plan, Path(folder, "player.toml")),
                    memory=Path(folder, "memory"),
                    **options,
                )
                for round, match in enumerate(result.matches, before + 1):
                    yield _row(match) | {"opponent": plan.name, "series": series, "round": round}


def _row(match: ScoredMatch) -> dict[str, Any]:
    return {
        **{key: getattr(match, key) for key in ("opponent", "seed", "team", "series", "round", "outcome")},
        "frames": match.frames,
        "tie_minutes": match.tie_minutes,
        "mean_fitness": None if match.tie_minutes is None else _mean_fitness(match),
        "digest": match.digest,
    }


def _mean_fitness(match: ScoredMatch) -> float:
    """From minute 5 to minute 20, or to the end of a shorter match."""
    assert match.recording
    recording = load_recording(Path(match.recording))
    seen = observation_table(recording, shipped_casebase(recording.arena))
    settled = seen[seen["minute"].between(min(SETTLED_MINUTE, seen["minute"].max()), 20)]
    return round(float(settled["fitness"].mean()), 1)
