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
    """The paper's bias towards common words: h / (eps_s B) for the word of rank B.

    This is Eq. 31, with the strength `h` and the surface temperature `eps_s`. Despite its name it
    does not give Zipf's law: `bias.power_law` does. Pass the result, which has a number for each of
    the T words, to `Ensemble` as `bias`.

    Examples
    --------
    >>> rlm.bias.zipfian(T=4, h=3, eps_s=0.5)
    array([6. , 3. , 2. , 1.5])
    """
    return _amplitude(h, eps_s) / _ranks(T)


def staggered(T: int, h: float, eps_s: float) -> np.ndarray:
    """A bias in three steps, for the first, second and last third of the T words.

    The steps are 1, 1 / sqrt(T) and 1 / T, times the strength `h` over the surface temperature
    `eps_s`. Pass the result to `Ensemble` as `bias`.
    """
    third = 3 * (_ranks(T) - 1) // T
    return _amplitude(h, eps_s) * float(T) ** (-third / 2)


def power_law(T: int, alpha: float = 1.0) -> np.ndarray:
    """A bias that makes the weight of the word of rank B fall as B^-alpha.

    It is -alpha log B for each of the T words. Pass it to `Ensemble` as `bias`.
    """
    return -checks.number("alpha", alpha) * np.log(_ranks(T))


def effective_temperature(eps_s: float, bias: ArrayLike) -> float:
    """The surface temperature at which weights with no bias are as uneven as these biased ones.

    It is 1 / (1 / eps_s + 2 mean(bias^2)), by Eq. 34. `eps_s` and `bias` are as in `Ensemble`.
    """
    inverse = 1 / checks.temperature("eps_s", eps_s) + 2 * np.mean(checks.array("bias", bias) ** 2)
    return float(1 / inverse) if inverse else np.inf
