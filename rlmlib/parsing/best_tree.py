"""The tree with the greatest sum of its spans' posteriors (minimum Bayes risk)."""

import numpy as np

from .._helpers.compiled import kernel
from .heard import Nodes


def best_tree(spans: np.ndarray) -> Nodes:
    """From [i, j, a], the chance that symbol a covers places i to j - 1 of one sentence."""
    size = 2 * (spans.shape[1] - 1) - 1
    starts, ends = np.zeros(size, np.int64), np.zeros(size, np.int64)
    _choose(spans @ np.ones(spans.shape[2]), starts, ends)
    return spans[starts, ends].argmax(axis=1), ends - starts > 1


@kernel
def _choose(best: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> None:
    """Fill in each node's span, in preorder. `best[i, j]` comes as the chance of a phrase there.

    It becomes the greatest sum under that span. `best[j, i]` is a copy, so that both are rows.
    """
    n = len(best) - 1
    splits = np.empty((n, n + 1), np.int64)
    for i in range(n - 1, -1, -1):
        for j in range(i + 1, n + 1):
            most, split = 0.0, i + 1
            for k in range(i + 1, j):
                total = best[i, k] + best[j, k]
                if total > most:
                    most, split = total, k
            splits[i, j] = split
            best[i, j] = best[j, i] = best[i, j] + most
    ends[0] = n
    for node in range(len(starts)):
        i, j = starts[node], ends[node]
        if j - i > 1:
            k = splits[i, j]
            right = node + 2 * (k - i)
            starts[node + 1], ends[node + 1], starts[right], ends[right] = i, k, k, j
