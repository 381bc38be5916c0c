"""Turns what each earlier version of the case base's format stored into what the next would have."""

import numpy as np

from casebase.formats.array_archive import Archive
from casebase.formats.recording.migrations import STYLES_BY_NAME
from casebase.models.pooled_cases import apparent_purpose

_KEPT_PREDICTIONS = slice(3)  # the fourth, whether the match ends, was never used


def _from_version_1(old: Archive) -> Archive:
    matches = []
    for game in old.manifest["games"]:
        style, play_style = STYLES_BY_NAME.get(game["opponent"], ("", ""))
        matches.append(game | {"style": style, "play_style": play_style})
    manifest = {
        "version": 2,
        "arena": old.manifest["arena"],
        "matches": matches,
        "parameter_names": old.manifest["parameter_names"],
        "measures": old.manifest["measures"],
        "styles": old.manifest["opponents.strategies"],
        "play_styles": old.manifest["opponents.play_styles"],
        "strategy_names": old.manifest["experience.names"],
    }

    arrays = {name.replace("evaluation.", "fitness."): array for name, array in old.arrays.items()}
    arrays["experience.matches"] = arrays.pop("experience.games")
    for name in ("experience.effects", "experience.surprises"):
        arrays[name] = arrays[name][..., _KEPT_PREDICTIONS]
    # The enemy could not be steered, so it had one strategy for a whole match.
    own, enemy = arrays.pop("history.own_strategy"), arrays.pop("history.enemy_strategy")
    if arrays["history.lengths"].sum() != len(own):
        raise ValueError("history.lengths does not add up to the observations")
    arrays["history.played"] = np.column_stack([own, enemy.repeat(arrays["history.lengths"])])
    return Archive(manifest, arrays)


def _from_version_2(old: Archive) -> Archive:
    """Its fitness was trusted in full from the start, and it knew no branches, traits of a map or levels."""
    measures, cases = old.manifest["measures"] | {"reliability": []}, len(old.arrays["experience.frames"])
    arrays = {
        "fitness.trust": np.ones(8),
        "experience.situations": np.insert(old.arrays["experience.situations"], [3] * 3, 0, axis=1),
        "experience.effects": np.insert(old.arrays["experience.effects"], [4] * 3, 0, axis=1),
        "experience.controls": np.full(cases, -1, np.int32),
        "experience.gains": np.zeros(cases, np.float16),
    }
    league = {"league": old.manifest["league"] | {"skill_ratings": []}} if "league" in old.manifest else {}
    return Archive(old.manifest | league | {"version": 3, "measures": measures}, old.arrays | arrays)


def _from_version_3(old: Archive) -> Archive:
    """It did not say what a strategy is for. Its third prediction, a change in fitness, was never read."""
    names = old.manifest["parameter_names"]
    strategies = (dict(zip(names, row, strict=False)) for row in old.arrays["experience.repertoire"])
    purposes = [apparent_purpose(each).value for each in strategies]
    arrays = {name: old.arrays[name][..., :2] for name in ("experience.effects", "experience.surprises")}
    return Archive(old.manifest | {"version": 4, "strategy_purposes": purposes}, old.arrays | arrays)


MIGRATIONS = {1: _from_version_1, 2: _from_version_2, 3: _from_version_3}
