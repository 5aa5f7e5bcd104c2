"""Exact values for one stored grammar: what an endless sample of it would give.

The second argument is the sampler's `max_length`, here at most 5,000. It may be None, for no
cut-off, except in the two functions that give one entry for each length. Entropies are in nats.
"""

from functools import lru_cache

import numpy as np
from scipy.special import entr, gammaln, xlogy

from . import _checks
from ._compiled import kernel
from .grammar import Grammar, require_stored

__all__ = [
    "MAX_LENGTH",
    "deep_order",
    "length_distribution",
    "length_probabilities",
    "mean_length",
    "rule_counts",
    "rule_entropy",
    "surface_entropy",
    "surface_order",
    "symbol_distribution",
    "tag_distribution",
    "tag_given_word_entropy",
    "word_distribution",
    "word_given_tag_entropy",
]

MAX_LENGTH = 5000


def length_probabilities(grammar: Grammar, max_length: int = 1000) -> np.ndarray:
    """Entry l is the chance of exactly l words. The sum is the chance of passing the cut-off."""
    require_stored(grammar, "rlmlib.exact")
    max_length = _checks.count("max_length", max_length, high=MAX_LENGTH)
    if np.ndim(grammar.p):
        return _inside_by_length(grammar, max_length)[:, 0]
    return _total_length(1, grammar.p, max_length)


def length_distribution(grammar: Grammar, max_length: int = 1000) -> np.ndarray:
    """Entry l is the share of sampled sentences that have l words."""
    chances = length_probabilities(grammar, max_length)
    return chances / _finishing(chances.sum(), max_length)


def rule_counts(grammar: Grammar, max_length: int | None = 1000) -> tuple[np.ndarray, np.ndarray]:
    """Mean uses per sentence of each rule a -> b c, and of each rule a -> B."""
    branchings, rows, leaves = _usage(grammar, max_length)
    return branchings[:, None, None] * rows.reshape(grammar.M.shape), leaves[:, None] * grammar.O


def mean_length(grammar: Grammar, max_length: int | None = 1000) -> float:
    """The mean number of words in a sampled sentence."""
    return float(_usage(grammar, max_length)[2].sum())


def symbol_distribution(grammar: Grammar, max_length: int | None = 1000) -> np.ndarray:
    """pi_a over all nodes."""
    branchings, _, leaves = _usage(grammar, max_length)
    return _shares(branchings + leaves)


def tag_distribution(grammar: Grammar, max_length: int | None = 1000) -> np.ndarray:
    """The frequency of each symbol just above a word."""
    return _shares(_usage(grammar, max_length)[2])


def word_distribution(grammar: Grammar, max_length: int | None = 1000) -> np.ndarray:
    """pi_B, the frequency of each word.

    >>> grammar = rlm.Ensemble(N=3, T=4, eps_d=0.2, eps_s=0.2).draw(rng=1)
    >>> rlm.exact.word_distribution(grammar).round(2)
    array([0.18, 0.05, 0.37, 0.39])
    """
    return tag_distribution(grammar, max_length) @ grammar.O


def surface_entropy(grammar: Grammar, max_length: int | None = 1000) -> float:
    """H_s(1), the entropy of single words.

    The second argument is a cut-off. It is not the block length k of `rlmlib.surface_entropy`.
    """
    return float(entr(word_distribution(grammar, max_length)).sum())


def word_given_tag_entropy(grammar: Grammar, max_length: int | None = 1000) -> float:
    """H_s|d: the entropies of the rows of O, weighted by their use."""
    return float(tag_distribution(grammar, max_length) @ entr(grammar.O).sum(axis=1))


def tag_given_word_entropy(grammar: Grammar, max_length: int | None = 1000) -> float:
    """H_d|s: the entropy of the symbol above a word, given the word."""
    joint = tag_distribution(grammar, max_length)[:, None] * grammar.O
    return float(entr(joint).sum() - entr(joint.sum(axis=0)).sum())


def rule_entropy(grammar: Grammar, max_length: int | None = 1000) -> float:
    """The H_d of Eq. 11: half the entropy of the two children, given their parent."""
    branchings, rows, _ = _usage(grammar, max_length)
    logs = np.log(np.maximum(rows, 1e-300))  # Several times faster than entr on N^3 numbers.
    return float(0 - _shares(branchings) @ np.einsum("ar,ar->a", rows, logs) / 2)


def surface_order(grammar: Grammar, max_length: int | None = 1000) -> float:
    """P_2 of Eqs. 12-13."""
    return _order(tag_distribution(grammar, max_length), grammar.O)


def deep_order(grammar: Grammar, max_length: int | None = 1000) -> float:
    """Q_2, the twin of P_2 for the rules a -> b c."""
    branchings, rows, _ = _usage(grammar, max_length)
    return _order(_shares(branchings), rows)


def rows_in_use(grammar: Grammar, max_length: int | None) -> list[tuple[np.ndarray, np.ndarray]]:
    """For the deep rows and the surface ones: the mean uses of each, and its entropy."""
    branchings, rows, leaves = _usage(grammar, max_length)
    return [(branchings, entr(rows).sum(axis=1)), (leaves, entr(grammar.O).sum(axis=1))]


