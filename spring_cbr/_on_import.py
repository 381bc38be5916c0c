"""Says so if a user's own file hides one of our packages, and lets `gymnasium.make` find the environment."""

import importlib.util
from contextlib import suppress
from pathlib import Path


def check() -> None:
    for name in ("bridge", "casebase"):
        found = importlib.util.find_spec(name)
        if found and not (found.origin and Path(found.origin).parent.joinpath("py.typed").exists()):
            place = found.origin or next(iter(found.submodule_search_locations or ()), name)
            raise ImportError(
                f"{place} hides spring-cbr's own package {name!r}. Rename it, or run elsewhere."
            )


check()


with suppress(ImportError):
    from gymnasium import register

    register("SpringCBR-v0", "spring_cbr.environments:SpringEnv")
