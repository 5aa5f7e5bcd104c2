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
    """The standard deviation of a log-weight at temperature `eps`."""
    return log_weight_spread(eps)


def heterogeneity(grammar: Grammar) -> tuple[float, float]:
    """s_d and s_s of Eq. 4, from the raw log-weights."""
    require_stored(grammar, "heterogeneity")
    s_d = np.mean((grammar.log_M + 2 * math.log(grammar.N)) ** 2)
    s_s = np.mean((grammar.log_O + math.log(grammar.T)) ** 2)
    return float(s_d), float(s_s)


def replica_symmetric_entropy(K: int, eps: ArrayLike) -> np.ndarray:
    """log K - 1 / (4 eps). In Eq. 11 this is H_s|d for K = T, and twice H_d for K = N^2."""
    return math.log(K) - 1 / (4 * np.asarray(eps))


def limit_entropy(x: ArrayLike) -> np.ndarray:
    """A row's entropy over log K, as K grows at fixed x = eps log K: the random energy model."""
    return np.maximum(1 - 1 / (4 * np.asarray(x)), 0)


def limit_coincidence(x: ArrayLike) -> np.ndarray:
    """Y, the chance that two draws from a row agree, as K grows at fixed x = eps log K."""
    return np.maximum(1 - 2 * np.sqrt(x), 0)


def limit_decay(x: ArrayLike) -> np.ndarray:
    """-log Y over log K, in the same limit. The top weights rule the sum of squares below x = 1."""
    x = np.asarray(x)
    return np.where(x > 1, 1 - 1 / (2 * x), 2 * np.maximum(1 - 1 / np.sqrt(4 * x), 0) ** 2)


_LOG_EPS = np.linspace(math.log(1e-5), math.log(1e3), 49)


def matching_temperature(K: int, entropy: ArrayLike) -> np.ndarray:
    """The eps at which rows of K weights have this mean entropy, kept within 1e-5 to 1e3.

    This places a learned grammar on the phase diagram. Eq. 4 cannot, since the rules that a
    learner never uses, and so its pseudocount, would decide the answer.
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
