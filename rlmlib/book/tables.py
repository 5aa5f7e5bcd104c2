"""Tables on disk: a CSV file, and beside it a JSON file that says how it was made."""

import glob
import json
import os
import platform
import warnings
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from . import outputs

TABLE_FORMAT = 1
_VERSIONED = ["rlmlib", "numpy", "scipy", "numba", "pandas"]
_LARGEST_ARRAY = 10_000  # A longer one is data, and is recorded by its shape and a digest.
_FORMULA = r"^(?=[=+\-@\t\r'])"  # What a spreadsheet would evaluate, and our escape itself.


def data_path(name: str = "") -> Path:
    """The path of an example or a table in the book's data folder, or with no name, of the folder.

    The folder is the one beside the notebooks, or else the one installed. A table is found by its
    name alone, in the folder of whichever notebook made it.

    Examples
    --------
    >>> rlm.data_path("fig3.csv").parent.name
    '1a_surface_transition'
    """
    package = Path(__file__).parents[1]
    folders = [Path(os.environ.get("RLMLIB_DATA", "data")), Path("../data"), package / "data"]
    found = (folder for folder in folders if (folder / "examples" / "toy.pcfg").is_file())
    data = next(found, package.parent / "data")
    tables = data.glob(f"*/{glob.escape(name)}") if name.endswith((".csv", ".json")) else []
    return min(tables, default=data / name)


def write_table(table: pd.DataFrame, path: str | Path, parameters: Mapping[str, Any]) -> None:
    """Write a plain CSV file, and beside it a JSON file with the parameters and the versions.

    `parameters` has the values, by name, that made the table. A named index becomes columns, and
    numbers keep eight significant digits. Text that a spreadsheet would take for a formula gets a
    leading apostrophe, which `read_table` removes. If writing fails, as on a full disk, the files
    that were there stay as they were.
    """
    path = Path(path)
    table = table.reset_index(drop=not any(table.index.names)).infer_objects()
    text = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
    for name in text:
        if not table[name].map(pd.api.types.is_scalar).all():
            raise ValueError(f"table column {name!r} holds arrays: use table.explode({name!r})")
        table[name] = table[name].astype("string").str.replace(_FORMULA, "'", regex=True)
    header = table.columns.astype(str).str.replace(_FORMULA, "'", regex=True)
    with outputs.writing(path.with_suffix(".json")) as sidecar, outputs.writing(path) as csv:
        table.to_csv(
            csv, index=False, header=list(header), float_format="%.8g", lineterminator="\n"
        )
        record = {
            "format": TABLE_FORMAT,
            "parameters": plain(parameters),
            "versions": _versions(),
            "text_columns": list(header[table.columns.isin(text)]),
            "number_columns": [h for h, t in zip(header, table.dtypes) if h and t.kind in "iuf"],
            "lines": csv.read_bytes().count(b"\n"),
            "trial": outputs.run_kind() == "trial",
        }
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
        sidecar.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _VERSIONED}


def plain(value: Any) -> Any:
    """A parameter in the types of JSON."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > _LARGEST_ARRAY:
            return f"array of shape {value.shape}, digest {joblib.hash(value)}"
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(plain, sorted(value, key=repr) if isinstance(value, set) else value))
    return value if isinstance(value, int | float | str | None) else str(value)


def read_record(path: str | Path) -> dict[str, Any]:
    sidecar = Path(path).with_suffix(".json")
    try:
        return json.loads(sidecar.read_bytes()) if sidecar.exists() else {}
    except ValueError as error:
        raise ValueError(f"Cannot read {path} with its .json file: {error}") from error


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a table written by `write_table`. Its parameters and versions are in `.attrs`.

    A file with fewer lines than were written is refused. So is one that has lost a column, or has
    text in a column of numbers, as when a spreadsheet saves it with semicolons or decimal commas.
    """
    record = read_record(path)
    try:
        if record.get("format", 1) > TABLE_FORMAT:
            raise ValueError(f"it has table format {record['format']}: upgrade rlmlib")
        added = 0  # Lines, since it was written.
        if record and Path(path).suffix == ".csv":
            content = Path(path).read_bytes()
            lines = content.count(b"\n") or content.count(b"\r")
            if (added := lines - record.get("lines", lines)) < 0:
                raise ValueError(
                    f"it is cut short, with {lines} whole lines of {record['lines']}. "
                    'If you shortened it yourself, delete "lines" from the .json file.'
                )
            if not content.endswith((b"\n", b"\r")):
                warnings.warn(f"{path} may be cut short: it ends within a line", stacklevel=2)
        types = dict.fromkeys(record.get("text_columns", []), str)
        table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""])
        if added:
            table = _without_padding(table, path, record["lines"])
        unnamed = table.filter(regex=r"^Unnamed: \d+$")
        table = table.drop(columns=unnamed.columns[unnamed.isna().all()]) if len(table) else table
        _check_numbers(table, record.get("number_columns", []))
    except ValueError as error:
        raise ValueError(f"Cannot read {path} with its .json file: {error}") from error
    for name in table.columns.intersection(list(types)):
        table[name] = table[name].str.removeprefix("'")
    table.columns = table.columns.str.removeprefix("'")
    table.attrs = record
    return table


def _without_padding(table: pd.DataFrame, path: str | Path, written: int) -> pd.DataFrame:
    """A spreadsheet may add empty rows. Other new rows are kept, since they may be meant."""
    if (kept := len(table.dropna(how="all"))) >= written:
        message = f"{path} has {kept} rows, more than were written. A row of totals counts as data."
        warnings.warn(message, stacklevel=3)
    return table.dropna(how="all", ignore_index=isinstance(table.index, pd.RangeIndex))


def _check_numbers(table: pd.DataFrame, names: list[str]) -> None:
    way_out = 'If you meant it, delete "number_columns" from the .json file.'
    for name in names:
        if name not in table or not isinstance(table.index, pd.RangeIndex):
            raise ValueError(
                f"line 1 does not put {name!r} above its column. Save it with the header first, "
                f"and with commas only between the columns. {way_out}"
            )
        wrong = table[name].notna() & pd.to_numeric(table[name], errors="coerce").isna()
        if wrong.any():
            raise ValueError(
                f"row {wrong.argmax() + 2} has {table[name][wrong].iloc[0]!r} for {name!r}. Write "
                f"a number such as -1234.5, or leave the cell empty. {way_out}"
            )
