"""A lazy grammar. It has no `to_sparse`, so it is sampled, but neither parsed nor counted."""

import numpy as np

from .._helpers.checks import read_only
from .._helpers.compiled import new_state
from ..forest import Forest
from ..grammar import Grammar
from ..lazy import LazyGrammar, label_trees
from .base import Kind, kind_of


@kind_of.register(LazyGrammar)
class LazyKind(Kind):
    """With one p, a tree's shape does not depend on its labels: any grammar can draw it."""

    def sample(self, n: int, max_length: int, rng: np.random.Generator) -> Forest:
        from ..sampling import growing

        fill, state = growing.stored_filler(self._bare(), n), new_state(rng)
        _, offsets, _, shapes = growing.grow(fill, n, max_length, state)
        return self._labelled(offsets, shapes, state)

    def sample_of_length(self, n: int, length: int, rng: np.random.Generator) -> Forest:
        from .. import literal

        bare = literal.sample(self._bare(), n, length, rng=rng)
        return self._labelled(bare.offsets.copy(), bare.shapes.copy(), new_state(rng))

    def _bare(self) -> Grammar:
        return Grammar(np.ones((1, 1, 1)), np.ones((1, 1)), self.grammar.p)

    def _labelled(self, offsets: np.ndarray, shapes: np.ndarray, state: np.ndarray) -> Forest:
        nodes, words = np.empty(len(shapes), np.int32), np.empty(offsets[-1], np.int64)
        label_trees(self.grammar, offsets, shapes, state, nodes, words)
        words, offsets, nodes, shapes = map(read_only, [words, offsets, nodes, shapes])
        return Forest(words, offsets, self.grammar.vocabulary, nodes, shapes, self.grammar.symbols)
