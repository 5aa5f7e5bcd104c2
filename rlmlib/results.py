"""Where a notebook puts its tables and figures, and how tables are read back."""

import json
import os
import platform
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

TABLE_FORMAT = 1
_VERSIONED = ["rlmlib", "numpy", "scipy", "numba", "pandas"]
# These say where a run happens, not what it computes, and would put private paths in a table.
_LOCATIONS = {"out", "cache", "scheduler", "corpora"}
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

    Text that a spreadsheet would take for a formula gets a leading apostrophe.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    table = table.reset_index(drop=not any(table.index.names)).infer_objects()
    text = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
    for name in text:
        if not table[name].map(pd.api.types.is_scalar).all():
            raise ValueError(f"table column {name!r} holds arrays: use table.explode({name!r})")
        table[name] = table[name].astype("string").str.replace(_FORMULA, "'", regex=True)
    header = table.columns.astype(str).str.replace(_FORMULA, "'", regex=True)
    table.to_csv(path, index=False, header=list(header), float_format="%.8g", lineterminator="\n")
    versions = {"python": platform.python_version()} | {name: version(name) for name in _VERSIONED}
    record = {
        "format": TABLE_FORMAT,
        "parameters": dict(parameters),
        "versions": versions,
        "text_columns": list(header[table.columns.isin(text)]),
    }
    lines = (
        f" {json.dumps(key)}: {json.dumps(value, default=str)}" for key, value in record.items()
    )
    path.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a table written by `write_table`. Its parameters and versions are in `.attrs`."""
    sidecar = Path(path).with_suffix(".json")
    try:
        record = json.loads(sidecar.read_bytes()) if sidecar.exists() else {}
        if record.get("format", 1) > TABLE_FORMAT:
            raise ValueError(f"it has table format {record['format']}: upgrade rlmlib")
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
    `cache` from there, and records the other plain values with every table.
    """

    def __init__(self, notebook: str, namespace: Mapping[str, Any]) -> None:
        self.notebook = notebook
        self.folder = Path(namespace.get("out", "out")).expanduser()
        self.cache = self.folder / "cache" if namespace.get("cache", True) else None
        self._namespace = namespace
        self._parameters = [
            name
            for name, value in namespace.items()
            if isinstance(value, int | float | str | list | None)
            and not name.startswith("_")
            and name not in {"In", *_LOCATIONS}
        ]
        self._findings: dict[str, dict[str, tuple[Any, ...]]] = {}

    def table(self, name: str, table: pd.DataFrame) -> None:
        parameters = {key: self._namespace.get(key) for key in self._parameters}
        write_table(table, self.folder / "tables" / f"{name}.csv", parameters)

    def figure(self, name: str) -> None:
        """Save the current figure as PNG and PDF."""
        import matplotlib.pyplot as plt  # Slow to import, and workers do not need it.

        folder = self.folder / "figures"
        folder.mkdir(parents=True, exist_ok=True)
        figure = plt.gcf()
        for axis in (axis for ax in figure.axes for axis in [ax.xaxis, ax.yaxis]):
            low, high = sorted(axis.get_view_interval())
            if axis.get_scale() == "log" and high > 100 * low:
                axis.minorticks_off()  # They would take half of the time to draw.
        figure.savefig(folder / f"{name}.png", dpi=130)
        figure.set_layout_engine("none")  # The layout is settled, and costs as much as drawing.
        figure.savefig(folder / f"{name}.pdf")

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
        """A table made earlier in the same `rlm run`, or else the committed one.

        `attrs["source"]` says which.
        """
        fresh = self.folder / "tables" / f"{name}.csv"
        started = float(os.environ.get("RLMLIB_RUN_STARTED", "inf"))
        ours = fresh.exists() and fresh.stat().st_mtime >= started
        table = read_table(fresh if ours else data_path(f"{name}.csv"))
        table.attrs["source"] = "this run" if ours else "committed"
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
