"""The tails of degree distributions (Fig. 8): histograms, likelihood fits and rival laws."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy  # Its slower parts load when they are first used.
from numpy.typing import ArrayLike
from scipy.special import logsumexp, softmax, zeta

from ._helpers import checks

__all__ = ["exponent", "histogram", "rivals"]


def histogram(graphs: Sequence[ArrayLike], bins_per_decade: int = 6) -> pd.DataFrame:
    """The distribution of degrees, in bins that widen geometrically, as a mean over graphs.

    `graphs` has an array of `degrees` for each graph. The table has a row for each bin that is not
    empty. `degree` is its centre, `P` is the share of nodes for each whole degree in it, and
    `P_error` is the standard error over the graphs.
    """
    degrees = [np.asarray(values) for values in graphs if np.size(values)]
    if not degrees or any(values.ndim != 1 for values in degrees):
        raise ValueError("graphs must be a list of arrays of degrees, such as [degrees(corpus)]")
    steps = np.arange(np.log10(max(map(max, degrees))) * bins_per_decade + 2)
    edges = np.unique(np.ceil(10 ** (steps / bins_per_decade)))
    shares = pd.DataFrame(
        [np.histogram(d, edges - 0.5)[0] / np.diff(edges) / len(d) for d in degrees]
    )
    centres = np.sqrt(edges[:-1] * (edges[1:] - 1))
    return pd.DataFrame({"degree": centres, "P": shares.mean(), "P_error": shares.sem()}).query(
        "P > 0"
    )


def exponent(degrees: ArrayLike, low: int = 5, high: int | None = None) -> float:
    """The exponent gamma of the power law that is likeliest to give these degrees.

    The law is discrete, in proportion to d^-gamma for the degrees d from `low` to `high`. The
    result is NaN with fewer than two different degrees there. With no `high`, gamma must exceed 1.
    """
    tail = _tail(degrees, low, high)
    if len(set(tail)) < 2:
        return np.nan
    mean_log = np.log(tail).mean()
    support = np.log(np.arange(low, (high or low) + 1))

    def loss(gamma: float) -> float:
        return gamma * mean_log + (
            np.logaddexp.reduce(-gamma * support) if high else np.log(zeta(gamma, low))
        )

    return float(scipy.optimize.minimize_scalar(loss, bounds=(-10 if high else 1 + 1e-9, 30)).x)


def rivals(degrees: ArrayLike, low: int = 5, high: int | None = None) -> dict[str, float]:
    """Whether a power law fits the degrees from `low` to `high` better than two other laws.

    The keys are "exponential" and "lognormal", and each value is Vuong's statistic. Below -2 that
    rival fits better, and above 2 the power law does. It is NaN with fewer than two different
    degrees. Each law gives a whole degree a chance in proportion to its density there, and is
    fitted by maximum likelihood on the window. A power law is the limit of ever wider lognormals,
    so the statistic against a lognormal is at most 0.
    """
    tail = _tail(degrees, low, high).astype(float)
    if len(set(tail)) < 2:
        return dict.fromkeys(["exponential", "lognormal"], np.nan)
    support, log_widths = _support(low, high)
    d, n = np.concatenate([tail, support]), len(tail)
    linear, logs = ((x - x[:n].mean()) / x[:n].std() for x in [d, np.log(d)])

    def fit(x: np.ndarray, bend: float = 0) -> np.ndarray:
        """Each degree's log chance under the likeliest law exp(slope x - bend x^2)."""
        base = log_widths - bend * x[n:] ** 2
        # The likeliest law has the degrees' own mean of x, which is 0.
        slope = scipy.optimize.brentq(
            lambda slope: softmax(base + slope * x[n:]) @ x[n:], -1e6, 1e6, maxiter=1000
        )
        return slope * x[:n] - bend * x[:n] ** 2 - logsumexp(base + slope * x[n:])

    def vuong(gains: np.ndarray) -> float:
        return float(gains.mean() / gains.std() * n**0.5) if gains.std() > 1e-6 else 0.0

    power = fit(logs)
    best = scipy.optimize.minimize_scalar(lambda bend: -fit(logs, bend).sum(), bounds=(0, 10))
    lognormal = max(power, fit(logs, best.x), key=np.sum)
    return {"exponential": vuong(power - fit(linear)), "lognormal": vuong(power - lognormal)}


def _support(low: int, high: int | None) -> tuple[np.ndarray, np.ndarray]:
    """The terms of a sum over a window, with the log of the number of degrees that each stands for.

    The first 2,000 degrees are taken one by one, and any others in ever wider bins.
    """
    top = high or 1e80
    edges = np.arange(low, min(top, low + 1999) + 2) - 0.5
    if top > edges[-1]:
        steps = np.geomspace(1e-3, 1, 1000) * np.log((top + 0.5) / edges[-1])
        edges = np.append(edges, edges[-1] * np.exp(steps))
    return (edges[1:] + edges[:-1]) / 2, np.log(np.diff(edges))


def _tail(degrees: ArrayLike, low: int, high: int | None) -> np.ndarray:
    values = np.asarray(degrees)
    top = np.inf if high is None else checks.count("high", high, low=low + 1)
    return values[(values >= checks.count("low", low)) & (values <= top)]