def _order(parents: np.ndarray, rows: np.ndarray) -> float:
    deviations = rows.shape[1] * rows - 1
    return float(parents**2 @ np.einsum("ar,ar->a", deviations, deviations))


def _shares(counts: np.ndarray) -> np.ndarray:
    if not counts.any():
        raise ValueError("grammar never branches within max_length, so it uses no deep rule")
    return counts / counts.sum()


def _finishing(chance: float, max_length: int) -> float:
    if not chance > 0:
        raise ValueError(f"grammar never finishes a sentence within max_length={max_length}")
    return chance


def _usage(grammar: Grammar, max_length: int | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How often a sentence branches at each symbol, with which (b, c), and yields a word there."""
    require_stored(grammar, "rlmlib.exact")
    M, N, p = grammar.M, grammar.N, grammar.p_by_symbol
    if max_length is not None:
        max_length = _checks.count("max_length", max_length, high=MAX_LENGTH)
        if np.ndim(grammar.p):
            return _coupled_usage(grammar, max_length)
    children = np.ones(N) @ M + M @ np.ones(N)
    if max_length is None:
        visits = _visits((1 - p)[:, None] * children)
        branchings, leaves = (1 - p) * visits, p * visits
    else:
        branchings, leaves = _descend(children / 2, _nodes_by_depth(grammar.p, max_length))
    return branchings, M.reshape(N, -1), leaves


def _visits(offspring: np.ndarray) -> np.ndarray:
    """Row 0 of (I - offspring)^-1. Symbols that are never reached may be supercritical."""
    reached = np.arange(len(offspring)) == 0
    for _ in offspring:
        reached |= reached @ offspring > 0
    offspring = offspring * reached[:, None]
    if abs(np.linalg.eigvals(offspring)).max() > 1 - 1e-12:
        raise ValueError("grammar has no finite mean sentence length: give a max_length")
    return np.linalg.solve(np.eye(len(offspring)) - offspring.T, np.eye(len(offspring))[0]).clip(0)


def _total_length(n_trees: int, p: float, max_length: int) -> np.ndarray:
    """Entry l is the chance that `n_trees` independent trees have l words in all."""
    chances = np.zeros(max_length + 1)
    if n_trees == 0:
        chances[0] = 1
        return chances
    words = np.arange(n_trees, max_length + 1)
    forks = words - n_trees
    ballots = np.log(n_trees) + gammaln(words + forks) - gammaln(words + 1) - gammaln(forks + 1)
    chances[n_trees:] = np.exp(ballots + xlogy(words, p) + xlogy(forks, 1 - p))
    return chances


@lru_cache(maxsize=64)
def _nodes_by_depth(p: float, max_length: int) -> np.ndarray:
    """Mean numbers of branchings (row 0) and of leaves (row 1) at each depth, given the cut-off.

    The path to a node at depth d leaves d trees beside it, and a branching has two more below it.
    """
    finishing = _finishing(_total_length(1, p, max_length).sum(), max_length)
    columns = []
    for depth in range(max_length):
        paths = (2 * (1 - p)) ** depth / finishing
        branchings = (1 - p) * _total_length(depth + 2, p, max_length).sum()
        leaves = p * _total_length(depth, p, max_length - 1).sum()
        columns.append((paths * branchings, paths * leaves))
        if columns[-1][0] < 1e-18:
            break
    return np.array(columns).T.copy()


@kernel
def _descend(step: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The sum over depths d of weights[:, d] times row 0 of step^d."""
    N = len(step)
    total, symbols = np.zeros((2, N)), np.zeros(N)
    symbols[0] = 1
    for depth in range(weights.shape[1]):
        below = np.zeros(N)
        for a in range(N):
            share = symbols[a]
            total[0, a] += weights[0, depth] * share
            total[1, a] += weights[1, depth] * share
            for b in range(N):
                below[b] += share * step[a, b]
        symbols = below
    return total


def _inside_by_length(grammar: Grammar, max_length: int) -> np.ndarray:
    """Z[l, a]: the chance that symbol a yields exactly l words."""
    deep = grammar.rule_probabilities()[0].reshape(grammar.N, -1)
    Z = np.zeros((max_length + 1, grammar.N))
    Z[1] = grammar.p
    for length in range(2, max_length + 1):
        Z[length] = deep @ (Z[1:length].T @ Z[1:length][::-1].copy()).ravel()
    return Z


def _coupled_usage(grammar: Grammar, max_length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """With one p a symbol, the cut-off favours some labels: run inside-outside over lengths."""
    N, Z = grammar.N, _inside_by_length(grammar, max_length)
    deep = grammar.rule_probabilities()[0].reshape(N, -1)
    outside, pairs = np.zeros_like(Z), np.zeros((max_length + 1, N * N))
    outside[1:, 0] = 1 / _finishing(Z[:, 0].sum(), max_length)
    for length in range(max_length, 1, -1):
        siblings = Z[1:length][::-1].copy()
        pairs[length] = (Z[1:length].T @ siblings).ravel()
        around = (outside[length] @ deep).reshape(N, N)
        outside[1:length] += siblings @ (around + around.T)
    counts = deep * (outside.T @ pairs)
    branchings = counts.sum(axis=1)
    rows = counts / np.where(branchings > 0, branchings, 1)[:, None]
    return branchings, rows, outside[1] * Z[1]
