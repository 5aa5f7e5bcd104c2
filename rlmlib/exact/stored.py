"""How often a sentence uses each rule of a stored grammar."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import gammaln, xlogy

from .._helpers import checks
from .._helpers.compiled import kernel
from ..grammar import Grammar
from ..kinds.base import Usage
from ..parsing.branching import require_finite_mean
from .usage import require_passing


def usage(grammar: Grammar, max_length: int | None) -> Usage:
    M, N, p = grammar.M, grammar.N, grammar.p_by_symbol
    if max_length is not None and np.ndim(grammar.p):
        return _coupled_usage(grammar, max_length)
    if max_length is None:
        visits = require_finite_mean(grammar, "give a max_length")
        branchings, leaves = (1 - p) * visits, p * visits
    else:
        branchings, leaves = by_symbol(np.ones(N) @ M + M @ np.ones(N), grammar.p, max_length)
    return branchings, M.reshape(N, -1), leaves


def by_symbol(children: np.ndarray, p: float, max_length: int) -> np.ndarray:
    """Each symbol's branchings and leaves, if a has `children[a, b]` children b on average."""
    return _descend(children / 2, _nodes_by_depth(p, max_length))


def total_length(n_trees: Any, p: float, max_length: int) -> np.ndarray:
    """Entry l is the chance that `n_trees` independent trees have l words in all.

    A column of numbers of trees gives a row for each.
    """
    words = np.arange(max_length + 1)
    forks, n = np.maximum(words - n_trees, 0), np.maximum(n_trees, 1)
    ballots = np.log(n) + gammaln(n + 2 * forks) - gammaln(words + 1) - gammaln(forks + 1)
    logs = np.where(words >= n, ballots + xlogy(words, p) + xlogy(forks, 1 - p), -np.inf)
    return np.where(n_trees, np.exp(logs), words == 0)


@lru_cache(maxsize=64)
def _nodes_by_depth(p: float, max_length: int) -> np.ndarray:
    """Mean numbers of branchings (row 0) and of leaves (row 1) at each depth, given the cut-off.

    The path to a node at depth d leaves d trees beside it, and a branching has two more below it.
    """
    passing, parts = require_passing(total_length(1, p, max_length).sum(), max_length), []
    for first in range(0, max_length, 16):
        depths = np.arange(first, min(first + 16, max_length) + 2)
        chances = total_length(depths[:, None], p, max_length)
        branchings, leaves = (1 - p) * chances[2:].sum(axis=1), p * chances[:-2, :-1].sum(axis=1)
        parts.append((2 * (1 - p)) ** depths[:-2] / passing * [branchings, leaves])
        if parts[-1][0, -1] < 1e-18:
            break
    return np.hstack(parts)


@kernel
def _descend(step: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The sum over depths d of weights[:, d] times row 0 of step^d."""
    N = len(step)
    total, symbols, below = np.zeros((2, N)), np.zeros(N), np.zeros(N)
    symbols[0], settled = 1, False
    for depth in range(weights.shape[1]):
        for a in range(N):
            total[0, a] += weights[0, depth] * symbols[a]
            total[1, a] += weights[1, depth] * symbols[a]
        if settled:  # Most grammars forget their start symbol within a few dozen levels.
            continue
        for a in range(N):
            share = symbols[a]
            for b in range(N):
                below[b] += share * step[a, b]
        settled = True
        for a in range(N):
            settled &= abs(below[a] - symbols[a]) <= 1e-15 * below[a]
            symbols[a], below[a] = below[a], 0
    return total


def inside_by_length(grammar: Grammar, max_length: int) -> np.ndarray:
    """Z[l, a]: the chance that symbol a yields exactly l words."""
    deep = grammar.rule_probabilities()[0].reshape(grammar.N, -1)
    Z = np.zeros((max_length + 1, grammar.N))
    Z[1] = grammar.p
    for length in range(2, max_length + 1):
        Z[length] = deep @ (Z[1:length].T @ Z[1:length][::-1].copy()).ravel()
    return Z


def _coupled_usage(grammar: Grammar, max_length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """With one p a symbol, the cut-off favours some labels: run inside-outside over lengths."""
    N, what = grammar.N, f"N={grammar.N} with max_length={max_length}"
    checks.fits_in_memory(what, 8 * N * N * (max_length + 6 * N), "Lower max_length.")
    Z = inside_by_length(grammar, max_length)
    deep = grammar.rule_probabilities()[0].reshape(N, -1)
    outside, pairs = np.zeros_like(Z), np.zeros((max_length + 1, N * N))
    outside[1:, 0] = 1 / require_passing(Z[:, 0].sum(), max_length)
    for length in range(max_length, 1, -1):
        siblings = Z[1:length][::-1].copy()
        pairs[length] = (Z[1:length].T @ siblings).ravel()
        around = (outside[length] @ deep).reshape(N, N)
        outside[1:length] += siblings @ (around + around.T)
    counts = deep * (outside.T @ pairs)
    branchings = counts.sum(axis=1)
    rows = counts / np.where(branchings > 0, branchings, 1)[:, None]
    return branchings, rows, outside[1] * Z[1]
