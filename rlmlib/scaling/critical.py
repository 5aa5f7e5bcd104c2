"""Where a transition lies, and its exponents, by finite-size scaling."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from .._helpers import checks
from .overlap import Curves


@dataclass(frozen=True, repr=False)
class Critical:
    """The result of `scaling.fit_critical`. It prints as a few sentences.

    Attributes
    ----------
    point, point_error
        The critical x and its standard error. Both are NaN if no transition was found.
    exponent, exponent_error
        The power of the size by which the curves narrow. It is 1/nu in the usual notation.
    y_exponent, y_exponent_error
        The power by which y falls at the point, or 0 if y is not rescaled.
    quality
        The mean squared difference between the rescaled curves, in errors. About 1 is perfect.
    message
        Why no transition was found, or "".
    without_smallest
        The same fit without the smallest size, or None if the others do not allow one.
    x, y, size, base
        What was fitted, for `plot.collapse`.
    """

    point: float
    exponent: float
    y_exponent: float
    point_error: float
    exponent_error: float
    y_exponent_error: float
    quality: float
    message: str
    x: str
    y: str
    size: str
    base: Callable[[Any], Any] | None
    without_smallest: "Critical | None" = None

    def __repr__(self) -> str:
        others = self.without_smallest._line() if self.without_smallest else "no fit."
        return f"All sizes: {self._line()}\nWithout the smallest: {others}"

    def _line(self) -> str:
        def measured(name: str) -> str:
            value, error = getattr(self, name), getattr(self, f"{name}_error")
            digits = int(np.clip(-np.floor(np.log10(error / 2)), 0, 12)) if error > 0 else 4
            return f"{name} {value:.{digits}f} ± {error:.{digits}f}"

        names = ["point", "exponent", *["y_exponent"] * bool(self.y_exponent)]
        return self.message or f"{', '.join(map(measured, names))}, quality {self.quality:.1f}."


def fit_critical(
    table: pd.DataFrame,
    x: str,
    y: str,
    *,
    size: str = "N",
    base: Callable[[Any], Any] | None = None,
    rescale_y: bool = False,
    n_resamples: int = 60,
) -> Critical:
    """The critical point and exponents that bring curves of different sizes onto one curve.

    It fits y = f((x - point) L^exponent), where L is the size and f may be any smooth curve. It
    needs no starting guess. If the curves do not narrow by three errors as L grows, or if they meet
    outside the measured range of x or at its very end, it warns, and the point is NaN.

    The errors come from redrawing y within its own, `n_resamples` times, and grow as the root of a
    quality above 1. They do not cover what small sizes get wrong, so compare the result with its
    `without_smallest`. They take the rows to be independent, as those of `sweep` are.

    Parameters
    ----------
    table, x, y
        A table from `scaling.average`, and the names of two columns. It needs `<y>_error` too. Each
        size may have its own values of x, of either sign.
    size
        The column that tells the curves apart. It needs three values at least.
    base
        A function of that column to use as L, such as `np.log`.
    rescale_y
        Fit y = L^-y_exponent f(...). Exponents are sought from -3 to 6.

    Examples
    --------
    >>> def measure(N, x, rng):
    ...     return {"y": np.tanh((x + 0.2) * N**0.5) + rng.normal(0, 0.05)}
    >>> grid = {"N": [8, 16, 32, 64], "x": np.linspace(-0.6, 0.3, 13)}
    >>> table = rlm.scaling.average(rlm.sweep(measure, grid, 30, progress=False), ["N", "x"])
    >>> fit = rlm.scaling.fit_critical(table, "x", "y")
    >>> round(fit.point, 2), round(fit.exponent, 1)
    (-0.2, 0.5)
    """
    n_resamples = checks.count("n_resamples", n_resamples, low=2)

    def fitted(curves: Curves) -> Critical | None:
        low, high = curves.x.min(), curves.x.max()
        bounds = [(2 * low - high, 2 * high - low), (-3, 6), (-3, 6) if rescale_y else (0, 0)]
        best, errors = curves.fit(bounds, n_resamples)
        if np.isnan(quality := curves.quality(best)):
            return None
        errors, message = errors * np.sqrt(max(quality, 1)), ""
        if not best[1] > 3 * errors[1]:
            message = f"no transition: the curves do not clearly narrow with {size}, on this grid."
        elif not 0.001 < (place := (best[0] - low) / (high - low)) < 0.999:
            side = f"below {low:.3g}" if place < 0.5 else f"above {high:.3g}"
            message = f"no transition in the measured range. If there is one, {x} is {side} there."
        if message:
            best[0] = errors[0] = np.nan
        fields: list[Any] = [*best.tolist(), *errors.tolist(), quality, message, x, y, size, base]
        return Critical(*fields)

    curves = Curves(table, x, y, size, base or np.asarray)
    if len(curves.sizes) < 3:
        raise ValueError(
            f"A critical point needs curves at three values of {size}, each with errors at several "
            f"values of {x}. The table has {len(curves.sizes)}."
        )
    if not curves.has_errors:
        raise ValueError(f"{y}_error is 0 everywhere, so nothing says how close curves should be")
    if not (curves.share_x() and (fit := fitted(curves))):
        raise ValueError(
            f"The curves do not overlap. Measure each {size} at four or more values of {x}, over a "
            "range that it shares with the others, on both sides of the transition."
        )
    if fit.message:
        warnings.warn(f"fit_critical found {fit.message}", stacklevel=2)
    larger = Curves(table[table[size] > curves.sizes[0]], x, y, size, base or np.asarray)
    return replace(fit, without_smallest=fitted(larger))
