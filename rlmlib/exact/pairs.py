"""The tags of two words of one sentence, a given distance apart."""

import numpy as np

from ..grammar import Grammar, log
from ..parsing.rules import closure
from .usage import inside_by_length, usage


def tag_pairs(grammar: Grammar, distance: int) -> np.ndarray:
    """How often a sentence has tag s, and tag t `distance` words later, on average.

    The two have one lowest node above them. The first is the j-th word from the right under its
    left child, and the second is word distance + 1 - j from the left under its right child.
    """
    deep, Z = grammar.rule_probabilities()[0], inside_by_length(grammar, distance)
    branchings, rows, _ = usage(grammar, None)
    siblings = (branchings @ rows).reshape(grammar.N, grammar.N)
    from_left = _tags_by_place(deep, Z, grammar.p_by_symbol)
    from_right = _tags_by_place(deep.swapaxes(1, 2), Z, grammar.p_by_symbol)
    return np.tensordot(from_right, siblings @ from_left[::-1], ([0, 1], [0, 1]))


def _tags_by_place(deep: np.ndarray, Z: np.ndarray, p: np.ndarray) -> np.ndarray:
    """[j, a, t]: the chance that word j under symbol a, counting from 0, exists and has tag t.

    Go down to the left until the left child has only m <= j words, and then into the right child.
    """
    N, n = len(p), len(Z) - 1
    corner = np.exp(closure(log(deep.sum(axis=2))))
    skips = np.tensordot(Z[1:], deep, (1, 1)).swapaxes(0, 1).reshape(N, -1)  # [a, (m - 1, c)]
    backwards = np.empty((n, N, N))
    backwards[-1] = corner * p
    for j in range(1, n):
        backwards[-1 - j] = corner @ (skips[:, : j * N] @ backwards[-j:].reshape(-1, N))
    return backwards[::-1]
