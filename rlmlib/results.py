"""Where a notebook puts its tables and figures, and how tables are read back."""

import json
import os
import platform
import warnings
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from . import _outputs

TABLE_FORMAT = 1
_VERSIONED = ["rlmlib", "numpy", "scipy", "numba", "pandas"]
# These say where a run happens, not what it computes, and would put private paths in a table.
_LOCATIONS = {"out", "cache", "scheduler", "corpora"}
_PARAMETER = int | float | str | list | tuple | dict | set | range | np.ndarray | np.generic | None
_LARGEST_ARRAY = 10_000  # A longer one is data, and is recorded by its shape and a digest.
_FORMULA = r"^(?=[=+\-@\t\r'])"  # What a spreadsheet would evaluate, and our escape itself.


def data_path(name: str = "") -> Path:
    """A file of the data folder: the one beside the notebooks, or else the one installed."""
    package = Path(__file__).parent
    folders = [Path(os.environ.get("RLMLIB_DATA", "data")), Path("../data"), package / "data"]
    for folder in folders:
        if (folder / "examples" / "toy.pcfg").is_file():
            return folder / name
    return package.parent / "data" / name


def write_table(table: pd.DataFrame, path: str | Path, parameters: Mapping[str, Any]) -> None:
    """Write a plain CSV file, and beside it a JSON file with the parameters and the versions.

    Text that a spreadsheet would take for a formula gets a leading apostrophe. If writing fails,
    as on a full disk, the files that were there stay as they were.
    """
    path = Path(path)
    table = table.reset_index(drop=not any(table.index.names)).infer_objects()
    text = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
    for name in text:
        if not table[name].map(pd.api.types.is_scalar).all():
            raise ValueError(f"table column {name!r} holds arrays: use table.explode({name!r})")
        table[name] = table[name].astype("string").str.replace(_FORMULA, "'", regex=True)
    header = table.columns.astype(str).str.replace(_FORMULA, "'", regex=True)
    versions = {"python": platform.python_version()} | {name: version(name) for name in _VERSIONED}
    with _outputs.writing(path.with_suffix(".json")) as sidecar, _outputs.writing(path) as csv:
        table.to_csv(
            csv, index=False, header=list(header), float_format="%.8g", lineterminator="\n"
        )
        record = {
            "format": TABLE_FORMAT,
            "parameters": _plain(parameters),
            "versions": versions,
            "text_columns": list(header[table.columns.isin(text)]),
            "lines": csv.read_bytes().count(b"\n"),
            "trial": _outputs.run_kind() == "trial",
        }
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
        sidecar.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def _plain(value: Any) -> Any:
    """A parameter in the types of JSON."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > _LARGEST_ARRAY:
            return f"array of shape {value.shape}, digest {joblib.hash(value)}"
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(_plain(key)): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(_plain, sorted(value, key=repr) if isinstance(value, set) else value))
    return value if isinstance(value, int | float | str | None) else str(value)


def _record(path: str | Path) -> dict[str, Any]:
    sidecar = Path(path).with_suffix(".json")
    try:
        return json.loads(sidecar.read_bytes()) if sidecar.exists() else {}
    except ValueError as error:
        raise ValueError(f"Cannot read {path} with its .json file: {error}") from error


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a table written by `write_table`. Its parameters and versions are in `.attrs`.

    A file with fewer lines than were written is refused.
    """
    record = _record(path)
    try:
        if record.get("format", 1) > TABLE_FORMAT:
            raise ValueError(f"it has table format {record['format']}: upgrade rlmlib")
        if record and Path(path).suffix == ".csv":
            content = Path(path).read_bytes()
            if (lines := content.count(b"\n")) < record.get("lines", 0):
                raise ValueError(
                    f"it is cut short, with {lines} whole lines of {record['lines']}. "
                    'If you shortened it yourself, delete "lines" from the .json file.'
                )
            if not content.endswith(b"\n"):
                warnings.warn(f"{path} may be cut short: it ends within a line", stacklevel=2)
        types = dict.fromkeys(record.get("text_columns", []), str)
        table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""])
    except ValueError as error:
        raise ValueError(f"Cannot read {path} with its .json file: {error}") from error
    for name in table.columns.intersection(list(types)):
        table[name] = table[name].str.removeprefix("'")
    table.columns = table.columns.str.removeprefix("'")
    table.attrs = record
    return table


