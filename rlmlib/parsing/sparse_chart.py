"""The chart of one sentence under a sparse grammar: for each span, its live symbols.

All is in logarithms. Most of the time goes on finding which rules apply, so that costs little.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array, eye_array
from scipy.sparse.linalg import splu

from .._compiled import U, kernel
from ..grammar import log
from ..sparse import SparseGrammar
from .prefix import Prefixes

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
Pool = tuple[np.ndarray, np.ndarray, np.ndarray]


class SparseParser:
    """The rules sorted by left child, and the lexicon by word. Word T is any word."""

    def __init__(self, grammar: SparseGrammar) -> None:
        self.N, (a, b, c) = grammar.N, grammar.deep_rules.T
        order = np.argsort(b, kind="stable")
        starts = np.searchsorted(b[order], np.arange(self.N + 1))
        self.rules = starts, a[order], c[order], np.log(grammar.deep_probabilities[order])
        self.left = csr_array((grammar.deep_probabilities, (a, b)), (self.N, self.N))
        self.surface = grammar.rule_probabilities()[1].tocsr()
        tags, words = np.vstack([grammar.surface_rules, grammar.surface_rules]).T
        words[len(words) // 2 :] = grammar.T
        chances = np.tile(grammar.surface_probabilities, 2)
        self.lexicon = csc_array((chances, (tags, words)), (self.N, grammar.T + 1))
        self.leaves = self.lexicon.indptr, self.lexicon.indices, np.log(self.lexicon.data)

    def log_probabilities(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        sentences = np.split(words, lengths.cumsum()[:-1])
        return np.array([_start(self._chart(each), len(each)) for each in sentences])

    def derivation(self, words: np.ndarray) -> tuple[list[int], list[bool]]:
        pool = self._chart(words, best=True)
        if _start(pool, len(words)) == -np.inf:
            raise ValueError("The grammar cannot produce this sentence")
        labels, branches, pending = [], [], [(0, len(words), 0)]
        while pending:
            i, j, a = pending.pop()
            labels.append(a)
            branches.append(j - i > 1)
            if j - i > 1:
                k, b, c = _best_split(self.rules, pool, i, j, a)
                pending += [(k, j, c), (i, k, b)]
        return labels, branches

    def prefixes(self, words: np.ndarray, lengths: np.ndarray, to_end: bool) -> Prefixes:
        each = [self._prefixes(part, to_end) for part in np.split(words, lengths.cumsum()[:-1])]
        return Prefixes(*map(np.concatenate, zip(*each)))

    @cached_property
    def _corner(self) -> Any:
        return corner(self.left)

    def _prefixes(self, words: np.ndarray, to_end: bool) -> Prefixes:
        pool, n = self._chart(words), len(words)
        f, scale = np.zeros((n + 1, self.N)), np.zeros(n + 1)
        log_f, due = np.empty_like(f), np.where(np.arange(self.N), -np.inf, 0)
        for k in range(n + to_end):
            if k:
                due = _due(self.rules, pool, log_f, k)
            scale[k] = due.max().clip(-1e300)
            f[k] = self._corner.solve(np.exp(due - scale[k]), trans="T")
            log_f[k] = log(f[k]) + scale[k]
        begins = np.append(0, _next(self.leaves, log_f, words))
        return Prefixes(begins, np.array([_start(pool, k) for k in range(n + 1)]), f, scale)

    def _chart(self, words: np.ndarray, best: bool = False) -> Pool:
        """Span (i, j) has the symbols and values from `bounds[i, j, 0]` to `bounds[i, j, 1]`."""
        n, used = len(words), 0
        bounds = np.zeros((n + 1, n + 1, 2), np.int64)
        symbols, values = np.empty(4 * n * self.N, np.int32), np.empty(4 * n * self.N)
        for width in range(1, n + 1):
            if used + n * self.N > len(values):
                old, size = (symbols, values), 2 * len(values)
                symbols, values = np.empty(size, np.int32), np.empty(size)
                symbols[:used], values[:used] = old[0][:used], old[1][:used]
            pool = bounds, symbols, values
            if width == 1:
                used = _fill_words(self.leaves, pool, words)
            else:
                used = _fill_width(self.rules, pool, width, used, best)
        return pool


def corner(left: csr_array) -> Any:
    """The factors of 1 - L. With no pivoting they never subtract, and keep small entries exact."""
    # The excess over 1 is for a symbol that only ever puts itself first, and yields no word.
    matrix = csc_array((1 + 1e-15) * eye_array(left.shape[0]) - left)
    return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})


@kernel
def _add(top: float, total: float, term: float, best: bool) -> tuple[float, float]:
    """Add e^term to a sum that is kept as total e^top."""
    if best:
        return max(top, term), 1.0
    if term > top:
        return term, 1 + total * math.exp(top - term)
    return top, total + math.exp(term - top)


@kernel
def _start(pool: Pool, k: int) -> float:
    """The start symbol's value for the first k words."""
    bounds, symbols, values = pool
    for entry in range(bounds[0, k, 0], bounds[0, k, 1]):
        if symbols[entry] == 0:
            return values[entry]
    return -np.inf


