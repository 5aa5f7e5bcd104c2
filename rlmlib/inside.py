"""The probability of a sentence (Eqs. 14-16), and the rules that it uses on average.

A break in a sentence counts as one unknown word, summed over the vocabulary.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from . import _checks, names
from .corpus import Corpus, require_corpus
from .forest import Tree
from .grammar import Grammar, log, require_stored
from .logchart import LogChart

MAX_WORDS = 2000
_BATCH = 2**19  # Numbers in a batch's largest working array: about the size of a processor cache.


class Counts(NamedTuple):
    """A log-likelihood, and the expected uses of each rule a -> b c (`M`) and a -> B (`O`).

    A count is the derivative of the log-likelihood with respect to the rule's log-weight.
    """

    log_likelihood: float
    M: np.ndarray
    O: np.ndarray


def log_probability(grammar: Grammar, corpus: Corpus) -> np.ndarray:
    """One value a sentence, summed over its trees, and not conditioned on a cut-off.

    An impossible sentence gives -inf. The time grows as the cube of a sentence's length, and one
    of more than 2,000 words is refused.
    """
    batches = _batches(grammar, corpus)
    result = np.empty(len(corpus))
    for which, _, chart in batches:
        result[which] = chart.log_probability
    return result


def expected_counts(grammar: Grammar, corpus: Corpus) -> Counts:
    """Inside-outside, summed over the corpus. An impossible sentence adds no counts."""
    batches = _batches(grammar, corpus)
    total, deep, surface = 0.0, np.zeros(grammar.M.shape), np.zeros((grammar.T + 1, grammar.N))
    for _, words, chart in batches:
        total += chart.log_probability.sum()
        np.add.at(surface, words, chart.tags_and_add_rules(deep))
    return Counts(float(total), deep, surface[:-1].T + surface[-1][:, None] * grammar.O)


def best_parse(grammar: Grammar, sentence: list[str]) -> Tree:
    """The most probable derivation of a list of words. `None` stands for an unknown word."""
    corpus = Corpus.from_sentences([sentence])
    words, _ = _encode(grammar, corpus)
    deep, lexicon = _rules(grammar)
    labels, branches = LogChart(log(deep), log(lexicon[words]), best=True).derivation()
    text = tuple(word or "[?]" for word in corpus.sentences(breaks=True)[0])
    return Tree(tuple(grammar.symbols[a] for a in labels), tuple(branches), text)


def _rules(grammar: Grammar) -> tuple[np.ndarray, np.ndarray]:
    """The deep rules, and the chance that each symbol yields each word. Word T is any word."""
    deep, surface = grammar.rule_probabilities()
    return deep, np.vstack([surface.T, grammar.p_by_symbol])


def _encode(grammar: Grammar, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The words as the grammar numbers them, with T at each break; and each sentence's length."""
    require_stored(grammar, "Parsing")
    require_corpus(corpus)
    lengths = corpus.lengths + np.bincount(corpus.breaks[:, 0], minlength=len(corpus))
    longest = int(lengths.max(initial=0))
    if longest > MAX_WORDS:
        raise ValueError(
            f"Sentence {lengths.argmax()} of the corpus has {longest:,} words, and the limit "
            f"for parsing is {MAX_WORDS:,}. Use corpus.select(corpus.lengths <= 30), say."
        )
    size = 24 * longest**2 * grammar.N
    _checks.fits_in_memory(f"Parsing {longest} words", size, "Select shorter sentences.")
    used, inverse = np.unique(corpus.words, return_inverse=True)
    words = names.positions((corpus.vocabulary[i] for i in used), grammar.vocabulary)[inverse]
    if (words < 0).any():
        first = int(words.argmin())
        sentence = np.searchsorted(corpus.offsets, first, side="right") - 1
        raise ValueError(
            f"The word {corpus.vocabulary[corpus.words[first]]!r} in sentence {sentence} of the "
            "corpus is not in the grammar's vocabulary"
        )
    at_breaks = corpus.offsets[corpus.breaks[:, 0]] + corpus.breaks[:, 1]
    return np.insert(words, at_breaks, grammar.T), lengths


