import numpy as np
import pandas as pd
import pytest

from rlmlib import scaling, sweep


def curves(factor):
    table = pd.DataFrame(
        [(N, x) for N in [10, 20, 40, 80] for x in np.geomspace(1e-4, 10, 41)], columns=["N", "x"]
    )
    noise = np.random.default_rng(1).normal(0, 0.005, len(table))
    return table.assign(y=1 / (1 + 1 / (table.x * factor(table.N))) + noise, y_error=0.005)


def test_a_collapse_finds_its_exponent_and_rejects_the_wrong_form():
    table, window = curves(lambda N: np.log(N) ** 2), (0.1, 0.9)
    fit = scaling.fit_collapse(table, "x", "y", np.log, window=window)
    assert abs(fit.exponent - 2) < 3 * fit.error < 0.1 and 0.5 < fit.quality < 2
    assert scaling.collapse_quality(table, "x", "y", lambda N: N**1.61, window=window) > 100
    assert scaling.fit_collapse(
        curves(lambda N: N**1.61), "x", "y", np.asarray, window=window
    ).exponent == pytest.approx(1.61, abs=0.02)


def test_one_curve_has_no_collapse():
    assert np.isnan(scaling.fit_collapse(curves(np.log).query("N == 10"), "x", "y", np.log)).all()


def test_crossing():
    curve = curves(lambda N: N).query("N == 10")
    value, error = scaling.crossing(curve, "x", "y", 0.5)
    assert abs(value - 0.1) < 3 * error < 0.01
    assert np.isnan(scaling.crossing(curve, "x", "y", 2)).all()


def test_a_bootstrap_of_the_mean_agrees_with_the_standard_error():
    runs = pd.DataFrame({"N": [1, 2] * 200, "y": np.random.default_rng(1).normal(size=400)})
    plain, resampled = scaling.average(runs, "N"), scaling.bootstrap(runs, ["N"], ["y"], np.mean)
    assert plain.y_error.tolist() == pytest.approx([200**-0.5] * 2, rel=0.2)
    pd.testing.assert_frame_equal(plain, resampled, rtol=0.2)


def test_one_grammar_gives_no_error():
    runs = pd.DataFrame({"N": [1], "grammar": [0], "y": [0.1]})
    assert np.isnan(scaling.bootstrap(runs, ["N"], ["y"], np.mean).y_error).all()
    value, error = scaling.jackknife(runs, lambda rows: rows.y.mean())
    assert value == 0.1 and np.isnan(error)


def test_the_jackknife_of_means_is_their_standard_error():
    y = np.random.default_rng(1).normal(size=24)
    runs = pd.DataFrame({"N": np.repeat([1, 2], 12), "grammar": [*range(12)] * 2, "y": y})
    values, errors = scaling.jackknife(runs, lambda rows: rows.groupby("N").y.mean())
    pd.testing.assert_series_equal(values, runs.groupby("N").y.mean())
    pd.testing.assert_series_equal(errors, runs.groupby("N").y.sem())


def test_exact_curves_give_the_exponent_but_no_error():
    table = curves(np.log).assign(y=lambda t: 1 / (1 + 1 / (t.x * np.log(t.N))), y_error=0.0)
    fit = scaling.fit_collapse(table, "x", "y", np.log)
    assert fit.exponent == pytest.approx(1, abs=0.01) and np.isnan(fit[1:]).all()
    assert np.isnan(scaling.collapse_quality(table, "x", "y", np.log))
    partly = table.assign(y_error=np.where(table.y < 0.01, 0, 0.005))
    assert scaling.fit_collapse(partly, "x", "y", np.log).exponent == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    "table",
    [
        curves(lambda N: np.log(N) ** 2).assign(y=0.5),
        curves(lambda N: np.log(N) ** 2).assign(y_error=np.nan),
        curves(lambda N: np.log(N) ** 8),
    ],
    ids=["flat", "unknown errors", "out of bounds"],
)
def test_curves_that_fix_no_exponent_give_none(table):
    assert np.isnan(scaling.fit_collapse(table, "x", "y", np.log, window=(0.1, 0.9))).all()


def test_a_unanimous_share_still_has_an_error_and_a_large_one_has_the_binomial():
    assert scaling.share([True, True, np.nan]) == pytest.approx((1, (3 / 80) ** 0.5))
    assert scaling.share([1, 0, 0, 0] * 2500) == pytest.approx((0.25, 0.00433), rel=1e-3)
    assert np.isnan(scaling.share([True])[1])
    with pytest.raises(ValueError, match="votes"):
        scaling.share([2])


def test_the_time_to_a_part_is_its_first_passage():
    assert scaling.time_to(0.5, [0, 2, 4, 6], [0, 1, 0, 1]) == 1
    assert scaling.time_to(0.5, [3, 4], [0.7, 1]) == 3
    assert np.isnan(scaling.time_to(0.5, [0, 1], [0, 0.4]))
    with pytest.raises(ValueError, match="same length"):
        scaling.time_to(0.5, [0, 1], [0])


def test_array_scalars_and_votes_are_averaged():
    def measure(x, rng):
        return {"y": np.array(rng.random()), "yes": rng.random() < 2}  # As JAX returns them.

    table = scaling.average(sweep(measure, {"x": [1]}, 3), "x")
    assert list(table) == ["x", "y", "y_error", "yes", "yes_error"] and table.yes[0] == 1
