"""Finite-size scaling on planted curves, whose critical point and exponents are known."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import rlmlib as rlm
from rlmlib import plot, scaling

POINT, EXPONENT, SIZES = -0.2, 0.75, [8, 16, 32, 64]


def planted(seed, shape=None, b=0.0, sizes=SIZES, span=(-0.5, 0.1), noise=0.01):
    """With `span=None`, each size has its own grid."""
    rng, rows = np.random.default_rng(seed), []
    for L in sizes:
        own = POINT + (np.linspace(-2, 2, 9) + rng.uniform(-0.2, 0.2)) * L**-EXPONENT
        x = own if span is None else np.linspace(*span, 17)
        z = shape(x, L) if shape else (x - POINT) * L**EXPONENT
        y = L**-b * ((1 + np.tanh(z)) / 2 + rng.normal(0, noise, len(x)))
        rows.append(pd.DataFrame({"L": L, "x": x, "y": y, "y_error": noise * L**-b}))
    return pd.concat(rows)


def fit(table, **options):
    return scaling.fit_critical(table, "x", "y", size="L", **{"n_resamples": 20} | options)


@pytest.mark.parametrize("span", [(-0.5, 0.1), None], ids=["one grid", "a grid each"])
@pytest.mark.parametrize("b", [0, 0.25])
def test_it_finds_what_was_planted_with_no_guess(b, span):
    found = fit(planted(1, b=b, span=span), rescale_y=bool(b))
    assert abs(found.point - POINT) < 4 * found.point_error < 0.02
    assert abs(found.exponent - EXPONENT) < 4 * found.exponent_error < 0.2
    assert abs(found.y_exponent - b) <= 4 * found.y_exponent_error < 0.2
    assert 0.4 < found.quality < 2 and not found.message


def test_the_size_may_enter_by_its_logarithm_and_x_may_have_any_unit():
    table = planted(2).assign(L=lambda t: np.exp(t.L / 4), x=lambda t: 1000 + 1e-3 * t.x)
    found = fit(table, base=np.log)
    assert abs(found.point - 1000 - 1e-3 * POINT) < 4 * found.point_error < 2e-5
    assert found.exponent == pytest.approx(EXPONENT, abs=0.06)


def misses(understated, n):
    """How many of n 95% intervals miss the point, and how many the exponent."""
    tables = [planted(seed, span=None, sizes=SIZES[1:]) for seed in range(n)]
    fits = [fit(table, n_resamples=12) for table in tables]
    off = [
        [(f.point - POINT) / f.point_error, (f.exponent - EXPONENT) / f.exponent_error]
        for f in fits
    ]
    return [(np.abs(off) * factor > 2.2).sum(axis=0) for factor in [1, understated]]


def test_intervals_cover_as_often_as_they_claim_and_errors_a_third_as_large_do_not():
    # 2.2 is Student's 95% for 12 redraws. Of 40 right intervals, over 6 miss one time in 300.
    right, too_narrow = misses(3, 40)
    assert right.max() <= 6 < too_narrow.min()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "shape",
    [lambda x, L: 8 * (x - POINT), lambda x, L: 8 * (x - POINT) + 0.2 * np.log(L / 20)],
    ids=["the same at every size", "drifting"],
)
def test_a_crossover_that_does_not_sharpen_is_no_transition(shape, seed):
    with pytest.warns(UserWarning, match="no transition"):
        found = fit(planted(seed, shape))
    assert np.isnan(found.point) and "no transition" in repr(found)
    with pytest.raises(ValueError, match="nothing to collapse"):
        plot.collapse(planted(seed, shape), found)


def test_the_fit_without_the_smallest_size_shows_its_correction():
    found = fit(planted(3, lambda x, L: (x - POINT - 0.04 * (L == 8)) * L**EXPONENT))
    others = found.without_smallest
    assert found.quality > 3 > others.quality and abs(others.point - POINT) < 4 * others.point_error
    assert f"Without the smallest: point {others.point:.3f}" in repr(found)[:-1]


def test_a_point_outside_the_measured_range_is_not_given():
    with pytest.warns(UserWarning, match="measured range. If there is one, x is below -0.18"):
        assert np.isnan(fit(planted(4, span=(-0.18, 0.1), noise=0.002)).point)


def test_a_point_that_sticks_to_the_last_x_is_not_given():
    rows = rlm.read_table(rlm.data_path("large_N_rows.csv")).query("0.06 < x < 0.26 and N <= 80")
    with pytest.warns(UserWarning, match="x is above 0.25"):
        found = scaling.fit_critical(rows, "x", "H", base=np.log, rescale_y=True, n_resamples=20)
    assert np.isnan(found.point)


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda t: t[t.L < 20], "three values of L.*has 2"),
        (lambda t: t.assign(x=t.x + t.L), "do not overlap"),
        (lambda t: t.drop(columns="y_error"), "no column 'y_error'"),
        (lambda t: t.assign(y_error=0.0), "y_error is 0"),
        (lambda t: pd.concat([t, t]), "several rows"),
    ],
)
def test_a_table_that_cannot_be_fitted_says_why(change, message):
    with pytest.raises(ValueError, match=message):
        fit(change(planted(5)))


def test_the_plot_rescales_both_axes():
    table = planted(6, b=0.25, noise=1e-3, span=None)
    before, after = plot.collapse(table, fit(table, rescale_y=True))
    for measured, rescaled, L in zip(before.containers, after.containers, SIZES, strict=True):
        assert measured[0].get_ydata() == pytest.approx(table.y[table.L == L])
        x, y = np.array(rescaled[0].get_data(), float)
        assert y == pytest.approx((1 + np.tanh(x)) / 2, abs=0.02)
    plt.close("all")


def test_curves_on_one_grid_are_compared_only_where_they_overlap():
    rows = [(L, x) for L in SIZES for x in np.geomspace(0.01, 0.3, 15)]
    table = pd.DataFrame(rows, columns=["N", "x"]).assign(y_error=0.002)
    table["y"] = 1 / (1 + table.x * table.N) + np.random.default_rng(0).normal(0, 0.002, len(rows))
    for signed in [table, table.assign(x=-table.x)]:
        assert 0.5 < scaling.collapse_quality(signed, "x", "y", lambda N: N) < 2
        assert scaling.fit_collapse(signed, "x", "y", np.asarray)[0] == pytest.approx(1, abs=0.02)


def test_pulling_peaks_apart_until_only_their_flat_tails_meet_does_not_win():
    rows = [(L, x) for L in [8, 16] for x in np.geomspace(0.01, 100, 41)]
    table = pd.DataFrame(rows, columns=["N", "x"]).assign(y_error=0.01)
    table["y"] = np.exp(-2 * np.log(table.x * table.N / 10) ** 2) * np.where(table.N > 8, 1, 0.8)
    assert np.isnan(scaling.collapse_quality(table, "x", "y", lambda N: N**11))
    found = scaling.fit_collapse(table, "x", "y", np.asarray, bounds=(-3, 13))
    assert found.exponent == pytest.approx(1, abs=0.1) and found.quality > 5
