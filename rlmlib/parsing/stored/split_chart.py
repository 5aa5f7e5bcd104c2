"""The chart of a grammar in which many symbols never branch.

Such a symbol covers one word at most, so wider spans need only the others. A split with one word
on a side uses rules that are summed over that word's symbols once, for all of its spans.
"""

import numpy as np

from ..._helpers.compiled import U, kernel
from ...grammar import Grammar, log

# We never rescale: what underflows is below 1e-308, and cannot matter to a sentence this likely.
_LEAST_CHANCE = 1e-200
WORDS_A_CHART = 160  # So that the summed rules stay in a core's cache.


class SplitRules:
    """The rules in blocks, with the parent last. Word T is any word.

    `wide[(b, c), a]` has two children that branch. `beside[s]` has a child s that speaks, and its
    rows are the sibling: branching on the right, branching on the left, then speaking on the right.
    """

    def __init__(self, grammar: Grammar, deep: np.ndarray) -> None:
        p = grammar.p_by_symbol
        self.B, self.S = B, S = np.flatnonzero(p < 1), np.flatnonzero(p > 0)
        D = deep[B].transpose(1, 2, 0)
        self.wide = D[B[:, None], B].reshape(len(B) ** 2, -1)
        blocks = [D[S[:, None], B], D[B, S[:, None]], D[S[:, None], S]]
        self.beside = np.hstack(blocks).reshape(len(S), -1)
        chances = np.vstack([grammar.O[S].T, np.ones(len(S))])
        self.word_scale = chances.max(axis=1).clip(1e-100)
        self.lexicon = chances / self.word_scale[:, None] * p[S]

    def add_uses(self, wide: np.ndarray, beside: np.ndarray, counts: np.ndarray) -> None:
        """Add to `counts[a, b, c]`, from the derivatives of a log-likelihood by the two blocks."""
        B, S, n = self.B, self.S, len(self.B)
        uses, D = (beside * self.beside).reshape(len(S), -1, n), np.zeros((*counts.shape[1:], n))
        D[B[:, None], B] = (wide * self.wide).reshape(n, n, n)
        D[S[:, None], B] += uses[:, :n]
        D[B, S[:, None]] += uses[:, n : 2 * n]
        D[S[:, None], S] += uses[:, 2 * n :]
        counts[B] += D.transpose(2, 0, 1)


class SplitChart:
    """`inside[i, w, a]` for the branching symbols. Unless it is `sound`, use another chart."""

    def __init__(self, rules: SplitRules, words: np.ndarray, lengths: np.ndarray) -> None:
        self.rules, self.lengths, self.starts = rules, lengths, lengths.cumsum() - lengths
        self.room = np.repeat(lengths.cumsum(), lengths) - np.arange(len(words))
        self.words, which = np.unique(words, return_inverse=True)
        leaves, n = rules.lexicon[self.words], len(rules.B)
        ready = (leaves @ rules.beside).reshape(len(leaves), -1, n)
        self.inside = np.zeros((len(words), lengths.max() + 1, n))
        self.inside[:, 1, 0] = leaves[which, 0] * (rules.S[0] == 0)  # For one-word sentences.
        self.arrays = self.inside, which, leaves, ready
        self.pairs = np.empty((len(words), n, n))
        for width in range(2, lengths.max() + 1):
            spans = np.flatnonzero(self.room >= width)
            if width > 3:
                self.inside[spans, width] = self._pairs(spans, width) @ rules.wide
            _add_edges(*self.arrays, spans, width)
        self.chances = self.inside[self.starts, lengths, 0]
        self.sound = self.chances.min() > _LEAST_CHANCE
        scales = np.add.reduceat(np.log(rules.word_scale[words]), self.starts)
        self.log_probability = log(self.chances) + scales

    def add_slopes(self, wide: np.ndarray, beside: np.ndarray, tags: np.ndarray) -> None:
        """Add the log-likelihood's derivatives by the two blocks, and each word's symbols."""
        (inside, which, leaves, ready), rules = self.arrays, self.rules
        outside, by_leaves, by_ready = (np.zeros(x.shape) for x in [inside, leaves, ready])
        outside[self.starts, self.lengths, 0] = 1 / self.chances
        for width in range(self.lengths.max(), 1, -1):
            spans = np.flatnonzero(self.room >= width)
            if width > 3:
                parents, pairs = outside[spans, width], self._pairs(spans, width)
                wide += pairs.T @ parents
                np.matmul(parents, rules.wide.T, out=pairs)
                _part_middles(inside, outside, spans, width, self.pairs)
            _part_edges(*self.arrays, spans, width, outside, by_leaves, by_ready)
        by_word = by_ready.reshape(len(leaves), -1)
        beside += leaves.T @ by_word
        by_leaves += by_word @ rules.beside.T
        by_leaves[:, 0] += np.bincount(which, outside[:, 1, 0])
        tags[self.words[:, None], rules.S] += by_leaves * leaves

    def _pairs(self, spans: np.ndarray, width: int) -> np.ndarray:
        _join_middles(self.inside, spans, width, self.pairs)
        return self.pairs[: len(spans)].reshape(len(spans), -1)


