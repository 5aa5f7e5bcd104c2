"""Measures of a text, from counts. None builds an array of size N or T. Entropies are in nats.

Plug-in estimates are biased when the text is short beside the number of things counted: compare
with `rlmlib.exact`, or use the coincidence counts.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._helpers import checks
from ..corpus import Corpus, require_corpus
from ..forest import Forest, require_forest


def _keys(*columns: np.ndarray) -> np.ndarray:
    """One integer for each row of the columns, equal exactly where the rows are equal."""
    keys = columns[0].astype(np.int64)
    for column in columns[1:]:
        base = int(column.max(initial=0)) + 1
        if int(keys.max(initial=0)) >= 2**62 // base:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * base + column
    return keys


def _counts(*columns: np.ndarray) -> np.ndarray:
    keys = _keys(*columns)
    if keys.max(initial=0) > 8 * len(keys):
        return np.unique(keys, return_counts=True)[1]
    counts = np.bincount(keys)
    return counts[counts > 0]


def _frequencies(*columns: np.ndarray) -> np.ndarray:
    if not len(columns[0]):
        raise ValueError("corpus is too short for this measure: there is nothing to count")
    return _counts(*columns) / len(columns[0])


def _entropy(*columns: np.ndarray) -> float:
    frequencies = _frequencies(*columns)
    return float(0 - frequencies @ np.log(frequencies))


def _starts(stretch: np.ndarray, distance: int) -> np.ndarray:
    """The positions whose stretch goes on for `distance` more steps."""
    return np.flatnonzero(stretch[distance:] == stretch[: max(len(stretch) - distance, 0)])


def _block_entropy(items: np.ndarray, stretch: np.ndarray, k: int) -> float:
    k = checks.count("k", k)
    if k == 1:
        return _entropy(items)
    starts = _starts(stretch, k - 1)
    if not len(starts):
        raise ValueError(f"k={k} is more than the length of every sentence")
    return _entropy(*(items[starts + step] for step in range(k))) / k


def surface_entropy(corpus: Corpus, k: int = 1) -> float:
    """H_s(k), the entropy of k adjacent words divided by k, in nats.

    It counts every run of k words that lies within a sentence and has no break. The count is too
    low unless the text is long beside the number of different runs. For a grammar,
    `exact.surface_entropy` and `block_entropy` have no such bias.

    Examples
    --------
    >>> grammar = rlm.Ensemble(N=3, T=4, eps_d=0.2, eps_s=0.2).draw(rng=1)
    >>> round(rlm.surface_entropy(rlm.sample(grammar, 200, rng=2), k=2), 2)
    1.18
    """
    require_corpus(corpus)
    return _block_entropy(corpus.words, corpus.stretches(), k)


def deep_entropy(forest: Forest, k: int = 1) -> float:
    """H_d(k), the entropy of k successive hidden symbols divided by k, in nats.

    The symbols of each tree go in leftmost order: a parent, its left subtree, its right subtree.
    """
    require_forest(forest, "deep_entropy")
    return _block_entropy(
        forest.nodes, np.repeat(np.arange(len(forest)), 2 * forest.lengths - 1), k
    )


def rule_entropy(forest: Forest) -> float:
    """Half the entropy of a symbol's two children given that symbol, in nats.

    This is the H_d of Eq. 11. `exact.rule_entropy` gives its value for an endless sample.
    """
    require_forest(forest, "rule_entropy")
    return (_entropy(*forest.rules.T) - _entropy(forest.rules[:, 0])) / 2


def word_given_tag_entropy(forest: Forest) -> float:
    """H_s|d, the entropy of a word given its tag, the hidden symbol just above it, in nats.

    Examples
    --------
    >>> grammar = rlm.Ensemble(N=3, T=4, eps_d=0.2, eps_s=0.2).draw(rng=1)
    >>> round(rlm.word_given_tag_entropy(rlm.sample(grammar, 200, rng=2)), 2)
    0.56
    """
    require_forest(forest, "word_given_tag_entropy")
    return _entropy(forest.tags, forest.words) - _entropy(forest.tags)


def tag_given_word_entropy(forest: Forest) -> float:
    """H_d|s, the entropy of the hidden symbol just above a word given that word, in nats."""
    require_forest(forest, "tag_given_word_entropy")
    return _entropy(forest.tags, forest.words) - _entropy(forest.words)


def _order(K: int, parents: np.ndarray, *children: np.ndarray) -> float:
    """The sum of (K f_rule - f_parent)^2 over all rules, the unseen ones included."""
    rules, parent = _frequencies(parents, *children), _frequencies(parents)
    return float(K * (float(K) * (rules @ rules) - parent @ parent))


def surface_order(forest: Forest) -> float:
    """P_2, the order parameter that grows as hidden symbols come to prefer certain words.

    By Eqs. 12-13 it is the sum of `(T f[a, B] - f[a])^2` over the symbols a and the T words B. Here
    f[a, B] is the share of the text that is word B under symbol a, and f[a] is its sum over B. It
    would be 0 in an endless text whose symbols used all words equally.
    """
    require_forest(forest, "surface_order")
    return _order(len(forest.vocabulary), forest.tags, forest.words)


def deep_order(forest: Forest) -> float:
    """Q_2, the order parameter that grows as hidden symbols come to prefer certain children.

    It is the twin of `surface_order`: the sum of `(N^2 f[a, b, c] - f[a])^2` over all rules a -> b
    c of the N symbols. Here f[a, b, c] is that rule's share of the branchings, and f[a] is the
    share whose parent is a.
    """
    require_forest(forest, "deep_order")
    return _order(len(forest.symbols) ** 2, *forest.rules.T)


def rank_frequency(corpus: Corpus) -> np.ndarray:
    """Each word's share of the text, largest first, for the words that occur.

    Examples
    --------
    >>> rlm.rank_frequency(rlm.Corpus.from_sentences([["no", "more", "no", "no"]]))
    array([0.75, 0.25])
    """
    require_corpus(corpus)
    return np.sort(_frequencies(corpus.words))[::-1]


def mutual_information(corpus: Corpus, distance: int = 1) -> float:
    """What a word tells of the one `distance` places later in its sentence, in nats.

    The pairs are pooled over all places in all sentences, so this is not the information between
    two given places. No pair spans a break. A finite text gives too high a value, and the same text
    after `shuffle` shows that floor.
    """
    require_corpus(corpus)
    starts = _starts(corpus.stretches(), checks.count("distance", distance))
    if not len(starts):
        raise ValueError(f"distance={distance} is too long for every sentence")
    first, second = corpus.words[starts], corpus.words[starts + distance]
    return _entropy(first) + _entropy(second) - _entropy(first, second)


def distinct_rules(forest: Forest, *, surface: bool = False) -> int:
    """How many different rules the trees use to branch, or with `surface`, to yield words."""
    return len(_counts(*_uses(forest, surface)))


def _uses(forest: Forest, surface: bool) -> tuple[np.ndarray, ...]:
    require_forest(forest, "Counting rules")
    return (forest.tags, forest.words) if surface else tuple(forest.rules.T)


def row_coincidence(forest: Forest, *, surface: bool = False) -> float:
    """Y, the chance that two uses of one hidden symbol pick the same rule.

    It counts the rules that branch, or with `surface` those that yield words, and is the mean over
    the symbols that use such rules at least twice.

    Surface rules do not affect which parents are used, so there the estimate is unbiased at any
    amount of text. A deep rule does, when it leads back to its own parent: that bias fades with N.
    """
    uses = _uses(forest, surface)
    _, parent, n = np.unique(uses[0], return_inverse=True, return_counts=True)
    _, rule, n_rule = np.unique(_keys(*uses), return_inverse=True, return_counts=True)
    if not (n > 1).any():
        raise ValueError("forest is too short for this measure: no parent is used twice")
    agreeing = np.bincount(parent, n_rule[rule] - 1)
    return float(np.mean(agreeing[n > 1] / (n * (n - 1))[n > 1]))


def word_coincidence(corpus: Corpus) -> float:
    """The chance that two words from different sentences are the same word.

    It estimates the sum of the squared word frequencies, and minus its logarithm is the Renyi
    entropy of order 2. The estimate has no floor, and for T different words it needs only some
    multiple of sqrt(T) words of text. As a ratio of unbiased counts, its bias falls as 1 /
    sentences.
    """
    require_corpus(corpus)
    if len(corpus) < 2:
        raise ValueError("corpus is too short for this measure: it needs two sentences")
    sentence = np.repeat(np.arange(len(corpus)), corpus.lengths)
    anywhere, together = _counts(corpus.words), _counts(sentence, corpus.words)
    pairs = len(corpus.words) ** 2 - corpus.lengths @ corpus.lengths
    return float((anywhere @ anywhere - together @ together) / pairs)


def moments(frequencies: ArrayLike, size: int | None = None) -> np.ndarray:
    """The first four moments of a distribution's departure from an even one, for `binder`.

    They are the means of the first four powers of `size * frequency - 1`. The distribution has
    `size` entries, by default one for each of `frequencies`. Those not listed are zero.
    """
    values = checks.array("frequencies", frequencies)
    size = checks.count("size", len(values) if size is None else size, low=max(len(values), 1))
    powers = np.vander(size * values - 1, 5, increasing=True)[:, 1:]
    return (powers.sum(axis=0) + (size - len(values)) * np.array([-1, 1, -1, 1])) / size


def word_moments(corpus: Corpus) -> np.ndarray:
    """The four `moments` of the words' frequencies, over the whole vocabulary, for `binder`."""
    require_corpus(corpus)
    return moments(_frequencies(corpus.words), len(corpus.vocabulary))


