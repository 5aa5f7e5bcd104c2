"""Tables on disk: a CSV file, and beside it a JSON file that says how it was made."""

import csv
import glob
import json
import os
import platform
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from . import columns, layout, outputs

TABLE_FORMAT = 2
_VERSIONED = ["rlmlib", "numpy", "scipy", "numba", "pandas"]
_LARGEST_ARRAY = 10_000  # A longer one is data, and is recorded by its shape and a digest.
_MEANT = "If you meant it, pass edited=True."


def data_path(name: str = "") -> Path:
    """The path of an example or a table in the book's data folder, or with no name, of the folder.

    The folder is the one beside the notebooks, or else the one installed. A table is found by its
    name alone, in the folder of whichever notebook made it.

    Examples
    --------
    >>> rlm.data_path("fig3.csv").parent.name
    '1a_surface_transition'
    """
    folders = [Path(os.environ.get("RLMLIB_DATA", "data")), Path(f"{layout.up()}../data")]
    found = (folder for folder in folders if (folder / "examples" / "toy.pcfg").is_file())
    data = next(found, layout.SHIPPED / "data")
    tables = data.glob(f"*/{glob.escape(name)}") if name.endswith((".csv", ".json")) else []
    return min(tables, default=data / name)


def write_table(
    table: pd.DataFrame,
    path: str | Path,
    parameters: Mapping[str, Any],
    *,
    digits: int | None = None,
) -> None:
    """Write a plain CSV file, and beside it a JSON record with the parameters and the versions.

    `read_table` gives the table back as it was, except that a named index becomes columns. A table
    that would not come back so is refused. Text that a spreadsheet would take for a formula gets a
    leading apostrophe, which `read_table` removes. If writing fails, as on a full disk, the files
    that were there stay as they were.

    Parameters
    ----------
    path
        The record of `run.csv` is `run.json`. Any other name has `.record` added to it. If that
        file exists and is no table's record, nothing is written.
    parameters
        The values, by name, that made the table.
    digits
        Round floats to so many significant digits. By default they keep all.
    """
    path = Path(path).expanduser()
    if path.suffix in [".json", ".record"]:
        raise ValueError(f"{path} is a name for a table's record: end the table's name in .csv")
    if (sidecar := _record_path(path)).exists() and not _load(sidecar):
        raise ValueError(f"{sidecar} is no table's record, and would be lost: rename {path.name}")
    named = any(name is not None for name in table.index.names)
    flat = table.reset_index(drop=not named and table.index.equals(pd.RangeIndex(len(table))))
    header = [columns.escape(str(name)) for name in flat]
    if table.columns.nlevels > 1 or not header or len({*header} - {""}) < len(header):
        raise ValueError(f"table needs columns with one name each, and no two alike: {header}")
    cells = pd.DataFrame({h: columns.to_cells(flat[n], digits) for h, n in zip(header, flat)})
    record = {
        "format": TABLE_FORMAT,
        "parameters": as_json(parameters),
        "versions": _versions(),
        "trial": outputs.run_kind() == "trial",
        "rows": len(flat),
        "index": 0 if named else flat.shape[1] - table.shape[1],
        "columns": as_json([columns.describe(flat[name]) for name in flat]),
    }
    with outputs.writing(sidecar) as record_draft, outputs.writing(path) as draft:
        # Python's csv module quotes a carriage return only if it is told to quote everything.
        returns = any("\r" in cell for cell in [*header, *cells.to_numpy().flat])
        quoting = csv.QUOTE_ALL if returns else csv.QUOTE_MINIMAL
        cells.to_csv(draft, index=False, lineterminator="\n", quoting=quoting)
        _check_draft(draft, flat, record, digits)
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
        record_draft.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def _check_draft(
    draft: Path, table: pd.DataFrame, record: dict[str, Any], digits: int | None
) -> None:
    cells = _read_cells(draft, record)
    for name, about in zip(table, record["columns"]):
        try:
            back = columns.from_cells(cells[columns.escape(str(about["name"]))], about)
            same = about["name"] == name and all(
                pd.isna(new) if pd.isna(old) else new == old or (digits and type(new) is float)
                for new, old in zip(back, table[name], strict=True)
            )
        except (KeyError, ValueError, TypeError):
            same = False
        if not same:
            raise ValueError(
                f"table column {name!r} would not read back as it is. Make its name and its values "
                "numbers or plain text, as with .astype(str)"
            )


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _VERSIONED}


def as_json(value: Any) -> Any:
    """A parameter in the types of JSON."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > _LARGEST_ARRAY:
            return f"array of shape {value.shape}, digest {joblib.hash(value)}"
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(as_json(key)): as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(as_json, sorted(value, key=repr) if isinstance(value, set) else value))
    return value if isinstance(value, int | float | str | None) else str(value)


def changed_parameters(record: Mapping[str, Any], usual: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters of a table's record that have another value in the record `usual`."""
    now, then = record.get("parameters", {}), usual.get("parameters", {})
    return {name: now[name] for name in now if name in then and repr(now[name]) != repr(then[name])}


def _record_path(path: Path) -> Path:
    """No two tables have the same."""
    return path.with_suffix(".json") if path.suffix == ".csv" else Path(f"{path}.record")


