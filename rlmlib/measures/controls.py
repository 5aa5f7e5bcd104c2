"""Versions of a corpus that keep some properties and destroy others."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from .._helpers import checks
from .._helpers.checks import Seed
from ..corpus import Corpus, require_corpus


def shuffle(corpus: Corpus, *, within_sentences: bool = False, rng: Seed = None) -> Corpus:
    """Deal the words out again, across the whole corpus or within each sentence.

    Word frequencies, sentence lengths, breaks and the positions of dependency links stay. Each
    word takes its part of speech with it.

    Examples
    --------
    >>> rlm.shuffle(rlm.Corpus.from_sentences([["a", "b", "c"], ["d"]]), rng=2).sentences()
    [['d', 'c', 'a'], ['b']]
    """
    require_corpus(corpus)
    order = checks.generator(rng).permutation(len(corpus.words))
    if within_sentences:
        sentence = np.repeat(np.arange(len(corpus)), corpus.lengths)
        order = order[np.argsort(sentence[order], kind="stable")]
    kept: dict[str, Any] = {field.name: vars(corpus).get(field.name) for field in fields(Corpus)}
    kept |= {"words": corpus.words[order], "parts_of_speech": _parts_at(corpus, order)}
    return Corpus(**kept)


def subsample(corpus: Corpus, n_words: int, *, rng: Seed = None) -> Corpus:
    """A random part of the corpus that has exactly `n_words` words.

    Sentences are drawn at random, none twice, and the last is cut short to fit. The result has no
    trees. Most measures change with the amount of text, so compare texts at one size.

    Examples
    --------
    >>> text = rlm.Corpus.from_sentences([["a", "b"], ["c", "d"], ["e", "f"]])
    >>> rlm.subsample(text, 3, rng=1).lengths
    array([2, 1])
    """
    require_corpus(corpus)
    n_words = checks.count("n_words", n_words, high=len(corpus.words))
    order = checks.generator(rng).permutation(len(corpus))
    chosen = order[: np.searchsorted(corpus.lengths[order].cumsum(), n_words) + 1]
    part = Corpus.select(corpus, chosen)  # A sentence that is cut short has no tree.
    links = part.dependencies
    return replace(
        part,
        words=part.words[:n_words],
        parts_of_speech=_parts_at(part, slice(n_words)),
        offsets=np.minimum(part.offsets, n_words),
        breaks=part.breaks[part.offsets[part.breaks[:, 0]] + part.breaks[:, 1] <= n_words],
        dependencies=None if links is None else links[(links < n_words).all(axis=1)],
    )


def _parts_at(corpus: Corpus, which: np.ndarray | slice) -> np.ndarray | None:
    return corpus.parts_of_speech[which] if "parts_of_speech" in vars(corpus) else None
