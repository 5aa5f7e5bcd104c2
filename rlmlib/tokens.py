"""A corpus as the arrays on which a network trains, and back."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import names
from ._helpers import checks
from .corpus import Corpus
from .forest import is_sampled
from .numbering import layout, lengths_with_breaks, numbered, places, runs


def to_tokens(
    corpus: Corpus,
    length: int | None = None,
    *,
    vocabulary: Sequence[str] | None = None,
    unknown: int | None = None,
    pack: bool = False,
) -> np.ndarray:
    """A corpus as an array (rows, length) of integers, on which a network can train.

    A sentence is the numbers of its words, from 0 to T - 1, and then T for its end. Padding is -1.
    PyTorch and JAX take the array as it is.

    Parameters
    ----------
    length
        By default a row holds the longest sentence and its end, or with `pack`, 32 tokens.
    vocabulary
        The T words in order, or a dict of their numbers. Give the same to all texts that one
        network sees, and `grammar.vocabulary` to match `next_word`. A sampled text has by default
        that of the grammar which spoke it. One that was read or typed has no default.
    unknown
        The token for a break, and for a word that `vocabulary` lacks. Without it both are errors.
    pack
        Without it, each sentence has a row: a short one is padded, and one too long for a given
        `length` is cut and has no end. With it, sentences follow one another and run on from row to
        row, so that only the last row is padded. With `length=1` there is no padding at all.

    Examples
    --------
    >>> text = rlm.Corpus.from_sentences([["no"], ["no", "more", "no", "no"]])
    >>> rlm.to_tokens(text, vocabulary=["no", "more"])
    array([[ 0,  2, -1, -1, -1],
           [ 0,  1,  0,  0,  2]])
    >>> rlm.to_tokens(text, length=4, vocabulary=["no", "more"], pack=True)
    array([[ 0,  2,  0,  1],
           [ 0,  0,  2, -1]])
    """
    n_rows, length, starts, counts = layout(corpus, length, pack)
    if vocabulary is None:
        if not is_sampled(corpus):
            raise ValueError(
                "This text's numbering of its words may be no other text's or grammar's. Pass "
                "vocabulary=grammar.vocabulary to match next_word, or else one list for all your "
                "texts, such as vocabulary=training_text.vocabulary."
            )
        vocabulary = corpus.vocabulary
    vocabulary, unknown = _checked(vocabulary, unknown)
    checks.fits_in_memory(
        f"to_tokens for {len(corpus):,} sentences and length={length}",
        8 * n_rows * length + 40 * len(corpus.words),
        "Use pack=True with a short length, or take a few sentences at a time.",
    )
    if unknown is None and len(corpus.breaks):
        raise ValueError(f"Sentence {corpus.breaks[0, 0]} has a break: give its token as unknown=")
    words = numbered(
        corpus, vocabulary, unknown, unknown or 0, advice="Give its token as unknown=."
    )
    sizes = lengths_with_breaks(corpus)
    stream = np.insert(words.astype(np.int64), sizes.cumsum(), len(vocabulary))
    tokens = np.full(n_rows * length, -1, np.int64)
    if pack:
        tokens[: len(stream)] = stream
    else:
        tokens[runs(starts, counts)] = stream[places(sizes + 1) < length]
    return tokens.reshape(n_rows, length)


def from_tokens(
    tokens: ArrayLike,
    vocabulary: Sequence[str],
    *,
    unknown: int | None = None,
    pack: bool | None = None,
) -> Corpus:
    """The inverse of `to_tokens`: a corpus from an array (rows, length).

    The tokens 0 to T - 1 are the T words of `vocabulary`. A sentence stops at T, its end, or at -1,
    which may only pad a row's end.

    Parameters
    ----------
    unknown
        The token that becomes a break.
    pack
        By default each row is one sentence, which may fill it, and a word after its end is an
        error. If True, sentences follow one another and run on from row to row. If False, all that
        follows a row's first end is dropped, as for a network that speaks on after it.

    Examples
    --------
    >>> rlm.from_tokens([[0, 2, -1], [0, 1, 0]], ["no", "more"]).sentences()
    [['no'], ['no', 'more', 'no']]
    >>> rlm.from_tokens([[0, 2, 0], [1, 2, -1]], ["no", "more"], pack=True).sentences()
    [['no'], ['no', 'more']]
    """
    vocabulary, unknown = _checked(vocabulary, unknown)
    try:
        tokens, T = np.asarray(tokens), len(vocabulary)
    except ValueError:
        raise ValueError("tokens must have rows of one length: pad them with -1") from None
    if tokens.ndim != 2 or tokens.dtype.kind not in "iu":
        raise ValueError("tokens must be an array (rows, length) of integers")
    live, ended = (tokens != T) & (tokens != -1), np.logical_or.accumulate(tokens == T, axis=1)
    if pack is None:
        advice = "Pass pack=True if the rows are packed, or pack=False to drop such words."
        _refuse(live & ended, f"a word after its end. {advice}")
    if not pack:
        live &= ~ended
    said = live & (tokens != unknown) if unknown is not None else live
    _refuse(said & ((tokens < 0) | (tokens > T)), f"a token outside -1 to {T}, the end")
    padding = np.logical_or.accumulate(tokens == -1, axis=1)
    _refuse(live & padding, "a word after -1, which may only pad a row's end")
    first = live & ~np.roll(live, 1)
    if pack:
        first.flat[:1] = live.flat[:1]
    else:
        _refuse(~said.any(axis=1, keepdims=True), "no word")
        first[:, :1] = True
    first, said, tokens = first[live], said[live], tokens[live]
    before, sentence = said.cumsum() - said, first.cumsum() - 1
    offsets = np.append(before[first], said.sum())
    if not (lengths := np.diff(offsets)).all():
        raise ValueError(f"Sentence {lengths.argmin()} of tokens has no word")
    breaks = np.column_stack([sentence[~said], before[~said] - offsets[sentence[~said]]])
    return Corpus(tokens[said], offsets, vocabulary, breaks=breaks)


def _checked(vocabulary: Sequence[str], unknown: int | None) -> tuple[Sequence[str], int | None]:
    vocabulary = names.checked("vocabulary", vocabulary, len(vocabulary), "w")
    if unknown is not None and (unknown := checks.count("unknown", unknown, 0)) == len(vocabulary):
        raise ValueError(f"unknown={unknown} is the token for the end: use {unknown + 1}")
    return vocabulary, unknown


def _refuse(faults: np.ndarray, what: str) -> None:
    if faults.any():
        raise ValueError(f"Row {faults.any(axis=1).argmax()} of tokens has {what}")
