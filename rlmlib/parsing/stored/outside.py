"""Outside probabilities for a `Chart`, with a scale of their own at every span.

The chart's own pass for counts skips what the words rule out. This one does not, so it can say
what else might have stood at a place.
"""

import math

import numpy as np

from ..._helpers.compiled import kernel
from ...grammar import log
from .chart import Chart, store


class Outside:
    """The weight of all but the w words from position i, with symbol a standing for those.

    It is `values[i, w, a] * exp(scale[i, w])`, except in the sentences that are `redone`.
    """

    def __init__(self, chart: Chart) -> None:
        N, lengths, self.chart = chart.rules.N, chart.lengths, chart
        self.values, self.scale = np.zeros(chart.inside.shape), np.full(chart.scale.shape, -1e300)
        self.values[chart.starts, lengths, 0], self.scale[chart.starts, lengths] = 1, 0
        least, whole = np.tile([1.0, 1.0, 0.0], (len(chart.words), 1)), np.repeat(lengths, lengths)
        least[:, 1] = chart.least[:, 1]
        arrays, deep = (self.values, self.scale, least), chart.rules.deep.reshape(N, -1)
        for width in range(lengths.max(), 0, -1):
            spans = np.flatnonzero(chart.room >= width)
            inner = spans[whole[spans] > width]
            sums, shifts = self.values[inner, width], self.scale[inner, width]
            store(*arrays, inner, width, sums[None], shifts, chart.top)
            for first in range(0, len(spans) * (width > 1), len(chart.pairs)):
                some = spans[first : first + len(chart.pairs)]
                children = chart.pairs[: len(some)]
                np.matmul(self.values[some, width], deep, out=children.reshape(len(some), -1))
                _pass_down(chart.inside, chart.scale, *arrays, some, width, children)
        more = (s for s in chart.suspects(least) if s not in chart.redone)
        self.redone = chart.redone | {s: chart.log_chart(s) for s in more}

    def of_places(self) -> np.ndarray:
        """Logarithms [place, a], each row up to a constant."""
        logs = log(self.values[:, 1])
        for s, exact in self.redone.items():
            logs[self.chart.words_of(s)] = exact.outside()[exact.words, exact.words + 1]
        return logs

    def of_spans(self, sentence: int) -> np.ndarray:
        """Logarithms [i, j, a]."""
        if sentence in self.redone:
            return self.redone[sentence].outside()
        return self.chart.unscaled(sentence, self.values, self.scale)


@kernel
def _pass_down(
    inside: np.ndarray,
    inside_scale: np.ndarray,
    outside: np.ndarray,
    scale: np.ndarray,
    least: np.ndarray,
    spans: np.ndarray,
    width: int,
    children: np.ndarray,
) -> None:
    """Each half of each split gains the parent's weight of `children`, times the other half."""
    N = inside.shape[2]
    right, gains = np.empty((width - 1, N)), np.empty((2, width - 1, N))
    for s, i in enumerate(spans):
        for k in range(1, width):
            for c in range(N):
                right[k - 1, c] = inside[i + k, width - k, c]
        np.dot(right, children[s].T, gains[0])
        np.dot(inside[i, 1:width], children[s], gains[1])
        for k in range(1, width):
            for side in range(2):
                j, w = (i + k, width - k) if side else (i, k)
                other = inside_scale[i, k] if side else inside_scale[i + k, width - k]
                level = scale[i, width] + other
                if level > -1e300:
                    gap = level - scale[j, w]
                    factor = math.exp(-abs(gap))
                    old, new = (factor, 1.0) if gap > 0 else (1.0, factor)
                    if scale[j, w] > -1e300:
                        least[j, 2] = min(least[j, 2], -abs(gap))
                    scale[j, w] = max(scale[j, w], level)
                    for a in range(N):
                        outside[j, w, a] = old * outside[j, w, a] + new * gains[side, k - 1, a]
