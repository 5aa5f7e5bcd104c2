"""What a student knows before she has learned anything: her words, and a random first guess."""

from collections.abc import Sequence

import numpy as np

from .. import names
from .._helpers import checks
from ..corpus import Corpus
from ..forest import is_sampled
from ..grammar import Grammar

SPREAD = 2.0  # Of the log-weights. With less, the symbols take passes to part.


def vocabulary_of(heard: Corpus, min_count: int | None) -> Sequence[str]:
    if min_count is None:
        min_count = 0 if is_sampled(heard) else 2
    if not checks.count("min_count", min_count, low=0):
        return heard.vocabulary
    used, counts = np.unique(heard.words, return_counts=True)
    common = [heard.vocabulary[i] for i in used[counts >= min_count].tolist()]
    kept = dict.fromkeys([*common, names.RARE])
    return names.checked("vocabulary", list(kept), len(kept), "w")


def word_shares(words: np.ndarray, T: int) -> np.ndarray:
    """Each word's share of the text, had every word been heard once more. Word T is any word."""
    return (np.bincount(words, minlength=T)[:T] + 1) / (len(words) + T)


def first_guess(
    words: np.ndarray,
    vocabulary: Sequence[str],
    N: int,
    n_branching: int | None,
    rng: np.random.Generator,
) -> Grammar:
    """Every symbol says words about as often as they are heard. Noise tells the symbols apart."""
    T = len(vocabulary)
    log_O = np.log(np.bincount(words, minlength=T)[:T] + 0.5) + rng.normal(0, SPREAD, (N, T))
    p = np.full(N, 0.6) if n_branching is None else 1.0 * (np.arange(N) >= n_branching)
    p[0] = 0.2
    return Grammar.from_log_weights(rng.normal(0, SPREAD, (N, N, N)), log_O, p, vocabulary)
