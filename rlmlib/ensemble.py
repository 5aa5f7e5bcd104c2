"""The Random Language Model: an ensemble of grammars with lognormal weights (Eq. 3)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._helpers import checks
from ._helpers.checks import Seed
from ._helpers.frozen import Frozen
from .grammar import Grammar, adopt_log_weights, check_storable
from .lazy import LazyGrammar
from .theory import spread


@dataclass(frozen=True, eq=False, repr=False)
class Ensemble(Frozen):
    """The Random Language Model: a law of random grammars, from which `draw` takes one.

    The logarithm of each rule's weight is an independent normal number of variance 1 / (2 eps). So
    a low temperature eps makes the weights uneven. Each parameter is kept as an attribute.

    Parameters
    ----------
    N, T
        The numbers of hidden symbols and of words, each at most 10^9.
    eps_d, eps_s
        The deep temperature, of the rules by which a symbol yields two symbols, and the surface
        temperature, of those by which it yields a word. They are the paper's tilde quantities.
        Infinity gives equal weights.
    p
        The chance that a symbol yields a word rather than two symbols.
    bias
        The field of Eq. 30, which is added to the log-weight with which symbol a yields word B. Its
        shape is (N, T), or (T,) as from `bias.zipfian`.

    Examples
    --------
    >>> rlm.Ensemble(N=10, T=100, eps_d=0.03, eps_s=0.01).draw(rng=1).M.shape
    (10, 10, 10)
    """

    N: int
    T: int
    eps_d: float
    eps_s: float
    p: float = 0.51
    bias: Any = None

    def __post_init__(self) -> None:
        checks.settle_model(self)
        if self.bias is not None:
            bias = checks.array("bias", self.bias)
            if bias.shape not in [(self.T,), (self.N, self.T)] or not np.isfinite(bias).all():
                raise ValueError(
                    f"bias must hold finite numbers in shape ({self.T},) or ({self.N}, {self.T}); "
                    f"its shape is {bias.shape}"
                )
            self.__dict__.update(bias=checks.read_only(bias))

    @classmethod
    def at(cls, N: int, T: int, x_d: float, x_s: float, p: float = 0.51) -> "Ensemble":
        """The ensemble at a point of the phase diagram: x_d = eps_d log N, x_s = eps_s log T.

        Examples
        --------
        >>> rlm.Ensemble.at(N=10, T=100, x_d=1, x_s=1)
        Ensemble(N=10, T=100, eps_d=0.434294, eps_s=0.217147, p=0.51)
        """
        N, T = checks.count("N", N, 2, 10**9), checks.count("T", T, 2, 10**9)
        x_d, x_s = checks.temperature("x_d", x_d), checks.temperature("x_s", x_s)
        return cls(N, T, x_d / np.log(N), x_s / np.log(T), p)

    def draw(self, rng: Seed = None) -> Grammar:
        """Draw one grammar, and store all of its N^3 + N T weights.

        The deep log-weights `log_M` have mean -2 log N and variance 1 / (2 eps_d). The surface
        ones, `log_O`, have mean -log T + bias and variance 1 / (2 eps_s). `rng` is a seed or a
        NumPy Generator.
        """
        N, T = self.N, self.T
        check_storable(N, T, "Lower N or T, or use draw_lazy.")
        rng = checks.generator(rng)
        log_M = rng.normal(-2 * math.log(N), spread(self.eps_d), (N, N, N))
        log_O = rng.normal(-math.log(T), spread(self.eps_s), (N, T))
        if self.bias is not None:
            log_O += self.bias
        return adopt_log_weights(log_M, log_O, self.p)

    def draw_lazy(self, rng: Seed = None) -> LazyGrammar:
        """Draw one grammar from the same law, and store none of it. It can have no bias."""
        if self.bias is not None:
            raise ValueError("bias needs stored surface rows: use draw, not draw_lazy")
        key = int(checks.generator(rng).integers(2**63))
        return LazyGrammar(self.N, self.T, self.eps_d, self.eps_s, self.p, key)

    def __repr__(self) -> str:
        bias = "" if self.bias is None else f", bias of shape {self.bias.shape}"
        return (
            f"Ensemble(N={self.N}, T={self.T}, eps_d={self.eps_d:g}, eps_s={self.eps_s:g}, "
            f"p={self.p:g}{bias})"
        )
