"""The exact law of the next word, and a corpus as the arrays on which a network trains."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .. import names
from .._helpers import checks
from ..corpus import Corpus, require_corpus
from ..sparse import AnyGrammar
from .batches import batches, lengths_with_breaks, longest, numbered, places, runs
from .branching import finishing
from .parser import parser_for


def surprisal(grammar: AnyGrammar, corpus: Corpus, *, unknown: str = "error") -> np.ndarray:
    """Minus the log-chance of each token given those before it, in nats, as one flat array.

    Each sentence has an entry for each word and break, and then one for its end. They add up to
    minus its `log_probability`, whose `unknown` this shares. A token that cannot follow has
    infinity, and so have the later ones of its sentence. A word that the grammar lacks has the
    surprisal of there being a new word. Only `perplexity` adds the cost of which one it is.

    If some of a grammar's trees never end, as for p below 1/2, the chances are those among the
    trees that do. The sum then lacks the surprisal of ending at all.

    Examples
    --------
    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> np.exp(-rlm.surprisal(toy, rlm.Corpus.from_sentences([["teddy", "sleeps"]]))).round(2)
    array([0.18, 0.21, 0.8 ])
    """
    parts, counts = batches(grammar, corpus, unknown), lengths_with_breaks(corpus) + 1
    rules = parser_for(finishing(grammar), longest(corpus), 2)
    result, starts = np.empty(counts.sum()), counts.cumsum() - counts
    for which, words, sizes in parts:
        found = rules.prefixes(words, sizes, to_end=False)
        after, last = np.roll(found.begins, -1), (sizes + 1).cumsum() - 1
        after[last] = found.ends[last]
        tokens = runs(starts[which], sizes + 1)
        result[tokens] = np.maximum(found.begins.clip(-1e300) - after, 0)
    return result


def next_word(
    grammar: AnyGrammar,
    corpus: Corpus,
    length: int = 32,
    *,
    unknown: str = "error",
    pack: bool = False,
) -> np.ndarray:
    """The law of each token given its sentence so far, as an array (rows, length, T + 1).

    Entry [i, k] is the law of token [i, k] of `to_tokens`, with the same `length` and `pack`. It
    lists the chances of the grammar's T words, and then of the end. It is zero at padding, and
    after words that the grammar cannot say. As in `surprisal`, only trees that end are counted, so
    every other law sums to 1.

    Nothing is conditioned on a cut-off, so sample with a `max_length` that rejects nothing.

    Parameters
    ----------
    unknown
        As in `log_probability`.
    pack
        Without it, a row is the start of one sentence, which may be of any length. With it, whole
        sentences follow one another, and a law is also given the part of its sentence that lies in
        earlier rows. Every word is then parsed: except in a hierarchy, the time grows as the cube
        of a sentence's length, and the limit is 2,000 words.

    Examples
    --------
    >>> grammar = rlm.Grammar(M=[[[1]]], O=[[0.25, 0.75]], p=0.8, vocabulary=["ba", "da"])
    >>> text = rlm.Corpus.from_sentences([["da"], ["ba"]])
    >>> rlm.next_word(grammar, text, length=3)[0].round(2)
    array([[0.25, 0.75, 0.  ],
           [0.05, 0.15, 0.8 ],
           [0.  , 0.  , 0.  ]])
    >>> rlm.next_word(grammar, text, length=3, pack=True)[0].round(2)
    array([[0.25, 0.75, 0.  ],
           [0.05, 0.15, 0.8 ],
           [0.25, 0.75, 0.  ]])
    """
    length = checks.count("length", length, high=10**9)
    cut = None if pack else max(length - 1, 1)
    parts, T = batches(grammar, corpus, unknown, cut), grammar.T
    n_rows, starts, counts = _layout(corpus, length, pack)
    checks.fits_in_memory(
        f"next_word for {len(corpus):,} sentences, length={length} and T={T}",
        8 * n_rows * length * (T + 1),
        "Take a few sentences at a time, or use surprisal.",
    )
    rules = parser_for(finishing(grammar), min(longest(corpus), cut or longest(corpus)), 2)
    laws = np.zeros((n_rows * length, T + 1))
    for which, words, sizes in parts:
        found = rules.prefixes(words, sizes, to_end=True)
        tokens = runs(starts[which], sizes + 1)
        kept = places(sizes + 1) < np.repeat(counts[which], sizes + 1)
        wanted = np.flatnonzero(kept & (found.begins > -np.inf))
        for rows in np.array_split(wanted, 1 + len(wanted) * T // 2**18):
            weights = np.exp(found.scale[rows] - found.begins[rows])[:, None] * found.expected[rows]
            laws[tokens[rows], :T] = weights @ rules.surface
            laws[tokens[rows], T] = np.exp(found.ends[rows] - found.begins[rows])
    return laws.reshape(n_rows, length, T + 1)


def to_tokens(
    corpus: Corpus,
    length: int = 32,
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
    vocabulary
        The T words in order, or a dict of their numbers; by default the corpus's own. To match
        `next_word` on text that was not sampled from the grammar, pass `grammar.vocabulary`.
    unknown
        The token for a break, and for a word that `vocabulary` lacks. Without it both are errors.
    pack
        Without it, each sentence has a row: a short one is padded, and a long one is cut and has
        no end. With it, sentences follow one another and run on from row to row, so that no word
        is dropped and only the last row is padded. With `length=1` there is no padding at all.

    Examples
    --------
    >>> text = rlm.Corpus.from_sentences([["no"], ["no", "more", "no", "no"]])
    >>> rlm.to_tokens(text, length=3)
    array([[ 0,  2, -1],
           [ 0,  1,  0]])
    >>> rlm.to_tokens(text, length=4, pack=True)
    array([[ 0,  2,  0,  1],
           [ 0,  0,  2, -1]])
    """
    require_corpus(corpus)
    length = checks.count("length", length, high=10**9)
    n_rows, starts, counts = _layout(corpus, length, pack)
    checks.fits_in_memory(
        f"to_tokens for {len(corpus):,} sentences and length={length}",
        8 * n_rows * length + 40 * len(corpus.words),
        "Lower the length, or take a few sentences at a time.",
    )
    if unknown is not None:
        unknown = checks.count("unknown", unknown, low=0)
    elif len(corpus.breaks):
        raise ValueError(f"Sentence {corpus.breaks[0, 0]} has a break: give its token as unknown=")
    given = corpus.vocabulary if vocabulary is None else vocabulary
    vocabulary = names.checked("vocabulary", given, len(given), "w")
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


