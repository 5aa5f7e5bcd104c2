"""Model texts of known temperatures, and the few numbers by which a text is compared with them."""

import numpy as np

from .._helpers.compiled import kernel, new_state, uniform
from ..bias import power_law
from ..corpus import Corpus
from ..ensemble import Ensemble
from ..lazy import label_trees
from ..theory import spread

# Each is drawn evenly in its logarithm.
RANGES = {"x_d": (0.001, 10.0), "x_s": (0.003, 10.0), "T": (30.0, 100_000.0), "N": (5.0, 1000.0)}
_MOST_WEIGHTS = 500_000  # A biased lexicon has to be written out, so N T is limited.


def simulate(
    sizes: tuple[float, float], n_words: int, n_texts: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each text, the logarithms of x_d, x_s, T and N, then its Zipf bias; and its `summary`."""
    rng = np.random.default_rng(0)
    low, high = np.log(list((RANGES | {"N": sizes}).values())).T
    truths = rng.uniform(low, high, (n_texts, len(RANGES)))
    biased = (truths[:, 2:].sum(axis=1) < np.log(_MOST_WEIGHTS)) & (rng.random(n_texts) < 0.7)
    alphas, summaries = biased * rng.uniform(0.5, 1.5, n_texts), []
    for (x_d, x_s, T, N), alpha in zip(np.exp(truths), alphas):
        grammar = Ensemble(round(N), round(T), x_d / np.log(N), x_s / np.log(T)).draw_lazy(rng)
        # Given its length, a sentence does not depend on p. So any law of lengths will do, and we
        # take a family wide enough for both people and the model.
        extra, evenness = np.exp(rng.uniform(np.log([0.08, 0.1]), np.log([20, 8])))
        lengths = 1 + rng.negative_binomial(evenness, evenness / (evenness + extra), n_words)
        offsets = np.unique(np.append(0, lengths.cumsum()).clip(max=n_words))
        state = new_state(rng)
        shapes = _tree_shapes(np.diff(offsets), state)
        nodes, words = np.empty(len(shapes), np.int32), np.empty(n_words, np.int64)
        label_trees(grammar, offsets, shapes, state, nodes, words)
        if alpha:
            words = biased_words(nodes[~shapes], grammar.T, grammar.eps_s, alpha, rng)
        joined = np.ones(n_words, bool)
        joined[offsets[1:] - 1] = False
        summaries.append(_summary(words, joined))
    return np.column_stack([truths, alphas]), np.array(summaries)


def biased_words(
    tags: np.ndarray, T: int, eps_s: float, alpha: float, rng: np.random.Generator
) -> np.ndarray:
    """A word under each tag, from a new lexicon with the field `bias.power_law(T, alpha)`."""
    used, rows = np.unique(tags, return_inverse=True)
    logs = spread(eps_s) * rng.standard_normal((len(used), T), np.float32)
    logs += power_law(T, alpha)
    sums = np.exp((logs - logs.max(axis=1, keepdims=True)).clip(-50)).cumsum(dtype=float)
    ends = np.append(0, sums[T - 1 :: T])
    return np.searchsorted(sums, rng.uniform(ends[rows], ends[rows + 1]), "right") % T


def summary(corpus: Corpus) -> np.ndarray:
    """Two numbers on lengths, five on word frequencies, and three on pairs of words."""
    return _summary(corpus.words, np.diff(corpus.stretches(), append=-1) == 0)


def _summary(words: np.ndarray, joined: np.ndarray) -> np.ndarray:
    """`joined` says whether each word has another after it."""
    _, words, counts = np.unique(words, return_inverse=True, return_counts=True)
    n, V, starts = len(words), len(counts), np.flatnonzero(joined)
    first, second = words[starts], words[starts + 1]
    alone = ~joined & ~np.roll(joined, 1)
    shares = counts / n

    def agreeing(a: np.ndarray, b: np.ndarray) -> float:
        """In how many ways two of the pairs (a, b) can be drawn alike."""
        k = np.unique(a * V + b, return_counts=True)[1]
        return float(k @ (k - 1))

    couples = max(len(starts) * (len(starts) - 1), 1)
    left, right, either = (agreeing(x, 0 * x) for x in [first, second, np.append(first, second)])
    same, by_chance = agreeing(first, second), left * right / couples
    unordered = agreeing(np.minimum(first, second), np.maximum(first, second))
    # The small constants keep the logarithms finite, and tame counts that are nearly zero.
    return np.log(
        [
            (len(starts) + 1) / (n - len(starts)),  # length of sentences
            (alone.sum() + 5) / (n - alone.sum() + 5),  # words that stand alone
            V / (n + 5 - V),  # vocabulary
            (np.sum(counts == 1) + 1) / (np.sum(counts > 1) + 1),  # words used once
            1.01 * np.log(V) + shares @ np.log(shares) + 0.01,  # entropy missing
            V * (counts @ (counts - 1) + 1) / n**2,  # coincidences of words
            counts.max() ** 2 / (counts @ counts),  # the commonest word
            (same + 4) / (by_chance + 4),  # coincidences of pairs, over chance
            (same + 4) / (unordered - same + 4),  # pairs alike, over pairs reversed
            (2 * (left + right) + 20) / (either + 20),  # how first words differ from second ones
        ]
    )


@kernel
def _tree_shapes(lengths: np.ndarray, state: np.ndarray) -> np.ndarray:
    """For each length, one of its binary trees in preorder, all equally likely."""
    size = node = 0
    for length in lengths:
        size += 2 * length - 1
    shapes = np.empty(size, np.bool_)
    for length in lengths:
        due = 1
        for left in range(2 * length - 1, 0, -1):
            # The ballot numbers count the ways to finish `due` trees with `left` nodes.
            forks = (left - due) // 2
            shapes[node] = uniform(state) * due * (left - 1) < forks * (due + 1)
            due += 2 * shapes[node] - 1
            node += 1
    return shapes
