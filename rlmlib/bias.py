"""Fields h_B that favour some words (Section III). Pass one to `Ensemble` as `bias`."""

import numpy as np
from numpy.typing import ArrayLike

from ._helpers import checks

__all__ = ["effective_temperature", "power_law", "staggered", "zipfian"]


def _ranks(T: int) -> np.ndarray:
    return np.arange(1, checks.count("T", T) + 1)


def _amplitude(h: float, eps_s: float) -> float:
    return checks.number("h", h) / checks.temperature("eps_s", eps_s)


def zipfian(T: int, h: float, eps_s: float) -> np.ndarray:
    """The paper's field h / (eps_s B), Eq. 31. Despite its name it does not give Zipf's law."""
    return _amplitude(h, eps_s) / _ranks(T)


def staggered(T: int, h: float, eps_s: float) -> np.ndarray:
    """h / eps_s times 1, 1/sqrt(T) and 1/T on the first, second and last third of the words."""
    third = 3 * (_ranks(T) - 1) // T
    return _amplitude(h, eps_s) * float(T) ** (-third / 2)


def power_law(T: int, alpha: float = 1.0) -> np.ndarray:
    """The field -alpha log B, which makes the weight of word B fall as B^-alpha."""
    return -checks.number("alpha", alpha) * np.log(_ranks(T))


def effective_temperature(eps_s: float, bias: ArrayLike) -> float:
    """The eps_s at which an unbiased grammar is as heterogeneous as this biased one, Eq. 34."""
    inverse = 1 / checks.temperature("eps_s", eps_s) + 2 * np.mean(checks.array("bias", bias) ** 2)
    return float(1 / inverse) if inverse else np.inf
