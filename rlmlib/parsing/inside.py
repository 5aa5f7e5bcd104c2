"""The probability of a sentence (Eqs. 14-16), and the rules that it uses on average.

A break in a sentence counts as one unknown word, summed over the vocabulary.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import _checks, names
from ..corpus import Corpus, require_corpus
from ..forest import Tree
from ..grammar import Grammar, require_stored
from .chart import Chart
from .logchart import LogChart
from .rules import Rules

MAX_WORDS = 2000
_BATCH = 2**19  # Numbers in a chart, beyond those of its first sentence.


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

    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> np.exp(rlm.log_probability(toy, rlm.Corpus.from_sentences([["teddy", "sleeps"]])))
    array([0.03])
    """
    batches = _batches(grammar, corpus)
    result = np.empty(len(corpus))
    for which, _, chart in batches:
        result[which] = chart.log_probability
    return result


def expected_counts(grammar: Grammar, corpus: Corpus) -> Counts:
    """Inside-outside, summed over the corpus. An impossible sentence adds no counts."""
    batches = _batches(grammar, corpus)
    check_memory("Counting rules", grammar, corpus.lengths.max(initial=0), 68)
    total, deep, surface = 0.0, np.zeros(grammar.M.shape), np.zeros((grammar.T + 1, grammar.N))
    for _, words, chart in batches:
        total += chart.log_probability.sum()
        np.add.at(surface, words, chart.tags_and_add_rules(deep))
    return Counts(float(total), deep, surface[:-1].T + surface[-1][:, None] * grammar.O)


def best_parse(grammar: Grammar, sentence: list[str]) -> Tree:
    """The most probable derivation of a list of words. `None` stands for an unknown word.

    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> rlm.best_parse(toy, ["teddy", "sleeps"])
    (S (NP teddy) (VP sleeps))
    """
    corpus = Corpus.from_sentences([sentence])
    words, _ = _encode(grammar, corpus)
    rules = Rules(grammar)
    labels, branches = LogChart(rules.log_deep, rules.log_lexicon[words], best=True).derivation()
    text = tuple(word or "[?]" for word in corpus.sentences(breaks=True)[0])
    return Tree(tuple(grammar.symbols[a] for a in labels), tuple(branches), text)


def lengths_with_breaks(corpus: Corpus) -> np.ndarray:
    """Each sentence's length as a likelihood sees it."""
    return corpus.lengths + np.bincount(corpus.breaks[:, 0], minlength=len(corpus))


def check_memory(purpose: str, grammar: Grammar, longest: int, bytes_a_rule: int) -> None:
    """Room for the grammar and its working copies, and for both passes over both charts."""
    N, T = grammar.N, grammar.T
    _checks.fits_in_memory(
        f"{purpose} with N={N}, T={T} and sentences of up to {longest} words",
        bytes_a_rule * (N**3 + N * T) + 36 * longest**2 * (N + 2),
        "Lower N or T, or select shorter sentences.",
    )


def _encode(grammar: Grammar, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The words as the grammar numbers them, with T at each break; and each sentence's length."""
    require_stored(grammar, "Parsing")
    require_corpus(corpus)
    lengths = lengths_with_breaks(corpus)
    longest = int(lengths.max(initial=0))
    if longest > MAX_WORDS:
        raise ValueError(
            f"Sentence {lengths.argmax()} of the corpus has {longest:,} words, and the limit "
            f"for parsing is {MAX_WORDS:,}. Use corpus.select(corpus.lengths <= 30), say."
        )
    check_memory("Parsing", grammar, longest, 56)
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


def _batches(grammar: Grammar, corpus: Corpus) -> Iterator[tuple[np.ndarray, np.ndarray, Chart]]:
    """Sentences of like length at a time: their numbers, their words and their filled chart."""
    words, lengths = _encode(grammar, corpus)
    rules = Rules(grammar)
    order = np.argsort(-lengths, kind="stable")
    starts, ends = (lengths.cumsum() - lengths)[order], lengths[order].cumsum()

    def charts() -> Iterator[tuple[np.ndarray, np.ndarray, Chart]]:
        first = 0
        while first < len(order):
            longest = lengths[order[first]]
            room = _BATCH // ((longest + 1) * (grammar.N + 2))
            stop = np.searchsorted(ends, ends[first] + room, side="right")
            sizes = lengths[order[first:stop]]
            shifts = starts[first:stop] - (sizes.cumsum() - sizes)
            batch = words[np.arange(sizes.sum()) + np.repeat(shifts, sizes)]
            yield order[first:stop], batch, Chart(rules, batch, sizes)
            first = int(stop)

    return charts()
