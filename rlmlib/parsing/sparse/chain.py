"""The parser of a grammar that branches only to the right. Its time is linear in the length."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...grammar import log
from ...numbering import runs
from ...sparse import SparseGrammar
from ..evidence import Evidence
from ..heard import Heard, from_logs
from ..stored.prefix import Prefixes
from .parser import SparseParser

# We multiply at most four factors. If each is zero or above this, nothing underflows.
_LEAST = 1e-70


def is_chain(grammar: SparseGrammar) -> bool:
    """Whether every left child yields a word at once, and `ChainParser` has room and range."""
    a, b, _ = grammar.deep_rules.T
    if not len(b) or np.isin(b, a).any() or _tiny(grammar.deep_probabilities):
        return False
    return bool(np.count_nonzero(np.diff(a * grammar.N + b)) < 4 * grammar.N)


class ChainParser(SparseParser):
    """Every phrase runs to the sentence's end, so each place needs one vector in each direction.

    Trees, spans and counts are left to the general chart, and so is whatever might underflow.
    """

    def __init__(self, grammar: SparseGrammar) -> None:
        super().__init__(grammar)
        (a, b, c), N = grammar.deep_rules.T, grammar.N
        pairs, which = np.unique(a * N + b, return_inverse=True)
        # A row for each pair of a parent and a left child, and a column for each right child.
        rights = csr_array((grammar.deep_probabilities, (which, c)), (len(pairs), N))
        self.rights: Any = rights.toarray() if len(pairs) * N < 8 * len(c) else rights
        self.parents, self.lefts = np.divmod(pairs, N)

    def log_probabilities(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        leaves = self.lexicon[:, words].toarray().T
        rest, _, totals = self._backward(leaves, lengths)
        return super().log_probabilities(words, lengths) if _tiny(leaves, rest) else totals

    def listen(self, evidence: Evidence, lengths: np.ndarray) -> Heard:
        logs, last = self._log_leaves(evidence), lengths.cumsum() - 1
        if abs(logs[logs > -np.inf]).max(initial=0) > -np.log(_LEAST):
            return super().listen(evidence, lengths)
        leaves = np.exp(logs)
        rest, onward, totals = self._backward(leaves, lengths)
        due, _ = self._forward(leaves, lengths)
        if _tiny(rest, due):
            return super().listen(evidence, lengths)
        outside = self._summed(due[:, self.parents] * onward, self.lefts)
        outside[last] = due[last]
        return from_logs(totals, log(outside), logs, self.grammar.p_by_symbol)

    def prefixes(self, words: np.ndarray, lengths: np.ndarray, to_end: bool) -> Prefixes:
        # A row for each place, and one more after each sentence's last.
        rows = runs((lengths + 1).cumsum() - lengths - 1, lengths)
        leaves = np.zeros((len(words) + len(lengths), self.N))
        leaves[rows] = self.lexicon[:, words].toarray().T
        due, scale = self._forward(leaves, lengths + 1)
        if _tiny(leaves, due):
            return super().prefixes(words, lengths, to_end)
        expected = due + due @ self.left
        begins, ends = np.zeros(len(due)), np.full(len(due), -np.inf)
        begins[rows + 1] = (log((expected * leaves).sum(axis=1)) + scale)[rows]
        ends[rows + 1] = (log((due * leaves).sum(axis=1)) + scale)[rows]
        return Prefixes(begins, ends, expected, scale)

    def _backward(self, leaves: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each place, up to a factor: the chance that each symbol yields all from there on, and
        that each pair's right child yields all after it. And each sentence's log-probability.
        """
        rest, onward = leaves.copy(), np.zeros((len(leaves), len(self.parents)))
        stops, scales = lengths.cumsum(), np.zeros(len(lengths))
        for k in range(1, lengths.max()):
            at = (stops - 1 - k)[lengths > k]
            onward[at] = rest[at + 1] @ self.rights.T
            pairs = onward[at] * leaves[at][:, self.lefts]
            rest[at], top = _scaled(self._summed(pairs, self.parents))
            scales[lengths > k] += top
        return rest, onward, scales + log(rest[stops - lengths, 0])

    def _forward(self, leaves: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[place, a]: the chance of the words before, with symbol a due. And its log scale."""
        due, scale = np.zeros(leaves.shape), np.zeros(len(leaves))
        starts = lengths.cumsum() - lengths
        due[starts, 0] = 1
        for k in range(lengths.max() - 1):
            at = (starts + k)[lengths > k + 1]
            pairs = due[at][:, self.parents] * leaves[at][:, self.lefts]
            due[at + 1], top = _scaled(pairs @ self.rights)
            scale[at + 1] = scale[at] + top
        return due, scale

    def _summed(self, values: np.ndarray, symbols: np.ndarray) -> np.ndarray:
        """Add up the columns of the pairs that have the same one of `symbols`."""
        bins = self.N * np.arange(len(values))[:, None] + symbols
        return np.bincount(bins.ravel(), values.ravel(), len(values) * self.N).reshape(-1, self.N)


def _scaled(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row over its largest entry, and the logarithm of that."""
    top = np.where(rows.any(axis=1), rows.max(axis=1), 1)
    return rows / top[:, None], np.log(top)


def _tiny(*arrays: np.ndarray) -> bool:
    return any(((values > 0) & (values < _LEAST)).any() for values in arrays)
