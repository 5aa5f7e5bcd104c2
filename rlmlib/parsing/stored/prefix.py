"""The chance that a sentence begins with some words, after Jelinek and Lafferty, and Stolcke.

With D the deep rules, L[a, b] their sum over right children and C = (1 - L)^-1, the weight with
which symbol a is expected after k words is

    f_0 = C[0],        f_k = sum over i < k of  f_i[a] D[a, b, c] inside(i, k)[b] C[c].
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from ..._helpers.compiled import kernel
from ...grammar import log
from ..batches import places
from .chart import Chart, in_blocks
from .logchart import LogChart
from .rules import Rules


class Prefixes(NamedTuple):
    """Each sentence has an entry for each k from 0 to its length.

    The sentence begins with its first k words with chance exp(`begins`), and is just those with
    chance exp(`ends`). f_k is `expected` times exp(`scale`).
    """

    begins: np.ndarray
    ends: np.ndarray
    expected: np.ndarray
    scale: np.ndarray


def prefixes(rules: Rules, words: np.ndarray, lengths: np.ndarray, to_end: bool) -> Prefixes:
    """For sentences that come longest first. Without `to_end`, the last f of each is left out."""
    chart, N = Chart(rules, words, lengths), rules.N
    firsts = chart.starts + np.arange(len(lengths))
    f, scale = np.zeros((len(words) + len(lengths), N)), np.zeros(len(words) + len(lengths))
    f[firsts] = rules.corner[0]
    # For each sentence: its least entry of f, its least positive one, and its least log-factor.
    least = np.tile([f[0].min(), f[0][f[0] > 0].min(), 0], (len(lengths), 1))
    blocks = in_blocks(rules.next_symbols, len(chart.pairs))
    for k in range(1, lengths[0] + to_end):
        n = int(np.count_nonzero(lengths + to_end > k))
        for low in range(0, n, len(chart.pairs)):
            high = min(n, low + len(chart.pairs))
            pairs = chart.pairs[: high - low]
            _pair_up(chart.inside, chart.scale, chart.starts, f, scale, least, low, k, pairs)
            parts = pairs.reshape(len(pairs), len(blocks), -1).swapaxes(0, 1) @ blocks
            _store(parts, firsts[low:high] + k, f, scale, least[low:high])

    before = np.arange(len(words)) + np.repeat(np.arange(len(lengths)), lengths)
    begins, ends = np.zeros(len(f)), np.full(len(f), -np.inf)
    chances = np.einsum("wa,wa->w", f[before], rules.lexicon[words])
    begins[before + 1] = log(chances) + scale[before] + rules.word_scale[words]
    spans = np.repeat(chart.starts, lengths), places(lengths) + 1
    ends[before + 1] = log(chart.inside[*spans, 0]) + chart.scale[spans]
    found = Prefixes(begins, ends, f, scale)

    # What underflows weighs under e^-690, and so can matter only to a prefix nearly that rare.
    rare = begins[firsts + lengths] < -600
    suspects = set(chart.redone)
    if rare.any():
        entry, positive, factor = least.T
        least_term = log(positive * np.minimum.reduceat(chart.least[:, 1], chart.starts)) + factor
        least_term += rules.least_log_deep + rules.log_corner[rules.log_corner > -np.inf].min()
        suspects |= {
            *np.flatnonzero(rare & ((positive < 1e-250) | (entry == 0) & (least_term < -700)))
        }
    for s in suspects:
        leaves = rules.log_lexicon[words[chart.starts[s] :][: lengths[s]]]
        exact = chart.redone.get(s) or LogChart(rules.log_deep, leaves)
        rows = slice(firsts[s], firsts[s] + lengths[s] + 1)
        ends[rows] = exact.inside[0, :, 0]
        if rare[s]:
            begins[rows], f[rows], scale[rows] = _in_logarithms(rules, exact.inside, leaves)
    return found


def _in_logarithms(rules: Rules, inside: np.ndarray, leaves: np.ndarray) -> list[np.ndarray]:
    """The recursion as it is written, for one sentence: slow, but it cannot underflow."""
    f = np.empty((len(inside), rules.N))
    f[0] = rules.log_corner[0]
    for k in range(1, len(f)):
        pairs = logsumexp(f[:k, :, None] + inside[:k, k, None], axis=0)
        right = logsumexp(pairs[:, :, None] + rules.log_deep, axis=(0, 1))
        f[k] = logsumexp(right[:, None] + rules.log_corner, axis=0)
    scale = f.max(axis=1).clip(-1e300)
    return [np.append(0, logsumexp(f[:-1] + leaves, axis=1)), np.exp(f - scale[:, None]), scale]


@kernel
def _pair_up(
    inside: np.ndarray,
    inside_scale: np.ndarray,
    starts: np.ndarray,
    f: np.ndarray,
    scale: np.ndarray,
    least: np.ndarray,
    low: int,
    k: int,
    pairs: np.ndarray,
) -> None:
    """For sentences from `low` on, the sum over i of f_i[a] inside(i, k)[b], and its scale."""
    right = np.empty((k, f.shape[1]))
    for s in range(low, low + len(pairs)):
        start, first, shift = starts[s], starts[s] + s, -1e300
        for i in range(k):
            shift = max(shift, scale[first + i] + inside_scale[start + i, k - i])
        for i in range(k):
            exponent = scale[first + i] + inside_scale[start + i, k - i] - shift
            if exponent > -np.inf:
                least[s, 2] = min(least[s, 2], exponent)
            factor = math.exp(exponent)
            for b in range(f.shape[1]):
                right[i, b] = factor * inside[start + i, k - i, b]
        np.dot(f[first : first + k].T, right, pairs[s - low])
        scale[first + k] = shift


@kernel
def _store(
    parts: np.ndarray, rows: np.ndarray, f: np.ndarray, scale: np.ndarray, least: np.ndarray
) -> None:
    """Enter each sum of `parts`, divided by its largest entry."""
    for s, row in enumerate(rows):
        for block in range(len(parts)):
            for a in range(f.shape[1]):
                f[row, a] += parts[block, s, a]
        largest = 0.0
        for a in range(f.shape[1]):
            largest = max(largest, f[row, a])
        scale[row] += np.log(largest)
        for a in range(f.shape[1]):
            small = f[row, a]
            if small > 0:
                f[row, a] /= largest
                least[s, 1] = min(least[s, 1], small, f[row, a])
            least[s, 0] = min(least[s, 0], small)
