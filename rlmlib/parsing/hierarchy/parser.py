"""The parser of a hierarchy. It knows the shape of the tree, so its time is linear."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array, eye_array
from scipy.special import softmax

from ..._helpers import checks
from ...grammar import log
from ...layers import Layer, Layers, unique_rows
from ...sparse import SparseGrammar, require_layers
from ..batches import Batch
from ..evidence import Evidence
from ..heard import Heard, Nodes
from ..stored.prefix import Prefixes
from .beliefs import Beliefs
from .lookup import Lookup, looked_up, lookups
from .messages import Messages, chosen, shared_out

ByLevel = tuple[list[np.ndarray], list[np.ndarray]]  # Symbols and joints, for `Layers.trees`.

_AT_ONCE = 2**17  # Numbers in the messages of sentences that are scored together.


class HierarchyParser:
    """It answers for the binary grammar, whose start symbol stands for all the classes."""

    def __init__(self, grammar: SparseGrammar) -> None:
        self.grammar, self.layers = grammar, require_layers(grammar, "Parsing")
        self.surface = eye_array(grammar.T, format="csr")

    @staticmethod
    def check_memory(purpose: str, grammar: SparseGrammar, longest: int, charts: int) -> None:
        layers = require_layers(grammar, purpose)
        what = f"{purpose} with v={max(layers.sizes)} and sentences of up to {longest} words"
        size = 16 * max(charts, 2) * n_numbers(layers, longest)
        checks.fits_in_memory(what, size, "Use a smaller hierarchy.")

    def log_probabilities(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        totals, layers = np.full(len(lengths), -np.inf), self.layers
        which, rows = self._whole(words, lengths)
        if self._lookups and (heard := rows.max(axis=1) < self.grammar.T).any():
            totals[which[heard]] = looked_up(self._lookups, layers.classes, rows[heard])
            which, rows = which[~heard], rows[~heard]
        step = 1 + _AT_ONCE // n_numbers(layers, layers.length)
        for first in range(0, len(which), step):
            part = slice(first, first + step)
            totals[which[part]] = Beliefs(layers, self._leaves(rows[part])).log_probability
        return totals

    def prefixes(self, words: np.ndarray, lengths: np.ndarray, to_end: bool) -> Prefixes:
        n, size, T = len(lengths), lengths.max() + 1, self.grammar.T
        rows = np.full((n, size), T)  # Padded with any word to one place past the longest.
        rows[np.arange(size) < lengths[:, None]] = words
        rows, known = rows[:, : self.layers.length], min(size, self.layers.length)
        laws = Beliefs(self.layers, self._leaves(rows)).down(later_too=False)[-1]
        said = np.take_along_axis(laws.values, rows[..., None] % T, axis=2)[..., 0]
        chances = laws._replace(values=said).written(True)
        begins, expected = np.full((n, size + 1), -np.inf), np.zeros((n, size, T))
        begins[:, 0], begins[:, 1 : known + 1] = 0, np.where(rows < T, chances, 0).cumsum(axis=1)
        expected[:, :known] = laws.written(False)
        begins, kept = begins[:, :size], np.arange(size) <= lengths[:, None]
        ends = np.where(np.arange(size) == self.layers.length, begins, -np.inf)
        return Prefixes(begins[kept], ends[kept], expected[kept], begins[kept])

    def listen(self, evidence: Evidence, lengths: np.ndarray) -> Heard:
        beliefs, T = self._beliefs(evidence), self.grammar.T
        around = beliefs.down(later_too=True)
        levels, words = beliefs.posteriors(around), around[-1].written(False).reshape(-1, T)
        return Heard(beliefs.log_probability, levels[-1].reshape(-1, T), words, levels)

    def draws(self, evidence: Evidence, lengths: np.ndarray, rng: np.random.Generator) -> Nodes:
        return self.layers.trees(*self.draw_levels(evidence, rng))

    def draw_levels(self, evidence: Evidence, rng: np.random.Generator) -> ByLevel:
        beliefs, prior = self._beliefs(evidence), self.layers.classes
        # Where classes tie, the last digit decides which one a seed draws, so keep this formula.
        classes = softmax(beliefs.up[0].written(True)[:, 0] + log(prior / prior.max()), axis=1)
        return _descend(beliefs, rng.multinomial(1, classes).argmax(axis=1), rng)

    def derivation(self, words: np.ndarray) -> Nodes:
        if len(words) != self.layers.length:
            raise ValueError(
                f"The grammar cannot produce this sentence: it has {len(words):,} words, and all "
                f"of this hierarchy's have {self.layers.length:,}"
            )
        beliefs = Beliefs(self._one_class, self._leaves(words[None]), best=True)
        if beliefs.log_probability[0] == -np.inf:
            raise ValueError("The grammar cannot produce this sentence")
        return self.layers.trees(*_descend(beliefs, np.zeros(1, np.int64), None))

    def likeliest(self, evidence: Evidence, laws: list[np.ndarray]) -> Nodes:
        """Trees with each node's likeliest symbol, from the `levels` that `listen` found."""
        levels, s = [law.argmax(axis=2) for law in laws], self.layers.branching
        joints = [np.empty((*level.shape, s - 2), int) for level in levels[:-1]]
        if s > 2:  # A joint's law follows from those of its node's rules, which were not kept.
            up = self._beliefs(evidence).up
            for layer, parents, below, found in zip(self.layers.each, laws, up[1:], joints):
                first, columns = layer.joints.min(), layer.joints.T - layer.joints.min()
                for node, (uses, _) in enumerate(_node_by_node(layer, parents, below)):
                    best = [np.bincount(column, uses).argmax() + first for column in columns]
                    found[divmod(node, found.shape[1])] = best
        return self.layers.trees(levels, joints)

    def spans(self, evidence: Evidence) -> np.ndarray:
        beliefs, n, s = self._beliefs(evidence), self.layers.length, self.layers.branching
        laws, parents = np.zeros((n + 1, n + 1, self.grammar.N)), beliefs.classes
        laws[0, n, 0] = 1
        for layer, below, first in zip(self.layers.each, beliefs.up[1:], self.layers.firsts[1:]):
            level, edges = [], np.arange(0, n + 1, n // (s * len(parents)))
            for node, (uses, children) in enumerate(_node_by_node(layer, parents, below)):
                family = slice(s * node, s * node + s)
                level.append(children)
                # A joint covers the children from its own to the last.
                np.add.at(
                    laws, (edges[family][1:-1], edges[family.stop], layer.joints), uses[:, None]
                )
            laws[edges[:-1], edges[1:], first : first + layer.v] = parents = np.vstack(level)
        return laws

    def level_counts(self, batches: Iterable[Batch]) -> tuple[float, np.ndarray, list[np.ndarray]]:
        """The log-likelihood, and the uses of each class and of each layer's `rules`."""
        total, classes = 0.0, np.zeros(self.layers.n_classes)
        counts = [np.zeros(len(layer.rules)) for layer in self.layers.each]
        for _, words, lengths in batches:
            _, rows = self._whole(words, lengths)
            if len(rows) < len(lengths):
                total = -np.inf
            if len(rows):
                beliefs = Beliefs(self.layers, self._leaves(rows))
                total += beliefs.log_probability.sum()
                classes += (laws := beliefs.classes).sum(axis=0)
                for layer, below, tally in zip(self.layers.each, beliefs.up[1:], counts):
                    uses, laws = shared_out(layer, laws, below)
                    tally += uses
        return float(total), classes, counts

    def posterior_counts(self, batches: Iterable[Batch]) -> tuple[float, coo_array, coo_array]:
        (total, _, counts), firsts = self.level_counts(batches), self.layers.firsts
        deep, surface = self.grammar.rule_probabilities()
        listed, tally = np.ravel_multi_index(deep.coords, deep.shape), np.zeros(deep.nnz)
        for d, (layer, uses) in enumerate(zip(self.layers.each, counts)):
            rules, joints, uses = layer.rules[uses > 0], layer.joints[uses > 0], uses[uses > 0]
            parents, children = (rules[:, :1] + firsts[d]) * (d > 0), rules[:, 1:] + firsts[d + 1]
            # The parent and then each joint yields one child, and the next of this chain.
            chain = np.hstack([parents, joints, children[:, -1:]])
            binary = chain[:, :-1], children[:, :-1], chain[:, 1:]
            pairs = np.ravel_multi_index(binary, deep.shape)
            np.add.at(tally, np.searchsorted(listed, pairs), uses[:, None])
        words = np.zeros(self.grammar.T)
        np.add.at(words, self.layers.each[-1].rules[:, 1:], counts[-1][:, None])
        deep_used = coo_array((tally, deep.coords), deep.shape)
        return total, deep_used, coo_array((words, surface.coords), surface.shape)

    @cached_property
    def _lookups(self) -> list[Lookup]:
        return lookups(self.layers)

    @cached_property
    def _one_class(self) -> Layers:
        """The layers under the start symbol, whose tuple's chance is summed over the classes."""
        top = self.layers.each[0]
        first, which = unique_rows(top.rules[:, 1:])
        chances = np.bincount(which, top.chances * self.layers.classes[top.rules[:, 0]])
        kept, chances = first[chances > 0], chances[chances > 0]
        rules = np.column_stack([np.zeros_like(kept), top.rules[kept, 1:]])
        merged = Layer(rules, chances, top.joints[kept], top.v)
        return replace(self.layers, each=(merged, *self.layers.each[1:]), classes=np.ones(1))

    def _whole(self, words: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sentences that have the hierarchy's length, and their words in rows."""
        fits = lengths == self.layers.length
        kept = words if fits.all() else words[np.repeat(fits, lengths)]
        return np.flatnonzero(fits), kept.reshape(-1, self.layers.length).astype(int, copy=False)

    def _leaves(self, rows: np.ndarray) -> np.ndarray:
        return Evidence(rows.ravel()).written_out(self.grammar.T).reshape(*rows.shape, -1)

    def _beliefs(self, evidence: Evidence) -> Beliefs:
        T = self.grammar.T
        return Beliefs(self.layers, evidence.written_out(T).reshape(-1, self.layers.length, T))


def n_numbers(layers: Layers, n_words: int) -> int:
    """How many numbers the messages of all levels hold, above a sentence's first words."""
    n_words, s = min(n_words, layers.length), layers.branching
    return sum(v * -(-n_words // s**height) for height, v in enumerate(layers.sizes[::-1]))


def _node_by_node(
    layer: Layer, parents: np.ndarray, below: Messages
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """`shared_out` for each node of a level in turn."""
    laws = parents.reshape(-1, 1, parents.shape[-1])
    for law, family in zip(laws, below.values.reshape(len(laws), -1)):
        yield shared_out(layer, law, Messages(family, below.in_logs))


def _descend(beliefs: Beliefs, parents: np.ndarray, rng: np.random.Generator | None) -> ByLevel:
    """The trees under these classes: drawn, or without `rng` the best."""
    n, levels, joints = len(parents), [parents[:, None]], []
    for layer, below in zip(beliefs.layers.each, beliefs.up[1:]):
        luck = np.full(len(parents), np.inf) if rng is None else rng.random(len(parents))
        rules = chosen(layer, parents, below, luck)
        parents = layer.rules[rules, 1:].ravel()
        levels.append(parents.reshape(n, -1))
        joints.append(layer.joints[rules.reshape(n, -1)])
    return levels, joints
