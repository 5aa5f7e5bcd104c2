"""Means and other statistics over grammars, and places on one curve, each with its error."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._helpers import checks
from .._helpers.checks import Seed
from ..sweeps.groups import grouped


def average(runs: pd.DataFrame, by: str | Sequence[str]) -> pd.DataFrame:
    """The mean of each numeric column of a sweep, with its standard error as `<name>_error`.

    `runs` is a table from `sweep`. The result has a row for each value of the column or columns
    `by`. The column `grammar` is left out.

    Examples
    --------
    >>> runs = rlm.sweep(lambda N, rng: {"y": 2 * N}, {"N": [1, 2]}, 3, progress=False)
    >>> rlm.scaling.average(runs, "N")
       N    y  y_error
    0  1  2.0      0.0
    1  2  4.0      0.0
    """
    by = [by] if isinstance(by, str) else list(by)
    columns = [
        name for name in runs.select_dtypes(["number", "bool"]) if name not in [*by, "grammar"]
    ]
    points, places = grouped(runs, by)
    groups = runs[columns].groupby(places)
    table = groups.mean().join(groups.sem().add_suffix("_error"))
    return points.join(table[[name + end for name in columns for end in ["", "_error"]]])


def bootstrap(
    runs: pd.DataFrame,
    by: Sequence[str],
    columns: Sequence[str],
    statistic: Callable[[np.ndarray], float],
    *,
    n_resamples: int = 200,
    rng: Seed = 0,
) -> pd.DataFrame:
    """Like `scaling.average`, for any statistic of the grammars at each point.

    The errors are the scatter over `n_resamples` redraws of the grammars, and are NaN where there
    is only one.

    Parameters
    ----------
    runs
        A table from `sweep`.
    by
        A list of columns. The result has a row for each combination of their values.
    columns
        A list of the columns to summarise. Each also gets a column `<name>_error`.
    statistic
        A function, such as `binder`, from an array with a row for each grammar to one number.
    """
    rng, rows = checks.generator(rng), []
    points, places = grouped(runs, by)
    for _, group in runs.groupby(places):
        row: dict[str, Any] = {}
        picks = rng.integers(len(group), size=(n_resamples, len(group)))
        for name in columns:
            values = np.stack(group[name].tolist())
            row[name], row[f"{name}_error"] = statistic(values), np.nan
            if len(group) > 1:
                row[f"{name}_error"] = np.std([statistic(values[pick]) for pick in picks], ddof=1)
        rows.append(row)
    return points.join(pd.DataFrame(rows))


def jackknife(
    runs: pd.DataFrame, statistic: Callable[[pd.DataFrame], Any], unit: str = "grammar"
) -> tuple[Any, Any]:
    """Any `statistic` of a whole table, and its standard error: two numbers, or two Series.

    `statistic` is a function of a table like `runs`. The values of the column `unit` are the
    independent repeats. They are dealt into at most 20 groups, and each group is left out in turn.
    With one repeat the error is NaN.
    """
    groups = pd.factorize(runs[unit])[0] % 20
    n, value = groups.max(initial=0) + 1, statistic(runs)
    if n < 2:
        return value, value * np.nan
    partial = [statistic(runs[groups != left_out]) for left_out in range(n)]
    mean = sum(partial) / n
    return value, ((n - 1) / n * sum((each - mean) ** 2 for each in partial)) ** 0.5


def share(votes: ArrayLike) -> tuple[float, float]:
    """The share of yes among independent votes, and its error.

    A vote is True, False or a fraction, and NaN is left out. If all agree their scatter is zero,
    which a few votes cannot justify. So the error is the standard deviation of Beta(1 + yes, 1 +
    no): what they tell of the share, from a flat prior.

    Examples
    --------
    >>> np.round(rlm.scaling.share([True] * 8), 2)
    array([1.  , 0.09])
    """
    cast = pd.Series(checks.array("votes", votes).ravel()).dropna()
    if not cast.between(0, 1).all():
        raise ValueError("votes must be True, False or numbers from 0 to 1")
    yes, n = cast.sum(), len(cast)
    error = np.sqrt((yes + 1) * (n - yes + 1) / (n + 2) ** 2 / (n + 3)) if n > 1 else np.nan
    return float(cast.mean()), float(error)


def time_to(part: float, time: ArrayLike, change: ArrayLike) -> float:
    """The first time at which `change` reaches `part`, by linear interpolation; NaN if never.

    `change` is the part of its whole way that a quantity has gone at each time.

    Examples
    --------
    >>> rlm.scaling.time_to(0.5, [0, 10, 20], [0, 0.25, 0.75])
    15.0
    """
    time, change = checks.array("time", time), checks.array("change", change)
    if time.ndim != 1 or time.shape != change.shape:
        raise ValueError("time and change must be lists of the same length")
    reached = np.flatnonzero(change >= checks.number("part", part))
    if not len(reached):
        return np.nan
    around = slice(max(reached[0] - 1, 0), reached[0] + 1)
    return float(np.interp(part, change[around], time[around]))


def crossing(table: pd.DataFrame, x: str, y: str, level: float) -> tuple[float, float]:
    """The x at which a curve first passes `level` as x falls, and the error of that x.

    `x` and `y` name columns of `table`, which holds one curve, as from `scaling.average`. It
    interpolates in log x, and gives NaN if y never passes. The error comes from redrawing y within
    its `<y>_error`, and is NaN without that column.
    """
    table = table.sort_values(x, ascending=False)
    log_x = np.log(table[x].to_numpy(float))

    def first(excess: np.ndarray) -> float:
        passed = np.flatnonzero(excess * excess[0] <= 0)
        if not len(passed) or not passed[0]:
            return np.nan
        i = passed[0]
        return np.exp(
            log_x[i] + (log_x[i - 1] - log_x[i]) * excess[i] / (excess[i] - excess[i - 1])
        )

    value = first(table[y].to_numpy() - level)
    if f"{y}_error" not in table:
        return float(value), np.nan
    redrawn = pd.Series([first(values - level) for values in _redraw(table, y, 200)])
    # Quantiles, since a few redrawn curves cross somewhere else entirely.
    low, high = redrawn.quantile([0.16, 0.84])
    return float(value), float(high - low) / 2 if np.isfinite(value) else np.nan


def _redraw(table: pd.DataFrame, y: str, n: int) -> np.ndarray:
    noise = np.random.default_rng(0).standard_normal((n, len(table)))
    return table[y].to_numpy() + table[f"{y}_error"].to_numpy() * noise
