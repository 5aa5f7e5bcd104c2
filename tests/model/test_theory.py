"""The dashed curves of the figures, and the comparison of a power law with its rivals."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp, ndtri_exp, softmax
from scipy.stats import entropy, norm

import rlmlib as rlm
from rlmlib import tails, theory


@pytest.mark.parametrize("eps", [0.25, 1, 4])
def test_eq_11_is_the_entropy_of_hot_rows(eps):
    rows = softmax(np.random.default_rng(0).normal(0, (2 * eps) ** -0.5, (20, 50_000)), axis=1)
    lost = np.log(50_000) - entropy(rows, axis=1).mean()
    predicted = np.log(50_000) - theory.replica_symmetric_entropy(50_000, eps)
    assert lost == pytest.approx(predicted, rel=0.02)


def huge_rows(x, log_K):
    """Rows of e^log_K weights: the 2,000 heaviest one by one, and the others as a density."""
    ranks = np.random.default_rng(0).exponential(size=(300, 2000)).cumsum(axis=1)
    top = -ndtri_exp(np.log(ranks) - log_K)
    z, step = np.linspace(0, top[:, -1].min(), 4000, retstep=True)
    logs = (log_K / (2 * x)) ** 0.5 * np.hstack([top, np.tile(z, (300, 1))])
    counts = np.concatenate([np.zeros(2000), log_K + norm.logpdf(z) + np.log(step)])
    logs -= logsumexp(logs + counts, axis=1, keepdims=True)
    H = -(np.exp(logs + counts) * logs).sum(axis=1)
    return H.mean() / log_K, logsumexp(2 * logs + counts, axis=1)


@pytest.mark.parametrize("x", [0.01, 0.1, 0.4, 0.7, 2])
def test_the_limits_are_those_of_very_long_rows(x):
    H, log_Y = huge_rows(x, log_K=2000)
    assert theory.limit_entropy(x) == pytest.approx(H, abs=0.005)
    assert theory.limit_coincidence(x) == pytest.approx(np.exp(log_Y).mean(), abs=0.045)
    assert theory.limit_decay(x) == pytest.approx(-log_Y.mean() / 2000, abs=0.005)


def test_a_strong_staggered_field_leaves_a_third_of_the_words():
    field = rlm.bias.staggered(99, h=3000, eps_s=100)
    grammar = rlm.Ensemble(5, 99, 1, 100, bias=field).draw(0)
    assert rlm.exact.surface_entropy(grammar) == pytest.approx(np.log(33), abs=0.01)


def vuong(degrees, low, high):
    """A power law against a lognormal that is rounded to whole numbers, from the definitions."""
    d = np.arange(low, high + 1)
    seen = degrees[(degrees >= low) & (degrees <= high)] - low

    def power(gamma):
        return log_softmax(-gamma * np.log(d))

    def lognormal(mu, sigma):
        above = norm.logsf(np.log([d - 0.5, d + 0.5]), mu, abs(sigma))
        return log_softmax(above[0] + np.log1p(-np.exp(above[1] - above[0])))

    def fitted(law, start):
        return law(*minimize(lambda v: -law(*v)[seen].sum(), start, method="Nelder-Mead").x)[seen]

    gain = fitted(power, [2.0]) - fitted(lognormal, [2.0, 1.0])
    return gain.sum() / gain.std() / len(gain) ** 0.5


@pytest.mark.parametrize("high", [None, 40])
def test_a_lognormal_is_told_from_a_power_law(high):
    rng = np.random.default_rng(3)
    lognormal, power = rng.lognormal(2, 0.8, 2000).round().astype(int), rng.zipf(2.3, 20_000)
    found = tails.rivals(lognormal, 5, high)["lognormal"]
    assert found == pytest.approx(vuong(lognormal, 5, high or 30_000), rel=0.02) and found < -2
    assert tails.rivals(power, 5, high)["lognormal"] > -2


@pytest.mark.parametrize("gamma, high", [(-1, 20), (0, 50), (0.6, 50), (1, 9000), (3.5, 50)])
def test_an_exact_power_law_never_loses(gamma, high):
    d = np.arange(5.0, high + 1)
    for seed in range(3):
        degrees = np.random.default_rng(seed).choice(d, 2000, p=d**-gamma / sum(d**-gamma))
        found = tails.rivals(degrees, 5, high)
        assert min(found.values()) > -2 and found["lognormal"] <= 0


def test_rivals_need_two_different_degrees():
    assert np.isnan(list(tails.rivals([1, 7, 7]).values())).all()
