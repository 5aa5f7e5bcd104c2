"""Where a grammar or a text lies on the phase diagram."""

import math
import warnings
from functools import lru_cache

import numpy as np
import scipy  # Its slower parts load when they are first used.

from .. import theory
from .._helpers import checks
from .._helpers.checks import Seed
from ..corpus import Corpus
from ..exact.values import rows_in_use
from ..kinds import MaxLength
from ..sparse import AnyGrammar, require_rules
from .controls import subsample
from .simulated import RANGES, simulate, summary

_ENDS = ["", "_low", "_high"]


def place(
    subject: AnyGrammar | Corpus,
    *,
    max_length: MaxLength | None = "auto",
    N: int | None = None,
    n_words: int | None = None,
    n_texts: int | None = None,
    rng: Seed = None,
) -> dict[str, float]:
    """Where a grammar or a text lies on the phase diagram.

    The result has the deep temperature `x_d` = eps_d log N and the surface one `x_s` = eps_s log T,
    for N hidden symbols and T words. Each estimate comes with a 90% interval, under keys such as
    `x_d_low` and `x_d_high`.

    A grammar gets the temperatures whose rows have, on average, the entropy of the rows that it
    uses. A row is one symbol's rules of one kind. The grammar may be stored, or sparse with N up to
    31,000.

    A text is compared with model texts in ten numbers: two on the lengths of sentences, five on
    word frequencies, and three on how often adjacent pairs recur and keep their order. It gets the
    parameters of the nearest ones, so it also has the keys `T`, `N` and `alpha`. That is the
    exponent of a bias towards Zipf's law, from 0.5 to 1.5 in about half of the model texts (all
    with N T below 500,000), and 0 in the rest.

    The model texts are spread evenly in the logarithms of x_d (0.001 to 10), x_s (0.003 to 10), T
    (30 to 100,000) and N (5 to 1,000), so an interval that fills such a range says that the text
    cannot tell. The key `fit` is the share of model texts that are further from the others than
    this one is. Below 0.01 the model does not speak like this anywhere, and the intervals mean
    little.

    Parameters
    ----------
    max_length
        For a grammar: its rules are weighted by their use in sentences of up to this many words.
        The default is that of `sample`.
    N
        For a text: the number of hidden symbols, if it is known.
    n_words, rng
        A longer text is cut to this many words, by default 1,000, with `subsample`. At least 200
        are needed.
    n_texts
        The number of model texts, by default 10,000. They take about two seconds a thousand, and
        are kept for later texts of the same size.

    Examples
    --------
    >>> grammar = rlm.Ensemble(N=20, T=500, eps_d=0.1, eps_s=0.05).draw(rng=1)
    >>> {name: round(value, 2) for name, value in rlm.place(grammar).items() if "x_d" in name}
    {'x_d': 0.26, 'x_d_low': 0.23, 'x_d_high': 0.31}
    """
    if isinstance(subject, Corpus):
        _warn_unused("a text", max_length=max_length != "auto")
        n_words = 1000 if n_words is None else n_words
        return _place_text(subject, N, n_words, 10_000 if n_texts is None else n_texts, rng)
    require_rules(subject, "place takes a corpus, or else it")
    given = {"N": N, "n_words": n_words, "n_texts": n_texts, "rng": rng}
    _warn_unused("a grammar", **{name: value is not None for name, value in given.items()})
    if subject.N**2 > 10**9:
        raise ValueError(f"place takes a grammar of up to 31,622 symbols, not {subject.N:,}")
    return _place_grammar(subject, max_length)


def _warn_unused(kind: str, **given: bool) -> None:
    if unused := [name for name in given if given[name]]:
        warnings.warn(f"place does not use {' or '.join(unused)} for {kind}", stacklevel=3)


def _place_grammar(grammar: AnyGrammar, max_length: MaxLength | None) -> dict[str, float]:
    N, T = grammar.N, grammar.T
    found: dict[str, float] = {}
    for name, size, K, (uses, entropies) in zip(
        ["x_d", "x_s"], [N, T], [N * N, T], rows_in_use(grammar, max_length)
    ):
        x = np.full(3, np.nan)  # One symbol or one word leaves nothing to choose.
        if size > 1 and uses.any():
            shares = uses / uses.sum()
            mean = shares @ entropies
            reach = 1.645 * theory.entropy_scatter(K, mean) * math.sqrt(shares @ shares)
            x = theory.matching_temperature(K, [mean, mean - reach, mean + reach]) * math.log(size)
        found |= {name + end: float(value) for end, value in zip(_ENDS, x)}
    return found


def _place_text(
    text: Corpus, N: int | None, n_words: int, n_texts: int, rng: Seed
) -> dict[str, float]:
    """Approximate Bayesian computation, with a linear correction among the nearest model texts."""
    n_words = min(checks.count("n_words", n_words, 200, 10**5), len(text.words))
    if n_words < 200:
        raise ValueError(f"place needs a text of at least 200 words, and this one has {n_words}")
    sizes = RANGES["N"] if N is None else (checks.count("N", N, 2, 10**9),) * 2
    n_texts = checks.count("n_texts", n_texts, 300, 10**6)
    truths, scale, tree, isolation = _atlas(sizes, n_words, n_texts)
    here = summary(subsample(text, n_words, rng=rng)) / scale
    k = round(3 * math.sqrt(n_texts))
    distances, nearest = tree.query(here, k)
    offsets, values = tree.data[nearest] - here, truths[nearest]
    centred = offsets - offsets.mean(axis=0)
    slopes = np.linalg.solve(
        centred.T @ centred + 0.002 * k * np.eye(len(here)), centred.T @ values
    )
    moved = (values - offsets @ slopes).clip(truths.min(axis=0), truths.max(axis=0))
    *logs, alpha = np.quantile(moved, [0.5, 0.05, 0.95], axis=0).T
    quantiles = zip([*RANGES, "alpha"], [*np.exp(logs), alpha])
    found = {name + end: float(x) for name, row in quantiles for end, x in zip(_ENDS, row)}
    return found | {"fit": float(np.mean(isolation > distances[:5].mean()))}


@lru_cache(maxsize=8)
def _atlas(
    sizes: tuple[float, float], n_words: int, n_texts: int
) -> tuple[np.ndarray, np.ndarray, "scipy.spatial.KDTree", np.ndarray]:
    """The model texts, ready to search, and how far some of them are from their five nearest."""
    truths, summaries = simulate(sizes, n_words, n_texts)
    scale = summaries.std(axis=0)
    tree = scipy.spatial.KDTree(summaries / scale)
    return truths, scale, tree, tree.query(tree.data[:2000], 6)[0][:, 1:].mean(axis=1)
