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
    """P(d) in bins that widen geometrically: the mean over several graphs, with its error."""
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
    """The maximum-likelihood gamma of the discrete law d^-gamma, for d from `low` to `high`.

    It is NaN with fewer than two different degrees there. With no `high`, gamma must exceed 1.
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
    """Vuong's statistic for a power law against each rival, on degrees from `low` to `high`.

    Below -2 the rival fits better, and above 2 the power law does. The fits are those of the
    `powerlaw` package.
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
