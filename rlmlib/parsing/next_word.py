"""The exact law of the next word."""

import numpy as np

from .._helpers import checks
from ..corpus import Corpus
from ..numbering import layout, lengths_with_breaks, longest, places, runs
from ..sparse import AnyGrammar
from .batches import batches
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
    length: int | None = None,
    *,
    unknown: str = "error",
    pack: bool = False,
) -> np.ndarray:
    """The law of each token given its sentence so far, as an array (rows, length, T + 1).

    Entry [i, k] is the law of token [i, k] of `to_tokens`, with the same `length` and `pack`, and
    this grammar's vocabulary. It lists the chances of its T words, and then of the end. It is zero
    at padding, and after words that the grammar cannot say. As in `surprisal`, only trees that end
    are counted, so every other law sums to 1.

    Nothing is conditioned on a cut-off, so sample with a `max_length` that rejects nothing.

    Parameters
    ----------
    length
        By default a row holds the longest sentence and its end, or with `pack`, 32 tokens. Only
        the words in the rows are parsed. Except in a hierarchy, the time grows as the cube of
        their number in a sentence, and the limit is 2,000.
    unknown
        As in `log_probability`.
    pack
        Without it, a row is one sentence, cut or padded to `length`. With it, whole sentences
        follow one another, and a law is also given the part of its sentence in earlier rows.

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
    n_rows, length, starts, counts = layout(corpus, length, pack)
    cut = None if pack else max(length - 1, 1)
    parts, T = batches(grammar, corpus, unknown, cut), grammar.T
    checks.fits_in_memory(
        f"next_word for {len(corpus):,} sentences, length={length} and T={T}",
        8 * n_rows * length * (T + 1),
        "Use pack=True, take a few sentences at a time, or use surprisal.",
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
