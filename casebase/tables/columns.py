"""What the tables share. A table has the same columns and types whatever it holds, so that several can be stacked."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd

from casebase.domain.clock import FRAMES_PER_MINUTE


def public_table(function: Callable[..., pd.DataFrame]) -> Callable[..., pd.DataFrame]:
    """Lets it take what `spring_cbr.load_recording` and `spring_cbr.load_casebase` give."""

    @wraps(function)
    def table(*sources: object, **named: object) -> pd.DataFrame:
        return function(*map(_stored, sources), **{name: _stored(each) for name, each in named.items()})

    return table


def _stored(source: object) -> object:
    return getattr(source, "stored", source)


def typed_table(rows: Iterable[Mapping[str, Any]], /, **columns: type) -> pd.DataFrame:
    """The named columns, each of str, int, float or bool. A value that is absent or unfit is missing."""
    rows = list(rows)
    dtypes: dict[type, Any] = {str: "string", int: "Int64", float: "float64", bool: "boolean"}
    return pd.DataFrame(
        {
            name: pd.array([_cell(row.get(name), kind) for row in rows], dtype=dtypes[kind])
            for name, kind in columns.items()
        }
    )


def _cell(value: Any, kind: type) -> Any:
    try:
        cell = None if value is None else kind(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return None if isinstance(cell, int) and abs(cell) >> 63 else cell


def time_columns(frames: np.ndarray) -> dict[str, np.ndarray]:
    return {"frame": frames, "minute": frames / FRAMES_PER_MINUTE}


def labels(names: Iterable[str], chosen: np.ndarray) -> "pd.Categorical":
    return pd.Categorical(pd.array(list(names), dtype="string")).take(chosen.astype(np.intp))
