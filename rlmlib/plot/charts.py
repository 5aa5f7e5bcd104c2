"""Pictures of tables: curves and heat maps."""

from collections.abc import Sequence
from math import isfinite
from numbers import Real
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from .. import scaling
from ..sweeps.groups import grouped, ranks
from .style import LABELS, MARKERS, colours, literal, panels


def curves(
    table: pd.DataFrame,
    x: str,
    y: str,
    by: str | None = None,
    *,
    line: str | None = None,
    control: str | None = None,
    legend: bool = True,
    ax: Axes | None = None,
    **settings: Any,
) -> Axes:
    """Plot column y against column x with standard errors, one curve for each value of column `by`.

    It draws on `ax`, or in a new figure, and returns the axes. Their labels come from
    `plot.LABELS`.

    Parameters
    ----------
    table
        A sweep's rows, which are averaged; or a table that has a column `<y>_error`. Each value of
        any other grid axis gets a curve of its own. To pool them, use `scaling.average` first.
    line
        A column to draw as a solid line through the markers, such as the exact value.
    control
        A column to draw dotted with open markers, such as the value for shuffled words.
    settings
        Passed to `ax.set`. Unless `xscale` says otherwise, the x axis is logarithmic, with a linear
        stretch around 0 if an x is 0 or negative. If an x is no finite number, such as None or a
        name, the values are evenly spaced.

    Examples
    --------
    >>> runs = rlm.sweep(lambda x, rng: {"y": x + rng.normal()}, {"x": [1, 10]}, 5, progress=False)
    >>> ax = rlm.plot.curves(runs, "x", "y", ylabel="a noisy copy of x")
    """
    ax = ax or plt.subplots()[1]
    apart = [by] if by else []
    apart += _other_axes(table, [*apart, x], y)
    if f"{y}_error" not in table:
        table = scaling.average(table, [*apart, x])
    table = table.assign(x_place=_x_axis(ax, table[x], settings.get("xscale")))
    points, places = grouped(table, apart) if apart else (table[[]], np.zeros(len(table), int))
    groups = list(table.groupby(places))
    for i, ((_, group), colour) in enumerate(zip(groups, colours(len(groups)))):
        group, marker = group.sort_values("x_place"), MARKERS[i % len(MARKERS)]
        label = ", ".join(_value_label(points[name].tolist()[i]) for name in apart) or None
        at, style = group.x_place, marker if line else marker + "-"
        ax.errorbar(at, group[y], group[f"{y}_error"], fmt=style, color=colour, label=label)
        if line:
            ax.plot(at, group[line], color=colour)
        if control:
            errors = group[f"{control}_error"]
            ax.errorbar(at, group[control], errors, fmt=marker + ":", color=colour, mfc="white")
    if apart and legend:
        ax.legend(title=", ".join(map(_axis_label, apart)), ncols=1 + len(groups) // 7)
    ax.set(**{"xlabel": _axis_label(x), "ylabel": _axis_label(y), **settings})
    return ax


def collapse(
    table: pd.DataFrame, fit: scaling.Critical, *, axes: Sequence[Axes] | None = None
) -> Sequence[Axes]:
    """Draw a table's curves as measured, and beside that as `scaling.fit_critical` rescales them.

    A dashed line marks the critical point. It draws on the two `axes`, or in a new figure, and
    returns them.
    """
    if fit.message:
        raise ValueError(f"There is nothing to collapse: the fit found {fit.message}")
    before, after = panels(2) if axes is None else axes
    x, y, error = fit.x, fit.y, f"{fit.y}_error"
    rows = table[[fit.size, x, y, error]]
    base = (fit.base or np.asarray)(rows[fit.size].to_numpy(float))
    scaled = rows.assign(**{x: (rows[x] - fit.point) * base**fit.exponent})
    scaled[[y, error]] = rows[[y, error]].mul(base**fit.y_exponent, axis=0)
    name = literal(fit.size)
    if fit.base:
        name = f"log({name})" if fit.base is np.log else f"f({name})"
    shifted = f"({literal(x)} {'+' if fit.point < 0 else '−'} {abs(fit.point):.4g})"
    labels = {"xlabel": f"{shifted} × {name}$^{{{fit.exponent:.2f}}}$"}
    if fit.y_exponent:
        labels["ylabel"] = f"{_axis_label(y)} × {name}$^{{{fit.y_exponent:.2f}}}$"
    curves(rows, x, y, fit.size, ax=before, xscale="linear", title="as measured")
    curves(scaled, x, y, fit.size, ax=after, xscale="linear", legend=False, **labels)
    after.set_title("rescaled")
    for ax, point in [(before, fit.point), (after, 0)]:
        ax.axvline(point, color="k", linestyle="--", linewidth=1)
    return before, after


def theory(x: Any, y: Any, *, ax: Axes) -> None:
    """Draw the values y against x as a dashed black line, keeping the limits of `ax`."""
    limits = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}
    ax.plot(x, y, "k--", linewidth=1, zorder=3)
    ax.set(**limits)


