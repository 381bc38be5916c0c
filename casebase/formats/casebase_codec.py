"""The case base's format. Every stored name is spelled out here, so that no rename reaches a file."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict
from operator import attrgetter
from typing import Annotated, Any, NotRequired, TypedDict

import numpy as np
from msgspec import Meta, convert
from numpy.typing import NDArray

from casebase.domain.arena import Arena
from casebase.domain.arrays import read_only
from casebase.domain.outcomes import Goal
from casebase.domain.parameters import PARAMETERS
from casebase.formats.array_archive import Archive
from casebase.formats.fields import Finite, check_nesting, fields_of
from casebase.models.casebase import CaseBase, League, Standing, StoredMatch
from casebase.models.opponent_model import OpponentModel
from casebase.models.pooled_cases import NO_CONTROL, NO_STRATEGY, PooledCases
from casebase.models.sight_model import SightModel
from casebase.models.unit_worth import Exchange
from casebase.paper.fitness import FitnessFunction
from casebase.paper.index import UNKNOWN_STRATEGY, GameIndex

VERSION = 4

# Each array's type and axes. Axes of one name have one length.
_ARRAYS: dict[str, tuple[str, tuple[str, ...]]] = {
    "fitness.unit_costs": ("float64", ("unit types",)),
    "fitness.unit_weights": ("float64", ("unit types",)),
    "fitness.safety_weights": ("float64", ("dangers",)),
    "fitness.phase_weights": ("float64", ("phases",)),
    "fitness.feature_scales": ("float64", ("features",)),
    "fitness.trust": ("float64", ("early minutes",)),
    "history.lengths": ("int64", ("matches",)),
    "history.phases": ("uint8", ("observations",)),
    "history.fitness_steps": ("int16", ("observations",)),
    "history.feature_steps": ("int16", ("observations", "features")),
    "history.centres": ("float64", ("clusters",)),
    "history.strategies": ("float64", ("strategies", "parameters")),
    "history.played": ("int32", ("observations", "sides")),
    "opponents.weights": ("float64", ("anchors", "traits and a constant", "styles")),
    "experience.repertoire": ("float64", ("repertoire", "parameters")),
    "experience.plays": ("int64", ("repertoire",)),
    "experience.effects": ("float64", ("repertoire", "a constant and columns", "predictions")),
    "experience.matches": ("int32", ("cases",)),
    "experience.sides": ("uint8", ("cases",)),
    "experience.frames": ("int32", ("cases",)),
    "experience.strategies": ("int16", ("cases",)),
    "experience.situations": ("float16", ("cases", "columns")),
    "experience.surprises": ("float16", ("cases", "predictions")),
    "experience.controls": ("int32", ("cases",)),
    "experience.gains": ("float16", ("cases",)),
}
# Only a case base whose recordings told what was seen has it.
_SIGHT = {"sight.weights": ("float64", ("anchors", "clues and a constant", "estimates"))}
_FIXED_LENGTHS = {
    "clues and a constant": 62,
    "sides": 2,
    "early minutes": 8,
    "dangers": 5,
    "phases": 5,
    "features": 5,
    "anchors": 8,
    "traits and a constant": 24,
    "predictions": 2,
}
_COLUMNS_BEFORE_THE_STYLES, _ESTIMATES_BEFORE_THE_STYLES = 26, 13
# Arrays of places along an axis: the axis, and the lowest value.
_PLACES = {
    "history.phases": ("phases", 0),
    "history.played": ("strategies", UNKNOWN_STRATEGY),
    "experience.matches": ("matches", 0),
    "experience.sides": ("sides", 0),
    "experience.strategies": ("repertoire", NO_STRATEGY),
    "experience.controls": ("matches", NO_CONTROL),
}
# Stored as differences from the row before, which compress far better.
_DIFFERENCED = ("history.fitness_steps", "history.feature_steps")


_Harm = Annotated[float, Meta(ge=0, lt=1e12)]


class _Standing(TypedDict):
    matches: int
    payoffs: dict[str, Finite]


class _League(TypedDict):
    players: list[str]
    payoffs: list[list[Finite]]
    meetings: list[list[int]]
    mixture: dict[str, Finite]
    best_single: str
    standings: list[_Standing]
    skill_ratings: list[Finite]
    faction_mixtures: NotRequired[dict[str, dict[str, Finite]]]
    faction_best_singles: NotRequired[dict[str, str]]
    answers_pay: NotRequired[bool]


class _Winner(TypedDict):
    percent: list[int]
    games: int
    evaluation: list[Finite]
    dearer_army: list[Finite]


class _Reliability(TypedDict):
    phase: Annotated[int, Meta(ge=0, lt=_FIXED_LENGTHS["phases"])]
    chance: Finite
    games: int
    won: Annotated[int, Meta(ge=0)]


class _Recognition(TypedDict):
    minute: int
    games: int
    strategy: Finite
    play_style: Finite


class _Measures(TypedDict):
    winner: _Winner
    reliability: list[_Reliability]
    opponent: list[_Recognition]


class _Manifest(TypedDict):
    matches: list[StoredMatch]
    parameter_names: list[str]
    measures: _Measures
    styles: list[str]
    play_styles: list[str]
    strategy_names: list[str]
    strategy_purposes: list[Goal]
    exchanges: NotRequired[list[tuple[str, str, _Harm, _Harm]]]


def encode(casebase: CaseBase) -> Archive:
    manifest = {
        "version": VERSION,
        "arena": casebase.arena.to_fields(),
        "matches": [asdict(match) for match in casebase.matches],
        "parameter_names": casebase.parameter_names,
        "measures": casebase.measures,
        "styles": casebase.opponents.strategies,
        "play_styles": casebase.opponents.play_styles,
        "strategy_names": casebase.pooled_cases.names,
        "strategy_purposes": casebase.pooled_cases.purposes,
        "exchanges": [list(each) for each in casebase.exchanges],
    }
    if league := casebase.league:
        standings = [fields_of(each, _Standing) for each in league.standings]
        manifest["league"] = fields_of(league, _League) | {"standings": standings}
    arrays = {}
    for name, (kind, _) in _layout(_SIGHT if casebase.sight else ()).items():
        array = attrgetter(_attribute(name))(casebase)
        if name in _DIFFERENCED:
            array = np.asfortranarray(np.diff(array, axis=0, prepend=np.zeros_like(array[:1])))
        arrays[name] = array.astype(kind)
    return Archive(manifest, arrays)


def decode(archive: Archive, fingerprint: str) -> CaseBase:
    """Raises ValueError, KeyError or TypeError if the parts do not fit together."""
    _check(archive)
    manifest, parts = convert(archive.manifest, _Manifest), defaultdict[str, dict[str, Any]](dict)
    for name in _layout(archive.arrays):
        part, attribute = _attribute(name).split(".")
        parts[part][attribute] = _restored(name, archive.arrays[name])
    names, league = manifest["strategy_names"], archive.manifest.get("league")
    return CaseBase(
        arena=Arena.from_fields(archive.manifest["arena"]),
        matches=manifest["matches"],
        parameter_names=manifest["parameter_names"],
        measures=_decode_measures(manifest["measures"]),
        fitness_function=FitnessFunction(**parts["fitness_function"]),
        index=GameIndex(**parts["index"]),
        opponents=OpponentModel(manifest["styles"], manifest["play_styles"], **parts["opponents"]),
        pooled_cases=PooledCases(names, manifest["strategy_purposes"], **parts["pooled_cases"]),
        fingerprint=fingerprint,
        league=None if league is None else _decode_league(convert(league, _League), names),
        sight=SightModel(**parts["sight"]) if "sight" in parts else None,
        exchanges=tuple(map(Exchange._make, manifest.get("exchanges", ()))),
    )


def _attribute(stored_name: str) -> str:
    """Where a `CaseBase` keeps that array."""
    part, array = stored_name.split(".")
    part = {"fitness": "fitness_function", "history": "index", "experience": "pooled_cases"}.get(part, part)
    return f"{part}.{'games' if array == 'matches' else array}"


def _layout(present: Collection[str]) -> dict[str, tuple[str, tuple[str, ...]]]:
    return _ARRAYS | {name: each for name, each in _SIGHT.items() if name in present}


def _decode_measures(measures: _Measures) -> dict[str, Any]:
    winner = measures["winner"]
    if not len(winner["percent"]) == len(winner["evaluation"]) == len(winner["dearer_army"]):
        raise ValueError("its measures of accuracy differ in length")
    if any(row["won"] > row["games"] for row in measures["reliability"]):
        raise ValueError("a row of its reliability is out of range")
    return dict(measures)


def _decode_league(stored: _League, repertoire: list[str]) -> League:
    standings, ratings = [Standing(**each) for each in stored["standings"]], sorted(stored["skill_ratings"])
    league = League(**dict[str, Any](stored, standings=standings, skill_ratings=ratings))
    if sum(league.mixture.values()) <= 0 or not set(league.strategies) <= set(repertoire):
        raise ValueError("its league opens with a strategy that it does not hold")
    if not np.shape(league.payoffs) == np.shape(league.meetings) == (len(league.players),) * 2:
        raise ValueError("its league's table does not fit the players")
    return league


def _restored(name: str, stored: NDArray[Any]) -> NDArray[Any]:
    array = stored.cumsum(axis=0, dtype=stored.dtype) if name in _DIFFERENCED else stored
    return read_only(np.ascontiguousarray(array))


def _check(archive: Archive) -> None:
    manifest, arrays = archive
    check_nesting(manifest)
    if unknown := set(manifest["parameter_names"]) - PARAMETERS.keys():
        raise ValueError(f"it sets {min(unknown)!r}, which is not a parameter of this release")
    if len(manifest["styles"]) != len(manifest["play_styles"]):
        raise ValueError("a style has no play style")
    if len(manifest["strategy_names"]) != len(manifest["strategy_purposes"]):
        raise ValueError("a strategy has no purpose")
    columns = _COLUMNS_BEFORE_THE_STYLES + len(manifest["styles"])
    lengths = _FIXED_LENGTHS | {
        "unit types": len(manifest["arena"]["unit_types"]),
        "matches": len(manifest["matches"]),
        "observations": int(arrays["history.lengths"].sum()),
        "parameters": len(manifest["parameter_names"]),
        "styles": len(manifest["styles"]),
        "repertoire": len(manifest["strategy_names"]),
        "columns": columns,
        "a constant and columns": 1 + columns,
        "estimates": _ESTIMATES_BEFORE_THE_STYLES + len(manifest["styles"]),
    }
    for name, (kind, axes) in _layout(arrays).items():
        array = arrays[name]
        shape = tuple(
            lengths.setdefault(axis, length) for axis, length in zip(axes, array.shape, strict=False)
        )
        if (array.dtype.name, array.ndim, array.shape) != (kind, len(axes), shape):
            raise ValueError(f"{name} is not {kind} of {' by '.join(axes)}")
        if not np.isfinite(array).all():
            raise ValueError(f"{name} holds a number that is not finite")
    for name, (axis, lowest) in _PLACES.items():
        if not lowest <= arrays[name].min() <= arrays[name].max() < lengths[axis]:
            raise ValueError(f"{name} points beyond the {axis}")
    if arrays["history.lengths"].min() < 1:
        raise ValueError("it has a match without observations")