@kernel
def _fill_words(leaves: Pool, pool: Pool, words: np.ndarray) -> int:
    (starts, tags, logs), (bounds, symbols, values), used = leaves, pool, 0
    for i, word in enumerate(words):
        bounds[i, i + 1, 0] = used
        for rule in range(starts[word], starts[word + 1]):
            symbols[used], values[used] = tags[rule], logs[rule]
            used += 1
        bounds[i, i + 1, 1] = used
    return used


@kernel
def _fill_width(rules: Arrays, pool: Pool, width: int, used: int, best: bool) -> int:
    (starts, parents, rights, logs), (bounds, symbols, values) = rules, pool
    N = len(starts) - 1
    right, top, total = np.full(N, -np.inf), np.full(N, -np.inf), np.zeros(N)
    for i in range(len(bounds) - width):
        j, first = i + width, used
        for k in range(i + 1, j):
            if bounds[k, j, 0] == bounds[k, j, 1]:
                continue
            for entry in range(U(bounds[k, j, 0]), U(bounds[k, j, 1])):
                right[U(symbols[entry])] = values[entry]
            for entry in range(U(bounds[i, k, 0]), U(bounds[i, k, 1])):
                b = U(symbols[entry])
                for rule in range(U(starts[b]), U(starts[b + U(1)])):
                    other = right[U(rights[rule])]
                    if other > -np.inf:
                        a = U(parents[rule])
                        if top[a] == -np.inf:
                            symbols[used] = a
                            used += 1
                        term = values[entry] + other + logs[rule]
                        top[a], total[a] = _add(top[a], total[a], term, best)
            for entry in range(U(bounds[k, j, 0]), U(bounds[k, j, 1])):
                right[U(symbols[entry])] = -np.inf
        for new in range(first, used):
            live = symbols[new]
            values[new], top[live], total[live] = top[live] + math.log(total[live]), -np.inf, 0
        bounds[i, j, 0], bounds[i, j, 1] = first, used
    return used


@kernel
def _best_split(rules: Arrays, pool: Pool, i: int, j: int, a: int) -> tuple[int, int, int]:
    (starts, parents, rights, logs), (bounds, symbols, values) = rules, pool
    top, found = -np.inf, (0, 0, 0)
    for k in range(i + 1, j):
        right = np.full(len(starts) - 1, -np.inf)
        for entry in range(bounds[k, j, 0], bounds[k, j, 1]):
            right[symbols[entry]] = values[entry]
        for entry in range(bounds[i, k, 0], bounds[i, k, 1]):
            b = int(symbols[entry])
            for rule in range(starts[b], starts[b + 1]):
                if parents[rule] == a and values[entry] + right[rights[rule]] + logs[rule] > top:
                    top, found = (
                        values[entry] + right[rights[rule]] + logs[rule],
                        (k, b, rights[rule]),
                    )
    return found


@kernel
def _due(rules: Arrays, pool: Pool, log_f: np.ndarray, k: int) -> np.ndarray:
    """The weight of each right child whose left sibling ends after k words."""
    (starts, parents, rights, logs), (bounds, symbols, values) = rules, pool
    top, total = np.full(len(starts) - 1, -np.inf), np.zeros(len(starts) - 1)
    for i in range(k):
        for entry in range(bounds[i, k, 0], bounds[i, k, 1]):
            for rule in range(starts[symbols[entry]], starts[symbols[entry] + 1]):
                due = log_f[i, parents[rule]]
                if due > -np.inf:
                    c, term = rights[rule], due + values[entry] + logs[rule]
                    top[c], total[c] = _add(top[c], total[c], term, False)
    return top + np.log(total)


@kernel
def _next(leaves: Pool, log_f: np.ndarray, words: np.ndarray) -> np.ndarray:
    """The log-chance that a sentence begins with the words up to each one."""
    starts, tags, logs = leaves
    top, total = np.full(len(words), -np.inf), np.zeros(len(words))
    for k, word in enumerate(words):
        for rule in range(starts[word], starts[word + 1]):
            term = log_f[k, tags[rule]] + logs[rule]
            if term > -np.inf:
                top[k], total[k] = _add(top[k], total[k], term, False)
    return top + np.log(total)
