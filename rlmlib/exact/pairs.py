"""Two words of one sentence, a given distance apart."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array

from .._helpers import checks
from ..grammar import Grammar, log
from ..kinds import kind_of
from ..parsing.branching import Series, require_finite_mean
from ..parsing.stored.rules import closure
from ..sparse import AnyGrammar, SparseGrammar
from .usage import usage

# Summing over every way down to the left; and [a, (m - 1, c)], the chance that symbol a has a left
# child of m words and the right child c.
Moves = tuple[Callable[[np.ndarray], np.ndarray], Any]
# How often a sentence has the siblings (b, c); and the moves from the left and from the right.
Sides = tuple[Any, list[Moves]]


def word_pairs(grammar: AnyGrammar, distance: int, both_sides: Callable[..., Sides]) -> np.ndarray:
    """How often a sentence has each word, and each other `distance` words later, on average.

    The two have one lowest node above them. The first is the j-th word from the right under its
    left child, and the second is word distance + 1 - j from the left under its right child.
    """
    N, tags = grammar.N, np.flatnonzero(grammar.p_by_symbol)
    size = 48 * distance * N * len(tags)
    checks.fits_in_memory(f"N={N} with distance={distance}", size, "Lower the distance.")
    require_finite_mean(grammar, "the law of two words needs one")
    siblings, sides = both_sides(grammar, kind_of(grammar).inside_by_length(distance)[1:])
    first = (np.arange(N)[:, None] == tags) * grammar.p_by_symbol[tags]
    from_left, from_right = (_tags_by_place(moves, first, distance) for moves in sides)
    each_place = zip(from_right, from_left[::-1])
    pairs = sum(left.T @ (siblings @ right) for left, right in each_place)
    return np.asarray(grammar.O[tags].T @ pairs @ grammar.O[tags])


def stored_sides(grammar: Grammar, Z: np.ndarray) -> Sides:
    (branchings, rows, _), deep = usage(grammar, None), grammar.rule_probabilities()[0]
    siblings = (branchings @ rows).reshape(grammar.N, grammar.N)
    return siblings, [_stored_moves(deep, Z), _stored_moves(deep.swapaxes(1, 2), Z)]


def sparse_sides(grammar: SparseGrammar, Z: np.ndarray) -> Sides:
    (branchings, rows, _), N = usage(grammar, None), grammar.N
    uses, (a, b, c) = rows.multiply(branchings[:, None]).tocoo(), grammar.deep_rules.T
    sides = [_sparse_moves(a, *pair, grammar.deep_probabilities, Z) for pair in [(b, c), (c, b)]]
    return csr_array((uses.data, np.divmod(uses.col, N)), (N, N)), sides


def _tags_by_place(moves: Moves, first: np.ndarray, n: int) -> np.ndarray:
    """[j, a, t]: the chance that word j under symbol a, counting from 0, exists and has tag t.

    Go down to the left until the left child has only m <= j words, and then into the right child.
    """
    descend, skips = moves
    backwards = np.empty((n, *first.shape))
    backwards[-1] = descend(first)
    for j in range(1, n):
        nearer = backwards[-j:].reshape(-1, first.shape[1])
        backwards[-1 - j] = descend(skips[:, : len(nearer)] @ nearer)
    return backwards[::-1]


def _stored_moves(deep: np.ndarray, Z: np.ndarray) -> Moves:
    skips = np.tensordot(Z, deep, (1, 1)).swapaxes(0, 1).reshape(len(deep), -1)
    return np.exp(closure(log(deep.sum(axis=2)))).dot, skips


def _sparse_moves(
    a: np.ndarray, b: np.ndarray, c: np.ndarray, chances: np.ndarray, Z: np.ndarray
) -> Moves:
    (n, N), (m, rule) = Z.shape, np.nonzero((Z > 0)[:, b])
    skips = csc_array((chances[rule] * Z[m, b[rule]], (a[rule], m * N + c[rule])), (N, n * N))
    return Series(csr_array((chances, (a, b)), (N, N))), skips
