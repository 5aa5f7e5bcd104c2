"""A hierarchy's rules level by level, and where its nodes stand in the binary grammar.

There the start symbol stands for all the classes, and symbol i of level d > 0 is number
1 + (d - 1) v + i. After those come the *joints*, which cut longer rules into pairs.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ._helpers.frozen import Frozen


class Route(NamedTuple):
    """A layer's rules as a message to one member of a family needs them.

    Member 0 is the parent, and symbol i of child j is column (j - 1) v + i. The rules are in order
    of the column of one child, the `lead`, so that those which it rules out cost nothing.
    """

    lead: int
    others: list[int]
    starts: np.ndarray
    targets: np.ndarray
    columns: tuple[np.ndarray, ...]
    chances: np.ndarray


@dataclass(frozen=True, eq=False)
class Layer(Frozen):
    """Rows (parent, children...) in order of parent, with their chances and their joints."""

    rules: np.ndarray
    chances: np.ndarray
    joints: np.ndarray
    v: int

    @cached_property
    def starts(self) -> np.ndarray:
        """Parent a has the rules from `starts[a]` to `starts[a + 1]`."""
        return np.searchsorted(self.rules[:, 0], np.arange(self.rules[-1, 0] + 2))

    @cached_property
    def routes(self) -> list[Route]:
        """One to the parent, and one to each child."""
        s, routes = self.rules.shape[1] - 1, []
        columns = self.rules.T + self.v * np.append(0, range(s))[:, None]
        for target in range(s + 1):
            lead, *others = (k for k in [*range(1, s + 1), 0] if k != target)
            order = np.argsort(columns[lead], kind="stable")
            listed = np.ascontiguousarray(columns[:, order], np.uint32)
            starts = np.searchsorted(listed[lead], np.arange(s * self.v + 1))
            parts = starts, listed[target], tuple(listed[others]), self.chances[order]
            routes.append(Route(lead, others, *parts))
        return routes

    @cached_property
    def sums(self) -> np.ndarray:
        return np.append(0, self.chances.cumsum())


@dataclass(frozen=True, eq=False)
class Layers(Frozen):
    """`each` begins at the root, and `of` holds the arrays of the grammar that they belong to."""

    each: tuple[Layer, ...]
    of: tuple[np.ndarray, ...]

    @property
    def v(self) -> int:
        return self.each[0].v

    @property
    def depth(self) -> int:
        return len(self.each)

    @property
    def branching(self) -> int:
        return self.each[0].rules.shape[1] - 1

    @property
    def n_classes(self) -> int:
        return len(self.each[0].starts) - 1

    @property
    def length(self) -> int:
        return int(self.branching**self.depth)

    @cached_property
    def rarest(self) -> float:
        return float(min(layer.chances.min() for layer in self.each))

    def trees(self, chosen: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """A forest's nodes and shapes, from the rule of each node: arrays (sentences, nodes)."""
        s, at = self.branching, np.zeros(1, int)
        nodes = np.zeros((len(chosen[0]), 2 * self.length - 1), np.int32)
        for d, (layer, rules) in enumerate(zip(self.each, chosen)):
            # Each child but the last follows its parent or a joint.
            before = at[:, None] + 2 * s ** (self.depth - d - 1) * np.arange(s)
            nodes[:, before[:, 1:-1]] = layer.joints[rules]
            at = (before + (np.arange(s) < s - 1)).ravel()
            nodes[:, at] = 1 + d * self.v + layer.rules[rules, 1:].reshape(len(nodes), -1)
        shapes = np.ones(nodes.shape, bool)
        shapes[:, at] = False
        return nodes.ravel(), shapes.ravel()
