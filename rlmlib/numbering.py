"""A corpus as one stream of numbers, with a place for each word and each break."""

from typing import Any

import numpy as np

from . import names
from ._helpers import checks
from .corpus import Corpus, require_corpus
from .unknown import ANY, refuse_first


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


def places(lengths: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... within each of several runs laid end to end."""
    return np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)


def runs(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The positions of several runs in turn."""
    return np.repeat(starts, lengths) + places(lengths)


def layout(
    corpus: Corpus, length: int | None, pack: bool
) -> tuple[int, int, np.ndarray, np.ndarray]:
    """How many rows, and how long; and for each sentence, its first place and its tokens kept."""
    require_corpus(corpus)
    if length is None:
        length = 32 if pack else longest(corpus) + 1
    length, counts = checks.count("length", length, high=10**9), lengths_with_breaks(corpus) + 1
    if pack:
        return -(-int(counts.sum()) // length), length, counts.cumsum() - counts, counts
    return len(corpus), length, length * np.arange(len(corpus)), counts.clip(max=length)
