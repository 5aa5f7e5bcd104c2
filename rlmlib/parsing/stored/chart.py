"""The chart of many sentences at once, filled by matrix products and rescaled at every span."""

import math
from collections.abc import Iterator

import numpy as np

from ..._helpers.compiled import U, inline, kernel
from ...grammar import log
from .logchart import LogChart
from .rules import Rules

_PAIRS = 80_000  # Numbers that we hand to one product: half of a core's own cache.
# With AVX-512, OpenBLAS multiplies up to this many terms without copying them first. For our thin
# matrices that is nearly twice as fast, provided that they start at a multiple of 64 bytes.
_SMALL_PRODUCT = 10**6
_TINY_PRODUCT = 400  # Below this many terms, a call to BLAS costs more than a loop.


class Chart:
    """Inside probabilities of sentences laid end to end.

    The chance that symbol a yields the w words from position i is
    `inside[i, w, a] * exp(scale[i, w])`, with the largest entry of each span scaled to 1.
    """

    def __init__(self, rules: Rules, words: np.ndarray, lengths: np.ndarray) -> None:
        n_words, N = len(words), rules.N
        self.rules, self.words = rules, words
        self.lengths, self.starts = lengths, lengths.cumsum() - lengths
        self.room = np.repeat(lengths.cumsum(), lengths) - np.arange(n_words)
        self.inside = _aligned(n_words, lengths.max() + 1, N)
        self.scale, self.top = np.empty((2, *self.inside.shape[:2]))
        self.pairs = _aligned(max(_PAIRS // N**2, 48), N, N)
        # By position: the least entry, the least positive entry, and the least split's log-factor.
        self.least = np.tile([1.0, 1.0, 0.0], (n_words, 1))
        self.arrays = self.inside, self.scale, self.least
        leaves, shifts = rules.lexicon[words], rules.word_scale[words]
        store(*self.arrays, np.arange(n_words), 1, leaves[None], shifts, self.top)
        blocks = in_blocks(rules.deep, len(self.pairs))
        for width in range(2, lengths.max() + 1):
            for spans, pairs, shifts, _ in self._pairs(width):
                store(*self.arrays, spans, width, by_blocks(pairs, blocks), shifts, self.top)
        roots = self.starts, lengths
        self.log_probability = log(self.inside[*roots, 0]) + self.scale[roots]
        self.redone = {s: self.log_chart(s) for s in self.suspects(self.least)}
        for s, exact in self.redone.items():
            self.log_probability[s] = exact.log_probability

    def tags_and_add_rules(self, counts: np.ndarray) -> np.ndarray:
        """Add the expected rules a -> b c to `counts`. Return each word's tag probabilities."""
        N, deep = len(counts), self.rules.deep
        outside = np.zeros_like(self.inside)  # The derivative of log P with respect to `inside`.
        usable = np.isfinite(self.log_probability)
        usable[list(self.redone)] = False
        roots = self.starts[usable], self.lengths[usable], 0
        outside[roots] = 1 / self.inside[roots]
        uses = np.zeros((N, N * N))
        for width in range(self.lengths.max(), 1, -1):
            for spans, pairs, _, factors in self._pairs(width):
                parents = outside[spans, width] * (self.inside[spans, width] > 0)
                parents /= self.top[spans, width, None]
                uses += parents.T @ pairs.reshape(len(spans), -1)
                children = (parents @ deep.reshape(N, -1)).reshape(pairs.shape)
                _pass_down(self.inside, outside, spans, factors, children)
        counts += uses.reshape(counts.shape) * deep
        tags = outside[:, 1] * self.inside[:, 1]
        for s, exact in self.redone.items():
            tags[self.words_of(s)] = exact.tags_and_add_rules(counts)
        return tags

    def log_chart(self, sentence: int) -> LogChart:
        """One sentence parsed afresh, in logarithms."""
        words = self.words[self.words_of(sentence)]
        return LogChart(self.rules.log_deep, self.rules.log_lexicon[words])

    def logs(self, sentence: int) -> np.ndarray:
        """One sentence's chart as `LogChart` has it."""
        if sentence in self.redone:
            return self.redone[sentence].inside
        return self.unscaled(sentence, self.inside, self.scale)

    def unscaled(self, sentence: int, values: np.ndarray, scale: np.ndarray) -> np.ndarray:
        n = self.lengths[sentence]
        i, j = np.nonzero(np.arange(n)[:, None] < np.arange(n + 1))
        logs = np.full((n + 1, n + 1, values.shape[2]), -np.inf)
        spans = self.starts[sentence] + i, j - i
        logs[i, j] = log(values[spans]) + scale[spans][:, None]
        return logs

    def words_of(self, sentence: int) -> slice:
        return slice(self.starts[sentence], self.starts[sentence] + self.lengths[sentence])

    def _pairs(self, width: int) -> Iterator[tuple[np.ndarray, ...]]:
        """Some spans at a time: their positions, and all that `sum_splits` makes of them."""
        positions = np.flatnonzero(self.room >= width)
        for first in range(0, len(positions), len(self.pairs)):
            spans = positions[first : first + len(self.pairs)]
            pairs = self.pairs[: len(spans)]
            shifts, factors = np.empty(len(spans)), np.empty((len(spans), width - 1))
            right = self.inside, self.scale, spans
            sum_splits(*self.arrays, spans, *right, width, pairs, shifts, factors)
            yield spans, pairs, shifts, factors

    def suspects(self, least: np.ndarray) -> list[int]:
        """The sentences in which an entry may have underflowed, and which need logarithms.

        One scale a span cannot hold symbols that differ by hundreds of orders of magnitude.
        """
        entry, positive, split = np.minimum.reduceat(least, self.starts).T
        least_rule = 0 if entry.all() else self.rules.least_log_deep
        least_term = 2 * log(positive) + least_rule + split
        return np.flatnonzero((positive < 1e-250) | ((entry == 0) & (least_term < -700))).tolist()


def _aligned(*shape: int) -> np.ndarray:
    size = math.prod(shape)
    memory = np.empty(size + 8)
    return memory[-memory.ctypes.data % 64 // 8 :][:size].reshape(shape)


def in_blocks(deep: np.ndarray, n_spans: int) -> np.ndarray:
    """The rules as a matrix [(b, c), a], cut into blocks of rows that each make a small product."""
    N = len(deep)
    n_blocks = next(
        (n for n in range(1, N) if N % n == 0 and n_spans * N**3 <= n * _SMALL_PRODUCT), N
    )
    blocks = _aligned(n_blocks, N * N // n_blocks, N)
    blocks.reshape(N * N, N)[...] = deep.reshape(N, -1).T
    return blocks


def by_blocks(pairs: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """[block, span, a]: what each block of rules makes of each span's pairs of children."""
    return pairs.reshape(len(pairs), len(blocks), -1).swapaxes(0, 1) @ blocks


@inline
def _multiply(left: np.ndarray, right: np.ndarray, out: np.ndarray) -> None:
    if out.size * len(right) > _TINY_PRODUCT:
        np.dot(left, right, out)
        return
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            total = 0.0
            for k in range(right.shape[0]):
                total += left[i, k] * right[k, j]
            out[i, j] = total


@inline
def _right_halves(inside: np.ndarray, i: int, factors: np.ndarray, out: np.ndarray) -> None:
    """The right half of each split of the span at i, times that split's factor."""
    for k in range(len(out)):
        factor, start, width = factors[k], U(i + k + 1), U(len(out) - k)
        for c in range(out.shape[1]):
            out[k, c] = factor * inside[start, width, c]


@kernel
def sum_splits(
    left: np.ndarray,
    left_scale: np.ndarray,
    least: np.ndarray,
    rows: np.ndarray,
    inside: np.ndarray,
    scale: np.ndarray,
    spans: np.ndarray,
    width: int,
    pairs: np.ndarray,
    shifts: np.ndarray,
    factors: np.ndarray,
) -> None:
    """Fill `pairs` with the sum over splits of left[b] right[c].

    The left halves are in these `rows` of `left`. `shifts` gets the log-scale of each span's
    largest split, and `factors` each split's factor relative to it.
    """
    shifts[:] = -1e300
    right = np.empty((width - 1, inside.shape[2]))
    for s, i in enumerate(spans):
        row = rows[s]
        for k in range(1, width):
            shifts[s] = max(shifts[s], left_scale[row, k] + scale[i + k, width - k])
        for k in range(1, width):
            exponent = left_scale[row, k] + scale[i + k, width - k] - shifts[s]
            factors[s, k - 1] = math.exp(exponent)
            if exponent > -np.inf:
                least[row, 2] = min(least[row, 2], exponent)
        _right_halves(inside, i, factors[s], right)
        _multiply(left[row, 1:width].T, right, pairs[s])


@kernel
def store(
    inside: np.ndarray,
    scale: np.ndarray,
    least: np.ndarray,
    spans: np.ndarray,
    width: int,
    parts: np.ndarray,
    shifts: np.ndarray,
    top: np.ndarray,
) -> None:
    """Enter each span's sum of `parts`, divided by its largest entry, which goes into `top`."""
    values = np.empty(inside.shape[2])
    for s, i in enumerate(spans):
        values[:] = 0
        for block in range(len(parts)):
            for a in range(len(values)):
                values[a] += parts[block, s, a]
        largest = 0.0
        for a in range(len(values)):
            largest = max(values[a], largest)
        scale[i, width] = shifts[s] + np.log(largest)
        top[i, width] = divisor = largest if largest > 0 else 1.0
        entry, positive = least[i, 0], least[i, 1]
        for a in range(len(values)):
            inside[i, width, a] = scaled = values[a] / divisor
            small = min(values[a], scaled)
            entry, positive = min(entry, small), min(positive, small if small > 0 else 1.0)
        least[i, 0], least[i, 1] = entry, positive


@kernel
def _pass_down(
    inside: np.ndarray,
    outside: np.ndarray,
    spans: np.ndarray,
    factors: np.ndarray,
    children: np.ndarray,
) -> None:
    """Hand the derivative with respect to each span's `pairs` on to the halves of its splits."""
    width, N = factors.shape[1] + 1, inside.shape[2]
    right, to_left, to_right = (
        np.empty((width - 1, N)),
        np.empty((width - 1, N)),
        np.empty((width - 1, N)),
    )
    for s, i in enumerate(spans):
        _right_halves(inside, i, factors[s], right)
        _multiply(right, children[s].T, to_left)
        _multiply(inside[i, 1:width], children[s], to_right)
        for k in range(1, width):
            for a in range(N):
                outside[i, k, a] += to_left[k - 1, a]
                outside[i + k, width - k, a] += to_right[k - 1, a] * factors[s, k - 1]
