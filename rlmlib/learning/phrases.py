"""Rule counts of one text under many grammars, with each distinct phrase parsed only once.

Short sentences and their parts are mostly repeats, and what a symbol yields does not depend on what
stands around it. A learner hears the same text at every step, so it pays to list the phrases.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._helpers.compiled import kernel
from ..corpus import Corpus
from ..grammar import Grammar
from ..numbering import lengths_with_breaks, numbered, places
from ..parsing.inside import Counts, expected_counts
from ..sparse import AnyGrammar

# The loops here suit few symbols and short sentences. The chart takes everything else.
_MAX_SYMBOLS, _MAX_WORDS = 12, 20
_MAX_PAIRS = 2**23  # Numbers kept between the two passes.
# We never rescale: what underflows is below 1e-308, and cannot matter to a sentence this likely.
_LEAST_CHANCE = 1e-100


def rule_counter(like: AnyGrammar, corpus: Corpus) -> Callable[[Any], Counts]:
    """`expected_counts` of this corpus, for any grammar with the symbols and words of `like`."""
    lengths = lengths_with_breaks(corpus)
    n_pairs = like.N**2 * (lengths * (lengths - 1) // 2).sum()
    large = like.N > _MAX_SYMBOLS or lengths.max() > _MAX_WORDS or n_pairs > _MAX_PAIRS
    if large or not isinstance(like, Grammar):
        return partial(expected_counts, corpus=corpus)
    return Phrases(like, corpus).counts


class Phrases:
    """The distinct phrases of a corpus, numbered from the shortest. Word T is any word.

    For each width from 2 up, `levels` holds the numbers of its phrases, and the numbers of the
    `left` and `right` halves of each split of each of them.
    """

    def __init__(self, like: Grammar, corpus: Corpus) -> None:
        words, lengths = (
            numbered(corpus, like.vocabulary, None, like.T),
            lengths_with_breaks(corpus),
        )
        room = np.repeat(lengths, lengths) - places(lengths)
        number = np.zeros((len(words), lengths.max() + 1), np.uint32)  # By position and width.
        self.words, number[:, 1] = np.unique(words, return_inverse=True)
        self.corpus, self.size, self.levels = corpus, len(self.words), []
        for width in range(2, lengths.max() + 1):
            at, k = np.flatnonzero(room >= width), np.arange(1, width)
            keys = number[at, width - 1].astype(np.int64) * (like.T + 1) + words[at + width - 1]
            _, first, which = np.unique(keys, return_index=True, return_inverse=True)
            number[at, width], i = self.size + which, at[first, None]
            phrases = slice(self.size, self.size + len(first))
            self.levels.append((phrases, number[i, k], number[i + k, width - k]))
            self.size = phrases.stop
        whole = number[lengths.cumsum() - lengths, lengths]
        self.sentences, self.repeats = np.unique(whole, return_counts=True)
        self.pairs = np.empty((self.size, like.N**2))

    def counts(self, grammar: Grammar) -> Counts:
        """Inside-outside. `outside` is the derivative of the log-likelihood by `inside`."""
        N, pairs, (deep, surface) = grammar.N, self.pairs, grammar.rule_probabilities()
        deep, leaves = deep.reshape(N, -1), slice(len(self.words))
        inside, outside = np.zeros((2, self.size, N))
        inside[leaves] = np.vstack([surface.T, grammar.p_by_symbol])[self.words]
        for phrases, left, right in self.levels:
            _join(inside, left, right, pairs[phrases].reshape(-1, N, N))
            inside[phrases] = pairs[phrases] @ deep.T
        chances = inside[self.sentences, 0]
        if chances.min() < _LEAST_CHANCE:
            return expected_counts(grammar, self.corpus)
        outside[self.sentences, 0] = self.repeats / chances
        uses, tags = np.zeros_like(deep), np.zeros((grammar.T + 1, N))
        for phrases, left, right in reversed(self.levels):
            uses += outside[phrases].T @ pairs[phrases]
            children = np.matmul(outside[phrases], deep, out=pairs[phrases])
            _part(inside, left, right, children.reshape(-1, N, N), outside)
        tags[self.words] = outside[leaves] * inside[leaves]
        return Counts(
            float(self.repeats @ np.log(chances)),
            (uses * deep).reshape(N, N, N),
            tags[:-1].T + tags[-1][:, None] * grammar.O,
        )


@kernel
def _join(inside: np.ndarray, left: np.ndarray, right: np.ndarray, pairs: np.ndarray) -> None:
    """Fill `pairs[phrase, b, c]` with the sum over splits of inside[left, b] inside[right, c]."""
    N = inside.shape[1]
    for s in range(len(left)):
        for b in range(N):
            for c in range(N):
                pairs[s, b, c] = 0
        for k in range(left.shape[1]):
            i, j = left[s, k], right[s, k]
            for b in range(N):
                first = inside[i, b]
                for c in range(N):
                    pairs[s, b, c] += first * inside[j, c]


@kernel
def _part(
    inside: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    children: np.ndarray,
    outside: np.ndarray,
) -> None:
    """Hand the derivative with respect to each phrase's `pairs` on to the halves of its splits."""
    N = inside.shape[1]
    for s in range(len(left)):
        for k in range(left.shape[1]):
            i, j = left[s, k], right[s, k]
            for b in range(N):
                first, total = inside[i, b], 0.0
                for c in range(N):
                    total += children[s, b, c] * inside[j, c]
                    outside[j, c] += children[s, b, c] * first
                outside[i, b] += total
