"""Run one measurement over a grid of parameters, many times at each point."""

import itertools
import sys
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import closing
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from .._helpers import checks
from .._helpers.progress import progress_bar
from .cache import Folders, Records, RowCache
from .cluster import SweepError, run_on_cluster
from .fingerprint import LIBRARY, fingerprint, versions
from .seeds import identity, row_seed

Point = dict[str, Any]
_RESERVED = {"rng", "grammar"}


class Task(NamedTuple):
    """One call of `measure`."""

    row: int
    point: Point
    grammar: int
    seed: int

    def __str__(self) -> str:
        return f"{_settings(self.point)} (grammar {self.grammar})"


def sweep(
    measure: Callable[..., Mapping[str, Any] | pd.DataFrame],
    grid: Mapping[str, Iterable[Any]] | Iterable[Point],
    n_grammars: int = 60,
    seed: int = 0,
    *,
    n_jobs: int = -1,
    processes: bool = False,
    cache: str | PathLike[str] | None = None,
    scheduler: Any = None,
    timeout: float = 20,
    progress: bool = True,
    digits: int | None = 12,
) -> pd.DataFrame:
    """Repeat a measurement at each point of a grid, and gather the results in a table.

    It calls `measure(**point, rng=...)` `n_grammars` times at each point. Each call gives a row,
    with the point's values, the number of the repeat in the column `grammar`, and the results.
    A row's `rng` depends only on `seed`, the point's values and the row's `grammar` number, so
    neither the other points nor the workers can change it.

    Parameters
    ----------
    measure
        Returns a dict of numbers or arrays. Or it returns a DataFrame, and each of its rows
        becomes a row of the table; a named index becomes columns.
    grid
        Lists of values by name, taken in every combination; or a list of points.
    n_jobs
        Workers on this machine; -1 uses every core.
    processes
        Use processes rather than threads. They take seconds to start, and pay when `measure`
        spends its time in Python rather than in compiled code.
    cache
        A folder that keeps finished rows, to resume or repeat a sweep. Rows are reused if the code
        of `measure`, the globals that it names and the installed packages are unchanged, and if one
        of them comes out the same again. The cache cannot see a changed file, so delete the folder
        after you change one. The entries are pickles: use only a folder that you trust.
    scheduler
        The address of a Dask scheduler, or a Dask client, to run on instead.
    timeout
        Seconds to wait for that scheduler, and for a worker when it has none.
    digits
        Seeds follow the grid's numbers to this many significant digits, so that 0.3 and 0.1 * 3
        give the same rows, on any processor. With None they follow every bit.

    Examples
    --------
    >>> def measure(N, rng):
    ...     grammar = rlm.Ensemble(N, T=20, eps_d=1, eps_s=1).draw(rng)
    ...     return {"H_s": rlm.surface_entropy(rlm.sample(grammar, 50, rng=rng))}
    >>> table = rlm.sweep(measure, {"N": [2, 4]}, n_grammars=2, seed=1, progress=False)
    >>> table.round(2)
       N  grammar   H_s
    0  2        0  2.87
    1  2        1  2.87
    2  4        0  2.92
    3  4        1  2.92
    """
    if not callable(measure):
        raise ValueError(f"measure must be a function, not {measure!r}")
    n_grammars, seed = checks.count("n_grammars", n_grammars), checks.count("seed", seed, low=0)
    if n_jobs != -1:
        n_jobs = checks.count("n_jobs", n_jobs)
    timeout = checks.number("timeout", timeout, low=0)
    points = _points(grid, digits if digits is None else checks.count("digits", digits))
    tasks = [
        Task(row, point, number, row_seed(seed, text, number))
        for row, ((text, point), number) in enumerate(
            itertools.product(points.items(), range(n_grammars))
        )
    ]
    store = _open_cache(cache, measure, tasks)
    results = [store.load(task.row) if store else None for task in tasks]
    run, label = partial(_run, measure, LIBRARY), getattr(measure, "__name__", "sweep")

    def compute(rows: list[int]) -> list[int]:
        """Fill in these rows, and return those that contradict the cache."""
        chosen, changed = [tasks[row] for row in rows], []
        if scheduler is None or not chosen:
            finished = _run_here(run, chosen, n_jobs, processes)
        else:
            finished = run_on_cluster(run, chosen, scheduler, timeout)
        with closing(finished):
            for row, result in progress_bar(finished, len(chosen), label, progress):
                if store and results[row] is not None:
                    if store.agrees(row, result):
                        continue
                    changed.append(row)
                    store.discard()
                results[row] = result
                if store:
                    store.save(row, result)
        return changed

    cached = [row for row, result in enumerate(results) if result is not None]
    missing = [row for row, result in enumerate(results) if result is None]
    # No reading of its code proves `measure` unchanged, so each earlier run has a row recomputed:
    # its last, since a grid often starts where a parameter has no effect.
    probes = {store.origin(row): row for row in cached if store}
    if changed := compute([*probes.values(), *missing]):
        warnings.warn(
            f"Discarding the cached rows: {label} now gives another result at "
            f"{_settings(tasks[changed[0]].point) or 'the only point'}. Something that it uses has "
            "changed, or it depends on more than its arguments.",
            stacklevel=2,
        )
        stale = [row for row in cached if row not in changed]
        for row in stale:
            results[row] = None
        compute(stale)
    elif cached and not isinstance(cache, Folders):
        print(
            f"{label}: {len(cached)} rows came from the cache, which cannot see a changed file. "
            f"If one has changed, delete {cache}.",
            file=sys.stderr,
        )
    table = pd.DataFrame(
        {**task.point, "grammar": task.grammar, **record}
        for task, result in zip(tasks, results)
        for record in result or []
    )
    table.attrs = {"seed": seed, "n_grammars": n_grammars}
    return table


