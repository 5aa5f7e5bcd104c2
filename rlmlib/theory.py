"""One row of K lognormal weights: K = N^2 for deep rules, and K = T for surface ones."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ._helpers import checks
from .grammar import Grammar, log_weight_spread, require_stored
from .lazy import LazyGrammar

__all__ = [
    "heterogeneity",
    "limit_coincidence",
    "limit_decay",
    "limit_entropy",
    "matching_temperature",
    "replica_symmetric_entropy",
    "spread",
]


def spread(eps: float) -> float:
    """The standard deviation of a log-weight at the temperature `eps`, which is 1 / sqrt(2 eps)."""
    return log_weight_spread(eps)


def heterogeneity(grammar: Grammar) -> tuple[float, float]:
    """How uneven a grammar's raw weights are: the pair (s_d, s_s), for deep and surface rules.

    By Eq. 4, s_d is the mean of `(log_M + 2 log N)^2`, and s_s is that of `(log_O + log T)^2`, for
    N symbols and T words. With no bias, each is near 1 / (2 eps) at its temperature eps.
    """
    require_stored(grammar, "heterogeneity")
    s_d = np.mean((grammar.log_M + 2 * math.log(grammar.N)) ** 2)
    s_s = np.mean((grammar.log_O + math.log(grammar.T)) ** 2)
    return float(s_d), float(s_s)


def replica_symmetric_entropy(K: int, eps: ArrayLike) -> np.ndarray:
    """The entropy of one symbol's K rules while they are hot: log K - 1 / (4 eps) nats.

    This is Eq. 11, at the temperature `eps`. With K = T words it predicts `word_given_tag_entropy`.
    With K = N^2 pairs of hidden symbols it predicts twice `rule_entropy`. It fails in a cold
    grammar, where it turns negative.
    """
    return math.log(K) - 1 / (4 * np.asarray(eps))


def limit_entropy(x: ArrayLike) -> np.ndarray:
    """The entropy of one symbol's K rules, over log K, in the limit of large K.

    It is 1 - 1 / (4 x), or 0 below x = 1/4, as in the random energy model. Here x = eps log K stays
    fixed, for the temperature eps. K is T for surface rules and N^2 for deep ones, so x is x_s or
    twice x_d.

    Examples
    --------
    >>> rlm.theory.limit_entropy([0.1, 0.25, 1])
    array([0.  , 0.  , 0.75])
    """
    return np.maximum(1 - 1 / (4 * np.asarray(x)), 0)


def limit_coincidence(x: ArrayLike) -> np.ndarray:
    """Y, the chance that two uses of a symbol pick the same rule, in the limit of many rules.

    It is 1 - 2 sqrt(x), or 0 above x = 1/4. Here x = eps log K, for K rules at the temperature eps,
    as in `theory.limit_entropy`. `row_coincidence` measures Y.
    """
    return np.maximum(1 - 2 * np.sqrt(x), 0)


def limit_decay(x: ArrayLike) -> np.ndarray:
    """The power with which Y falls as the number K of rules grows: the limit of -log Y / log K.

    Y and x = eps log K are as in `theory.limit_coincidence`. The power is 1 - 1 / (2 x) above x =
    1. Below that the largest weights decide Y, and it is 2 (1 - 1 / sqrt(4 x))^2, down to 0 at x =
    1/4.
    """
    x = np.asarray(x)
    return np.where(x > 1, 1 - 1 / (2 * x), 2 * np.maximum(1 - 1 / np.sqrt(4 * x), 0) ** 2)


_LOG_EPS = np.linspace(math.log(1e-5), math.log(1e3), 49)


def matching_temperature(K: int, entropy: ArrayLike) -> np.ndarray:
    """The temperature eps at which a symbol's K rules have this `entropy` on average, in nats.

    K is T for the rules that yield words, and N^2 for those that yield two symbols. The result is
    kept within 1e-5 to 1e3.

    This is how `place` puts a learned grammar on the phase diagram. Eq. 4 cannot, since the rules
    that a learner never uses, and so its pseudocount, would decide the answer.
    """
    K = checks.count("K", K, low=2, high=10**9)
    shortfall = np.maximum(math.log(K) - np.asarray(entropy), 1e-300)
    return np.exp(np.interp(-np.log(shortfall), -np.log(_row_entropies(K)[0]), _LOG_EPS))


def entropy_scatter(K: int, entropy: float) -> float:
    """The standard deviation of a row's entropy, at the temperature that has this mean."""
    log_eps = np.log(matching_temperature(K, entropy))
    return float(np.interp(log_eps, _LOG_EPS, _row_entropies(K)[1]))


@lru_cache
def _row_entropies(K: int) -> tuple[np.ndarray, np.ndarray]:
    """At each of _LOG_EPS: log K minus the mean, and the scatter. Shared rows make it monotone."""
    if K > 10**6:
        lazy = (LazyGrammar(40, K, 1, eps, 0.5, key=0) for eps in np.exp(_LOG_EPS))
        found = [[g.row_statistics(a, surface=True).entropy for a in range(g.N)] for g in lazy]
        entropies = np.array(found)
    else:
        normals = np.random.default_rng(0).standard_normal((max(8, 200_000 // K), K))
        normals -= normals.max(axis=1, keepdims=True)
        entropies = np.array([_entropies(spread(eps) * normals) for eps in np.exp(_LOG_EPS)])
    return math.log(K) - entropies.mean(axis=1), entropies.std(axis=1, ddof=1)


def _entropies(logs: np.ndarray) -> np.ndarray:
    """Of each row, from the logs of its weights, of which the largest is 0."""
    weights = np.exp(np.maximum(logs, -500))  # Below -512, exp is much slower.
    sums = weights.sum(axis=1)
    return np.asarray(np.log(sums) - np.einsum("ij,ij->i", weights, logs) / sums)
