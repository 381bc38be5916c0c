"""Plays a study, and keeps a row for each match."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

import spring_cbr
from bridge.experiments.evaluate import evaluation_of
from bridge.experiments.journal import Journal
from bridge.experiments.options import EvaluateOptions
from bridge.experiments.runner import open_runner
from bridge.experiments.table import MatchRow
from bridge.experiments.workers import Resources
from bridge.match.advisers import shipped_casebase
from bridge.match.players import STRATEGY_PREFIX
from bridge.match.policies import short_name
from bridge.match.sessions import QUIET
from casebase.formats.casebase_file import load_casebase
from casebase.formats.recording.reader import load_recording
from casebase.tables import observation_table
from scripts.results.economy import economy_of
from scripts.results.studies import (
    STUDIES,
    Arm,
    Study,
)
from scripts.results.trainings import REPOSITORY, Site, train

RESULTS = REPOSITORY / "docs" / "results.csv"
SETTLED_MINUTE = 5
_MATCHES_TO_SETTLE = 5  # of a series


def options_of(study: Study, arm: Arm, setting: int, site: Site) -> dict[str, Any]:
    """As `play` and `evaluate` take them."""
    options = {"policy": "pooled", **study.options, **study.settings[setting], **arm.options}
    named = {"casebase": site.casebase(options["casebase"])} if "casebase" in options else {}
    if "engine" in options:
        options["engine"] = Path(*site.data_dirs, options["engine"])
    return options | named | ({"data_dirs": site.data_dirs} if "game" in options else {})


def measure(name: str, site: Site) -> None:
    study = STUDIES[name]
    racing = [arm for arm in study.arms if study.race and arm.options["policy"].startswith(STRATEGY_PREFIX)]
    by_arm = {arm.label: _arms_rows(name, arm, site) for arm in study.arms if arm not in racing}
    for survivors, games in study.race:
        wins = dict[str, int]()
        for arm in racing:
            best = sorted(wins.values(), reverse=True)
            plays_all = arm.label in by_arm or len(best) < survivors  # a survivor has a row in the table
            if plays_all or _wins_more_than(best[survivors - 1], study, arm, site):
                by_arm[arm.label] = _arms_rows(name, arm, site)
                wins[arm.label] = sum(row["outcome"] == "win" for row in by_arm[arm.label])
        racing.sort(key=lambda arm: -wins.get(arm.label, -1))
        racing = [replace(arm, games=games) for arm in racing[:survivors]]
    by_arm |= {arm.label: _arms_rows(name, arm, site) for arm in racing}
    rows = list(chain(*by_arm.values())) or _tournament(name, study, site)
    (site.folder / "rows").mkdir(parents=True, exist_ok=True)
    pd.DataFrame(rows).to_csv(site.folder / "rows" / f"{name}.csv", index=False)


def _wins_more_than(wins: int, study: Study, arm: Arm, site: Site) -> bool:
    """The arm stops playing once it can no longer win that many, which saves matches and changes no winner."""
    options = options_of(study, arm, 0, site)
    options |= {"policies": [options.pop("policy")], "games": arm.games, "seed": study.first_seed}
    specs, fatal = evaluation_of(EvaluateOptions(**options)).specs(), arm.games - wins
    with (
        open_runner(Journal(site.folder / "matches"), Resources(site.jobs), QUIET, len(specs)) as runner,
        closing(runner.play(specs)) as matches,
    ):
        not_won = (match for match in matches if match.ending.verdict != "win")
        is_in = len(list(islice(not_won, fatal))) < fatal
    logging.info("%s: %s after %d matches", arm.label, "in" if is_in else "out", len(runner.finished))
    return is_in


def _arms_rows(name: str, arm: Arm, site: Site) -> list[dict[str, Any]]:
    study = STUDIES[name]
    if (trained := (study.options | arm.options).get("casebase")) and not site.casebase(trained).exists():
        train(trained, site)
    played = [{"study": name, "arm": arm.label, **row} for row in _rows(study, arm, site)]
    logging.info("%s, %s: %s", name, arm.label, pd.DataFrame(played)["outcome"].value_counts().to_dict())
    return played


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
        began = time.monotonic()
        result = spring_cbr.evaluate(games=games, seed=seed, **options)
        logging.info("%.0f matches an hour", (games - result.reused) * 3600 / (time.monotonic() - began))
        counted = (each for each in result.matches if not each.series or each.round > _MATCHES_TO_SETTLE)
        for match in counted:
            economy = economy_of(Path(match.recording)) if study.judges_economy and match.recording else {}
            yield {"setting": setting, **_row(match, options.get("casebase")), **economy}


def _tournament(name: str, study: Study, site: Site) -> list[dict[str, Any]]:
    options = study.options | ({"data_dirs": site.data_dirs} if "game" in study.options else {})
    result = spring_cbr.rate(site.folder / name, seed=study.first_seed, jobs=site.jobs, **options)
    columns = ("seed", "team", "outcome", "frames", "digest")
    return [
        {
            "study": name,
            "arm": short_name(match.player),
            "setting": 0,
            "opponent": short_name(match.opponent),
        }
        | {key: getattr(match, key) for key in columns}
        for match in result.matches
    ]


def _row(match: MatchRow, judge: Path | None = None) -> dict[str, Any]:
    return {
        **{key: getattr(match, key) for key in ("opponent", "map", "seed", "team", "outcome")},
        "frames": match.frames,
        "level_minutes": match.level_minutes,
        "tie_minutes": match.tie_minutes,
        "mean_fitness": None if match.tie_minutes is None else _mean_fitness(match, judge),
        "digest": match.digest,
    }


def _mean_fitness(match: MatchRow, judge: Path | None) -> float:
    """From minute 5 to minute 20, or to the end of a shorter match."""
    assert match.recording
    recording = load_recording(Path(match.recording))
    seen = observation_table(recording, load_casebase(judge) if judge else shipped_casebase(recording.arena))
    settled = seen[seen["minute"].between(min(SETTLED_MINUTE, seen["minute"].max()), 20)]
    return round(float(settled["fitness"].mean()), 1)