def _points(grid: Any, digits: int | None) -> dict[str, Point]:
    """The points, each under a text that depends only on its values."""
    if isinstance(grid, Mapping):
        axes = {}
        for name, values in grid.items():
            listed = isinstance(values, Iterable) and not isinstance(values, str)
            axes[name] = list(values) if listed else []
            if not axes[name]:
                raise ValueError(f"grid[{name!r}] must be a list of values, not {values!r}")
        grid = [dict(zip(axes, values)) for values in itertools.product(*axes.values())]
    grid = list(grid) if isinstance(grid, Iterable) else []
    if not grid or not all(isinstance(point, Mapping) for point in grid):
        raise ValueError("grid must be a dict of lists, or a list of dicts")
    points = {}
    for point in grid:
        if taken := _RESERVED & point.keys():
            raise ValueError(f"grid may not use the name {taken.pop()!r}")
        try:
            text = repr(sorted((name, identity(value, digits)) for name, value in point.items()))
        except (RecursionError, TypeError, ValueError) as error:
            raise ValueError(f"grid has {_settings(point)}, which gives no seed") from error
        if text in points:
            raise ValueError(f"grid has the point {_settings(point)} twice")
        points[text] = dict(point)
    return points


def _settings(point: Point) -> str:
    return ", ".join(f"{name}={value}" for name, value in point.items())


def _open_cache(folder: Any, measure: Callable[..., Any], tasks: list[Task]) -> RowCache | None:
    if folder is None:
        return None
    if isinstance(folder, str | PathLike):
        folder = Folders(path := Path(folder).expanduser(), [path])
    if not isinstance(folder, Folders):
        raise ValueError(f"cache must be a folder or None, not {folder!r}")
    try:
        name = fingerprint([versions(), measure])[:32]
        digests = {id(task.point): fingerprint(task.point) for task in tasks if not task.grammar}
    except Exception as error:  # Such as a list that holds itself. The sweep can still run.
        warnings.warn(f"Not using the cache: a global cannot be compared ({error})", stacklevel=3)
        return None
    return RowCache(folder, name, [f"{digests[id(task.point)]} {task.seed}" for task in tasks])


def _run_here(
    run: Callable[[Task], Any], tasks: list[Task], n_jobs: int, processes: bool
) -> Generator[Any, None, None]:
    backend = "loky" if processes else "threading"
    # The cores go to the grammars, not to the matrix products inside each.
    with threadpool_limits(1):
        parallel = joblib.Parallel(n_jobs, backend=backend, return_as="generator_unordered")
        try:
            yield from parallel(joblib.delayed(run)(task) for task in tasks)
        except BrokenExecutor as error:
            raise SweepError(
                "measure killed a worker process, perhaps for lack of memory"
            ) from error


def _run(measure: Callable[..., Any], library: str, task: Task) -> tuple[int, Records]:
    """The row's number and its records."""
    if library != LIBRARY:
        raise SweepError("A worker has another version of rlmlib: install the same one everywhere")
    try:
        result = measure(**task.point, rng=np.random.default_rng(task.seed))
    except Exception as error:
        raise SweepError(f"measure failed at {task}: {type(error).__name__}: {error}") from error
    if isinstance(result, pd.DataFrame):
        result = result.reset_index(drop=not any(result.index.names))
    elif not isinstance(result, Mapping):
        kind = type(result).__name__
        raise SweepError(f"measure must return a dict or a DataFrame, but gave {kind} at {task}")
    if taken := set(result) & {*task.point, "grammar"}:
        raise SweepError(f"measure returned {taken.pop()!r} at {task}, which is already a column")
    records = [result] if isinstance(result, Mapping) else result.to_dict("records")
    return task.row, [{name: _scalar(value) for name, value in each.items()} for each in records]


def _scalar(value: Any) -> Any:
    """A number for an array of no dimensions, as JAX and PyTorch return. It would get no mean."""
    return value.item() if getattr(value, "ndim", 1) == 0 and not np.isscalar(value) else value