def _layout(corpus: Corpus, length: int, pack: bool) -> tuple[int, np.ndarray, np.ndarray]:
    """The number of rows; and for each sentence, its first place in them and its tokens kept."""
    counts = lengths_with_breaks(corpus) + 1
    if pack:
        return -(-int(counts.sum()) // length), counts.cumsum() - counts, counts
    return len(corpus), length * np.arange(len(corpus)), counts.clip(max=length)


def from_tokens(
    tokens: ArrayLike, vocabulary: Sequence[str], *, unknown: int | None = None
) -> Corpus:
    """The inverse of `to_tokens` without `pack`: a corpus from an array (sentences, length).

    The tokens 0 to T - 1 are the T words of `vocabulary`. A sentence stops at its first T (the end)
    or -1, and otherwise fills its row. What follows the end is ignored, so packed rows would lose
    most of their sentences. The token `unknown` becomes a break.

    Examples
    --------
    >>> rlm.from_tokens([[0, 2, -1], [0, 1, 0]], ["no", "more"]).sentences()
    [['no'], ['no', 'more', 'no']]
    """
    vocabulary = names.checked("vocabulary", vocabulary, len(vocabulary), "w")
    try:
        tokens, T = np.asarray(tokens), len(vocabulary)
    except ValueError:
        raise ValueError("tokens must have rows of one length: pad them with -1") from None
    if tokens.ndim != 2 or tokens.dtype.kind not in "iu":
        raise ValueError("tokens must be an array (sentences, length) of integers")
    gaps = tokens == (-1 if unknown is None else checks.count("unknown", unknown, low=0))
    going = np.logical_and.accumulate(tokens != T, axis=1)
    live = np.logical_and.accumulate(going & (tokens != -1), axis=1)
    said = live & ~gaps
    for rows, fault in [
        (said & ((tokens < 0) | (tokens > T)), f"a token outside -1 to {T}, the end"),
        (going & ~live & (tokens != -1), "a word after -1, which may only pad a row's end"),
        (~said.any(axis=1, keepdims=True), "no word"),
    ]:
        if rows.any():
            raise ValueError(f"Row {rows.any(axis=1).argmax()} of tokens has {fault}")
    sentence, place = np.nonzero(live & gaps)
    breaks = np.column_stack([sentence, said.cumsum(axis=1)[sentence, place]])
    return Corpus(tokens[said], np.append(0, said.sum(axis=1).cumsum()), vocabulary, breaks=breaks)
