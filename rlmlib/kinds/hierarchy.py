"""A hierarchy: a sparse grammar whose trees have one known shape, so that it needs no chart."""

from typing import Any

import numpy as np

from .._helpers import checks
from ..forest import Forest
from ..hierarchy import Hierarchy
from ..sparse import require_layers
from .base import Kind, Usage, kind_of


@kind_of.register(Hierarchy)
class HierarchyKind(Kind):
    max_words = np.inf
    listens_at_once = True

    def __init__(self, grammar: Hierarchy) -> None:
        super().__init__(grammar)
        self._shape, self._length = require_layers(grammar, "This"), grammar.length
        self.auto_length = max(Kind.auto_length, self._length)

    @property
    def rules(self) -> Any:
        return self.grammar

    def cut(self, nodes: np.ndarray) -> np.ndarray | None:
        first_joint = self._shape.firsts[-1] + self.grammar.T
        return checks.read_only(nodes >= first_joint) if self._shape.branching > 2 else None

    def sample(self, n: int, max_length: int, rng: np.random.Generator) -> Forest:
        if max_length < self._length:
            raise self._refusal(f"it never finishes one within max_length={max_length}")
        checks.fits_in_memory(f"n_sentences={n}", 18 * n * self._length, "Draw fewer at a time.")
        return super().sample(n, self._length, rng)

    def sample_of_length(self, n: int, length: int, rng: np.random.Generator) -> Forest:
        if checks.count("length", length) != self._length:
            raise self._refusal(f"there is no sentence of length={length}")
        return self.sample(n, self._length, rng)

    def _refusal(self, so: str) -> ValueError:
        return ValueError(f"Every sentence of this hierarchy has {self._length:,} words, so {so}")

    def parser_class(self) -> Any:
        from ..parsing.hierarchy.parser import HierarchyParser

        return HierarchyParser

    def numbers_a_word(self, length: int, to_score: bool) -> int:
        return 8 if to_score else 8 * max(self._shape.sizes)  # A score may need no messages.

    def posterior_size(self, lengths: np.ndarray) -> int:
        from ..parsing.hierarchy.parser import n_numbers
        from ..parsing.posterior import refuse

        refuse(lengths != self._length, f"all of its sentences have {self._length} places")
        return 3 * len(lengths) * n_numbers(self._shape, self._length)

    def length_probabilities(self, max_length: int) -> np.ndarray:
        return (np.arange(max_length + 1) == self._length).astype(float)

    def usage(self, max_length: int | None) -> Usage:
        from ..exact.usage import require_passing, usage

        if max_length is None:
            return super().usage(None)
        require_passing(self._length <= max_length, max_length)  # It keeps all, or none.
        return usage(self.grammar, None)

    def word_pairs(self, distance: int) -> np.ndarray:
        from ..exact.hierarchy import pairs_apart

        # Going by levels holds the square of the widest, so it is the cheaper unless words are few.
        if max(self._shape.sizes[1:]) ** 2 <= distance * self.grammar.N * self.grammar.T:
            return pairs_apart(self._shape, distance)
        return super().word_pairs(distance)
