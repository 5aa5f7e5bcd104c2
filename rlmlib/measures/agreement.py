"""Word order, judged without a parser."""

from weakref import WeakKeyDictionary

import numpy as np

from .. import names
from .._helpers import checks
from ..corpus import Corpus, require_corpus

# A reference is large, and is used again for each sample of a child.
_TALLIES: WeakKeyDictionary[Corpus, tuple[np.ndarray, np.ndarray]] = WeakKeyDictionary()


def order_agreement(corpus: Corpus, reference: Corpus) -> float:
    """The share of adjacent pairs that stand in the order which `reference` prefers.

    A pair *a b* scores 1 if the reference has *a b* more often than *b a*, 0 if less often, and
    1/2 on a tie or if it has neither. Both texts count each distinct sentence once. Words shuffled
    within sentences score 1/2, and a text with no pair gives NaN. Memorised pairs score as well
    as rules do.

    Examples
    --------
    >>> adult = rlm.Corpus.from_sentences([["more", "milk"], ["no", "more"]])
    >>> rlm.order_agreement(rlm.Corpus.from_sentences([["no", "more", "tea"]]), adult)
    0.75
    """
    require_corpus(corpus)
    require_corpus(reference, "reference")
    size = len(reference.vocabulary) + 1  # 0 stands for any word that the reference lacks.
    if reference not in _TALLIES:
        first, second = _pairs(reference) + 1
        both = np.concatenate([first * size + second, second * size + first, [size**2]])
        keys, which = np.unique(both, return_inverse=True)
        votes = np.repeat([1, -1, 0], [len(first), len(first), 1])
        _TALLIES[reference] = keys, np.sign(np.bincount(which, votes))
    keys, preferred = _TALLIES[reference]
    pairs = _pairs(corpus)
    if corpus.vocabulary is not reference.vocabulary:
        pairs = names.renumbered(pairs, corpus.vocabulary, reference.vocabulary)
    a, b = pairs + 1
    places = np.searchsorted(keys, asked := np.sort(a * size + b))
    scores = (1 + preferred[places] * (keys[places] == asked)) / 2
    return float(scores.mean()) if len(scores) else np.nan


def side_consistency(corpus: Corpus, n_pairs: int = 60) -> float:
    """Whether words keep to one side in the corpus's first two-word utterances.

    We take the first `n_pairs` utterances of exactly two different words and no break, each pair of
    words once, in the order in which it first came. The result is the chance that two pairs with a
    word in common have it on the same side, each word weighted by its number of pairs less one.
    Words in any order give 1/2, whatever their frequencies. With too few pairs, or no word in
    two of them, it is NaN.

    Examples
    --------
    >>> lines = ["more milk", "more tea", "tea gone", "milk more"]
    >>> rlm.side_consistency(rlm.Corpus.from_sentences(map(str.split, lines)), n_pairs=3)
    0.5
    """
    require_corpus(corpus)
    n_pairs, whole = checks.count("n_pairs", n_pairs, low=2), corpus.lengths == 2
    whole[corpus.breaks[:, 0]] = False
    pairs = corpus.words[corpus.offsets[:-1][whole, None] + [0, 1]]
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    _, first = np.unique(
        pairs.min(axis=1) * len(corpus.vocabulary) + pairs.max(axis=1), return_index=True
    )
    if len(first) < n_pairs:
        return np.nan
    _, words = np.unique(pairs[np.sort(first)[:n_pairs]].ravel(), return_inverse=True)
    n = np.bincount(words)
    front = np.bincount(words[::2], minlength=len(n))
    alike = (front * (front - 1) + (n - front) * (n - front - 1)) / n
    return float(alike.sum() / (n - 1).sum()) if n.max() > 1 else np.nan


def _pairs(corpus: Corpus) -> np.ndarray:
    """Two rows: each word of the distinct sentences, and the word that follows it."""
    joined = np.diff(corpus.stretches(), append=-1) == 0
    text, ends = (2 * corpus.words + joined).tobytes(), (8 * corpus.offsets).tolist()
    one_of_each = {text[start:stop]: i for i, (start, stop) in enumerate(zip(ends, ends[1:]))}
    kept = np.zeros(len(corpus), bool)
    kept[list(one_of_each.values())] = True
    starts = np.flatnonzero(joined & np.repeat(kept, corpus.lengths))
    return np.stack([corpus.words[starts], corpus.words[starts + 1]])
