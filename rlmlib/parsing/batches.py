"""A corpus as a grammar numbers it, in batches that a chart can hold."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import names
from ..corpus import Corpus, require_corpus
from ..sparse import require_rules
from .unknown import ANY, refuse_first

MAX_WORDS = 2000
_BATCH = 2**19  # Numbers in a chart, beyond those of its first sentence.

Batch = tuple[np.ndarray, np.ndarray, np.ndarray]  # Sentence numbers, words and lengths.


def lengths_with_breaks(corpus: Corpus) -> np.ndarray:
    """Each sentence's length as a likelihood sees it."""
    return corpus.lengths + np.bincount(corpus.breaks[:, 0], minlength=len(corpus))


def longest(corpus: Corpus) -> int:
    return int(lengths_with_breaks(corpus).max(initial=0))


def numbered(
    corpus: Corpus,
    vocabulary: Any,
    missing: int | None,
    at_breaks: int,
    hidden: Any = None,
    advice: str = ANY,
) -> np.ndarray:
    """The words and breaks in turn. A word that `vocabulary` lacks is `missing`.

    Without `missing` it is the vocabulary's word for rare ones, or else an error with `advice`.
    `hidden` marks more places to count as breaks.
    """
    require_corpus(corpus)
    words, gaps = corpus.words, corpus.offsets[corpus.breaks[:, 0]] + corpus.breaks[:, 1]
    if corpus.vocabulary != vocabulary:
        used, inverse = np.unique(words, return_inverse=True)
        words = names.positions((corpus.vocabulary[i] for i in used), vocabulary)[inverse]
    if hidden is not None:
        words = np.where(np.delete(hidden, np.sort(gaps) + np.arange(len(gaps))), at_breaks, words)
    if (words < 0).any():
        stand_in = names.positions([names.RARE], vocabulary)[0] if missing is None else missing
        words = np.where(words < 0, stand_in, words)
    if (words < 0).any():
        refuse_first(corpus, words < 0, vocabulary, advice)
    return np.insert(words, gaps, at_breaks)


def stand_in(grammar: Any, unknown: str) -> int | None:
    if unknown not in ["error", "any"]:
        raise ValueError(f'unknown must be "error" or "any", not {unknown!r}')
    return grammar.T if unknown == "any" else None


def places(lengths: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... within each of several runs laid end to end."""
    return np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)


def runs(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The positions of several runs in turn."""
    return np.repeat(starts, lengths) + places(lengths)


def batches(
    grammar: Any,
    corpus: Corpus,
    unknown: str = "error",
    cut: int | None = None,
    hidden: Any = None,
    to_score: bool = False,
) -> Iterator[Batch]:
    """Sentences of like length, longest first, up to `cut` words of each. Word T is any word.

    `to_score` allows a hierarchy larger batches, since it may need no messages to score them.
    """
    require_rules(grammar, "Parsing")
    words = numbered(corpus, grammar.vocabulary, stand_in(grammar, unknown), grammar.T, hidden)
    whole = lengths_with_breaks(corpus)
    lengths = whole if cut is None else whole.clip(max=cut)
    if lengths.max(initial=0) > MAX_WORDS and not getattr(grammar, "_layers", None):
        raise ValueError(
            f"Sentence {lengths.argmax()} of the corpus has {whole.max():,} words, and the limit "
            f"for parsing is {MAX_WORDS:,}. Use corpus.select(corpus.lengths <= 30), say."
        )
    return grouped(grammar, words, whole.cumsum() - whole, lengths, to_score)


def grouped(
    grammar: Any, words: np.ndarray, starts: np.ndarray, lengths: np.ndarray, to_score: bool = False
) -> Iterator[Batch]:
    """The same for sentences that are numbered already, and begin at `starts`."""
    order, layers = np.argsort(-lengths, kind="stable"), getattr(grammar, "_layers", None)
    ends, first = lengths[order].cumsum(), 0
    while first < len(order):
        if layers:
            a_word = 8 if to_score else 8 * max(layers.sizes)
        else:
            a_word = (lengths[order[first]] + 1) * (grammar.N + 2)
        stop = int(np.searchsorted(ends, ends[first] + _BATCH // a_word, side="right"))
        which, first = order[first:stop], stop
        yield which, words[runs(starts[which], lengths[which])], lengths[which]
