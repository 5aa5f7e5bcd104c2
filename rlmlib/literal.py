"""Eq. 2 as it is written: raw weights to the power beta, with no normalisation for each parent.

Summed over all lengths its partition function usually diverges. At a fixed length it is finite.
"""

import math

import numpy as np
from scipy.special import softmax

from ._helpers import checks
from ._helpers.checks import Seed
from ._helpers.compiled import kernel, new_state, search, uniform
from .forest import Forest
from .grammar import Grammar, log, require_stored

__all__ = ["MAX_LENGTH", "log_partition", "sample"]

MAX_LENGTH = 2000
"""The greatest `length` that `literal.sample` and `literal.log_partition` take is 2,000 words."""


def log_partition(grammar: Grammar, length: int, beta: float = 1.0) -> float:
    """The logarithm of Z, the summed weight of all trees of exactly `length` words.

    The weights, and the inverse temperature `beta`, are those of `literal.sample`.
    """
    return float(partitions(*_weights(grammar, beta), length)[0][-1, 0])


def sample(
    grammar: Grammar, n_sentences: int, length: int, beta: float = 1.0, *, rng: Seed = None
) -> Forest:
    """Draw trees of exactly `length` words from the raw weights, with no normalising by parent.

    This is Eq. 2 as the paper writes it. A tree's weight is the product of its rules' raw weights,
    each to the power `beta`, times p for each word and 1 - p for each branching. The trees are
    independent, and each is drawn in proportion to its weight.
    """
    n_sentences = checks.count("n_sentences", n_sentences, low=0)
    deep, surface = _weights(grammar, beta)
    return draw(grammar, n_sentences, deep, surface, *partitions(deep, surface, length), rng)


def draw(
    grammar: Grammar,
    n_sentences: int,
    deep: np.ndarray,
    surface: np.ndarray,
    Z: np.ndarray,
    pairs: np.ndarray,
    rng: Seed,
) -> Forest:
    """Derivations under these log-weights, of the last length in their `partitions`."""
    length = len(Z) - 1
    if Z[-1, 0] == -np.inf:
        raise ValueError(f"This grammar has no sentence of length={length}")
    checks.fits_in_memory("This text", 18 * n_sentences * length, "Lower n_sentences.")
    state = new_state(checks.generator(rng))
    lexicon = softmax(np.maximum(surface, -1e300), axis=1).cumsum(axis=1)
    nodes = np.empty((n_sentences, 2 * length - 1), np.int32)
    shapes, words = np.empty(nodes.shape, bool), np.empty((n_sentences, length), np.int64)
    for i in range(n_sentences):
        _grow(deep.reshape(grammar.N, -1), lexicon, Z, pairs, state, nodes[i], shapes[i], words[i])
    offsets = length * np.arange(n_sentences + 1)
    return Forest(
        words.ravel(), offsets, grammar.vocabulary, nodes.ravel(), shapes.ravel(), grammar.symbols
    )


def _weights(grammar: Grammar, beta: float) -> tuple[np.ndarray, np.ndarray]:
    """Log-weights of both kinds of rule. A rule of weight zero stays forbidden at any beta."""
    require_stored(grammar, "The literal ensemble")
    beta, p = checks.number("beta", beta), grammar.p_by_symbol

    def raised(logs: np.ndarray) -> np.ndarray:
        return np.multiply(beta, logs, out=logs.copy(), where=logs > -np.inf)

    return raised(grammar.log_M) + log(1 - p)[:, None, None], raised(grammar.log_O) + log(p)[
        :, None
    ]


def partitions(deep: np.ndarray, surface: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """Logarithms of Z[l, a], and of the weight of two siblings (b, c) with l words in all."""
    length, N = checks.count("length", length, high=MAX_LENGTH), len(deep)
    Z, pairs = np.full((length + 1, N), -np.inf), np.full((length + 1, N, N), -np.inf)
    Z[1] = _log_sum(surface, axis=1)
    for size in range(2, length + 1):
        pairs[size] = _log_sum(Z[1:size, :, None] + Z[1:size][::-1, None, :], axis=0)
        Z[size] = _log_sum(deep + pairs[size], axis=(1, 2))
    return Z, pairs.reshape(length + 1, -1)


def _log_sum(logs: np.ndarray, axis: int | tuple[int, int]) -> np.ndarray:
    """SciPy's `logsumexp` takes several times as long."""
    top = np.maximum(logs.max(axis, keepdims=True), -1e308)
    return log(np.exp(logs - top).sum(axis)) + top.squeeze(axis)


@kernel
def _choose(logs: np.ndarray, n: int, log_total: float, u: float) -> int:
    """An index below n, drawn in proportion to exp(logs)."""
    likeliest = 0
    for i in range(n):
        u -= math.exp(logs[i] - log_total)
        if u < 0:
            return i
        likeliest = i if logs[i] > logs[likeliest] else likeliest
    return likeliest  # Rounding left a sliver over.


@kernel
def _grow(
    deep: np.ndarray,
    lexicon: np.ndarray,
    Z: np.ndarray,
    pairs: np.ndarray,
    state: np.ndarray,
    nodes: np.ndarray,
    shapes: np.ndarray,
    words: np.ndarray,
) -> None:
    N, sizes, logs = len(deep), np.empty(len(nodes), np.int64), np.empty(deep.shape[1] + len(Z))
    nodes[0], sizes[0], word = 0, len(words), 0
    for node in range(len(nodes)):
        a, size = nodes[node], sizes[node]
        shapes[node] = size > 1
        if size == 1:
            words[word] = search(lexicon, a, lexicon.shape[1], uniform(state))
            word += 1
            continue
        for rule in range(N * N):
            logs[rule] = deep[a, rule] + pairs[size, rule]
        rule = _choose(logs, N * N, Z[size, a], uniform(state))
        b, c = rule // N, rule % N
        for k in range(1, size):
            logs[k - 1] = Z[k, b] + Z[size - k, c]
        left = 1 + _choose(logs, size - 1, pairs[size, rule], uniform(state))
        nodes[node + 1], sizes[node + 1] = b, left
        nodes[node + 2 * left], sizes[node + 2 * left] = c, size - left