def symbol_moments(forest: Forest) -> np.ndarray:
    """The four `moments` of the hidden symbols' frequencies among all nodes, for `binder`.

    The start symbol, which is special, is left out.
    """
    require_forest(forest, "symbol_moments")
    symbols, counts = np.unique(forest.nodes, return_counts=True)
    return moments(counts[symbols > 0] / len(forest.nodes), len(forest.symbols) - 1)


def binder(rows: Iterable[Any]) -> float:
    """The Binder cumulant, which tells how far frequencies are from a normal law.

    By Eq. 35 it is 1 - m4 / (3 m2^2), where m2 and m4 are the second and fourth central moments. It
    is 0 for a normal law, far below 0 if a few frequencies stand out, and NaN if all are equal.
    `rows` has four `moments` for each grammar, as from `word_moments`, and they are pooled.

    Examples
    --------
    >>> round(rlm.binder([rlm.moments([0.5, 0.5, 0, 0])]), 2)
    0.67
    """
    m1, m2, m3, m4 = np.reshape(list(rows), (-1, 4)).mean(axis=0)
    variance, fourth = m2 - m1**2, m4 - 4 * m3 * m1 + 6 * m2 * m1**2 - 3 * m1**4
    resolved = variance > 1e-24 + 1e-6 * m1**2  # Below this, `fourth` is rounding error.
    return float(1 - fourth / (3 * variance**2)) if resolved else np.nan
