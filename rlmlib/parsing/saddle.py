"""The likelihood of word-and-tag counts at the saddle point of Eq. 26.

The field lambda is eliminated in favour of y_a = log Z_a, the shifted partition function below
symbol a. With n_a words tagged a, and s_a the share of Z_a that comes from branching, we minimise

    m y_0 - sum_a n_a (y_a + log(1 - s_a)),     s_a = (1 - p_a) sum_bc M_abc exp(y_b + y_c - y_a).

This is convex, and its logarithms keep Newton's steps where Z is finite.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from .._helpers import checks
from ..grammar import Grammar, log, require_stored
from ..names import by_name
from .inside import Counts
from .stored import rules

# A symbol that tags no word has no logarithm to hold it back. It gets one, of a weight that fades.
_BARRIERS = [1, 1e-2, 1e-4, 1e-6]


@dataclass(frozen=True, eq=False)
class SaddlePoint:
    """The result of `saddle_point`, which describes its fields."""

    log_likelihood: float
    residual: float
    shifted: Grammar = field(repr=False)
    counts: Counts = field(repr=False)
    field: np.ndarray = field(repr=False)


def saddle_point(grammar: Grammar, rho: ArrayLike, n_sentences: int) -> SaddlePoint:
    """The paper's approximate likelihood of a text, from counts of its words and their tags.

    It evaluates Eq. 26 for a text of `n_sentences` sentences, in which word B stands `rho[a, B]`
    times under symbol a, as `tag_counts` gives. The result has these fields:

    - `log_likelihood`: an upper bound on the exact value of Eq. 17, in nats.
    - `residual`: the largest imbalance left in the saddle-point equations, per word.
    - `field`: the real field lambda[a, B] of Eq. 25, which is -inf where the count is zero.
    - `shifted`: the grammar with that field, normalised again. Its mean counts are the observed
      ones.
    - `counts`: the rule counts of that grammar, which `learning.gradient` turns into Eqs. 27-28.
    """
    require_stored(grammar, "saddle_point")
    rho = by_name("rho", rho, grammar.symbols, grammar.vocabulary)
    rho, m = checks.array("rho", rho), checks.count("n_sentences", n_sentences)
    if rho.shape != grammar.O.shape or not (np.isfinite(rho) & (rho >= 0)).all():
        raise ValueError(f"rho must hold counts of at least 0, in shape {grammar.O.shape}")
    if rho.sum() < m:
        raise ValueError(f"rho counts {rho.sum():g} words, fewer than n_sentences={m}")
    log_surface = np.where(rho > 0, rules.log_surface(grammar), 0)
    if np.isinf(log_surface).any():
        raise ValueError("rho counts a word under a tag that cannot yield it in this grammar")
    n, y, log_deep = rho.sum(axis=1), np.full(grammar.N, -1.0), rules.log_deep(grammar)
    for barrier in _BARRIERS if (n == 0).any() else [0]:
        weights = np.where(n > 0, n, barrier)
        y, residual = _minimise(log_deep, m, n, weights, y)
    if not residual < 1e-6:
        raise ValueError("No saddle point: this grammar cannot produce the tag counts in rho")
    W = _branching(log_deep, y)
    s = W.sum(axis=(1, 2))
    tagged = rho / np.where(n > 0, n, 1)[:, None]
    mu = y + np.log1p(-s)
    value = float(m * y[0] - n @ mu - xlogy(rho, tagged).sum() + np.vdot(rho, log_surface))
    branches = s > 1e-300
    shifted = Grammar(
        np.where(branches[:, None, None], W / np.where(branches, s, 1)[:, None, None], grammar.M),
        np.where(n[:, None] > 0, tagged, grammar.O),
        np.where(n > 0, 1 - s, ~branches),
        grammar.vocabulary,
        grammar.symbols,
    )
    counts = Counts(value, (weights / (1 - s))[:, None, None] * W, rho)
    lam = mu[:, None] + log(tagged) - log_surface
    return SaddlePoint(value, residual, shifted, counts, lam)


def _branching(log_deep: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The shifted probabilities of the rules a -> b c, capped well above the feasible 1."""
    return np.exp(np.minimum(log_deep + y[:, None] + y - y[:, None, None], 1))


def _minimise(
    log_deep: np.ndarray, m: int, n: np.ndarray, weights: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, float]:
    """Damped Newton steps from a feasible y."""
    linear = m * (np.arange(len(n)) == 0) - n

    def objective(y: np.ndarray) -> float:
        s = _branching(log_deep, y).sum(axis=(1, 2))
        return linear @ y - weights @ np.log1p(-s) if s.max() < 1 else np.inf

    for _ in range(500):
        W = _branching(log_deep, y)
        s, children = W.sum(axis=(1, 2)), W.sum(axis=1) + W.sum(axis=2)
        visits, slopes = weights / (1 - s), children - np.diag(s)
        gradient = linear + visits @ slopes
        residual = float(abs(gradient).max() / n.sum())
        if residual < 1e-11:
            break
        mixed = (visits @ W.reshape(len(n), -1)).reshape(children.shape)
        mixed -= visits[:, None] * children
        hessian = mixed + mixed.T + np.diag(visits @ children + visits * s)
        hessian += slopes.T @ ((visits / (1 - s))[:, None] * slopes)
        hessian += (1e-15 * hessian.max() + 1e-12) * np.eye(len(n))  # Some directions are flat.
        step = -np.linalg.solve(hessian, gradient)
        step *= min(1, 5 / abs(step).max())
        here = objective(y)
        while objective(y + step) > here + gradient @ step / 4 + 1e-13 * abs(here):
            step /= 2
        if abs(step).max() < 1e-14:
            break
        y = y + step
    return y, residual