def heatmap(
    table: pd.DataFrame, x: str, y: str, z: str, label: str, *, ax: Axes | None = None, **style: Any
) -> Axes:
    """Draw the mean of column z over a grid of the columns x and y.

    An axis is logarithmic if it has several values, all positive. Otherwise they are evenly spaced.
    `label` names the colour bar, and `style`, such as `cmap` or `vmin`, goes to Matplotlib's
    `pcolormesh`. It draws on `ax`, or in a new figure, and returns the axes.
    """
    ax = ax or plt.subplots()[1]
    grid = table[z].groupby([ranks(table[y]), ranks(table[x])]).mean().unstack()

    def edges(name: str, set_scale: Any, axis: Axis) -> np.ndarray:
        values = grouped(table, [name])[0][name]
        if len(values) < 2 or not _finite(values) or values.min() <= 0:
            _name_ticks(axis, values)
            return np.arange(len(values) + 1) - 0.5
        set_scale("log")
        logs = np.pad(np.log(values.to_numpy(float)), 1, mode="reflect", reflect_type="odd")
        return np.exp((logs[1:] + logs[:-1]) / 2)

    corners = edges(x, ax.set_xscale, ax.xaxis), edges(y, ax.set_yscale, ax.yaxis)
    mesh = ax.pcolormesh(*corners, grid, **{"cmap": "Blues_r", **style})
    ax.figure.colorbar(mesh, ax=ax, label=label)
    ax.set(xlabel=_axis_label(x), ylabel=_axis_label(y))
    return ax


def _x_axis(ax: Axes, values: pd.Series, scale: str | None) -> np.ndarray:
    """Give the axis a scale that shows every value, and return their places on it."""
    if not (_finite(values) or scale and pd.api.types.is_numeric_dtype(values)):
        _name_ticks(ax.xaxis, grouped(values.to_frame("x"), ["x"])[0].x)
        return ranks(values)
    numbers = values.to_numpy(float)
    if not scale and ax.get_xscale() != "symlog":  # An earlier curve may need that one.
        if (numbers > 0).all():
            ax.set_xscale("log")
        else:
            least = min(abs(numbers[numbers != 0]), default=1)
            ax.set_xscale("symlog", linthresh=10 ** np.floor(np.log10(least)))
    return numbers


def _finite(values: pd.Series) -> bool:
    return all(isinstance(v, Real) and not isinstance(v, bool) and isfinite(v) for v in values)


def _name_ticks(axis: Axis, values: pd.Series) -> None:
    axis.set_ticks(range(len(values)), [_value_label(value) for value in values])


def _other_axes(table: pd.DataFrame, keys: list[str], y: str) -> list[str]:
    """The grid axes that still vary at fixed `keys`. Sweeps and averages put their axes first."""
    names = list(table.columns)
    if "grammar" in names:
        axes = names[: names.index("grammar")]
    elif f"{y}_error" in names and (np.bincount(grouped(table, keys)[1]) > 1).all():
        axes = [name for name in names[: names.index(y)] if f"{name}_error" not in names]
    else:
        return []
    n_points = len(grouped(table, keys)[0])
    return [
        str(name)
        for name in axes
        if name not in keys
        and not str(name).endswith("_error")
        and len(grouped(table, [*keys, name])[0]) > n_points
    ]


def _axis_label(column: str) -> str:
    return LABELS.get(column, literal(column))


def _value_label(value: Any) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        if np.isnan(float(value)):  # A column of numbers holds None as NaN.
            return "None"
        return f"{value:,.0f}" if value % 1 == 0 else f"{value:.3g}"
    return literal(getattr(value, "__name__", value))
