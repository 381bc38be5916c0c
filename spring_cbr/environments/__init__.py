"""Matches as learning environments: Gymnasium's for one seat, PettingZoo's for both. See docs/environments.md."""

from importlib.util import find_spec

if not (find_spec("gymnasium") and find_spec("pettingzoo")):
    raise ImportError(
        'the environments need Gymnasium and PettingZoo. In a clone, run `pip install ".[environments]"`.'
    )

from spring_cbr.environments.episodes import MatchFailed
from spring_cbr.environments.interfaces import SpringEnv, SpringParallelEnv, env, parallel_env
from spring_cbr.environments.planes import PLANES
from spring_cbr.environments.senses import FEATURES, UNIT_COLUMNS

__all__ = [
    "FEATURES",
    "PLANES",
    "UNIT_COLUMNS",
    "MatchFailed",
    "SpringEnv",
    "SpringParallelEnv",
    "env",
    "parallel_env",
]
