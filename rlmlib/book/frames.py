"""Any small pandas table, as a reader should see it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from . import display
from .display import number, text
from .wording import Wording, setting

_ERROR = "_error"


def show(table: Any, say: str | None, wording: Wording, words: Mapping[Any, Any]) -> None:
    """See `Results.show`."""
    if not isinstance(table, pd.DataFrame | pd.Series):
        raise TypeError(f"table must be a pandas DataFrame or Series, not {type(table).__name__}")
    wording = _extended(wording, words, table)
    if isinstance(table, pd.Series):
        cells = _merged(table.astype(object).to_frame().T).T
        cells.columns = pd.Index(["" if table.name is None else table.name], tupleize_cols=False)
    else:
        cells = _merged(table)
    index = cells.index
    labelled = not (isinstance(index, pd.RangeIndex) and index.name is None)
    keys = list(index.names) if labelled else []
    header = ["" if key is None else wording.heading(key) for key in keys]
    header += [_top(cells.columns.names, label, wording) for label in cells]
    columns = [
        [_row_label(key, label, wording) for label in index.get_level_values(level)]
        for level, key in enumerate(keys)
    ]
    columns += [_column(key, column, wording) for key, column in cells.items()]
    body = [list(map(text, row)) for row in zip(*columns)]
    shown = display.table(header, body) if body else text("The table is empty.", "p")
    errors = any(isinstance(cell, _Measured) and cell.error > 0 for cell in cells.to_numpy().flat)
    note = [display.note(display.STANDARD_ERROR)] if errors else []
    display.show(*([text(say, "p")] if say else []), shown, *note)


class _Measured:
    """A cell that holds a value and its standard error."""

    def __init__(self, value: Any, error: Any) -> None:
        self.value, self.error = (np.nan if pd.isna(x) else float(x) for x in [value, error])


def _merged(table: pd.DataFrame) -> pd.DataFrame:
    """Each column `x_error` goes into the column `x`."""
    errors = {f"{key}{_ERROR}": key for key in table if f"{key}{_ERROR}" in list(table)}
    merged = table.loc[:, [key not in errors for key in table]].astype(object)
    for error, key in errors.items():
        merged[key] = list(map(_Measured, table[key], table[error]))
    return merged


def _extended(wording: Wording, words: Mapping[Any, Any], table: Any) -> Wording:
    """The caller's words serve for any heading, label or cell, unless they are given by column."""
    flat = {setting(key): each for key, each in words.items() if not isinstance(each, Mapping)}
    keys: list[Any] = [None, *(name for axis in table.axes for name in axis.names)]
    keys += list(table) if isinstance(table, pd.DataFrame) else [table.name or ""]
    values: dict[Any, Any] = {}
    for key in keys:
        given = words[key] if isinstance(words.get(key), Mapping) else {}
        own = {setting(value): each for value, each in given.items()}
        values[key] = {**wording.values.get(key, {}), **flat, **own}
    return replace(wording, headings={**wording.headings, **flat}, values=values)


def _top(keys: list[Any], label: Any, wording: Wording) -> str:
    parts = (
        wording.heading(part) if key is None else wording.phrase(key, [part])
        for key, part in zip(keys, label if len(keys) > 1 else [label])
    )
    return ", ".join(filter(None, parts))


def _row_label(key: Any, label: Any, wording: Wording) -> str:
    """A row may be named for a word of someone's speech, so only one like `eps_d` is a key."""
    if pd.isna(label) is True:
        return display.MISSING
    if isinstance(label, str) and label not in wording.values[key]:
        return wording.heading(label) if key is None and "_" in label else label
    return wording.value(key, label)


def _column(key: Any, column: pd.Series, wording: Wording) -> list[str]:
    counts = all(cell.is_integer() for cell in column.dropna() if isinstance(cell, float))
    return [_cell(cell, counts, wording.values.get(key, {})) for cell in column]


def _cell(cell: Any, counts: bool, words: Mapping[str, str]) -> str:
    if isinstance(cell, _Measured):
        return display.MISSING if np.isnan(cell.value) else number(cell.value, cell.error)
    if pd.isna(cell) is True:
        return display.MISSING
    if isinstance(cell, bool | np.bool_):
        return words.get(str(cell), "yes" if cell else "no")
    if isinstance(cell, int | np.integer) or (counts and isinstance(cell, float) and cell < 1e15):
        return f"{int(cell):,}".replace("-", "−")
    if isinstance(cell, float | np.floating):
        return number(float(cell))
    return words.get(str(cell), str(cell))
