"""Writes a table to a Parquet or CSV file in parts, so that the whole need never be in memory."""

import os
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import compute, csv, parquet

from casebase.formats.marks import MARK, add_to_list, is_listed

SUFFIXES = (".parquet", ".csv")
# What makes a spreadsheet read a cell as a formula. Some trim blanks first, or take the full-width signs.
_FORMULA = r"^(?:[\t\r\n]|[\pZ\x00-\x1f\x{85}\x{feff}]*[=+\-@\x{ff1d}\x{ff0b}\x{ff0d}\x{ff20}])"
_LABELS = pa.dictionary(pa.int32(), pa.string())  # pandas picks a width to suit each part


class _ParquetWriter(parquet.ParquetWriter):  # type: ignore[misc]
    def __del__(self) -> None:
        """A draft that was given up needs no footer. On a full disk, trying to write one prints a traceback."""


class TableFile:
    def __init__(self, draft: Path) -> None:
        self.rows, self._draft, self._is_csv = 0, draft, draft.suffix.lower() == ".csv"
        self._writer: csv.CSVWriter | parquet.ParquetWriter | None = None

    def add(self, part: pd.DataFrame) -> None:
        """Every part has the same columns."""
        table = pa.Table.from_pandas(part, preserve_index=False)
        if self._is_csv:
            table = pa.table([_defused(column) for column in table.columns], table.column_names)
        else:
            fields = [
                each.with_type(_LABELS) if pa.types.is_dictionary(each.type) else each
                for each in table.schema
            ]
            table = table.cast(pa.schema(fields, table.schema.metadata | {MARK: "export"}))
        if self._writer is None:
            writer = csv.CSVWriter if self._is_csv else partial(_ParquetWriter, compression="zstd")
            self._writer = writer(pa.OSFile(os.fsencode(self._draft), "wb"), table.schema)
        self._writer.write_table(table)
        self.rows += len(part)

    def close(self) -> None:
        assert self._writer
        self._writer.close()
        with self._draft.open("rb") as file:
            os.fsync(file.fileno())

    def move_to(self, path: Path) -> None:
        if self._is_csv:
            add_to_list(self._draft, path.parent)
        self._draft.replace(path)


def _defused(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text that could start a formula gets an apostrophe. Numbers are untouched."""
    if pa.types.is_primitive(column.type):
        return column
    return compute.replace_substring_regex(column.cast(pa.string()), _FORMULA, r"'\0")


def is_export(path: Path) -> bool:
    if path.suffix.lower() == ".csv":
        return is_listed(path)
    try:
        with path.open("rb") as file:
            return MARK.encode() in (parquet.read_schema(file).metadata or {})
    except (pa.ArrowException, OSError):
        return False