def _batches(grammar: Grammar, corpus: Corpus) -> Iterator[tuple[np.ndarray, np.ndarray, "_Chart"]]:
    """Sentences of one length at a time: their numbers, their words and their filled chart."""
    words, lengths = _encode(grammar, corpus)
    deep, lexicon = _rules(grammar)
    starts, N = lengths.cumsum() - lengths, grammar.N

    def charts() -> Iterator[tuple[np.ndarray, np.ndarray, _Chart]]:
        for length in np.unique(lengths):
            same = np.flatnonzero(lengths == length)
            size = max(_BATCH // (length * N * max(N, length)), 1)
            for which in np.split(same, range(size, len(same), size)):
                batch = words[starts[which, None] + np.arange(length)]
                yield which, batch, _Chart(deep, lexicon[batch])

    return charts()


class _Chart:
    """Inside probabilities of sentences of one length, every width in two matrix products.

    The chance that symbol a yields words i to j - 1 of sentence s is
    `inside[s, i, j, a] * exp(scale[s, i, j])`, with the largest entry of each span scaled to 1.
    """

    def __init__(self, deep: np.ndarray, leaves: np.ndarray) -> None:
        n, self.length, N = leaves.shape
        self.deep = deep.reshape(N, -1)
        self.inside = np.zeros((n, self.length + 1, self.length + 1, N))
        self.scale = np.zeros((n, self.length + 1, self.length + 1))
        self.tops = [np.empty(0)]
        self.has_zero, self.smallest = np.zeros(n, bool), np.ones(n)
        self._store(1, leaves, 0.0)
        for width in range(2, self.length + 1):
            _, _, pairs, shift = self._pairs(width)
            self._store(width, (pairs @ self.deep.T).reshape(n, -1, N), shift)
        self.log_probability = log(self.inside[:, 0, -1, 0]) + self.scale[:, 0, -1]
        # One scale a span cannot hold symbols that differ by hundreds of orders of magnitude.
        # Wherever an entry may have underflowed, we start again with logarithms throughout.
        suspect = self.smallest < 1e-250
        if self.has_zero.any():
            least_term = 2 * log(self.smallest) + log(deep.min(where=deep > 0, initial=1))
            suspect |= self.has_zero & (least_term + self._least_split() < -700)
        self.redone = {s: LogChart(log(deep), log(leaves[s])) for s in np.flatnonzero(suspect)}
        for s, chart in self.redone.items():
            self.log_probability[s] = chart.log_probability

    def _store(self, width: int, values: np.ndarray, shift: np.ndarray | float) -> None:
        top = values.max(axis=2)
        _spans(self.scale, width)[...] = shift + log(top)
        self.tops.append(np.where(top > 0, top, 1)[..., None])
        _spans(self.inside, width)[...] = scaled = values / self.tops[width]
        least = np.minimum(values, scaled)
        self.has_zero |= (least == 0).any(axis=(1, 2))
        self.smallest = np.minimum(
            self.smallest, least.min(axis=(1, 2), where=least > 0, initial=1)
        )

    def _splits(self, width: int) -> tuple[np.ndarray, np.ndarray]:
        """The log-scale of each split of each span, relative to the largest; and that largest."""
        scales = np.add(*_halves(self.scale, width))
        shift = np.maximum(scales.max(axis=2), -1e300)
        return scales - shift[..., None], shift

    def _least_split(self) -> np.ndarray:
        splits = (self._splits(width)[0] for width in range(2, self.length + 1))
        least = [scales.min(axis=(1, 2), where=scales > -np.inf, initial=0) for scales in splits]
        return np.min(least, axis=0, initial=0)

    def _pairs(self, width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """For each span, the sum over its splits of left[b] right[c]; and what that was made of."""
        left, right = _halves(self.inside, width)
        scales, shift = self._splits(width)
        factors = np.exp(scales)[..., None]
        right = right * factors
        pairs = left.swapaxes(2, 3) @ right
        return factors, right, pairs.reshape(-1, self.deep.shape[1]), shift

    def tags_and_add_rules(self, counts: np.ndarray) -> np.ndarray:
        """Add the expected rules a -> b c to `counts`. Return each word's tag probabilities."""
        n, N = len(self.inside), len(counts)
        outside = np.zeros_like(self.inside)  # The derivative of log P with respect to `inside`.
        usable = np.isfinite(self.log_probability)
        usable[list(self.redone)] = False
        outside[usable, 0, -1, 0] = 1 / self.inside[usable, 0, -1, 0]
        uses = np.zeros_like(self.deep)
        for width in range(self.length, 1, -1):
            parents = _spans(outside, width) * (_spans(self.inside, width) > 0) / self.tops[width]
            parents = parents.reshape(-1, N)
            factors, right, pairs, _ = self._pairs(width)
            uses += parents.T @ pairs
            children = (parents @ self.deep).reshape(n, -1, N, N)
            to_left, to_right = _halves(outside, width)
            to_left += right @ children.swapaxes(2, 3)
            to_right += _halves(self.inside, width)[0] @ children * factors
        counts += (uses * self.deep).reshape(counts.shape)
        tags = _spans(outside, 1) * _spans(self.inside, 1)
        for s, chart in self.redone.items():
            tags[s] = chart.tags_and_add_rules(counts)
        return tags


def _spans(chart: np.ndarray, width: int) -> np.ndarray:
    """A view whose entry [s, i] is chart[s, i, i + width]."""
    s, i, j, *rest = chart.strides
    shape = len(chart), chart.shape[1] - width, *chart.shape[3:]
    return as_strided(chart[:, 0, width], shape, (s, i + j, *rest))


def _halves(chart: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Views whose entries [s, i, k - 1] are chart[s, i, i + k] and chart[s, i + k, i + width]."""
    s, i, j, *rest = chart.strides
    shape = len(chart), chart.shape[1] - width, width - 1, *chart.shape[3:]
    left = as_strided(chart[:, 0, 1], shape, (s, i + j, j, *rest))
    return left, as_strided(chart[:, 1, width], shape, (s, i + j, i, *rest))
