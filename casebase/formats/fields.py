"""The types with which msgspec checks stored and received maps.

Each format spells out its stored names in a TypedDict, so that a renamed attribute fails loudly and changes no file.
"""

import math
import sys
from typing import Annotated, Any

from msgspec import Meta

MAX_NESTING = 100  # far less than Python can copy or print

Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Number = int | Finite  # a whole number stays one


def fields_of(source: object, layout: type) -> dict[str, Any]:
    """The attributes that the TypedDict `layout` names."""
    return {key: getattr(source, key) for key in layout.__annotations__}


def check_nesting(document: object) -> None:
    level: list[Any] = [document]
    for _ in range(MAX_NESTING + 1):
        if not (level := [each for each in level if isinstance(each, dict | list)]):
            return
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]
    raise ValueError(f"it is nested more than {MAX_NESTING} deep")


def finite(number: str | float) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"{value} is not finite")
    return value
