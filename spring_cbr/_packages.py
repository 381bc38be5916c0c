"""Says so if a user's own file hides one of the packages behind `spring_cbr`."""

import importlib.util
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
