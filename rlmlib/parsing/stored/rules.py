"""A stored grammar as the charts take it."""

from copy import copy
from functools import cached_property

import numpy as np
from scipy.special import logsumexp

from ...grammar import Grammar, log
from ..evidence import Evidence

_FLOOR = -690  # Still a number, but so small that the chart turns to logarithms.


class Rules:
    """The deep rules, and the chance that each symbol yields each word. Word T is any word.

    Each word's chances are `lexicon[B] * exp(word_scale[B])`, so that a word which every symbol
    finds rare does not underflow.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.N = grammar, grammar.N
        self.deep = (1 - grammar.p_by_symbol)[:, None, None] * grammar.M
        self._set_lexicon(np.vstack([log_surface(grammar).T, log(grammar.p_by_symbol)]))

    def hearing(self, evidence: Evidence) -> tuple["Rules", np.ndarray]:
        """Rules and words for the charts. Unless the evidence is plain, each place is a word."""
        if evidence.plain:
            return self, evidence.words
        rules = copy(self)
        if evidence.table is None:
            rules._set_lexicon(evidence.misheard(self.log_lexicon[evidence.words], self.grammar))
        else:
            rules._set_lexicon(self._weighed(evidence.table))
        return rules, np.arange(len(evidence.words))

    def _weighed(self, table: np.ndarray) -> np.ndarray:
        """[place, a]: the log-chance of the evidence under a. Tiny ones are summed as logs."""
        chances = table @ self.surface.T
        logs, speaking = log(chances), self.grammar.p_by_symbol > 0
        for place in np.flatnonzero((chances[:, speaking] < 1e-250).any(axis=1)):
            words = np.flatnonzero(table[place])
            terms = np.log(table[place, words, None]) + self.log_lexicon[words]
            logs[place] = np.logaddexp.reduce(terms)
        return logs

    def _set_lexicon(self, log_lexicon: np.ndarray) -> None:
        self.log_lexicon = log_lexicon
        self.word_scale = self.log_lexicon.max(axis=1).clip(-1e300)
        relative = (self.log_lexicon - self.word_scale[:, None]).clip(_FLOOR)
        self.lexicon = np.exp(relative) * (self.log_lexicon > -np.inf)

    @cached_property
    def log_deep(self) -> np.ndarray:
        return log_deep(self.grammar)

    @cached_property
    def least_log_deep(self) -> float:
        return float(self.log_deep.min(where=self.log_deep > -np.inf, initial=0))

    @cached_property
    def surface(self) -> np.ndarray:
        return self.grammar.p_by_symbol[:, None] * self.grammar.O

    @cached_property
    def log_corner(self) -> np.ndarray:
        left = self.deep.sum(axis=2)
        return closure(log(left) if left.min() > 1e-250 else logsumexp(self.log_deep, axis=2))

    @cached_property
    def corner(self) -> np.ndarray:
        """C[a, b]: the mean number of times that b stands on the left edge of a tree under a."""
        return np.exp(self.log_corner)

    @cached_property
    def next_symbols(self) -> np.ndarray:
        """[d, a, b]: the weight with which d is expected, once a has a finished left child b."""
        return np.tensordot(self.corner, self.deep, (0, 2))


def closure(log_L: np.ndarray) -> np.ndarray:
    """The logarithm of 1 + L + L^2 + ... An inverse would lose its small entries to rounding."""
    paths = log_L
    for k in range(len(paths)):
        leaving = -np.expm1(paths[k, k])  # Zero only for a symbol that never yields a word.
        paths = np.logaddexp(
            paths, paths[:, [k]] + paths[k] - np.log(leaving if leaving > 0 else 1)
        )
    return np.logaddexp(paths, log(np.eye(len(paths))))


def log_deep(grammar: Grammar) -> np.ndarray:
    """The log-probability of a -> b c, also where the probability itself has underflowed."""
    return _shifted(grammar.log_M, grammar.M, 1 - grammar.p_by_symbol)


def log_surface(grammar: Grammar) -> np.ndarray:
    """The same for a -> B."""
    return _shifted(grammar.log_O, grammar.O, grammar.p_by_symbol)


def _shifted(raw: np.ndarray, chances: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Shift each row of log-weights so that its heaviest rule has its known probability."""
    rows = raw.reshape(len(raw), -1)
    top = rows.max(axis=1, keepdims=True).clip(-1e300)
    heaviest = share * chances.reshape(rows.shape).max(axis=1)
    return (rows - top + log(heaviest)[:, None]).reshape(raw.shape)
