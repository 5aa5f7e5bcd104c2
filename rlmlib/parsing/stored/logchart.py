"""The chart of one sentence in logarithms: slower than `inside`, but it cannot underflow."""

import math

import numpy as np

from ..._helpers.compiled import U, inline, kernel, log_add
from ..heard import Nodes


class LogChart:
    """`inside[i, j, a]` is the log-chance that symbol a yields words i to j - 1.

    With `best`, it is that of the single most probable subtree instead (the Viterbi algorithm).
    """

    def __init__(self, log_deep: np.ndarray, log_leaves: np.ndarray, best: bool = False) -> None:
        self.length, N = log_leaves.shape
        self.log_deep, self.words = log_deep, np.arange(self.length)
        self.inside = np.full((self.length + 1, self.length + 1, N), -np.inf)
        self.inside[self.words, self.words + 1] = log_leaves
        for width in range(2, self.length + 1):
            (_fill_best if best else _fill_width)(log_deep, self.inside, width)
        self.log_probability = float(self.inside[0, -1, 0])

    def tags_and_add_rules(self, counts: np.ndarray) -> np.ndarray:
        """Add the expected rules a -> b c to `counts`. Return each word's tag probabilities."""
        present = np.zeros_like(self.inside)  # The chance that the tree has this node.
        present[0, -1, 0] = self.log_probability > -np.inf
        for width in range(self.length, 1, -1):
            _pass_down(self.log_deep, self.inside, width, present, counts)
        return present[self.words, self.words + 1]

    def outside(self) -> np.ndarray:
        """[i, j, a]: the log-weight of all but words i to j - 1, with symbol a in their place."""
        outside = np.full_like(self.inside, -np.inf)
        outside[0, -1, 0] = 0
        for width in range(self.length, 1, -1):
            _fill_outside(self.log_deep, self.inside, width, outside)
        return outside


def derive(log_deep: np.ndarray, inside: np.ndarray, luck: np.ndarray) -> Nodes:
    """A tree drawn down a chart, with one uniform number a node. Infinity takes the best rule."""
    nodes, shapes = np.empty(len(luck), np.int32), np.empty(len(luck), bool)
    _derive(log_deep, inside, luck, nodes, shapes)
    return nodes, shapes


@kernel
def _derive(
    log_deep: np.ndarray,
    inside: np.ndarray,
    luck: np.ndarray,
    nodes: np.ndarray,
    shapes: np.ndarray,
) -> None:
    N, pending = len(log_deep), [(0, len(inside) - 1, 0)]
    for node in range(len(nodes)):
        i, j, a = pending.pop()
        nodes[node], shapes[node] = a, j - i > 1
        u, top, split, left, right = luck[node], -np.inf, 0, 0, 0
        for k in range(i + 1, j):
            for b in range(N if u >= 0 else 0):
                for c in range(N):
                    score = inside[i, k, b] + inside[k, j, c] + log_deep[a, b, c]
                    if 0 <= u < 1:
                        u -= math.exp(score - inside[i, j, a])
                        score = np.inf if u < 0 else score
                    if score > top:  # Also if rounding leaves a sliver of u over.
                        top, split, left, right = score, k, b, c
        if j - i > 1:
            pending += [(split, j, right), (i, split, left)]


@kernel
def _pairs(inside: np.ndarray, i: int, j: int) -> np.ndarray:
    N = inside.shape[2]
    pairs = np.full((N, N), -np.inf)
    for k in range(i + 1, j):
        for b in range(N):
            if inside[i, k, b] > -np.inf:
                for c in range(N):
                    pairs[b, c] = log_add(pairs[b, c], inside[i, k, b] + inside[k, j, c])
    return pairs


@kernel
def _fill_width(log_deep: np.ndarray, inside: np.ndarray, width: int) -> None:
    for i in range(len(inside) - width):
        pairs, span = _pairs(inside, i, i + width), inside[i, i + width]
        for a, b, c in np.ndindex(log_deep.shape):
            span[a] = log_add(span[a], log_deep[a, b, c] + pairs[b, c])


@inline
def _cost(score: float) -> int:
    """A score below zero as an integer that is least for the best one. Their minimum vectorises."""
    return np.float64(abs(score)).view(np.int64)  # type: ignore[return-value]


@kernel
def _fill_best(log_deep: np.ndarray, inside: np.ndarray, width: int) -> None:
    N, never = len(log_deep), _cost(-np.inf)
    rules, pairs = log_deep.reshape(N, N * N), np.empty(N * N)
    for i in range(len(inside) - width):
        j, pairs[:] = i + width, -np.inf
        for k in range(i + 1, j):
            for b in range(N):
                left = inside[i, k, b]
                for c in range(N):
                    old, new = pairs[U(b * N + c)], left + inside[U(k), U(j), c]
                    pairs[U(b * N + c)] = new if new > old else old
        for a in range(N):
            least = never
            for pair in range(N * N):
                least = min(least, _cost(rules[a, pair] + pairs[pair]))
            inside[i, j, a] = -np.int64(least).view(np.float64)


@kernel
def _fill_outside(
    log_deep: np.ndarray, inside: np.ndarray, width: int, outside: np.ndarray
) -> None:
    for i in range(len(inside) - width):
        j, children = i + width, np.full(log_deep.shape[1:], -np.inf)
        for a, b, c in np.ndindex(log_deep.shape):
            children[b, c] = log_add(children[b, c], outside[i, j, a] + log_deep[a, b, c])
        for k in range(i + 1, j):
            for b, c in np.ndindex(children.shape):
                outside[i, k, b] = log_add(outside[i, k, b], children[b, c] + inside[k, j, c])
                outside[k, j, c] = log_add(outside[k, j, c], children[b, c] + inside[i, k, b])


@kernel
def _pass_down(
    log_deep: np.ndarray, inside: np.ndarray, width: int, present: np.ndarray, counts: np.ndarray
) -> None:
    for i in range(len(inside) - width):
        j = i + width
        pairs = _pairs(inside, i, j)
        children = np.zeros_like(pairs)
        for a, b, c in np.ndindex(log_deep.shape):
            if present[i, j, a] > 0:
                share = present[i, j, a] * math.exp(
                    log_deep[a, b, c] + pairs[b, c] - inside[i, j, a]
                )
                counts[a, b, c] += share
                children[b, c] += share
        for b, c in np.ndindex(pairs.shape):
            if children[b, c] > 0:
                for k in range(i + 1, j):
                    share = children[b, c] * math.exp(
                        inside[i, k, b] + inside[k, j, c] - pairs[b, c]
                    )
                    present[i, k, b] += share
                    present[k, j, c] += share
