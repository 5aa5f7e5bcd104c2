"""The public functions of `exact`: laws, entropies and order parameters."""

from collections.abc import Callable
from typing import Any, Never

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse
from scipy.special import entr

from .._helpers import checks
from ..kinds import MaxLength, kind_of
from ..sparse import AnyGrammar, require_layers, require_rules
from .hierarchy import pair_at
from .stored import by_symbol
from .usage import MAX_LENGTH, require_passing, usage


def length_probabilities(grammar: AnyGrammar, max_length: MaxLength = "auto") -> np.ndarray:
    """The chance of a sentence of each length, as an array whose entry n is for n words.

    It runs from 0 to `max_length`, so its sum is the chance that `sample` keeps a sentence.
    """
    require_rules(grammar, "rlmlib.exact")
    kind = kind_of(grammar)
    return kind.length_probabilities(kind.cut_off(max_length, MAX_LENGTH))


def length_distribution(grammar: AnyGrammar, max_length: MaxLength = "auto") -> np.ndarray:
    """The share of sampled sentences of each length, as an array whose entry n is for n words.

    It runs from 0 to `max_length`, and sums to 1, since `sample` redraws longer sentences.

    Examples
    --------
    >>> grammar = rlm.Grammar(M=[[[1]]], O=[[1]], p=0.5)
    >>> rlm.exact.length_distribution(grammar, max_length=2)
    array([0. , 0.8, 0.2])
    """
    chances = length_probabilities(grammar, max_length)
    return chances / require_passing(chances.sum(), len(chances) - 1)


def rule_counts(
    grammar: AnyGrammar, max_length: MaxLength | None = "auto"
) -> tuple[np.ndarray, np.ndarray]:
    """How often a sentence uses each rule on average, as two arrays (N, N, N) and (N, T).

    Entry [a, b, c] of the first is for the rule a -> b c. Entry [a, B] of the second is for the
    rule by which symbol a yields word B. For a sparse grammar both are SciPy sparse arrays.
    Sentences of over `max_length` words are left out, as in `sample`. None keeps them all.
    """
    branchings, rows, leaves = usage(grammar, max_length)
    return (rows * branchings[:, None]).reshape((grammar.N,) * 3), grammar.O * leaves[:, None]


def mean_length(grammar: AnyGrammar, max_length: MaxLength | None = "auto") -> float:
    """The mean number of words in a sampled sentence.

    Sentences of over `max_length` words are left out, as in `sample`. None keeps them all.
    """
    return float(usage(grammar, max_length)[2].sum())


def symbol_distribution(grammar: AnyGrammar, max_length: MaxLength | None = "auto") -> np.ndarray:
    """Each hidden symbol's share of all the nodes of an endless sample: the paper's pi_a.

    Sentences of over `max_length` words are left out, as in `sample`. None keeps them all.
    """
    branchings, _, leaves = usage(grammar, max_length)
    return _shares(branchings + leaves)


def symbols_from_children(
    children: ArrayLike, p: float = 0.51, max_length: int = 1000
) -> np.ndarray:
    """The `exact.symbol_distribution` of a grammar of N symbols, from N^2 numbers and not N^3.

    `children[a, b]` is in proportion to how often symbol b is a child of a, on either side. Each
    row may have its own scale. Every symbol yields a word with the same chance `p`. Sentences of
    over `max_length` words are left out, and it may not be None.

    Examples
    --------
    >>> M = rlm.Ensemble(N=3, T=4, eps_d=0.2, eps_s=0.2).draw(rng=1).M
    >>> rlm.exact.symbols_from_children(M.sum(axis=1) + M.sum(axis=2)).round(2)
    array([0.31, 0.41, 0.29])
    """
    children, p = checks.array("children", children), checks.number("p", p, 0, 1)
    if children.ndim != 2 or not 0 < len(children) == children.shape[1]:
        raise ValueError(f"children must have shape (N, N), not {children.shape}")
    totals = children.sum(axis=1, keepdims=True)
    if not (children.min() >= 0 and totals.min() > 0 and totals.max() < np.inf):
        raise ValueError("children must be finite and not negative, with some in each row")
    max_length = checks.count("max_length", max_length, high=MAX_LENGTH)
    return _shares(by_symbol(2 * children / totals, p, max_length).sum(axis=0))


