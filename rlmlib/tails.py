"""The tails of degree distributions (Fig. 8): histograms, likelihood fits and rival laws."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy  # Its slower parts load when they are first used.
from numpy.typing import ArrayLike
from scipy.special import zeta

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
    rival fits better, and above 2 the power law does. The fits are those of the `powerlaw` package.
    """
    import powerlaw  # Slow to import.

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns whenever an optimiser tries an extreme value.
        ranges = {"alpha": [0 if high else 1, 30]}
        window = {"xmin": low, "xmax": high, "discrete": True}
        fit = powerlaw.Fit(_tail(degrees, low, high), verbose=0, **window)
        law = powerlaw.Power_Law(data=fit.data, parameter_ranges=ranges, **window)
        ours = law.loglikelihoods(fit.data)
        return {
            name: float(
                powerlaw.loglikelihood_ratio(
                    ours, getattr(fit, name).loglikelihoods(fit.data), normalized_ratio=True
                )[0]
            )
            for name in ["exponential", "lognormal"]
        }


def _tail(degrees: ArrayLike, low: int, high: int | None) -> np.ndarray:
    values = np.asarray(degrees)
    top = np.inf if high is None else checks.count("high", high, low=low + 1)
    return values[(values >= checks.count("low", low)) & (values <= top)]
