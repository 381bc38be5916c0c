"""The settings file that `calibrate` writes and `grid`, `play` and `evaluate` read. Light to import."""

import sys
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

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


_Weight = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
_Count = Annotated[int, Meta(ge=1)]


class _Section(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A table of the file."""


class _Grid(_Section, frozen=True):
    weights: (
        Annotated[tuple[tuple[_Weight, ...], ...], Meta(min_length=VIEW_DEPTH, max_length=VIEW_DEPTH)] | None
    ) = None
    window_step: Annotated[float, Meta(ge=SMALLEST_WINDOW_STEP, le=100)] = GridSettings.window_step
    k: _Count = GridSettings.k


class _FeatureWeights(_Section, frozen=True):
    material: _Weight = PAPER_FEATURE_WEIGHTS["material"]
    safety: _Weight = PAPER_FEATURE_WEIGHTS["safety"]
    footprint: _Weight = PAPER_FEATURE_WEIGHTS["footprint"]
    economy: _Weight = PAPER_FEATURE_WEIGHTS["economy"]
    unit_count: _Weight = PAPER_FEATURE_WEIGHTS["unit_count"]


class _Spring(_Section, frozen=True):
    feature_weights: _FeatureWeights = _FeatureWeights()
    similar_games: _Count = SpringSettings.similar_games
    best_games: _Count = SpringSettings.best_games


class _File(_Section, frozen=True):
    version: _Count
    grid: _Grid = _Grid()
    spring: _Spring = _Spring()


class _Invalid(Exception):
    """A wrong value. `load_settings` adds the file's name."""


def load_settings(path: Path | None) -> Settings:
    """The settings in `path`. Whatever it leaves out, or everything if it is None, is the default."""
    if path is None:
        return Settings()
    try:
        document = tomllib.loads(read_settings_text(path, "settings file"))
        check_nesting(document)
        return _checked(document)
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


def _checked(document: dict[str, Any]) -> Settings:
    if "version" not in document:
        raise _Invalid(
            f"no version is given. If this is a settings file, begin it with `version = {VERSION}`."
        )
    if isinstance(version := document["version"], int) and version > VERSION:
        raise _Invalid(
            f"the version is {version}, but this spring-cbr reads version {VERSION}. "
            "Upgrade spring-cbr, or write a new file with `spring-cbr calibrate`."
        )
    try:
        stored = msgspec.convert(document, _File)
    except msgspec.ValidationError as error:
        raise _Invalid(
            f"{str(error).replace('$.', '')}. Correct it; docs/formats.md lists what the file takes."
        ) from None
    grid, spring = stored.grid, stored.spring
    weights = msgspec.structs.asdict(spring.feature_weights)
    if grid.weights is not None and len(set(map(len, grid.weights))) > 1:
        raise _Invalid(f"grid.weights has the wrong shape. Give {VIEW_DEPTH} lists of equal length.")
    if grid.weights is not None and not any(map(any, grid.weights)):
        raise _Invalid("grid.weights are all 0. Give at least one cell a weight.")
    if not any(weights.values()):
        raise _Invalid("spring.feature_weights are all 0. Give at least one feature a weight.")
    if spring.best_games > spring.similar_games:
        raise _Invalid(
            f"spring.best_games ({spring.best_games}) are picked from spring.similar_games "
            f"({spring.similar_games}). Lower the first or raise the second."
        )
    return Settings(
        GridSettings(grid.weights, grid.window_step, grid.k),
        SpringSettings(weights, spring.similar_games, spring.best_games),
    )