def tag_distribution(grammar: AnyGrammar, max_length: MaxLength | None = "auto") -> np.ndarray:
    """Each hidden symbol's share of the tags, the nodes just above words, in an endless sample.

    Sentences of over `max_length` words are left out, as in `sample`. None keeps them all.
    """
    return _shares(usage(grammar, max_length)[2])


def word_distribution(grammar: AnyGrammar, max_length: MaxLength | None = "auto") -> np.ndarray:
    """Each word's share of an endless sample, in the order of the vocabulary: the paper's pi_B.

    Sentences of over `max_length` words are left out, as in `sample`. None keeps them all.

    Examples
    --------
    >>> grammar = rlm.Ensemble(N=3, T=4, eps_d=0.2, eps_s=0.2).draw(rng=1)
    >>> rlm.exact.word_distribution(grammar).round(2)
    array([0.18, 0.05, 0.37, 0.39])
    """
    return tag_distribution(grammar, max_length) @ grammar.O


def surface_entropy(grammar: AnyGrammar, *_: Never, max_length: MaxLength | None = "auto") -> float:
    """H_s(1), the entropy of single words in an endless sample, in nats.

    Sentences of over `max_length` words are left out, as in `sample`. None keeps them all. For k
    adjacent words, use `block_entropy`.
    """
    if _:
        raise ValueError(
            f"Write exact.surface_entropy(grammar, max_length={_[0]}) for a cut-off in length, "
            "or block_entropy(grammar, k) for the entropy of k adjacent words."
        )
    return float(entr(word_distribution(grammar, max_length)).sum())


def word_given_tag_entropy(grammar: AnyGrammar, max_length: MaxLength | None = "auto") -> float:
    """H_s|d, the entropy of a word given the hidden symbol just above it, in nats.

    Sentences of over `max_length` words are left out, as in `sample`. None keeps them all.
    """
    return float(tag_distribution(grammar, max_length) @ _row_sums(entr, grammar.O))


def tag_given_word_entropy(grammar: AnyGrammar, max_length: MaxLength | None = "auto") -> float:
    """H_d|s, the entropy of the hidden symbol just above a word given that word, in nats.

    Sentences of over `max_length` words are left out, as in `sample`. None keeps them all.
    """
    tags = tag_distribution(grammar, max_length)
    joint = entr(tags).sum() + word_given_tag_entropy(grammar, max_length)
    return float(joint - surface_entropy(grammar, max_length=max_length))


def rule_entropy(grammar: AnyGrammar, max_length: MaxLength | None = "auto") -> float:
    """Half the entropy of a symbol's two children given that symbol, in nats.

    This is the H_d of Eq. 11. Sentences of over `max_length` words are left out, as in `sample`.
    None keeps them all.
    """
    branchings, rows, _ = usage(grammar, max_length)
    return float(_shares(branchings) @ _row_sums(_entr, rows) / 2)


def surface_order(grammar: AnyGrammar, max_length: MaxLength | None = "auto") -> float:
    """The order parameter P_2 of an endless sample, as `rlmlib.surface_order` defines it.

    Sentences of over `max_length` words are left out, as in `sample`. None keeps them all.
    """
    return _order(tag_distribution(grammar, max_length), grammar.O)


def deep_order(grammar: AnyGrammar, max_length: MaxLength | None = "auto") -> float:
    """The order parameter Q_2 of an endless sample, as `rlmlib.deep_order` defines it.

    Sentences of over `max_length` words are left out, as in `sample`. None keeps them all.
    """
    branchings, rows, _ = usage(grammar, max_length)
    return _order(_shares(branchings), rows)


