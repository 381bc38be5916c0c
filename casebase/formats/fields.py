"""Stored maps. A layout spells out each stored name, so a renamed attribute fails loudly and changes no file."""

import math
from collections.abc import Callable, Mapping
from typing import Any

MAX_NESTING = 100  # far less than Python can copy or print

Reader = Callable[[Any], Any]  # checks and converts a stored value
Layout = dict[str, Reader]


def fields_of(source: object, layout: Layout) -> dict[str, Any]:
    return {key: getattr(source, key) for key in layout}


def read_fields(stored: Mapping[str, Any], layout: Layout) -> dict[str, Any]:
    """Raises KeyError, ValueError or TypeError for a map that does not fit."""
    return {key: read(stored[key]) for key, read in layout.items()}


def or_none(read: Reader) -> Reader:
    return lambda value: None if value is None else read(value)


def finite(value: Any) -> Any:
    if not math.isfinite(value):
        raise ValueError("a number is not finite")
    return value


def numbers_by_name(stored: Mapping[str, Any]) -> dict[str, float]:
    return {name: finite(value) for name, value in stored.items()}


def check_nesting(document: object) -> None:
    level: list[Any] = [document]
    for _ in range(MAX_NESTING + 1):
        if not (level := [each for each in level if isinstance(each, dict | list)]):
            return
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]
    raise ValueError(f"it is nested more than {MAX_NESTING} deep")
