"""A name for a match that changes with whatever could change its result. Resuming rests on it."""

import inspect
import json
from dataclasses import asdict
from functools import cache
from pathlib import Path

from bridge.content.lookup import find_content
from bridge.engine.cache import fingerprint
from bridge.matches.spec import MatchSpec
from casebase.formats.casebase_file import FILE_NAME
from casebase.policies.registry import find_policy


def identity(spec: MatchSpec) -> str:
    """It leaves out where things lie, so a batch can move to another folder or machine."""
    fields, field, player = asdict(spec), spec.field, spec.player
    content = find_content(field.game, field.map, field.data_folders)
    fields["field"] |= {"game": content.game, "map": content.map, "data_folders": None}
    fields["opponent"]["folders"] = None
    fields["player"]["casebase"] = _stamp(player.casebase / FILE_NAME) if player.casebase else None
    if policy := find_policy(player.policy):
        # A policy without a file, as in a notebook, may have changed under its name, so it is never resumed.
        source = getattr(inspect.getmodule(policy), "__file__", None)
        fields["policy_source"] = _stamp(Path(source)) if source and Path(source).is_file() else id(policy)
    return fingerprint(json.dumps(fields, sort_keys=True))[:12]


def _stamp(path: Path) -> str:
    return _fingerprint_of(path, path.stat().st_mtime_ns)


@cache
def _fingerprint_of(path: Path, modified: int) -> str:
    return fingerprint(path)
