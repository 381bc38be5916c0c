"""A table as the bytes of a Parquet or CSV file."""

import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

from casebase.domain.errors import UserError

# What makes a spreadsheet read a cell as a formula. Some trim blanks first, or take the full-width signs.
_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f\ufeff]*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def encoder_for(path: Path) -> Callable[[pd.DataFrame], bytes]:
    encoder = {".parquet": as_parquet, ".csv": as_csv}.get(path.suffix.lower())
    if encoder is None:
        raise UserError(f"the format of {path} is unknown. Give --out a name that ends in .parquet or .csv.")
    return encoder


def as_parquet(table: pd.DataFrame) -> bytes:
    sink = pa.BufferOutputStream()
    parquet.write_table(pa.Table.from_pandas(table, preserve_index=False), sink, compression="zstd")
    return bytes(sink.getvalue())


def as_csv(table: pd.DataFrame) -> bytes:
    """All text is quoted, and text that could start a formula gets an apostrophe. Numbers are untouched."""
    texts = {
        str(name): column.astype("category").map(_as_text, na_action="ignore").astype("string")
        for name, column in table.items()
        if not pd.api.types.is_numeric_dtype(column)
    }
    sink = pa.BufferOutputStream()
    csv.write_csv(pa.Table.from_pandas(table.assign(**texts), preserve_index=False), sink)
    return bytes(sink.getvalue())


def _as_text(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
