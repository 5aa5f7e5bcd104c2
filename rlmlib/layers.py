"""A hierarchy's rules level by level, and where its nodes stand in the binary grammar.

There the start symbol stands for all the classes. The symbols of each lower level follow, so that
symbol i of level d > 0 is number `firsts[d] + i`. After those come the *joints*, which cut longer
rules into pairs.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from ._helpers import checks
from ._helpers.checks import read_only
from ._helpers.frozen import Frozen

# A level's rules in order of parent: rows (parent, children...), and the chance of each.
Listing = tuple[np.ndarray, np.ndarray]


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
    """Rows (parent, children...) in order of parent, with their chances and their joints.

    The rows are distinct, and each parent has one at least. Their chances are above 0. The
    children's level has `v` symbols. `given` is the listing that the rows came from, if they
    differ from it: it may have repeats and zeros.
    """

    rules: np.ndarray
    chances: np.ndarray
    joints: np.ndarray
    v: int
    given: Listing | None = None

    @property
    def listing(self) -> Listing:
        return self.given or (self.rules, self.chances)

    @cached_property
    def table(self) -> tuple[np.ndarray, np.ndarray]:
        """The listing as arrays (parents, m, branching) and (parents, m), padded with zeros."""
        rows, listed = self.listing
        parents, s = rows[:, 0], rows.shape[1] - 1
        n, m = len(self.starts) - 1, int(np.bincount(parents).max())
        what = f"A table of {n:,} parents with {m:,} rules each"
        checks.fits_in_memory(what, 8 * n * m * (s + 1), "Use deep_rules, which has no padding.")
        children, chances = np.zeros((n, m, s), np.int64), np.zeros((n, m))
        slots = parents, np.arange(len(parents)) - np.searchsorted(parents, parents)
        children[slots], chances[slots] = rows[:, 1:], listed
        return read_only(children), read_only(chances)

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
    """`each` begins at the root, whose law is `classes`. `of` holds the binary grammar's arrays."""

    each: tuple[Layer, ...]
    of: tuple[np.ndarray, ...]
    classes: np.ndarray

    def __setstate__(self, state: dict[str, Any]) -> None:
        """In the pickles of earlier releases, all classes were equally likely."""
        n = state["each"][0].rules[-1, 0] + 1
        super().__setstate__({"classes": np.full(n, 1 / n)} | state)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of symbols at each level, from the classes to the words."""
        return self.n_classes, *(layer.v for layer in self.each)

    @property
    def firsts(self) -> tuple[int, ...]:
        """The number, in the binary grammar, of each level's first symbol."""
        return 0, *accumulate(self.sizes[1:-1], initial=1)

    @property
    def depth(self) -> int:
        return len(self.each)

    @property
    def branching(self) -> int:
        return self.each[0].rules.shape[1] - 1

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @property
    def length(self) -> int:
        return int(self.branching**self.depth)

    @cached_property
    def rarest(self) -> float:
        return float(min(layer.chances.min() for layer in self.each))

    def trees(
        self, levels: list[np.ndarray], joints: list[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """A forest's nodes and shapes, from each level's symbols as arrays (sentences, nodes).

        `joints` has those under each node above the words, as (sentences, nodes, branching - 2).
        """
        s, at = self.branching, np.zeros(1, int)
        nodes = np.zeros((len(levels[0]), 2 * self.length - 1), np.int32)
        for d in range(self.depth):
            # Each child but the last follows its parent or a joint.
            before = at[:, None] + 2 * s ** (self.depth - d - 1) * np.arange(s)
            nodes[:, before[:, 1:-1]] = joints[d]
            at = (before + (np.arange(s) < s - 1)).ravel()
            nodes[:, at] = self.firsts[d + 1] + levels[d + 1]
        shapes = np.ones(nodes.shape, bool)
        shapes[:, at] = False
        return nodes.ravel(), shapes.ravel()


def distinct(rows: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A listing's rows and chances as a `Layer` keeps them, and where each one above 0 went."""
    rows, chances = rows[chances > 0], chances[chances > 0]
    first, which = unique_rows(rows)
    kept, which = np.unique(first[which], return_inverse=True)  # In the order of the listing.
    return rows[kept], np.bincount(which, normalised(chances, rows[:, 0])), which


def unique_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The index and the inverse of `np.unique(rows, axis=0)`, which is many times slower."""
    order, which = np.lexsort(rows.T[::-1]), np.empty(len(rows), np.int64)
    new = np.append(True, np.diff(rows[order], axis=0).any(axis=1))
    which[order] = new.cumsum() - 1
    return order[new], which


def normalised(chances: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """Each parent's sum to 1. Rounding is left alone, so that a copy equals its original."""
    totals = np.bincount(parents, chances)
    return chances / np.where(abs(totals - 1) > 1e-12, totals, 1)[parents]