def rows_in_use(
    grammar: AnyGrammar, max_length: MaxLength | None
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For the deep rows and the surface ones: the mean uses of each, and its entropy."""
    branchings, rows, leaves = usage(grammar, max_length)
    return [(branchings, _row_sums(_entr, rows)), (leaves, _row_sums(entr, grammar.O))]


def _order(parents: np.ndarray, rows: Any) -> float:
    return float(parents**2 @ _row_sums(lambda chances: (rows.shape[1] * chances - 1) ** 2, rows))


def _entr(chances: np.ndarray) -> np.ndarray:
    """Several times faster than SciPy's on N^3 numbers."""
    logs = np.log(chances + 1e-300)
    return np.multiply(logs, -chances, out=logs)


def _row_sums(term: Callable[[Any], Any], rows: Any) -> np.ndarray:
    """The sum of a function over each row, the zeros of a sparse one included."""
    if not issparse(rows):
        step = 1 + 2**14 // rows.shape[1]  # So few rows stay in the cache.
        return np.concatenate([term(rows[a : a + step]).sum(1) for a in range(0, len(rows), step)])
    listed = csr_array((term(rows.data), rows.indices, rows.indptr), rows.shape).sum(axis=1)
    return listed + (rows.shape[1] - np.diff(rows.indptr)) * term(np.zeros(1))


def _shares(counts: np.ndarray) -> np.ndarray:
    if not counts.any():
        raise ValueError("grammar never branches within max_length, so it uses no deep rule")
    return counts / counts.sum()


def pair_distribution(
    grammar: AnyGrammar, distance: int | None = None, *, positions: tuple[int, int] | None = None
) -> np.ndarray:
    """The joint law of two words of one sentence, `distance` places apart or at two `positions`.

    It is an array (T, T) over the grammar's T words, with the first word as its row.

    Parameters
    ----------
    distance
        From 1, the default, to 2,000. The pairs are pooled over all places in all sentences, so
        this is not the law at two given places. No cut-off applies, so sentences must have a
        finite mean length.
    positions
        Two places in the sentence of a `Hierarchy`, counted from 0. Nothing is pooled.
    """
    require_rules(grammar, "rlmlib.exact")
    T = grammar.T
    checks.fits_in_memory(f"The law of two words with T={T}", 48 * T * T, "Lower T.")
    if positions is not None:
        if distance is not None:
            raise ValueError("Give distance or positions, but not both")
        return pair_at(require_layers(grammar, "positions"), positions)
    distance = 1 if distance is None else checks.count("distance", distance, high=2000)
    pairs = kind_of(grammar).word_pairs(distance)
    if not pairs.any():
        raise ValueError(f"distance={distance} is too long for every sentence of this grammar")
    return pairs / pairs.sum()


def mutual_information(
    grammar: AnyGrammar, distance: int | None = None, *, positions: tuple[int, int] | None = None
) -> float:
    """What one word of a sentence tells of another, in an endless sample, in nats.

    The pairs are those of `exact.pair_distribution`, with no cut-off. With a `distance`, by default
    1, they are pooled over all places in all sentences, so this is not the information between two
    given places. For that, give a `Hierarchy` and two `positions`, counted from 0. It tends to fall
    by a step with each level that one must climb to join the two, and pooling hides that staircase.

    Examples
    --------
    >>> grammar = rlm.Ensemble(N=10, T=27, eps_d=0.01, eps_s=0.01).draw(rng=1)
    >>> [f"{rlm.exact.mutual_information(grammar, d):.1e}" for d in [1, 10, 100]]
    ['5.2e-02', '1.7e-05', '2.6e-08']
    >>> tree = rlm.random_hierarchy(v=16, m=4, depth=3, rng=1)
    >>> [round(rlm.exact.mutual_information(tree, positions=(0, j)), 2) for j in range(1, 8)]
    [1.14, 0.11, 0.08, 0.0, 0.0, 0.0, 0.0]
    """
    joint = pair_distribution(grammar, distance, positions=positions)
    apart = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    joint, apart = joint[apart > 0], apart[apart > 0]
    excess = ((joint - apart) / apart).clip(1e-15 - 1)
    # Each term is positive and of second order, so that 1e-20 nats do not drown in rounding.
    return float(max(apart @ ((1 + excess) * np.log1p(excess) - excess), 0))
