"""How often a sentence uses each rule of a sparse grammar."""

import numpy as np
from scipy.sparse import csr_array

from .._helpers import checks
from .._helpers.compiled import kernel
from ..kinds.base import Usage
from ..parsing.branching import require_finite_mean
from ..sparse import SparseGrammar
from .usage import require_passing


def usage(grammar: SparseGrammar, max_length: int | None) -> Usage:
    deep, leaves, passing = _uses(grammar, max_length)
    N, (a, b, c) = grammar.N, grammar.deep_rules.T
    branchings = np.bincount(a, deep, N)
    rows = csr_array(
        (deep / np.where(branchings > 0, branchings, 1)[a], (a, b * N + c)), (N, N * N)
    )
    passing = require_passing(passing, max_length)
    return branchings / passing, rows, leaves / passing


def _uses(grammar: SparseGrammar, max_length: int | None) -> tuple[np.ndarray, np.ndarray, float]:
    """Uses of each deep rule, words under each symbol, and the chance by which to divide both."""
    if max_length is None:
        visits = require_finite_mean(grammar, "give a max_length")
        deep = visits[grammar.deep_rules[:, 0]] * grammar.deep_probabilities
        return deep, visits * grammar.p_by_symbol, 1.0
    Z = by_length(grammar, max_length, until=1 - 1e-14)
    outside, deep = np.zeros_like(Z), np.zeros(len(grammar.deep_rules))
    outside[0, 1:] = 1
    longest = (np.arange(Z.shape[1]) * (Z > 0)).max(axis=1)
    for length in range(Z.shape[1] - 1, 1, -1):
        _outside(grammar.deep_rules, grammar.deep_probabilities, Z, longest, length, outside, deep)
    return deep, outside[:, 1] * Z[:, 1], Z[0].sum()


def by_length(grammar: SparseGrammar, max_length: int, until: float = np.inf) -> np.ndarray:
    """Z[a, l]: the chance that a yields l words. It stops once every symbol's sum is `until`."""
    size = 32 * grammar.N * max_length
    checks.fits_in_memory(f"N={grammar.N} with max_length={max_length}", size, "Lower max_length.")
    Z = np.zeros((grammar.N, max_length + 1))
    Z[:, 1] = sums = grammar.p_by_symbol.copy()
    longest = (sums > 0).astype(np.int64)
    for length in range(2, max_length + 1):
        if sums.min() >= until:
            return Z[:, :length].copy()
        _inside(grammar.deep_rules, grammar.deep_probabilities, Z, longest, length)
        longest[Z[:, length] > 0] = length
        sums += Z[:, length]
    return Z


@kernel
def _inside(
    rules: np.ndarray, chances: np.ndarray, Z: np.ndarray, longest: np.ndarray, length: int
) -> None:
    for rule in range(len(rules)):
        a, b, c = rules[rule, 0], rules[rule, 1], rules[rule, 2]
        total = 0.0
        for m in range(max(1, length - longest[c]), min(length - 1, longest[b]) + 1):
            total += Z[b, m] * Z[c, length - m]
        Z[a, length] += chances[rule] * total


@kernel
def _outside(
    rules: np.ndarray,
    chances: np.ndarray,
    Z: np.ndarray,
    longest: np.ndarray,
    length: int,
    outside: np.ndarray,
    counts: np.ndarray,
) -> None:
    for rule in range(len(rules)):
        a, b, c = rules[rule, 0], rules[rule, 1], rules[rule, 2]
        weight = outside[a, length] * chances[rule]
        if weight:
            total = 0.0
            for m in range(max(1, length - longest[c]), min(length - 1, longest[b]) + 1):
                total += Z[b, m] * Z[c, length - m]
                outside[b, m] += weight * Z[c, length - m]
                outside[c, length - m] += weight * Z[b, m]
            counts[rule] += weight * total
