"""Where a notebook puts its tables, figures and findings, and how it finds another's."""

import tempfile
from collections.abc import Callable, Collection, Mapping
from itertools import product
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from .._helpers.files import replacing
from ..sweeps.cache import Folders
from ..sweeps.sweeping import sweep
from . import findings, frames, layout, outputs, wording
from .tables import as_json, changed_parameters, data_path, read_record, read_table, write_table

# These say where a run happens, not what it computes, and would put private paths in a table.
_LOCATIONS = {"out", "cache", "scheduler", "corpora"}
_PARAMETER = int | float | str | list | tuple | dict | set | range | np.ndarray | np.generic | None
_CORPORA = (
    "the transcripts or treebanks: fetch them as data/README.md says under "
    '"Getting the corpora", and set the parameter corpora to their folder'
)


class Results:
    """One notebook's output folder.

    Make it straight after the parameters cell, as `Results(name, globals())`: it takes `out` and
    `cache` from there, and records the other numbers, texts, arrays and collections with every
    table. Running that cell again changes nothing; to add a parameter, restart the kernel.
    """

    def __init__(self, notebook: str, namespace: Mapping[str, Any]) -> None:
        self.notebook = notebook
        self.folder = Path(namespace.get("out") or outputs.default_folder()).expanduser()
        # Plain papermill passes `false` as text.
        off = str(namespace.get("cache", False)).lower() in ["false", "no", "off", "0", "none", ""]
        self.cache = None if off else self.folder / "cache"
        self._follower: Results | None = namespace.get("_follower")
        if self._follower:
            self.cache = self._follower.cache
        self._namespace = namespace
        self._parameters = [
            name
            for name, value in namespace.items()
            if isinstance(value, _PARAMETER)
            and value is not namespace
            and not name.startswith("_")
            and name not in {"In", "Out", *_LOCATIONS}
        ]
        self._findings: dict[str, pd.DataFrame] = {}
        if isinstance(namespace, dict) and "__name__" in namespace:  # A notebook's `globals()`.
            self._resume(namespace.setdefault("__rlm_results__", {}))

    def _resume(self, earlier: dict[str, tuple[list[str], str, dict[str, pd.DataFrame]]]) -> None:
        """If the cell has run before, the variables made since are no parameters.

        Its findings stand, unless a parameter has changed.
        """
        self._parameters, values, found = earlier.get(self.notebook, (self._parameters, "", {}))
        now = repr(as_json([self._namespace.get(name) for name in self._parameters]))
        self._findings = found if now == values else {}
        earlier[self.notebook] = self._parameters, now, self._findings

    def sweep(self, measure: Callable[..., Any], grid: Any, **options: Any) -> pd.DataFrame:
        """`rlmlib.sweep` with the notebook's `n_grammars`, `seed` and `scheduler`.

        `options` override them. With the parameter `cache = True`, rows are kept in the output
        folder for later runs. Otherwise rows are reused only when an audit follows a chapter that
        has made them in the same `rlm run`.
        """
        shared = self._namespace.keys() & {"n_grammars", "seed", "scheduler"}
        usual: dict[str, Any] = {"cache": self.cache}
        if outputs.run_kind() and not self.cache:
            rows = outputs.sweep_rows(self.notebook)
            usual["cache"] = Folders(rows, [rows] if self._follower else [])
        usual |= {name: self._namespace[name] for name in shared}
        return sweep(measure, grid, **usual | options)

    def table(self, name: str, table: pd.DataFrame) -> None:
        """Write `tables/<name>.csv` with `write_table`, and with the notebook's parameters.

        Floats keep eight significant digits. An unnamed index of whole numbers, such as a filter
        leaves, is left out: name it with `rename_axis` to keep it.
        """
        parameters = {key: self._namespace.get(key) for key in self._parameters}
        if table.index.names == [None] and table.index.dtype.kind == "i":
            table = table.reset_index(drop=True)
        write_table(table, self.folder / "tables" / f"{name}.csv", parameters, digits=8)

    def figure(self, name: str) -> None:
        """Save the current figure as PNG and PDF."""
        import matplotlib.pyplot as plt  # Slow to import, and workers do not need it.

        if self._follower:
            return
        folder = self.folder / "figures"
        figure = plt.gcf()
        for axis in (axis for ax in figure.axes for axis in [ax.xaxis, ax.yaxis]):
            low, high = sorted(axis.get_view_interval())
            if axis.get_scale() == "log" and high > 100 * low:
                axis.minorticks_off()  # They would take half of the time to draw.
        with outputs.writing(folder / f"{name}.png") as draft:
            figure.savefig(draft, dpi=130)
        figure.set_layout_engine("none")  # The layout is settled, and costs as much as drawing.
        with replacing(folder / f"{name}.pdf") as draft, plt.rc_context({"pdf.fonttype": 42}):
            figure.savefig(draft)  # With TrueType fonts, since journals refuse the usual Type 3.
        if "inline" in plt.get_backend():  # Jupyter would draw it once more before showing it.
            figure.stale = False

    def show(
        self,
        table: pd.DataFrame | pd.Series,
        say: str | None = None,
        words: Mapping[Any, Any] | None = None,
    ) -> None:
        """Show a small table to a reader, under the caption `say`. Nothing is saved.

        Headings and labels take their words from `data/words.toml`, and numbers are rounded. A
        column `x_error` holds the standard errors of the column `x`, and the two are shown as one.
        A missing value is a dash.

        Parameters
        ----------
        words
            Words for this table alone: `{"H": "entropy (nats)"}` for any heading, label or cell,
            or `{"drift": {True: "drifting"}}` for the values of one column or index level.
        """
        frames.show(table, say, wording.load(self.notebook), words or {})

    def finding(
        self, name: str, value: Any, error: Any = 0.0, *, say: str | None = None, n: Any = None
    ) -> None:
        """Show a measured value with its standard error, and keep it in `findings_<notebook>`.

        An error of 0 marks an exact value, and NaN an unknown error. A measure that was taken
        under several choices of ours is a Series with a named index, either of (value, error)
        pairs or beside a Series of errors. One value is shown as a sentence, and several as a
        table. `say` is that sentence, with `{}` for the value, or that table's caption.
        With `n`, the number of independent units, a value is shown with its 95% t interval.
        The names of findings and choices are shown in the words of `data/words.toml`.
        """
        self._findings[name] = findings.rows(name, value, error, self.notebook, n)
        findings.show(name, self._findings[name], say, wording.load(self.notebook))
        table = pd.concat(self._findings.values(), ignore_index=True)
        self.table(f"findings_{self.notebook}", table)

    def mean(self, name: str, values: pd.Series, by: Any = None, say: str | None = None) -> None:
        """A `finding` that is the mean of independent values, for each of the index levels `by`."""
        groups = values.groupby(by, sort=False) if by else values
        self.finding(name, groups.mean(), groups.sem(), say=say, n=groups.count())

    def vary(self, name: str, measure: Callable[..., Any], **choices: Any) -> None:
        """A `finding` under every combination of choices: `measure` returns (value, error).

        Each keyword lists the values of one choice, except that `say="..."` is the caption.
        """
        say = choices.pop("say") if isinstance(choices.get("say"), str) else None
        combinations = list(product(*choices.values()))
        found = [tuple(measure(**dict(zip(choices, each)))) for each in combinations]
        settings = [tuple(map(wording.setting, each)) for each in combinations]
        index = pd.DataFrame(settings, columns=list(choices)).set_index(list(choices)).index
        self.finding(name, pd.Series(found, index), say=say)

    def load(self, name: str) -> pd.DataFrame:
        """The table of this `rlm run`, or else the output folder's, or else the committed one.

        `attrs["source"]` says which, and adds the parameters that differ from the committed
        table's; `attrs["changed"]` has those alone. What another `rlm run` left with `--quick` or
        `-p` is never taken, and `--refresh` takes nothing that it did not make or find committed.
        """
        fresh, committed = self.folder / "tables" / f"{name}.csv", data_path(f"{name}.csv")
        kind = outputs.run_kind()
        if kind and (path := outputs.own(fresh.parent) / fresh.name).exists():
            source = "this run"
        elif kind != "refresh" and fresh.exists() and read_record(fresh).get("trial") is False:
            path, source = fresh, "output folder"
        elif committed.exists():
            path, source = committed, "committed"
        else:
            raise FileNotFoundError(
                f"There is no table {name!r} in {data_path().resolve()}, nor one from a full "
                f"run in {fresh.parent.resolve()}"
            )
        table = read_table(path)
        others = changed_parameters(table.attrs, read_record(committed))
        changed = ", ".join(f"{key} = {value}" for key, value in others.items())
        source += f", with {changed}" if changed and path == fresh else ""
        table.attrs |= {"source": source, "changed": changed}
        return table

    def saved(self, name: str, ignore: Collection[str] = (), needs: str = _CORPORA) -> pd.DataFrame:
        """The committed table, in place of a measurement that cannot be made here.

        It is an error if a parameter differs from the one that made the table, unless `--quick`
        set it. `ignore` lists the parameters that have no part in this table, and `needs` tells
        the reader how to get what the measurement takes: by default, the corpora.
        """
        table = read_table(data_path(f"{name}.csv"))
        then, given = table.attrs["parameters"], self._namespace
        now = {key: as_json(given[key]) for key in then if key in given and key not in ignore}
        # `rlm run --quick` only checks that everything runs, and lists the values that it has set.
        quick = then | as_json(given.get("_quick", {}))
        if changed := [key for key in now if now[key] not in [then[key], quick[key]]]:
            asked, used = (", ".join(f"{k} = {each[k]!r}" for k in changed) for each in [now, then])
            raise ValueError(
                f"{asked} cannot reach the saved table {name!r}, which was measured with {used}. "
                f"Go back to that, or measure it again. For that you need {needs}."
            )
        table.attrs["source"] = "committed"
        return table

    def follow(self, chapter: str) -> SimpleNamespace:
        """Run a chapter of the book whole, and return its names. It shows and saves nothing.

        This is for an audit. The chapter runs under this notebook's parameters, where it has ones
        of the same names. Its sweeps take its own rows, if it has run with the same parameters in
        the same `rlm run`. Give a name of its own to whatever a swept function uses, as in
        `measure = chapter.measure`, since the whole chapter cannot be sent to a worker.
        """
        from .following import run_whole  # Slow to import.

        if chapter not in (book := layout.listed(data_path().resolve().parent)):
            raise ValueError(f"chapter must be a notebook's name, such as '3_bias': {chapter!r}")
        names = self._namespace.keys() & {*self._parameters, *_LOCATIONS, "_quick"}
        given = {name: self._namespace[name] for name in names}
        namespace = {"__name__": "__main__", "_follower": self}
        with tempfile.TemporaryDirectory() as out:
            run_whole(book[chapter], namespace, given | {"out": out})
        return SimpleNamespace(**namespace)
