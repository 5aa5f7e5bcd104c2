"""Belief propagation on a hierarchy's one tree.

A level turns to logarithms only if a product of its own messages could underflow. In a deep tree
that happens near the root, where the nodes are few.
"""

import numpy as np

from ...layers import Layers
from .messages import Messages, filled, normalised, send


class Beliefs:
    """`leaves[sentence, place, B]` is the chance of what was heard, if the word was B.

    None is above 1, and later places than those given may hold anything. For each level from the
    root, `up` has the chance of what was heard below a node given its symbol, or with `best` that
    of the best subtree. `classes` is the root's posterior, and zero for an impossible sentence.
    """

    def __init__(self, layers: Layers, leaves: np.ndarray, best: bool = False) -> None:
        self.layers, n = layers, len(leaves)
        self._floor = (1e-290 / layers.rarest) ** (1 / layers.branching)
        self.up, self.log_probability = [self._given(leaves)], np.zeros(n)
        for layer, size in zip(layers.each[::-1], layers.sizes[-2::-1]):
            in_logs = self.up[0].in_logs
            children = self._families(self.up[0], in_logs)
            above = filled((len(children), size), 0.0, in_logs)
            send(layer.routes[0], [above, *[children] * layers.branching], above, in_logs, best)
            messages, sums = normalised(above.reshape(n, -1, size), in_logs, self._floor)
            self.up.insert(0, messages)
            self.log_probability += sums.sum(axis=1)
        self._prior = self._given(np.tile(layers.classes, (n, 1, 1)))
        classes, sums = _product(self.up[0], self._prior)
        self.classes = classes[:, 0]
        self.log_probability += sums[:, 0]

    def down(self, later_too: bool) -> list[Messages]:
        """For each level, each node's law given what was heard before it, or all around it."""
        laws, s = [self._prior], self.layers.branching
        for layer, below in zip(self.layers.each, self.up[1:]):
            in_logs = laws[-1].in_logs or below.in_logs
            children = self._families(below, in_logs)
            above = laws[-1].written(in_logs).reshape(len(children), -1)
            later = children if later_too else filled(children.shape, 1.0, in_logs)
            sent = filled(children.shape, 0.0, in_logs)
            for j in range(1, s + 1):
                send(layer.routes[j], [above, *[children] * j, *[later] * (s - j)], sent, in_logs)
            n, nodes, v = below.values.shape
            sent = np.ascontiguousarray(sent.reshape(n, -1, v)[:, :nodes])
            laws.append(normalised(sent, in_logs, self._floor)[0])
        return laws

    def posteriors(self, around: list[Messages]) -> tuple[np.ndarray, ...]:
        """Each level's laws, given all that was heard. To save memory, it overwrites `up`."""
        return tuple(_product(*both, overwrite=True)[0] for both in zip(self.up, around))

    def _given(self, chances: np.ndarray) -> Messages:
        small = bool(((chances > 0) & (chances < self._floor)).any())
        return Messages(Messages(chances, False).written(small), small)

    def _families(self, below: Messages, in_logs: bool) -> np.ndarray:
        """A row for each parent, with its children's messages side by side."""
        values, s = below.written(in_logs), self.layers.branching
        n, nodes, v = values.shape
        if missing := -nodes % s:
            values = np.hstack([values, filled((n, missing, v), 1.0, in_logs)])
        return values.reshape(-1, s * v)


def _product(
    first: Messages, second: Messages, overwrite: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """As normalised chances, with the logarithms of their sums."""
    in_logs = first.in_logs or second.in_logs
    times, values = np.add if in_logs else np.multiply, first.written(in_logs)
    both = times(values, second.written(in_logs), out=values if overwrite else None)
    laws, sums = normalised(both, in_logs, 0.0)
    return laws.values, sums
