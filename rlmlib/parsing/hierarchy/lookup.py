"""Where all words are heard and no tuple has two parents, each node is one look-up."""

import numpy as np

from ...grammar import log
from ...layers import Layer, Layers

_LISTED = 2**16  # Up to this many possible tuples, each has a slot. Beyond it we bisect.


class Lookup:
    """A layer's rules by their children, which are read as the digits of one number in base v."""

    def __init__(self, layer: Layer) -> None:
        self.v, self.s = layer.v, layer.rules.shape[1] - 1
        self.keys, order = np.unique(self._key(layer.rules[:, 1:]), return_index=True)
        # One more slot stands for every tuple that is no rule.
        self.parents = np.append(layer.rules[order, 0], 0)
        self.logs = np.append(np.log(layer.chances[order]), -np.inf)
        self.slots = self._find(np.arange(self.v**self.s)) if self.v**self.s <= _LISTED else None

    def __call__(self, children: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The parents of rows of symbols, and the log-chance of each row given those."""
        keys = self._key(children.reshape(len(children), -1, self.s))
        slots = self._find(keys) if self.slots is None else self.slots[keys]
        return self.parents[slots], self.logs[slots].sum(axis=1)

    def _key(self, tuples: np.ndarray) -> np.ndarray:
        keys = tuples[..., 0]
        for j in range(1, self.s):
            keys = keys * self.v + tuples[..., j]
        return keys

    def _find(self, keys: np.ndarray) -> np.ndarray:
        slots = np.searchsorted(self.keys, keys)
        return np.where(self.keys.take(slots, mode="clip") == keys, slots, len(self.keys))


def lookups(layers: Layers) -> list[Lookup]:
    """One for each layer from the words up, or none if a tuple has two parents or is too long."""
    found = []
    for layer in layers.each[::-1]:
        if layer.v**layers.branching >= 2**63:
            return []
        found.append(Lookup(layer))
        if len(found[-1].keys) < len(layer.rules):
            return []
    return found


def looked_up(each: list[Lookup], classes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The log-probability of each row of words."""
    totals = np.zeros(len(rows))
    for lookup in each:
        rows, logs = lookup(rows)
        totals += logs
    return totals + log(classes[rows[:, 0]])