@kernel
def _right_halves(inside: np.ndarray, i: int, width: int, out: np.ndarray) -> None:
    for k in range(2, width - 1):
        for c in range(out.shape[1]):
            out[U(k - 2), c] = inside[U(i + k), U(width - k), c]


@kernel
def _join_middles(inside: np.ndarray, spans: np.ndarray, width: int, pairs: np.ndarray) -> None:
    """Sum left[b] right[c] over the splits that leave at least two words on each side."""
    right = np.empty((width - 3, inside.shape[2]))
    for s, i in enumerate(spans):
        _right_halves(inside, i, width, right)
        np.dot(inside[i, 2 : width - 1].T, right, pairs[s])


@kernel
def _part_middles(
    inside: np.ndarray, outside: np.ndarray, spans: np.ndarray, width: int, children: np.ndarray
) -> None:
    work = np.empty((3, width - 3, inside.shape[2]))
    right, to_left, to_right = work[0], work[1], work[2]
    for s, i in enumerate(spans):
        _right_halves(inside, i, width, right)
        np.dot(right, children[s].T, to_left)
        np.dot(inside[i, 2 : width - 1], children[s], to_right)
        for k in range(2, width - 1):
            for a in range(inside.shape[2]):
                outside[U(i), U(k), a] += to_left[U(k - 2), a]
                outside[U(i + k), U(width - k), a] += to_right[U(k - 2), a]


@kernel
def _add_edges(
    inside: np.ndarray,
    which: np.ndarray,
    leaves: np.ndarray,
    ready: np.ndarray,
    spans: np.ndarray,
    width: int,
) -> None:
    """Add the splits that cut off the first word or the last."""
    n = inside.shape[2]
    part = np.empty(n)
    for i in spans:
        first, last = which[i], which[i + width - 1]
        if width == 2:
            np.dot(leaves[last], ready[first, 2 * n :], inside[i, 2])
        for side in range(2 * (width > 2)):
            rows = ready[last, n : 2 * n] if side else ready[first, :n]
            np.dot(inside[i + 1 - side, width - 1], rows, part)
            for a in range(n):
                inside[U(i), U(width), a] += part[a]


@kernel
def _part_edges(
    inside: np.ndarray,
    which: np.ndarray,
    leaves: np.ndarray,
    ready: np.ndarray,
    spans: np.ndarray,
    width: int,
    outside: np.ndarray,
    by_leaves: np.ndarray,
    by_ready: np.ndarray,
) -> None:
    """Hand each span's derivative on to the word at an edge, and to that word's sibling."""
    n = inside.shape[2]
    size = n if width > 2 else leaves.shape[1]
    part = np.empty(size)
    for i in spans:
        parent, last = outside[i, width], which[i + width - 1]
        for side in range(1 + (width > 2)):
            word, row = (last, n) if side else (which[i], 2 * n * (width == 2))
            sibling = inside[i + 1 - side, width - 1] if width > 2 else leaves[last]
            gains = outside[i + 1 - side, width - 1] if width > 2 else by_leaves[last]
            np.dot(ready[word, row : row + size], parent, part)
            for c in range(size):
                gains[c] += part[c]
                weight = sibling[c]
                for a in range(n):
                    by_ready[U(word), U(row + c), a] += weight * parent[a]
