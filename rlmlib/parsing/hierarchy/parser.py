"""The parser of a hierarchy. It knows the shape of the tree, so its time is linear."""

import numpy as np
from scipy.sparse import eye_array
from scipy.special import softmax

from ..._helpers import checks
from ..._helpers.compiled import kernel
from ...sparse import SparseGrammar, require_layers
from ..batches import MAX_WORDS
from ..heard import Heard, Nodes
from ..sparse.chart import Pool
from ..sparse.parser import SparseParser
from ..stored.prefix import Prefixes
from .beliefs import Beliefs


class HierarchyParser(SparseParser):
    """Best trees, counts and the array of all spans are left to the general chart."""

    def __init__(self, grammar: SparseGrammar, noise: float = 0) -> None:
        super().__init__(grammar, noise)
        self.layers = require_layers(grammar, "Parsing")
        self.surface = eye_array(grammar.T, format="csr")

    @staticmethod
    def check_memory(purpose: str, grammar: SparseGrammar, longest: int, charts: int) -> None:
        layers = require_layers(grammar, purpose)
        size = 32 * charts * (min(longest, layers.length) * layers.v + layers.n_classes)
        what = f"{purpose} with v={layers.v} and sentences of up to {longest} words"
        checks.fits_in_memory(what, size, "Use a smaller hierarchy.")

    def log_probabilities(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        beliefs = self._beliefs(self._rows(words, lengths), None)
        return np.where(lengths == self.layers.length, beliefs.log_probability, -np.inf)

    def prefixes(self, words: np.ndarray, lengths: np.ndarray, to_end: bool) -> Prefixes:
        rows, v = self._rows(words, lengths), self.layers.v
        beliefs, (n, known) = self._beliefs(rows, "before"), rows.shape
        laws, size = beliefs.down[-1], lengths.max() + 1
        chances = beliefs.as_logs(np.take_along_axis(laws, rows[..., None] % v, axis=2)[..., 0])
        begins, expected = np.full((n, size + 1), -np.inf), np.zeros((n, size, v))
        begins[:, 0], begins[:, 1 : known + 1] = 0, np.where(rows < v, chances, 0).cumsum(axis=1)
        expected[:, :known] = beliefs.as_chances(laws)
        begins, kept = begins[:, :size], np.arange(size) <= lengths[:, None]
        ends = np.where(np.arange(size) == self.layers.length, begins, -np.inf)
        return Prefixes(begins[kept], ends[kept], expected[kept], begins[kept])

    def listen(self, words: np.ndarray, lengths: np.ndarray) -> Heard:
        beliefs, v = self._beliefs(self._rows(words, lengths), "around"), self.layers.v
        totals = np.where(lengths == self.layers.length, beliefs.log_probability, -np.inf)
        levels = tuple(map(beliefs.posterior, range(self.layers.depth + 1)))
        around = beliefs.as_chances(beliefs.down[-1]).reshape(-1, v)
        return Heard(totals, levels[-1].reshape(-1, v), around, levels)

    def draws(self, words: np.ndarray, lengths: np.ndarray, rng: np.random.Generator) -> Nodes:
        beliefs, n, chosen = self._beliefs(self._rows(words, lengths), None), len(lengths), []
        root, *levels = map(beliefs.as_logs, beliefs.up)
        parents = rng.multinomial(1, softmax(root[:, 0], axis=1)).argmax(axis=1)
        for layer, below in zip(self.layers.each, levels):
            below = below.reshape(len(parents), -1, self.layers.v)
            luck, logs = rng.random(len(parents)), np.log(layer.chances)
            rules = _choose(layer.rules, logs, layer.starts, below, parents, luck)
            chosen.append(rules.reshape(n, -1))
            parents = layer.rules[rules, 1:].ravel()
        return self.layers.trees(chosen)

    def _rows(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """A row for each sentence, padded with any word to one place past the longest."""
        rows = np.full((len(lengths), lengths.max() + 1), self.layers.v)
        rows[np.arange(rows.shape[1]) < lengths[:, None]] = words
        return rows[:, : self.layers.length]

    def _beliefs(self, rows: np.ndarray, given: str | None) -> Beliefs:
        v = self.layers.v
        leaves = np.where(rows < v, self.noise / v, 1.0)[..., None].repeat(v, axis=2)
        leaves[*np.indices(rows.shape, sparse=True), rows % v] += (rows < v) * (1 - self.noise)
        return Beliefs(self.layers, leaves, given)

    def _chart(self, words: np.ndarray, best: bool = False) -> Pool:
        if len(words) > MAX_WORDS:
            raise ValueError(
                f"A sentence has {len(words):,} words, and the limit for spans and counts is "
                f"{MAX_WORDS:,}. The levels of a posterior have no such limit."
            )
        SparseParser.check_memory("Parsing", self.grammar, len(words), 4)
        return super()._chart(words, best)


@kernel
def _choose(
    rules: np.ndarray,
    logs: np.ndarray,
    starts: np.ndarray,
    below: np.ndarray,
    parents: np.ndarray,
    luck: np.ndarray,
) -> np.ndarray:
    """A rule for each node, in proportion to its chance times its children's messages."""
    chosen = np.empty_like(parents)
    for node, a in enumerate(parents):
        scores = logs[starts[a] : starts[a + 1]].copy()
        for r in range(len(scores)):
            for j in range(below.shape[1]):
                scores[r] += below[node, j, rules[starts[a] + r, j + 1]]
        sums = np.exp(scores - scores.max()).cumsum()
        chosen[node] = starts[a] + np.searchsorted(sums, (1 - luck[node]) * sums[-1])
    return chosen
