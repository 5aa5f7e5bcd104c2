"""The entropy of k adjacent words, from the exact probabilities of sampled blocks.

A block has one lowest node that covers it. The words under that node's left child end with the
first part of the block, and those under its right child begin with the rest.
"""

import numpy as np

from .._helpers import checks
from .._helpers.checks import Seed
from ..forest import MAX_LENGTH
from ..grammar import Grammar, log, require_stored
from ..parsing.branching import require_finite_mean
from ..parsing.stored.chart import Chart
from ..parsing.stored.rules import Rules, closure
from ..sampling import sample
from .values import rule_counts, surface_entropy

_MOST_WORDS = 10**7  # Sampled in search of blocks.


def block_entropy(
    grammar: Grammar, k: int, *, n_blocks: int = 2000, rng: Seed = None
) -> tuple[float, float]:
    """H_s(k), the entropy of k adjacent words divided by k, for an endless sample of a grammar.

    It returns the value and its standard error, in nats. This is what `surface_entropy(corpus, k)`
    tends to with no cut-off in length. Counting is biased unless the text holds far more than T^k
    words, for a vocabulary of T. Here each block's probability is exact, and only the mean over
    `n_blocks` sampled blocks is random. k may be up to 50, and k = 1 is exact.

    Examples
    --------
    >>> noise = rlm.Ensemble(N=3, T=100, eps_d=np.inf, eps_s=np.inf).draw(rng=1)
    >>> round(rlm.block_entropy(noise, 10, rng=1)[0], 6), round(float(np.log(100)), 6)
    (4.60517, 4.60517)
    """
    require_stored(grammar, "block_entropy")
    k, n_blocks = checks.count("k", k, high=50), checks.count("n_blocks", n_blocks, 2, 10**6)
    require_finite_mean(grammar, "the entropy of blocks needs one")
    if k == 1:
        return surface_entropy(grammar, max_length=None), 0.0
    blocks, sentence = _sampled_blocks(grammar, k, n_blocks, checks.generator(rng))
    anything = log_occurrences(grammar, np.full((1, k), grammar.T))
    values = (anything - log_occurrences(grammar, blocks)) / k
    # Blocks of one sentence are correlated, so the sentence is the unit of the error.
    sums = np.bincount(np.unique(sentence, return_inverse=True)[1], values - values.mean())
    variance = sums @ sums * len(sums) / (len(sums) - 1) if len(sums) > 1 else np.nan
    return float(values.mean()), float(np.sqrt(variance) / len(values))


def _sampled_blocks(
    grammar: Grammar, k: int, n_blocks: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Blocks drawn evenly from those of a long text, and the sentence of each."""
    n_sentences = 4 * n_blocks
    while True:
        text = sample(grammar, n_sentences, max_length=MAX_LENGTH, rng=rng)
        room = np.maximum(text.lengths - k + 1, 0)
        if 4 * np.count_nonzero(room) >= n_blocks or 4 * len(text.words) > _MOST_WORDS:
            break
        n_sentences *= 4
    if not room.any():
        raise ValueError(f"k={k} is more than the length of each of {n_sentences:,} sentences")
    chosen = rng.choice(room.sum(), min(n_blocks, room.sum()), replace=False)
    sentence = np.searchsorted(room.cumsum(), chosen, side="right")
    starts = text.offsets[sentence] + chosen - (room.cumsum() - room)[sentence]
    return text.words[starts[:, None] + np.arange(k)], sentence


def log_occurrences(grammar: Grammar, blocks: np.ndarray) -> np.ndarray:
    """The logarithm of the mean uses in a sentence of each row, of at least two words."""
    rules, (n, k) = Rules(grammar), blocks.shape
    mirror = np.ascontiguousarray(rules.deep.swapaxes(1, 2))
    mirror_corner = np.exp(closure(log(mirror.sum(axis=2))))
    siblings = rule_counts(grammar, None)[0].sum(axis=0)
    found = []
    for part in np.array_split(blocks, min(n, 1 + n * rules.N * (k * k + rules.N) // 2**19)):
        chart = Chart(rules, part.ravel(), np.full(len(part), k))
        # Each word's own scale is common to all terms. Without it, fifty words cannot underflow.
        own = np.pad(rules.word_scale[part].cumsum(axis=1), [(0, 0), (1, 0)])
        i, j = np.triu_indices(k + 1, 1)
        at = k * np.arange(len(part))[:, None] + i, j - i
        inside = np.zeros((len(part), k + 1, k + 1, rules.N))
        inside[:, i, j] = (
            chart.inside[at] * np.exp(chart.scale[at] - own[:, j] + own[:, i])[..., None]
        )
        begins = _begins(rules.deep, rules.corner, inside)
        ends = _begins(mirror, mirror_corner, inside[:, ::-1, ::-1].swapaxes(1, 2))[:, ::-1]
        found.append(log(np.sum(ends @ siblings * begins, axis=(1, 2))) + own[:, -1])
    return np.concatenate(found)


def _begins(deep: np.ndarray, corner: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """[block, j - 1, a]: the chance that the words under a begin with the block's from j > 0 on."""
    n, k, N = len(inside), inside.shape[1] - 1, len(deep)
    begins = np.empty((n, k, N))
    begins[:, -1] = inside[:, k - 1, k] @ corner.T
    for j in range(k - 2, 0, -1):
        pairs = inside[:, j, j + 1 : k].swapaxes(1, 2) @ begins[:, j + 1 :]
        begins[:, j] = pairs.reshape(n, -1) @ deep.reshape(N, -1).T @ corner.T
    return begins[:, 1:]
