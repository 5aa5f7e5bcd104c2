"""Exact values for one stored grammar: what an endless sample of it would give.

`max_length` is the sampler's, here at most 5,000. It may be None, for no cut-off, except in the two
functions that give one entry for each length. Entropies are in nats.
"""

import numpy as np
from scipy.special import entr

from .. import _checks
from ..grammar import Grammar, require_stored
from .pairs import tag_pairs
from .usage import MAX_LENGTH, finishing, inside_by_length, total_length, usage

__all__ = [
    "MAX_LENGTH",
    "deep_order",
    "length_distribution",
    "length_probabilities",
    "mean_length",
    "mutual_information",
    "pair_distribution",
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


def length_probabilities(grammar: Grammar, max_length: int = 1000) -> np.ndarray:
    """Entry l is the chance of exactly l words. The sum is the chance of passing the cut-off."""
    require_stored(grammar, "rlmlib.exact")
    max_length = _checks.count("max_length", max_length, high=MAX_LENGTH)
    if np.ndim(grammar.p):
        return inside_by_length(grammar, max_length)[:, 0]
    return total_length(1, grammar.p, max_length)


def length_distribution(grammar: Grammar, max_length: int = 1000) -> np.ndarray:
    """Entry l is the share of sampled sentences that have l words."""
    chances = length_probabilities(grammar, max_length)
    return chances / finishing(chances.sum(), max_length)


def rule_counts(grammar: Grammar, max_length: int | None = 1000) -> tuple[np.ndarray, np.ndarray]:
    """Mean uses per sentence of each rule a -> b c, and of each rule a -> B."""
    branchings, rows, leaves = usage(grammar, max_length)
    return branchings[:, None, None] * rows.reshape(grammar.M.shape), leaves[:, None] * grammar.O


def mean_length(grammar: Grammar, max_length: int | None = 1000) -> float:
    """The mean number of words in a sampled sentence."""
    return float(usage(grammar, max_length)[2].sum())


def symbol_distribution(grammar: Grammar, max_length: int | None = 1000) -> np.ndarray:
    """pi_a over all nodes."""
    branchings, _, leaves = usage(grammar, max_length)
    return _shares(branchings + leaves)


def tag_distribution(grammar: Grammar, max_length: int | None = 1000) -> np.ndarray:
    """The frequency of each symbol just above a word."""
    return _shares(usage(grammar, max_length)[2])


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
    branchings, rows, _ = usage(grammar, max_length)
    logs = np.log(np.maximum(rows, 1e-300))  # Several times faster than entr on N^3 numbers.
    return float(0 - _shares(branchings) @ np.einsum("ar,ar->a", rows, logs) / 2)


def surface_order(grammar: Grammar, max_length: int | None = 1000) -> float:
    """P_2 of Eqs. 12-13."""
    return _order(tag_distribution(grammar, max_length), grammar.O)


def deep_order(grammar: Grammar, max_length: int | None = 1000) -> float:
    """Q_2, the twin of P_2 for the rules a -> b c."""
    branchings, rows, _ = usage(grammar, max_length)
    return _order(_shares(branchings), rows)


def rows_in_use(grammar: Grammar, max_length: int | None) -> list[tuple[np.ndarray, np.ndarray]]:
    """For the deep rows and the surface ones: the mean uses of each, and its entropy."""
    branchings, rows, leaves = usage(grammar, max_length)
    return [(branchings, entr(rows).sum(axis=1)), (leaves, entr(grammar.O).sum(axis=1))]


def _order(parents: np.ndarray, rows: np.ndarray) -> float:
    deviations = rows.shape[1] * rows - 1
    return float(parents**2 @ np.einsum("ar,ar->a", deviations, deviations))


def _shares(counts: np.ndarray) -> np.ndarray:
    if not counts.any():
        raise ValueError("grammar never branches within max_length, so it uses no deep rule")
    return counts / counts.sum()


def pair_distribution(grammar: Grammar, distance: int = 1) -> np.ndarray:
    """P[A, B] for two words of one sentence that are `distance` apart, up to 2,000. No cut-off."""
    require_stored(grammar, "rlmlib.exact")
    distance, N, T = _checks.count("distance", distance, high=2000), grammar.N, grammar.T
    _checks.fits_in_memory(
        f"The law of two words with T={T}, N={N} and distance={distance}",
        48 * (T * T + distance * N * N),
        "Lower one of them.",
    )
    tags = tag_pairs(grammar, distance)
    if not tags.any():
        raise ValueError(f"distance={distance} is too long for every sentence of this grammar")
    return grammar.O.T @ (tags / tags.sum()) @ grammar.O


def mutual_information(grammar: Grammar, distance: int = 1) -> float:
    """What two words share, under their `pair_distribution`. No cut-off.

    >>> grammar = rlm.Ensemble(N=10, T=27, eps_d=0.01, eps_s=0.01).draw(rng=1)
    >>> [f"{rlm.exact.mutual_information(grammar, d):.1e}" for d in [1, 10, 100]]
    ['5.2e-02', '1.7e-05', '2.6e-08']
    """
    joint = pair_distribution(grammar, distance)
    apart = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    joint, apart = joint[apart > 0], apart[apart > 0]
    excess = ((joint - apart) / apart).clip(1e-15 - 1)
    # Each term is positive and of second order, so that 1e-20 nats do not drown in rounding.
    return float(max(apart @ ((1 + excess) * np.log1p(excess) - excess), 0))
