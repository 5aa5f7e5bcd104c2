"""The chart of one sentence in logarithms: slower than `inside`, but it cannot underflow."""

import math

import numpy as np

from .._compiled import inline, kernel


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
            _fill_width(log_deep, self.inside, width, best)
        self.log_probability = float(self.inside[0, -1, 0])

    def tags_and_add_rules(self, counts: np.ndarray) -> np.ndarray:
        """Add the expected rules a -> b c to `counts`. Return each word's tag probabilities."""
        present = np.zeros_like(self.inside)  # The chance that the tree has this node.
        present[0, -1, 0] = self.log_probability > -np.inf
        for width in range(self.length, 1, -1):
            _pass_down(self.log_deep, self.inside, width, present, counts)
        return present[self.words, self.words + 1]

    def derivation(self) -> tuple[list[int], list[bool]]:
        """The best tree's symbols in preorder, and whether each branches."""
        if self.log_probability == -np.inf:
            raise ValueError("The grammar cannot produce this sentence")
        labels, branches, pending = [], [], [(0, self.length, 0)]
        while pending:
            i, j, a = pending.pop()
            labels.append(a)
            branches.append(j - i > 1)
            if j - i > 1:
                left, right = self.inside[i, i + 1 : j], self.inside[i + 1 : j, j]
                scores = left[:, :, None] + right[:, None, :] + self.log_deep[a]
                k, b, c = map(int, np.unravel_index(scores.argmax(), scores.shape))
                pending += [(i + 1 + k, j, c), (i, i + 1 + k, b)]
        return labels, branches


@inline
def _add(x: float, y: float, best: bool) -> float:
    """log(e^x + e^y), or just the larger of the two."""
    high, low = max(x, y), min(x, y)
    return high if best or not high - low < 40 else high + math.log1p(math.exp(low - high))


@kernel
def _pairs(inside: np.ndarray, i: int, j: int, best: bool) -> np.ndarray:
    N = inside.shape[2]
    pairs = np.full((N, N), -np.inf)
    for k in range(i + 1, j):
        for b in range(N):
            if inside[i, k, b] > -np.inf:
                for c in range(N):
                    pairs[b, c] = _add(pairs[b, c], inside[i, k, b] + inside[k, j, c], best)
    return pairs


@kernel
def _fill_width(log_deep: np.ndarray, inside: np.ndarray, width: int, best: bool) -> None:
    for i in range(len(inside) - width):
        pairs, span = _pairs(inside, i, i + width, best), inside[i, i + width]
        for a, b, c in np.ndindex(log_deep.shape):
            span[a] = _add(span[a], log_deep[a, b, c] + pairs[b, c], best)


@kernel
def _pass_down(
    log_deep: np.ndarray, inside: np.ndarray, width: int, present: np.ndarray, counts: np.ndarray
) -> None:
    for i in range(len(inside) - width):
        j = i + width
        pairs = _pairs(inside, i, j, False)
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
