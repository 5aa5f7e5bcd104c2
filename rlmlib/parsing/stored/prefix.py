"""The chance that a sentence begins with some words, after Jelinek and Lafferty, and Stolcke.

With D the deep rules, L[a, b] their sum over right children and C = (1 - L)^-1, the weight with
which symbol a is expected after k words is

    f_0 = C[0],        f_k = sum over i < k of  f_i[a] D[a, b, c] inside(i, k)[b] C[c].

That is the sum over splits of a span which begins one place before the sentence, and whose left
half of width i + 1 is f_i. So the chart's own kernels work it out.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from ...grammar import log
from ...numbering import places
from .chart import Chart, by_blocks, in_blocks, store, sum_splits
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
    chart, n, size = Chart(rules, words, lengths), len(lengths), lengths[0] + 2
    by_width, (scales, top) = np.zeros((n, size, rules.N)), np.zeros((2, n, size))
    by_width[:, 1] = first = rules.corner[0]
    # For each sentence: its least entry of f, its least positive one, and its least log-factor.
    least = np.tile([first.min(), first[first > 0].min(), 0], (n, 1))
    arrays, blocks = (by_width, scales, least), in_blocks(rules.next_symbols, len(chart.pairs))
    for k in range(1, lengths[0] + to_end):
        going_on = np.flatnonzero(lengths + to_end > k)
        for low in range(0, len(going_on), len(chart.pairs)):
            some = going_on[low : low + len(chart.pairs)]
            pairs, shifts = chart.pairs[: len(some)], np.empty(len(some))
            right = chart.inside, chart.scale, chart.starts[some] - 1
            sum_splits(*arrays, some, *right, k + 1, pairs, shifts, np.empty((len(some), k)))
            store(*arrays, some, k + 1, by_blocks(pairs, blocks), shifts, top)
    entries = np.repeat(np.arange(n), lengths + 1), places(lengths + 1) + 1
    f, scale, firsts = by_width[entries], scales[entries], chart.starts + np.arange(n)

    before = np.arange(len(words)) + np.repeat(np.arange(n), lengths)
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
        leaves = rules.log_lexicon[words[chart.words_of(s)]]
        exact = chart.redone.get(s) or chart.log_chart(s)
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
