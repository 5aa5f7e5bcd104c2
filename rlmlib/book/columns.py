"""A table's column as the cells of a CSV file, and back."""

import re
import zlib
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

NA = "NA"  # As R writes it. In a column of numbers, an empty cell is missing too.
_ESCAPED = re.compile(r"[=+\-@\t\r']|NA\Z")  # A formula's start, our escape, and `NA`.
_TRUTHS = {"true": True, "false": False}


def escape(text: str) -> str:
    return f"'{text}" if _ESCAPED.match(text) else text


def describe(column: pd.Series) -> dict[str, Any]:
    """What `from_cells` needs to know, and a checksum of the values in any order.

    Floats have no checksum, since R and spreadsheets round them. Nor has empty text, which R may
    save as missing.
    """
    about: dict[str, Any] = {"name": column.name, "type": str(column.dtype)}
    if isinstance(column.dtype, pd.CategoricalDtype):
        about |= {"categories": column.cat.categories.tolist(), "ordered": column.cat.ordered}
    exact = [str(value) for value in column.dropna() if not isinstance(value, float | np.floating)]
    exact = [text for text in exact if text]
    return about | ({"checksum": zlib.crc32(ascii(sorted(exact)).encode())} if exact else {})


def to_cells(column: pd.Series, digits: int | None) -> list[str]:
    mixed = str(column.dtype) in ["object", "category"]
    digits = None if column.dtype == "category" else digits  # Rounded, it is no category.

    def cell(value: Any) -> str:
        if not pd.api.types.is_scalar(value) and pd.api.types.is_list_like(value):
            name = repr(column.name)
            raise ValueError(f"table column {name} holds arrays: use table.explode({name})")
        if pd.isna(value):
            return "" if column.dtype.kind in "iuf" else NA
        if isinstance(value, float | np.floating):
            return repr(float(f"{value:.{digits}g}" if digits else value))
        if isinstance(value, int | np.integer):
            return str(value)
        text = escape(str(value))
        looks_otherwise = isinstance(value, str) and not isinstance(_spelled(text), str)
        return f"'{text}" if mixed and looks_otherwise else text

    return list(map(cell, column))


def from_cells(cells: pd.Series, about: dict[str, Any]) -> pd.Series:
    """The column that `describe` gave this account of."""
    dtype = pd.api.types.pandas_dtype(about["type"])
    values = []
    for row, cell in enumerate(cells, 2):
        numeric = dtype.kind in "biuf"
        value = _spelled(cell) if numeric or about["type"] in ["object", "category"] else cell
        if cell == NA or (numeric and not cell.strip()):
            value = np.nan
        elif isinstance(value, str):
            value = value.removeprefix("'")
        if numeric and not _fits(value, dtype):
            raise ValueError(
                f"row {row} has {cell!r} for {about['name']!r}, which was written as {dtype}. "
                "Numbers have a decimal point, and no other mark"
            )
        values.append(value)
    if "categories" in about:
        dtype = pd.CategoricalDtype(about["categories"], about["ordered"])
    return pd.Series(values, dtype=object, name=about["name"]).astype(dtype)


def _fits(value: Any, dtype: Any) -> bool:
    if isinstance(value, str):
        return False
    if pd.isna(value):
        return dtype.kind == "f" or not isinstance(dtype, np.dtype)
    whole = isinstance(value, int) or value.is_integer()
    return isinstance(value, bool) == (dtype.kind == "b") and (whole or dtype.kind == "f")


def _spelled(cell: str) -> Any:
    """The number or truth value that a cell spells, or else the cell."""
    for number in [int, float]:
        with suppress(ValueError):
            return number(cell)
    return _TRUTHS.get(cell.lower(), cell)
