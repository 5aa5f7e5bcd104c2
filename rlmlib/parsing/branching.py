"""A grammar as a branching process: whether its trees end, and how large they are on average."""

from dataclasses import replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csc_array, csr_array, eye_array
from scipy.sparse.csgraph import breadth_first_order, connected_components
from scipy.sparse.linalg import splu

from ..kinds import kind_of
from ..sparse import AnyGrammar, SparseGrammar

_SMALL = 500  # So few symbols are quick to factorise, however they are linked.
_ENDLESS = 1e12  # A mean size beyond this cannot be told from an infinite one.
_FINISHING: WeakKeyDictionary[Any, AnyGrammar | None] = WeakKeyDictionary()
_VISITS: WeakKeyDictionary[Any, np.ndarray | None] = WeakKeyDictionary()


class Series:
    """v + A v + A^2 v + ..., for A and v with no negative entry. Small entries stay accurate."""

    def __init__(self, A: Any) -> None:
        self.A = csr_array(A)
        knot = np.bincount(connected_components(self.A, connection="strong")[1]).max()
        # Factors fill in where many symbols lead to each other, and there we add up the terms.
        self.by_terms = A.shape[0] > _SMALL and not 1 < knot <= _SMALL

    def __call__(self, v: np.ndarray) -> np.ndarray:
        total = v
        for _ in range(10_000 if self.by_terms else 0):
            total, before = v + self.A @ total, total
            if np.array_equal(total, before) or total.max() > _ENDLESS * v.max():
                return total
        self.by_terms = False
        return np.asarray(self._factors.solve(v))

    @cached_property
    def _factors(self) -> Any:
        # With no pivoting nothing is subtracted. The excess over 1 keeps a critical A solvable.
        matrix = csc_array((1 + 1e-15) * eye_array(self.A.shape[0]) - self.A)
        return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})


def mean_visits(grammar: AnyGrammar) -> np.ndarray | None:
    """The mean number of nodes of each symbol in a tree, or None if their sum is infinite."""
    offspring = kind_of(grammar).offspring()
    reached = breadth_first_order(offspring, 0, return_predecessors=False)
    offspring, visits = offspring[reached][:, reached], np.zeros(grammar.N)
    # Every symbol's own tree must be finite, however seldom the symbol is reached.
    sizes = Series(offspring)(np.ones(len(reached)))
    if not (sizes.min() > 0 and sizes.max() < _ENDLESS):
        return None
    visits[reached] = Series(offspring.T)(np.eye(1, len(reached))[0])
    return visits


def require_finite_mean(grammar: AnyGrammar, advice: str) -> np.ndarray:
    if grammar not in _VISITS:
        _VISITS[grammar] = mean_visits(grammar)
    if (visits := _VISITS[grammar]) is None:
        raise ValueError(f"grammar has no finite mean sentence length: {advice}")
    return visits


def finishing(grammar: AnyGrammar) -> AnyGrammar:
    """The grammar of those trees that end. It is `grammar` itself if they all do."""
    if grammar not in _FINISHING:
        _FINISHING[grammar] = kind_of(grammar).conditioned_on_ending()
    return _FINISHING[grammar] or grammar


def conditioned(grammar: AnyGrammar) -> SparseGrammar | None:
    """The rules of those trees that end, or None if they all do."""
    if mean_visits(grammar) is not None:
        return None
    rules = grammar.to_sparse()
    ends, (a, b, c), tags = _chance_to_end(rules), rules.deep_rules.T, rules.surface_rules[:, 0]
    if not ends[0]:
        raise ValueError("grammar never finishes a sentence")
    if ends[rules.levels >= 0].min() == 1:
        return None
    # No rule leads to a symbol that never ends any more, so it may keep its own.
    deep = rules.deep_probabilities * np.where(ends[a] > 0, ends[b] * ends[c], 1)
    totals = np.bincount(a, deep, rules.N) + rules.p_by_symbol
    surface = rules.surface_probabilities / totals[tags]
    return replace(rules, deep_probabilities=deep / totals[a], surface_probabilities=surface)


def _chance_to_end(grammar: SparseGrammar) -> np.ndarray:
    """The least solution of q_a = p_a + sum of P(a -> b c) q_b q_c, by Newton's method from 0."""
    (a, b, c), p, can = grammar.deep_rules.T, grammar.p_by_symbol, grammar.p_by_symbol > 0
    while (new := can[b] & can[c] & ~can[a]).any():
        can[a[new]] = True
    q = np.zeros(grammar.N)
    for _ in range(100):
        short = p + np.bincount(a, grammar.deep_probabilities * q[b] * q[c], grammar.N) - q
        if not (short > 1e-15 * q).any():
            break
        q[can] = np.minimum(q[can] + Series(slopes(grammar, q)[can][:, can])(short[can].clip(0)), 1)
    return np.where(q > 1 - 1e-6, 1, q)  # At the critical point only half of the digits are right.


def slopes(grammar: SparseGrammar, q: np.ndarray) -> csr_array:
    """[a, b]: the mean number of children b of a, each weighted by the q of its sibling."""
    a, b, c = grammar.deep_rules.T
    weights = np.tile(grammar.deep_probabilities, 2) * np.r_[q[c], q[b]]
    return csr_array((weights, (np.r_[a, a], np.r_[b, c])), (grammar.N,) * 2)
