"""Bring curves of different sizes together by multiplying their x."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .overlap import Curves


class Collapse(NamedTuple):
    """The result of `scaling.fit_collapse`.

    Attributes
    ----------
    exponent
        The exponent that brings the curves closest together.
    error
        Its standard error.
    low
        The lower end of its 95% interval.
    high
        The upper end.
    quality
        The `scaling.collapse_quality` at that exponent.
    """

    exponent: float
    error: float
    low: float
    high: float
    quality: float


def collapse_quality(
    table: pd.DataFrame,
    x: str,
    y: str,
    factor: Callable[[Any], Any],
    *,
    size: str = "N",
    window: tuple[float, float] = (-np.inf, np.inf),
) -> float:
    """How far curves of different sizes lie from one another, once their x is rescaled.

    Each point is compared with every other curve that reaches it. The result is the mean squared
    difference over its variance, which is about 1 for a perfect collapse. An error of zero counts
    as the least of the others. It is NaN if there is no error to compare with, or if the curves
    overlap too little: of each two neighbouring sizes, one must make half of its change in y where
    the other reaches.

    Parameters
    ----------
    table, x, y
        A table from `scaling.average`, and the names of two columns. It needs `<y>_error` too.
    factor
        A function of the size, such as `np.log`. Each curve is y against `x * factor(size)`.
    size
        The column that tells the curves apart.
    window
        Only points whose y lies in this range are compared.
    """
    curves = Curves(table, x, y, size, factor, window)
    return curves.quality([0, 1, 0]) if curves.has_errors else np.nan


def fit_collapse(
    table: pd.DataFrame,
    x: str,
    y: str,
    base: Callable[[Any], Any],
    *,
    size: str = "N",
    window: tuple[float, float] = (-np.inf, np.inf),
    bounds: tuple[float, float] = (-3, 6),
    n_resamples: int = 60,
) -> Collapse:
    """The exponent that best brings curves of different sizes onto one curve.

    Each is taken as y against `x * base(size) ** exponent`, where `base` is a function such as
    `np.log`. `table`, `x`, `y`, `size` and `window` are as in `scaling.collapse_quality`.

    The interval is statistical, from redrawing y within its errors `n_resamples` times. Where the
    quality is far above 1 the form is wrong, and the interval understates the doubt. Curves whose
    errors are all zero give the exponent alone. If the best one is at an end of `bounds`, or of
    the range in which the curves overlap, all is NaN. For a critical point other than x = 0, use
    `scaling.fit_critical`.
    """
    curves = Curves(table, x, y, size, base, window)
    if len(curves.sizes) < 2 or not np.ptp(curves.y):
        return Collapse(*[np.nan] * 5)
    (_, exponent, _), (_, error, _) = curves.fit([(0, 0), bounds, (0, 0)], n_resamples)
    step = np.ptp(bounds) / 200
    below, quality, above = (curves.quality([0, exponent + k * step, 0]) for k in [-1, 0, 1])
    if not (bounds[0] + step < exponent < bounds[1] - step and np.isfinite(below + above)):
        return Collapse(*[np.nan] * 5)
    found = [exponent, error, exponent - 1.96 * error, exponent + 1.96 * error]
    return Collapse(*map(float, [*found, quality if curves.has_errors else np.nan]))
