"""A corpus as a grammar numbers it, in batches that a chart can hold."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..corpus import Corpus
from ..kinds import kind_of
from ..numbering import lengths_with_breaks, numbered, runs
from ..sparse import require_rules

_BATCH = 2**19  # Numbers in a chart, beyond those of its first sentence.

Batch = tuple[np.ndarray, np.ndarray, np.ndarray]  # Sentence numbers, words and lengths.


def stand_in(grammar: Any, unknown: str) -> int | None:
    if unknown not in ["error", "any"]:
        raise ValueError(f'unknown must be "error" or "any", not {unknown!r}')
    return grammar.T if unknown == "any" else None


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
    if lengths.max(initial=0) > (limit := kind_of(grammar).max_words):
        raise ValueError(
            f"Sentence {lengths.argmax()} of the corpus has {whole.max():,} words, and the limit "
            f"for parsing is {limit:,}. Use corpus.select(corpus.lengths <= 30), say."
        )
    return grouped(grammar, words, whole.cumsum() - whole, lengths, to_score)


def grouped(
    grammar: Any, words: np.ndarray, starts: np.ndarray, lengths: np.ndarray, to_score: bool = False
) -> Iterator[Batch]:
    """The same for sentences that are numbered already, and begin at `starts`."""
    order, kind = np.argsort(-lengths, kind="stable"), kind_of(grammar)
    ends, first = lengths[order].cumsum(), 0
    while first < len(order):
        a_word = kind.numbers_a_word(lengths[order[first]], to_score)
        stop = int(np.searchsorted(ends, ends[first] + _BATCH // a_word, side="right"))
        which, first = order[first:stop], stop
        yield which, words[runs(starts[which], lengths[which])], lengths[which]
