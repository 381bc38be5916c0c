"""Version 2 of the case base's format. Every stored name is spelled out here, so that no rename reaches a file."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casebase.domain.arena import Arena
from casebase.domain.arrays import read_only
from casebase.domain.parameters import PARAMETERS
from casebase.formats.array_archive import Archive
from casebase.models.casebase import CaseBase, StoredMatch
from casebase.models.experience import NO_STRATEGY, Experience
from casebase.models.fitness_function import FitnessFunction
from casebase.models.history import UNKNOWN_STRATEGY, History
from casebase.models.league import League, Standing
from casebase.models.opponent_model import OpponentModel
from casebase.models.sight_model import SightModel

VERSION = 2

# Each array's type and axes. Axes of one name have one length.
_ARRAYS: dict[str, tuple[str, tuple[str, ...]]] = {
    "fitness.unit_costs": ("float64", ("unit types",)),
    "fitness.unit_weights": ("float64", ("unit types",)),
    "fitness.safety_weights": ("float64", ("dangers",)),
    "fitness.phase_weights": ("float64", ("phases",)),
    "fitness.feature_scales": ("float64", ("features",)),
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
}
# Only a case base whose recordings told what was seen has it.
_SIGHT = {"sight.weights": ("float64", ("anchors", "clues and a constant", "estimates"))}
_FIXED_LENGTHS = {
    "clues and a constant": 62,
    "sides": 2,
    "dangers": 5,
    "phases": 5,
    "features": 5,
    "anchors": 8,
    "traits and a constant": 24,
    "predictions": 3,
}
_COLUMNS_BEFORE_THE_STYLES, _ESTIMATES_BEFORE_THE_STYLES = 23, 13
# Arrays of places along an axis: the axis, and the lowest value.
_PLACES = {
    "history.phases": ("phases", 0),
    "history.played": ("strategies", UNKNOWN_STRATEGY),
    "experience.matches": ("matches", 0),
    "experience.sides": ("sides", 0),
    "experience.strategies": ("repertoire", NO_STRATEGY),
}
# Stored as differences from the row before, which compress far better.
_DIFFERENCED = ("history.fitness_steps", "history.feature_steps")


def encode(casebase: CaseBase) -> Archive:
    function, history, experience = casebase.fitness_function, casebase.history, casebase.experience
    manifest = {
        "version": VERSION,
        "arena": casebase.arena.to_fields(),
        "matches": [_encode_match(match) for match in casebase.matches],
        "parameter_names": casebase.parameter_names,
        "measures": casebase.measures,
        "styles": casebase.opponents.strategies,
        "play_styles": casebase.opponents.play_styles,
        "strategy_names": experience.names,
        **({"league": _encode_league(casebase.league)} if casebase.league else {}),
    }
    arrays: dict[str, NDArray[Any]] = {
        "fitness.unit_costs": function.unit_costs,
        "fitness.unit_weights": function.unit_weights,
        "fitness.safety_weights": function.safety_weights,
        "fitness.phase_weights": function.phase_weights,
        "fitness.feature_scales": function.feature_scales,
        "history.lengths": history.lengths,
        "history.phases": history.phases,
        "history.fitness_steps": history.fitness_steps,
        "history.feature_steps": history.feature_steps,
        "history.centres": history.centres,
        "history.strategies": history.strategies,
        "history.played": history.played,
        "opponents.weights": casebase.opponents.weights,
        "experience.repertoire": experience.repertoire,
        "experience.plays": experience.plays,
        "experience.effects": experience.effects,
        "experience.matches": experience.games,
        "experience.sides": experience.sides,
        "experience.frames": experience.frames,
        "experience.strategies": experience.strategies,
        "experience.situations": experience.situations,
        "experience.surprises": experience.surprises,
    }
    for name in _DIFFERENCED:
        arrays[name] = np.asfortranarray(
            np.diff(arrays[name], axis=0, prepend=np.zeros_like(arrays[name][:1]))
        )
    if casebase.sight:
        arrays["sight.weights"] = casebase.sight.weights
    return Archive(manifest, {name: arrays[name].astype(kind) for name, (kind, _) in _layout(arrays).items()})


def decode(archive: Archive, fingerprint: str) -> CaseBase:
    """Raises ValueError, KeyError or TypeError if the parts do not fit together."""
    _check(archive)
    manifest = archive.manifest
    arrays = {name: _restored(name, archive.arrays[name]) for name in _layout(archive.arrays)}
    return CaseBase(
        arena=Arena.from_fields(manifest["arena"]),
        matches=[_decode_match(match) for match in manifest["matches"]],
        parameter_names=manifest["parameter_names"],
        measures={"winner": manifest["measures"]["winner"], "opponent": manifest["measures"]["opponent"]},
        fitness_function=FitnessFunction(
            unit_costs=arrays["fitness.unit_costs"],
            unit_weights=arrays["fitness.unit_weights"],
            safety_weights=arrays["fitness.safety_weights"],
            phase_weights=arrays["fitness.phase_weights"],
            feature_scales=arrays["fitness.feature_scales"],
        ),
        history=History(
            lengths=arrays["history.lengths"],
            phases=arrays["history.phases"],
            fitness_steps=arrays["history.fitness_steps"],
            feature_steps=arrays["history.feature_steps"],
            centres=arrays["history.centres"],
            strategies=arrays["history.strategies"],
            played=arrays["history.played"],
        ),
        opponents=OpponentModel(
            strategies=list(map(str, manifest["styles"])),
            play_styles=list(map(str, manifest["play_styles"])),
            weights=arrays["opponents.weights"],
        ),
        experience=Experience(
            names=list(map(str, manifest["strategy_names"])),
            repertoire=arrays["experience.repertoire"],
            plays=arrays["experience.plays"],
            effects=arrays["experience.effects"],
            games=arrays["experience.matches"],
            sides=arrays["experience.sides"],
            frames=arrays["experience.frames"],
            strategies=arrays["experience.strategies"],
            situations=arrays["experience.situations"],
            surprises=arrays["experience.surprises"],
        ),
        fingerprint=fingerprint,
        league=_decode_league(manifest["league"], manifest["strategy_names"])
        if "league" in manifest
        else None,
        sight=SightModel(arrays["sight.weights"]) if "sight.weights" in arrays else None,
    )


def _layout(present: Collection[str]) -> dict[str, tuple[str, tuple[str, ...]]]:
    return _ARRAYS | {name: each for name, each in _SIGHT.items() if name in present}


def _encode_match(match: StoredMatch) -> dict[str, Any]:
    return {
        "name": match.name,
        "map": match.map,
        "seed": match.seed,
        "opponent": match.opponent,
        "outcome": match.outcome,
        "digest": match.digest,
        "style": match.style,
        "play_style": match.play_style,
    }


def _decode_match(stored: dict[str, Any]) -> StoredMatch:
    return StoredMatch(
        name=str(stored["name"]),
        map=str(stored["map"]),
        seed=None if stored["seed"] is None else int(stored["seed"]),
        opponent=str(stored["opponent"]),
        outcome=str(stored["outcome"]),
        digest=str(stored["digest"]),
        style=str(stored["style"]),
        play_style=str(stored["play_style"]),
    )


def _encode_league(league: League) -> dict[str, Any]:
    return {
        "players": league.players,
        "payoffs": league.payoffs,
        "meetings": league.meetings,
        "mixture": league.mixture,
        "best_single": league.best_single,
        "standings": [{"matches": each.matches, "payoffs": each.payoffs} for each in league.standings],
    }


def _decode_league(stored: dict[str, Any], repertoire: list[str]) -> League:
    if not (stored["mixture"] and {*stored["mixture"], stored["best_single"]} <= set(repertoire)):
        raise ValueError("its league opens with a strategy that it does not hold")
    return League(
        players=stored["players"],
        payoffs=stored["payoffs"],
        meetings=stored["meetings"],
        mixture={name: float(share) for name, share in stored["mixture"].items()},
        best_single=stored["best_single"],
        standings=[Standing(each["matches"], each["payoffs"]) for each in stored["standings"]],
    )


def _restored(name: str, stored: NDArray[Any]) -> NDArray[Any]:
    array = stored.cumsum(axis=0, dtype=stored.dtype) if name in _DIFFERENCED else stored
    return read_only(np.ascontiguousarray(array))


def _check(archive: Archive) -> None:
    manifest, arrays = archive
    if unknown := set(manifest["parameter_names"]) - PARAMETERS.keys():
        raise ValueError(f"it sets {min(unknown)!r}, which is not a parameter of this release")
    if len(manifest["styles"]) != len(manifest["play_styles"]):
        raise ValueError("a style has no play style")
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
