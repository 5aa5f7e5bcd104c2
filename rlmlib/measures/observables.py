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
    """H_s(k): the entropy of k adjacent words within a sentence, divided by k.

    >>> grammar = rlm.Ensemble(N=3, T=4, eps_d=0.2, eps_s=0.2).draw(rng=1)
    >>> round(rlm.surface_entropy(rlm.sample(grammar, 200, rng=2), k=2), 2)
    1.18
    """
    require_corpus(corpus)
    return _block_entropy(corpus.words, corpus.stretches(), k)


def deep_entropy(forest: Forest, k: int = 1) -> float:
    """H_d(k): the entropy of k successive hidden symbols in leftmost order, divided by k."""
    require_forest(forest, "deep_entropy")
    return _block_entropy(
        forest.nodes, np.repeat(np.arange(len(forest)), 2 * forest.lengths - 1), k
    )


def rule_entropy(forest: Forest) -> float:
    """The H_d of Eq. 11: half the entropy of the two children, given their parent."""
    require_forest(forest, "rule_entropy")
    return (_entropy(*forest.rules.T) - _entropy(forest.rules[:, 0])) / 2


def word_given_tag_entropy(forest: Forest) -> float:
    """H_s|d: the entropy of a word, given the symbol above it."""
    require_forest(forest, "word_given_tag_entropy")
    return _entropy(forest.tags, forest.words) - _entropy(forest.tags)


def tag_given_word_entropy(forest: Forest) -> float:
    """H_d|s: the entropy of the symbol above a word, given the word."""
    require_forest(forest, "tag_given_word_entropy")
    return _entropy(forest.tags, forest.words) - _entropy(forest.words)


def _order(K: int, parents: np.ndarray, *children: np.ndarray) -> float:
    """The sum of (K f_rule - f_parent)^2 over all rules, the unseen ones included."""
    rules, parent = _frequencies(parents, *children), _frequencies(parents)
    return float(K * (float(K) * (rules @ rules) - parent @ parent))


def surface_order(forest: Forest) -> float:
    """P_2 of Eqs. 12-13, for this one grammar."""
    require_forest(forest, "surface_order")
    return _order(len(forest.vocabulary), forest.tags, forest.words)


def deep_order(forest: Forest) -> float:
    """Q_2, the twin of P_2 for the rules a -> b c."""
    require_forest(forest, "deep_order")
    return _order(len(forest.symbols) ** 2, *forest.rules.T)


def rank_frequency(corpus: Corpus) -> np.ndarray:
    """The frequencies of the words that occur, largest first."""
    require_corpus(corpus)
    return np.sort(_frequencies(corpus.words))[::-1]


def mutual_information(corpus: Corpus, distance: int = 1) -> float:
    """Between two words `distance` apart in a sentence. Shuffled text shows the floor."""
    require_corpus(corpus)
    starts = _starts(corpus.stretches(), checks.count("distance", distance))
    if not len(starts):
        raise ValueError(f"distance={distance} is too long for every sentence")
    first, second = corpus.words[starts], corpus.words[starts + distance]
    return _entropy(first) + _entropy(second) - _entropy(first, second)


def distinct_rules(forest: Forest, *, surface: bool = False) -> int:
    """How many different rules a -> b c, or a -> B, the forest uses."""
    return len(_counts(*_uses(forest, surface)))


def _uses(forest: Forest, surface: bool) -> tuple[np.ndarray, ...]:
    require_forest(forest, "Counting rules")
    return (forest.tags, forest.words) if surface else tuple(forest.rules.T)


def row_coincidence(forest: Forest, *, surface: bool = False) -> float:
    """Y: how often two uses of a parent pick the same rule, averaged over parents used twice.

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
    """How often two words of different sentences agree: an estimate of the sum of pi_B^2.

    Minus its logarithm is the Renyi entropy of order 2. The estimate has no floor, and needs only
    some multiple of sqrt(T) words. As a ratio of unbiased counts, its bias falls as 1 / sentences.
    """
    require_corpus(corpus)
    if len(corpus) < 2:
        raise ValueError("corpus is too short for this measure: it needs two sentences")
    sentence = np.repeat(np.arange(len(corpus)), corpus.lengths)
    anywhere, together = _counts(corpus.words), _counts(sentence, corpus.words)
    pairs = len(corpus.words) ** 2 - corpus.lengths @ corpus.lengths
    return float((anywhere @ anywhere - together @ together) / pairs)


def moments(frequencies: ArrayLike, size: int | None = None) -> np.ndarray:
    """Means of the first four powers of size * frequency - 1, for `binder`.

    The distribution has `size` entries; those not listed are zero.
    """
    values = checks.array("frequencies", frequencies)
    size = checks.count("size", len(values) if size is None else size, low=max(len(values), 1))
    powers = np.vander(size * values - 1, 5, increasing=True)[:, 1:]
    return (powers.sum(axis=0) + (size - len(values)) * np.array([-1, 1, -1, 1])) / size


def word_moments(corpus: Corpus) -> np.ndarray:
    """`moments` of the word frequencies pi_B, over the whole vocabulary."""
    require_corpus(corpus)
    return moments(_frequencies(corpus.words), len(corpus.vocabulary))


def symbol_moments(forest: Forest) -> np.ndarray:
    """`moments` of the symbol frequencies pi_a. The start symbol, which is special, is left out."""
    require_forest(forest, "symbol_moments")
    symbols, counts = np.unique(forest.nodes, return_counts=True)
    return moments(counts[symbols > 0] / len(forest.nodes), len(forest.symbols) - 1)


def binder(rows: Iterable[Any]) -> float:
    """The Binder cumulant of Eq. 35, from the `moments` of one or more grammars, pooled.

    It is NaN where all frequencies are equal.
    """
    m1, m2, m3, m4 = np.reshape(list(rows), (-1, 4)).mean(axis=0)
    variance, fourth = m2 - m1**2, m4 - 4 * m3 * m1 + 6 * m2 * m1**2 - 3 * m1**4
    resolved = variance > 1e-24 + 1e-6 * m1**2  # Below this, `fourth` is rounding error.
    return float(1 - fourth / (3 * variance**2)) if resolved else np.nan
