"""The settings file that `calibrate` writes and `grid`, `play` and `evaluate` read. Light to import."""

import sys
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from casebase.domain.errors import UserError
from casebase.formats.fields import check_nesting
from casebase.formats.inputs import read_settings_text, real_path
from casebase.formats.storage import write_atomically

VERSION = 1
SMALLEST_WINDOW_STEP = 0.001
VIEW_DEPTH = 5  # the rows that a walker of the grid study sees, each of which has its weights

PAPER_FEATURE_WEIGHTS = {"material": 1.0, "safety": 1.0, "footprint": 1.0, "economy": 1.0, "unit_count": 0.5}

WeightRows = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class GridSettings:
    weights: WeightRows | None = None  # situated weights, laid out like a view; None is 1 / distance ** 2
    window_step: float = 2.0  # of situated CBR; straightforward CBR stays as published, as a control
    k: int = 3  # of fixed k-NN; the value that the paper found best most often


@dataclass(frozen=True)
class SpringSettings:
    feature_weights: Mapping[str, float] = field(default_factory=PAPER_FEATURE_WEIGHTS.copy)
    similar_games: int = 50  # the paper's N
    best_games: int = 5  # the paper's M


@dataclass(frozen=True)
class Settings:
    grid: GridSettings = field(default_factory=GridSettings)
    spring: SpringSettings = field(default_factory=SpringSettings)


class _Invalid(Exception):
    """A wrong value. `load_settings` adds the file's name."""


def load_settings(path: Path | None) -> Settings:
    """The settings in `path`. Whatever it leaves out, or everything if it is None, is the default."""
    if path is None:
        return Settings()
    try:
        document = tomllib.loads(read_settings_text(path, "settings file"))
        check_nesting(document)
        _check_version(document)
        _table(document, "the file", ["version", "grid", "spring"])
        return Settings(_grid(document.get("grid", {})), _spring(document.get("spring", {})))
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise UserError(
            f"the settings file {path} is not valid TOML: {cause}. "
            "Correct it, or write a new one with `spring-cbr calibrate`."
        ) from None
    except _Invalid as error:
        raise UserError(f"{path}: {error}") from None


def settings_to_update(path: Path) -> Settings:
    """What `path` holds, so that saving one section keeps the other. Call it before a long search."""
    try:
        if not path.parent.is_dir():
            raise UserError(f"the folder {path.parent} does not exist.")
        is_new = not path.exists() or (path.is_file() and path.stat().st_size == 0)
        return load_settings(None if is_new else path)
    except (UserError, OSError) as error:
        raise UserError(f"will not write {path}; name another file with --out. Cause: {error}") from None


def save_settings(settings: Settings, path: Path) -> None:
    """Replace `path` in one step, so that a failure leaves the earlier file whole."""
    write_atomically(real_path(path), _as_toml(settings).encode())


def _as_toml(settings: Settings) -> str:
    import tomlkit

    grid: dict[str, Any] = {"window_step": settings.grid.window_step, "k": settings.grid.k}
    if settings.grid.weights is not None:
        grid["weights"] = rows = tomlkit.array().multiline(True)
        rows.extend(map(list, settings.grid.weights))
    spring = {
        "similar_games": settings.spring.similar_games,
        "best_games": settings.spring.best_games,
        "feature_weights": dict(settings.spring.feature_weights),
    }
    return tomlkit.dumps({"version": VERSION, "grid": grid, "spring": spring})


def _check_version(document: dict[str, Any]) -> None:
    if "version" not in document:
        raise _Invalid(
            f"no version is given. If this is a settings file, begin it with `version = {VERSION}`."
        )
    if _count(document["version"], "version") != VERSION:
        raise _Invalid(
            f"the version is {document['version']!r}, but this spring-cbr reads version {VERSION}. "
            "Upgrade spring-cbr, or write a new file with `spring-cbr calibrate`."
        )


def _grid(section: object) -> GridSettings:
    default = GridSettings()
    given = _table(section, "[grid]", ["weights", "window_step", "k"])
    step = _number(given.get("window_step", default.window_step), "grid.window_step")
    if not SMALLEST_WINDOW_STEP <= step <= 100:
        raise _Invalid(f"grid.window_step is {step:g}. Give a number from {SMALLEST_WINDOW_STEP} to 100.")
    weights = _weight_rows(given["weights"]) if "weights" in given else None
    return GridSettings(weights, step, _count(given.get("k", default.k), "grid.k"))


def _weight_rows(rows: object) -> WeightRows:
    if not (
        isinstance(rows, list)
        and len(rows) == VIEW_DEPTH
        and all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows)
    ):
        raise _Invalid(f"grid.weights has the wrong shape. Give {VIEW_DEPTH} lists of equal length.")
    weights = tuple(tuple(_number(value, "a value in grid.weights") for value in row) for row in rows)
    if not any(map(any, weights)):
        raise _Invalid("grid.weights are all 0. Give at least one cell a weight.")
    return weights


def _spring(section: object) -> SpringSettings:
    default = SpringSettings()
    given = _table(section, "[spring]", ["feature_weights", "similar_games", "best_games"])
    named = _table(given.get("feature_weights", {}), "[spring.feature_weights]", PAPER_FEATURE_WEIGHTS)
    weights = {
        name: _number(named.get(name, weight), f"spring.feature_weights.{name}")
        for name, weight in PAPER_FEATURE_WEIGHTS.items()
    }
    if not any(weights.values()):
        raise _Invalid("spring.feature_weights are all 0. Give at least one feature a weight.")
    similar = _count(given.get("similar_games", default.similar_games), "spring.similar_games")
    best = _count(given.get("best_games", default.best_games), "spring.best_games")
    if best > similar:
        raise _Invalid(
            f"spring.best_games ({best}) are picked from spring.similar_games ({similar}). "
            "Lower the first or raise the second."
        )
    return SpringSettings(weights, similar, best)


def _table(value: object, name: str, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _Invalid(f"{name} is not a table. Make it a section with the keys {', '.join(keys)}.")
    for key in value:
        if key not in keys:
            raise _Invalid(f"{name} has the unknown key {key!r}. Use {', '.join(keys)}.")
    return value


def _number(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < sys.float_info.max:
        raise _Invalid(f"{name} is {value!r}. Give a finite number of 0 or more, without quotes.")
    return float(value)


def _count(value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < 1:
        raise _Invalid(f"{name} is {value!r}. Give a whole number of 1 or more, without quotes.")
    return value
