"""How far curves of different sizes lie from one another, and the rescaling that joins them.

As in the quality of Houdayer and Hartmann (2004), which we know through the program pyfssa, a point
is compared only with the curves that reach it.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import scipy  # Its slower parts load when they are first used.

Range = tuple[float, float]
Rescaling = Sequence[float] | np.ndarray
_APART = 1e6  # The difference, in errors, that stands for curves which overlap too little.


class Curves:
    """A table's curves. A rescaling is (point, exponent, y_exponent), as in `fit_critical`."""

    def __init__(
        self,
        table: pd.DataFrame,
        x: str,
        y: str,
        size: str,
        base: Callable[[Any], Any],
        window: Range = (-np.inf, np.inf),
    ) -> None:
        names = [size, x, y, f"{y}_error"]
        if missing := [name for name in names if name not in table]:
            raise ValueError(f"table has no column {missing[0]!r}: give one from scaling.average")
        rows = table[names].astype(float)
        rows = rows[np.isfinite(rows).all(axis=1)].sort_values([size, x])
        if rows.duplicated([size, x]).any():
            raise ValueError(f"table has several rows for one {size} and {x}: select or average")
        rows = rows[rows.duplicated(size, keep=False)]  # One point is no curve.
        sizes, self.x, self.y, errors = rows.to_numpy().T
        self.sizes, self.curve = np.unique(sizes, return_inverse=True)
        self.bases = np.asarray(base(self.sizes), float)
        if self.bases.shape != self.sizes.shape or not (self.bases > 0).all():
            raise ValueError(f"The function of {size} must give a number above 0 for each size")
        self.has_errors = bool((errors > 0).any())
        self.errors = np.maximum(errors, min(errors[errors > 0], default=1.0))
        self._compared = (window[0] <= self.y) & (self.y <= window[1])
        self._own = [np.flatnonzero(self.curve == i) for i in range(len(self.sizes))]
        self._axis = np.log if (self.x > 0).all() else np.asarray

    def differences(self, y: np.ndarray) -> Callable[[Rescaling], np.ndarray]:
        """For a rescaling, each point less each other curve. Their squares sum to the quality."""
        splines = [scipy.interpolate.CubicSpline(self._axis(self.x[i]), y[i]) for i in self._own]

        def at(rescaling: Rescaling) -> np.ndarray:
            point, exponent, y_exponent = rescaling
            found, weights = np.zeros((2, len(splines), len(y)))
            for i, (own, spline) in enumerate(zip(self._own, splines)):
                ratio, knots = (self.bases / self.bases[i])[self.curve], self.x[own]
                x = (point + (self.x - point) * ratio**exponent).clip(knots[0], knots[-1])
                place = np.interp(x, knots, np.arange(len(own)))
                left = np.minimum(place.astype(int), len(own) - 2)
                share, errors, scale = place - left, self.errors[own], ratio**y_exponent
                theirs = np.hypot((1 - share) * errors[left], share * errors[left + 1])
                found[i] = y * scale - spline(self._axis(x))
                found[i] /= np.hypot(self.errors * scale, theirs)
                # A point fades out near a curve's end, so that the quality has no jumps.
                weights[i] = np.minimum(4 * np.minimum(place, len(own) - 1 - place), 1)
                weights[i, own] = 0
            weights *= self._compared
            if not self._overlap(weights > 0):
                return np.full(found.size, _APART)
            return (found * np.sqrt(weights / weights.sum())).ravel()

        return at

    def _overlap(self, reached: np.ndarray) -> bool:
        """Of each two neighbouring sizes, one makes half its change in y where the other reaches.

        Otherwise a fit could pull the curves apart, until only their flat tails met.
        """

        def enough(i: int, j: int) -> bool:
            own = self._own[i]
            shared, whole = self.y[own][reached[j, own]], self.y[own][self._compared[own]]
            return bool(len(shared) and 2 * np.ptp(shared) >= np.ptp(whole))

        having = np.unique(self.curve[self._compared])
        pairs = pairwise(having if len(having) > 1 else range(len(self.sizes)))
        return bool(reached.any()) and all(enough(i, j) or enough(j, i) for i, j in pairs)

    def quality(self, rescaling: Rescaling) -> float:
        """NaN if the curves overlap too little."""
        found = self.differences(self.y)(rescaling)
        return np.nan if len(found) == 0 or found[0] == _APART else float(found @ found)

    def fit(self, bounds: Sequence[Range], n_resamples: int) -> tuple[np.ndarray, np.ndarray]:
        """The best rescaling, and its scatter when y is redrawn. Equal bounds hold a number."""
        low, high = np.array(bounds, float).T
        free = low < high

        def whole(values: np.ndarray) -> np.ndarray:
            rescaling = low.copy()
            rescaling[free] = values
            return rescaling

        def polished(y: np.ndarray, start: np.ndarray) -> np.ndarray:
            at, limits = self.differences(y), (low[free], high[free])
            options = {"bounds": limits, "x_scale": "jac", "ftol": 1e-5, "max_nfev": 30}
            return scipy.optimize.least_squares(lambda v: at(whole(v)), start, **options).x

        at, rng = self.differences(self.y), np.random.default_rng(0)
        points = self.x[self._own[-1]] if free[0] else low[:1]
        starts = [
            np.clip([point, exponent, self._y_exponent(point)], low, high)
            for point in points[:: 1 + len(points) // 30]
            for exponent in np.linspace(*bounds[1], 37)
        ]
        starts.sort(key=lambda start: np.sum(at(start) ** 2))
        fits = [polished(self.y, start[free]) for start in starts[:5]]
        best = min(fits, key=lambda values: np.sum(at(whole(values)) ** 2))
        errors = np.where(free, np.nan, 0)
        if self.has_errors:
            # A bad collapse has notches, where a stray point leaves the overlap. Only noise as
            # large as the mismatch gets out of them, so we magnify it, and shrink the scatter back.
            gain = np.sqrt(np.fmax(self.quality(whole(best)), 1))
            redrawn = self.y + gain * self.errors * rng.standard_normal((n_resamples, len(self.y)))
            errors[free] = np.std([polished(y, best) for y in redrawn], axis=0, ddof=1) / gain
        return whole(best), errors

    def _y_exponent(self, point: float) -> float:
        """The power of the size by which y falls at this x."""
        heights = np.hypot(self.y, self.errors)
        logs = [np.log(np.interp(point, self.x[own], heights[own])) for own in self._own]
        return float(-np.polyfit(np.log(self.bases), logs, 1)[0])

    def share_x(self) -> bool:
        """Whether some x lies within the range of every curve, as a critical point must."""
        firsts, lasts = zip(*(self.x[own[[0, -1]]] for own in self._own))
        return bool(max(firsts) < min(lasts))