def _load(sidecar: Path) -> dict[str, Any]:
    """Empty, unless the file is a table's record."""
    try:
        record = json.loads(sidecar.read_bytes()) if sidecar.is_file() else {}
    except ValueError as error:
        raise ValueError(f"{sidecar} is damaged, or is no table's record: {error}") from error
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        return {}
    if record["format"] > TABLE_FORMAT:
        raise ValueError(f"{sidecar} has table format {record['format']}: upgrade rlmlib")
    versions = record.get("versions")
    return record if isinstance(versions, dict) and "rlmlib" in versions else {}


def read_record(path: str | Path) -> dict[str, Any]:
    """The table's own record, or an empty one."""
    path = Path(path).expanduser()
    if _record_path(path).exists() or path.with_suffix(".csv").exists():
        return _load(_record_path(path))
    record = _load(path.with_suffix(".json"))  # Format 1 swapped any suffix.
    return record if record.get("format") == 1 else {}


def read_table(path: str | Path, *, edited: bool = False) -> pd.DataFrame:
    """Read a table written by `write_table`. Its parameters and versions are in `.attrs`.

    R or a spreadsheet may have saved it since, with its rows sorted or with new columns. It is
    refused if it has lost a column, or has text among its numbers, as with semicolons or decimal
    commas. It is also refused if rows have come or gone, such as a row of totals, or if its text or
    whole numbers have changed, as when 007 became 7. If you meant those, pass `edited=True`.
    """
    path = Path(path).expanduser()
    record = read_record(path)
    try:
        counted = record.keys() & {"rows", "lines"} and path.suffix == ".csv"
        if counted and not edited and not path.read_bytes().endswith((b"\n", b"\r")):
            raise ValueError(f"it may be cut short, since its last line has no end. {_MEANT}")
        table = (_read_2 if record.get("format") == 2 else _read_1)(path, record, edited)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"Cannot read {path}: {error}") from error
    table.attrs = {key: value for key, value in record.items() if key != "columns"}
    return table


def _read_cells(path: Path, record: dict[str, Any]) -> pd.DataFrame:
    texts = {columns.escape(str(about["name"])): object for about in record["columns"]}
    return pd.read_csv(path, dtype=texts, keep_default_na=False, na_values=[])


def _read_2(path: Path, record: dict[str, Any], edited: bool) -> pd.DataFrame:
    written = {columns.escape(str(about["name"])): about for about in record["columns"]}
    cells = _read_cells(path, record)
    _check_header(cells, list(written))
    cells = _without_padding(cells, cells == "", record["rows"], edited)
    found = [
        columns.from_cells(cells[h], written[h]) if h in written else cells[h].replace("", np.nan)
        for h in cells
    ]
    for header, column in zip(cells, found):
        checksum = written.get(header, {}).get("checksum")
        if not edited and checksum not in [None, columns.describe(column).get("checksum")]:
            raise ValueError(
                f"values of {column.name!r} have changed since it was written. A spreadsheet does "
                f"that to 007, 1-2 and long numbers, unless it imports them as text. {_MEANT}"
            )
    table = pd.DataFrame({column.name: column for column in found})
    if index := [about["name"] for about in record["columns"][: record["index"]]]:
        table = table.set_index(index).rename_axis([None] * len(index))
    return table


def _read_1(path: Path, record: dict[str, Any], edited: bool) -> pd.DataFrame:
    """Format 1 knew only text and numbers, and counted lines. A file with no record is read so."""
    texts, numbers = record.get("text_columns", []), record.get("number_columns", [])
    header = pd.read_csv(path, nrows=0)
    missing = {name: ["", columns.NA] if name in numbers else [""] for name in header}
    types = dict.fromkeys(texts, str)
    table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=missing)
    _check_header(table, numbers)
    rows = len(table)
    if "lines" in record and path.suffix == ".csv":
        rows = record["lines"] - table.to_csv(lineterminator="\n").count("\n") + len(table)
    table = _without_padding(table, table.isna(), rows, edited)
    for name in table.columns.intersection(numbers):
        if table[name].dtype.kind not in "iuf":
            cells = table[name].fillna("").astype(str)
            table[name] = columns.from_cells(cells, {"name": name, "type": "float64"})
    for name in table.columns.intersection(texts):
        table[name] = table[name].str.removeprefix("'")
    return table.rename(columns=lambda name: name.removeprefix("'"))


def _check_header(table: pd.DataFrame, names: list[str]) -> None:
    for name in names:
        if name not in table or not isinstance(table.index, pd.RangeIndex):
            raise ValueError(
                f"line 1 does not put {name!r} above its column. Save it with the header first and "
                "unchanged (in R, check.names=FALSE), and with commas only between the columns."
            )


def _without_padding(
    table: pd.DataFrame, empty: pd.DataFrame, rows: int, edited: bool
) -> pd.DataFrame:
    """A spreadsheet may add empty rows and columns. `rows` is the number that were written."""
    padding = table.columns.str.fullmatch(r"Unnamed: \d+") & empty.all() & (len(table) > 0)
    table = table.loc[:, ~padding]
    if len(table) > rows:
        table = table[~empty.all(axis=1)].reset_index(drop=True)
    if len(table) != rows and not edited:
        cause = "It is cut short" if len(table) < rows else "A row of totals would count as data"
        raise ValueError(f"it has {len(table)} rows, and {rows} were written. {cause}. {_MEANT}")
    return table
