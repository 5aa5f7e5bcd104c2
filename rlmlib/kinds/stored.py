"""A stored grammar, whose dense arrays have their own sampler, chart and sums."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..forest import Forest
from ..grammar import Grammar
from ..sparse import AnyGrammar
from .base import Kind, Usage, kind_of


@kind_of.register(Grammar)
class StoredKind(Kind):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self.keeps_parser = grammar.M.size + grammar.O.size < 10**5

    @property
    def rules(self) -> Any:
        return self.grammar

    @property
    def n_deep_rules(self) -> int:
        return int(self.grammar.M.size)

    def deep_rules(self) -> tuple[np.ndarray, np.ndarray]:
        M = self.grammar.M
        return np.argwhere(M), M[M > 0]

    def log_words(self, tags: np.ndarray) -> np.ndarray:
        return np.asarray(self.grammar.log_O[tags])

    def sample(self, n: int, max_length: int, rng: np.random.Generator) -> Forest:
        from ..sampling import growing

        return growing.stored(self.grammar, n, max_length, rng)

    def sample_of_length(self, n: int, length: int, rng: np.random.Generator) -> Forest:
        from ..sampling import one_length

        return one_length.stored(self.grammar, n, length, rng)

    def parser_class(self) -> Any:
        from ..parsing.stored.parser import StoredParser

        return StoredParser

    def offspring(self) -> Any:
        M, p = self.grammar.M, self.grammar.p_by_symbol
        return csr_array((1 - p)[:, None] * (M.sum(axis=1) + M.sum(axis=2)))

    def conditioned_on_ending(self) -> AnyGrammar | None:
        from ..parsing.branching import conditioned

        if not np.ndim(p := self.grammar.p) and p > 0:
            return replace(self.grammar, p=1 - p) if p < 0.5 else None
        rules = conditioned(self.grammar)
        return rules if rules is None or rules._too_faint() else rules.to_stored()

    def inside_by_length(self, max_length: int) -> np.ndarray:
        from ..exact import stored

        return stored.inside_by_length(self.grammar, max_length)

    def length_probabilities(self, max_length: int) -> np.ndarray:
        from ..exact import stored

        if np.ndim(self.grammar.p):
            return super().length_probabilities(max_length)
        return stored.total_length(1, self.grammar.p, max_length)

    def usage(self, max_length: int | None) -> Usage:
        from ..exact import stored

        return stored.usage(self.grammar, max_length)

    def word_pairs(self, distance: int) -> np.ndarray:
        from ..exact import pairs

        return pairs.word_pairs(self.grammar, distance, pairs.stored_sides)
