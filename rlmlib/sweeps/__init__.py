"""Run one measurement over a grid of parameters, many times at each point."""

import hashlib
import itertools
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import closing
from functools import partial
from numbers import Real
from os import PathLike
from typing import Any

import joblib
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from .._helpers import checks
from .._helpers.progress import progress_bar
from .cache import Records, RowCache
from .cluster import SweepError, run_on_cluster
from .fingerprint import LIBRARY, fingerprint
from .trust import Unprovable, watching

Point = dict[str, Any]
Task = tuple[int, Point, int, int]  # Row number, point, grammar number, seed.
_RESERVED = {"rng", "grammar"}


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
    digits: int | None = None,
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
        A folder that keeps finished rows. A row is reused only if `measure`, and every global,
        helper and library that it reaches, is unchanged, and if one row of the same earlier run
        comes out the same again. A `measure` that opens a file, or uses a package other than the
        usual numerical ones, is computed afresh. The entries are pickles: use only a folder that
        you trust.
    scheduler
        The address of a Dask scheduler, or a Dask client, to run on instead.
    timeout
        Seconds to wait for that scheduler, and for a worker when it has none.
    digits
        Seeds follow the grid's numbers only to this many significant digits. Without it a seed
        follows every bit, and the last bit of `np.geomspace` differs between processors.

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
    tasks: list[Task] = [
        (row, point, number, _row_seed(seed, identity, number))
        for row, ((identity, point), number) in enumerate(
            itertools.product(points.items(), range(n_grammars))
        )
    ]
    store = _open_cache(cache, measure, list(points.values()))
    results = [store.load(point, key) if store else None for _, point, _, key in tasks]
    run, label = partial(_run, measure, LIBRARY), getattr(measure, "__name__", "sweep")

    def compute(rows: list[int]) -> list[int]:
        """Fill in these rows, and return those that contradict the cache."""
        nonlocal store
        chosen, changed = [tasks[row] for row in rows], []
        if scheduler is None or not chosen:
            finished = _run_here(run, chosen, n_jobs, processes)
        else:
            finished = run_on_cluster(run, chosen, scheduler, timeout, _where)
        with closing(finished):
            for row, result, opened in progress_bar(finished, len(chosen), label, progress):
                _, point, _, key = tasks[row]
                if store and opened:
                    warnings.warn(f"Not using the cache: measure opens {opened[0]}", stacklevel=3)
                    store.discard(this_run_too=True)
                    store = None
                if store and results[row] is not None:
                    if store.agrees(point, key, result):
                        continue
                    changed.append(row)
                    store.discard()
                results[row] = result
                if store:
                    store.save(point, key, result)
        return changed

    cached = [task for task in tasks if results[task[0]] is not None]
    missing = [row for row, result in enumerate(results) if result is None]
    # No reading of its code proves `measure` unchanged, so each earlier run has a row recomputed:
    # its last, since a grid often starts where a parameter has no effect.
    probes = {store.origin(point, key): row for row, point, _, key in cached if store}
    if changed := compute([*probes.values(), *missing]):
        warnings.warn(
            f"Discarding the cached rows: {label} now gives another result at "
            f"{_describe(tasks[changed[0]][1]) or 'the only point'}. Something that it uses has "
            "changed, or it depends on more than its arguments.",
            stacklevel=2,
        )
    if changed or not store:
        stale = [row for row, *_ in cached if row not in changed]
        for row in stale:
            results[row] = None
        compute(stale)
    table = pd.DataFrame(
        {**point, "grammar": number, **record}
        for (_, point, number, _), result in zip(tasks, results)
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
        identity = repr(sorted((name, _identity(v, digits)) for name, v in point.items()))
        if identity in points:
            raise ValueError(f"grid has the point {_describe(point)} twice")
        points[identity] = dict(point)
    return points


def _identity(value: Any, digits: int | None = None) -> str:
    """The same text for 10, 10.0 and np.int64(10), and in every process."""
    if isinstance(value, Real | np.bool_):
        number: Any = value
        if digits and isinstance(value, float):
            number = float(f"{value:.{digits}g}")
        return str(int(number)) if float(number).is_integer() else float(number).hex()
    if isinstance(value, str) or value is None:
        return repr(value and str(value))
    if isinstance(value, list | tuple | np.ndarray):
        return repr([_identity(item, digits) for item in value])
    if callable(value) and "<lambda>" not in getattr(value, "__qualname__", "<lambda>"):
        return value.__qualname__ + repr([_identity(c.cell_contents) for c in _closure(value)])
    try:
        return fingerprint(value, with_versions=False)
    except Unprovable as error:
        raise ValueError(f"grid holds {value!r}, from which no seed can be derived") from error


def _closure(function: Any) -> tuple[Any, ...]:
    return getattr(function, "__closure__", None) or ()


def _row_seed(seed: int, identity: str, number: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {identity} {number}".encode()).digest()[:16])


def _describe(point: Point) -> str:
    return ", ".join(f"{name}={value}" for name, value in point.items())


def _open_cache(folder: Any, measure: Callable[..., Any], points: list[Point]) -> RowCache | None:
    if folder is None:
        return None
    if not isinstance(folder, str | PathLike):
        raise ValueError(f"cache must be a folder or None, not {folder!r}")
    try:
        return RowCache(folder, measure, points)
    except Unprovable as reason:
        warnings.warn(f"Not using the cache: {reason}", stacklevel=3)
        return None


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


def _where(task: Task) -> str:
    return f"at {_describe(task[1])} (grammar {task[2]})"


def _run(measure: Callable[..., Any], library: str, task: Task) -> tuple[int, Records, list[str]]:
    """The row's number, its records, and the files that `measure` opened."""
    (row, point, _, seed), where = task, _where(task)
    if library != LIBRARY:
        raise SweepError("A worker has another version of rlmlib: install the same one everywhere")
    try:
        with watching() as opened:
            result = measure(**point, rng=np.random.default_rng(seed))
    except Exception as error:
        raise SweepError(f"measure failed {where}: {type(error).__name__}: {error}") from error
    if isinstance(result, pd.DataFrame):
        result = result.reset_index(drop=not any(result.index.names))
    elif not isinstance(result, Mapping):
        kind = type(result).__name__
        raise SweepError(f"measure must return a dict or a DataFrame, but gave {kind} {where}")
    if taken := set(result) & {*point, "grammar"}:
        raise SweepError(f"measure returned {taken.pop()!r} {where}, which is already a column")
    records = [result] if isinstance(result, Mapping) else result.to_dict("records")
    return row, [{name: _plain(value) for name, value in each.items()} for each in records], opened


def _plain(value: Any) -> Any:
    """A number for an array of no dimensions, as JAX and PyTorch return. It would get no mean."""
    return value.item() if getattr(value, "ndim", 1) == 0 and not np.isscalar(value) else value