class Results:
    """One notebook's output folder.

    Make it straight after the parameters cell, as `Results(name, globals())`: it takes `out` and
    `cache` from there, and records the other numbers, texts, arrays and collections with every
    table.
    """

    def __init__(self, notebook: str, namespace: Mapping[str, Any]) -> None:
        self.notebook = notebook
        self.folder = Path(namespace.get("out", "out")).expanduser()
        self.cache = self.folder / "cache" if namespace.get("cache", True) else None
        self._namespace = namespace
        self._parameters = [
            name
            for name, value in namespace.items()
            if isinstance(value, _PARAMETER)
            and value is not namespace
            and not name.startswith("_")
            and name not in {"In", "Out", *_LOCATIONS}
        ]
        self._findings: dict[str, dict[str, tuple[Any, ...]]] = {}

    def table(self, name: str, table: pd.DataFrame) -> None:
        """Write `tables/<name>.csv` with `write_table`, and with the notebook's parameters."""
        parameters = {key: self._namespace.get(key) for key in self._parameters}
        write_table(table, self.folder / "tables" / f"{name}.csv", parameters)

    def figure(self, name: str) -> None:
        """Save the current figure as PNG and PDF."""
        import matplotlib.pyplot as plt  # Slow to import, and workers do not need it.

        folder = self.folder / "figures"
        figure = plt.gcf()
        for axis in (axis for ax in figure.axes for axis in [ax.xaxis, ax.yaxis]):
            low, high = sorted(axis.get_view_interval())
            if axis.get_scale() == "log" and high > 100 * low:
                axis.minorticks_off()  # They would take half of the time to draw.
        with _outputs.writing(folder / f"{name}.png") as draft:
            figure.savefig(draft, dpi=130)
        figure.set_layout_engine("none")  # The layout is settled, and costs as much as drawing.
        with _outputs.replacing(folder / f"{name}.pdf") as draft:
            figure.savefig(draft)

    def finding(self, name: str, value: Any, error: Any = 0.0) -> None:
        """Print a measured value with its standard error, and keep it for the conclusion.

        An error of 0 marks an exact value, and NaN an unknown error. A measure that was taken
        under several choices of ours is a Series with a named index, either of (value, error)
        pairs or beside a Series of errors. Its rows are kept as `name [N = 10; h = 0.1]`.
        """
        if isinstance(value, pd.Series):
            if not all(value.index.names):
                raise ValueError("value must have an index that names each choice: use rename_axis")
            found = {}
            for (key, entry), spread in zip(value.items(), pd.Series(error, value.index)):
                settings = zip(value.index.names, key if value.index.nlevels > 1 else [key])
                choice = "; ".join(f"{axis} = {_setting(s)}" for axis, s in settings)
                found[f" [{choice}]"] = entry[:2] if isinstance(entry, tuple) else (entry, spread)
            print(f"{name}:\n{_laid_out(value.index, [_number(*n) for n in found.values()])}")
        else:
            found = {"": (value, error)}
            print(f"{name}: {_number(value, error)}")
        self._findings[name] = found
        rows = [(n + c, *pair) for n, found in self._findings.items() for c, pair in found.items()]
        table = pd.DataFrame(rows, columns=["finding", "value", "error"])
        self.table(f"findings_{self.notebook}", table)

    def vary(self, name: str, measure: Callable[..., Any], **choices: Iterable[Any]) -> None:
        """A `finding` under every combination of choices: `measure` returns (value, error)."""
        combinations = list(product(*choices.values()))
        found = [tuple(measure(**dict(zip(choices, each)))) for each in combinations]
        settings = [tuple(map(_setting, each)) for each in combinations]
        index = pd.DataFrame(settings, columns=list(choices)).set_index(list(choices)).index
        self.finding(name, pd.Series(found, index))

    def load(self, name: str) -> pd.DataFrame:
        """The table of this `rlm run`, or else the output folder's, or else the committed one.

        `attrs["source"]` says which. For the output folder's it adds the parameters that differ
        from the committed table's. What another `rlm run` left with `--quick` or `-p` is never
        taken, and `--refresh` takes nothing that it did not make or find committed.
        """
        fresh, committed = self.folder / "tables" / f"{name}.csv", data_path(f"{name}.csv")
        kind = _outputs.run_kind()
        if kind and (path := _outputs.own(fresh.parent) / fresh.name).exists():
            source = "this run"
        elif kind != "refresh" and fresh.exists() and _record(fresh).get("trial") is False:
            path, source = fresh, "output folder"
        elif committed.exists():
            path, source = committed, "committed"
        else:
            raise FileNotFoundError(
                f"There is no table {name!r} in {committed.parent.resolve()}, nor one from a full "
                f"run in {fresh.parent.resolve()}"
            )
        table = read_table(path)
        used, usual = table.attrs.get("parameters", {}), _record(committed).get("parameters", {})
        other = [f"{k} = {v}" for k, v in used.items() if repr(v) != repr(usual.get(k, v))]
        if other and path == fresh:
            source += f", with {', '.join(other)}"
        table.attrs["source"] = source
        return table


def _laid_out(choices: pd.Index, numbers: list[str]) -> str:
    """The values under several choices, with the last choice across the page."""
    table = choices.to_frame(index=False).map(_setting)
    *down, across = table.columns
    table = table.assign(**{" ": "", "  ": numbers})
    shown = table.pivot_table("  ", down or " ", across, aggfunc="first", fill_value="", sort=False)
    lines = shown.to_string().splitlines()
    return "\n".join(f"  {line.rstrip()}" for line in lines if line.strip())


def _setting(value: Any) -> str:
    if isinstance(value, tuple):
        return " to ".join(map(_setting, value))
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _number(value: float, error: float) -> str:
    return f"{value:.4g}" + (f" ± {error:.2g}" if error else "")
