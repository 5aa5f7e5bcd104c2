import pickle
from dataclasses import replace

import numpy as np
import pytest
from helpers import ALPHA, small_grammar
from scipy.stats import entropy, kstest

import rlmlib as rlm

GOOD = {"N": 3, "T": 4, "eps_d": 1, "eps_s": 1}


def test_log_weights_are_normal_with_the_variance_of_eq_5():
    grammar = rlm.Ensemble(20, 300, 0.02, 3).draw(1)
    deep, surface = grammar.log_M.ravel() + np.log(400), grammar.log_O.ravel() + np.log(300)
    assert kstest(deep * 0.04**0.5, "norm").pvalue > ALPHA
    assert kstest(surface * 6**0.5, "norm").pvalue > ALPHA
    assert kstest(deep * 0.02**0.5, "norm").pvalue < ALPHA
    assert rlm.theory.heterogeneity(grammar) == pytest.approx((25, 1 / 6), rel=0.08)


def test_raw_weights_outlive_underflow_but_not_a_change_of_rules():
    grammar = rlm.Ensemble(4, 5, 1e-6, 1e-6).draw(1)
    assert (grammar.M == 0).any() and np.isfinite(grammar.log_M).all()
    changed = replace(pickle.loads(pickle.dumps(grammar)), O=np.full((4, 5), 0.2))
    assert np.array_equal(changed.log_M, grammar.log_M)
    assert np.allclose(changed.log_O, np.log(0.2))


def test_a_grammar_does_not_share_the_callers_arrays():
    M, O = np.full((2, 2, 2), 0.25), np.full((2, 2), 0.5)
    grammar = rlm.Grammar(M, O)
    O[0] = 1, 0
    assert grammar.O[0, 0] == 0.5
    with pytest.raises(ValueError, match="read-only"):
        grammar.O[0, 0] = 1


def test_bias_shifts_the_same_draw():
    field = rlm.bias.zipfian(4, h=2, eps_s=0.5)
    assert field == pytest.approx([4, 2, 4 / 3, 1])
    plain, biased = rlm.Ensemble(**GOOD).draw(3), rlm.Ensemble(**GOOD, bias=field).draw(3)
    assert np.allclose(biased.log_O - plain.log_O, field)


def test_the_other_fields():
    assert rlm.bias.staggered(9, 1, 1) == pytest.approx(np.repeat([1, 1 / 3, 1 / 9], 3))
    zipf = rlm.Ensemble(1, 3, 1, np.inf, bias=rlm.bias.power_law(3)).draw()
    assert zipf.O[0] == pytest.approx([6 / 11, 3 / 11, 2 / 11])
    assert rlm.bias.effective_temperature(0.5, [1, -1]) == pytest.approx(0.25)
    assert rlm.bias.effective_temperature(np.inf, rlm.bias.zipfian(3, 1, np.inf)) == np.inf


@pytest.mark.parametrize("eps", [0.01, 0.2, 5])
def test_matching_temperature_inverts_the_mean_row_entropy(eps):
    rows = rlm.Ensemble(100, 40, np.inf, eps).draw(2).O
    found = rlm.theory.matching_temperature(40, entropy(rows, axis=1).mean())
    assert found == pytest.approx(eps, rel=0.4)


@pytest.mark.parametrize(
    "name, value",
    [("N", 0), ("N", 2.5), ("N", True), ("T", "7"), ("T", 10**9 + 1), ("eps_d", 0), ("eps_s", -1)]
    + [("eps_s", np.nan), ("p", 1.1), ("p", np.nan), ("bias", [1, 2]), ("bias", [np.nan] * 4)],
)
def test_a_bad_ensemble_names_its_argument(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        rlm.Ensemble(**GOOD | {name: value})


@pytest.mark.parametrize(
    "name, value",
    [("M", np.ones((2, 2))), ("M", np.ones((2, 2, 2))), ("M", np.zeros((2, 2, 2))), ("O", "x")]
    + [("O", [[1.5, -0.5]] * 2), ("O", [[1.0]]), ("p", [0.5] * 3), ("p", -0.1)]
    + [("vocabulary", ["a", "a"]), ("vocabulary", ["a"]), ("symbols", [1, 2])],
)
def test_a_bad_grammar_names_its_argument(name, value):
    with pytest.raises(ValueError, match=rf"^{name}\b"):
        replace(small_grammar(), **{name: value})


def test_a_grammar_too_large_for_memory_is_refused():
    with pytest.raises(ValueError, match="N=100000.*draw_lazy"):
        rlm.Ensemble(10**5, 10, 1, 1).draw()


def test_default_names_behave_like_a_list():
    names = rlm.Ensemble(1, 10**9, 1, 1).draw_lazy().vocabulary
    assert (names[-1], names[1:3], names.index("w7")) == ("w999999999", ("w1", "w2"), 7)
    assert not any(name in names for name in ["w07", "7", "w1000000000", "w-1", 3])


def test_an_ensemble_at_a_point_of_the_phase_diagram():
    ensemble = rlm.Ensemble.at(10, 100, x_d=0.5, x_s=2, p=0.6)
    assert repr(ensemble) == repr(rlm.Ensemble(10, 100, 0.5 / np.log(10), 2 / np.log(100), 0.6))
    with pytest.raises(ValueError, match="x_s"):
        rlm.Ensemble.at(10, 100, 1, -1)
    with pytest.raises(ValueError, match="N must"):
        rlm.Ensemble.at(1, 100, 1, 1)


@pytest.mark.parametrize("bits", [np.random.PCG64, np.random.MT19937])
def test_a_large_grammar_takes_numpys_own_normals(bits):
    ours, plain = (np.random.Generator(bits(1)) for _ in range(2))
    grammar = rlm.Ensemble(60, 100, 0.5, 0.125).draw(ours)
    assert np.array_equal(grammar.log_M, plain.normal(-2 * np.log(60), 1, (60, 60, 60)))
    assert np.array_equal(grammar.log_O, plain.normal(-np.log(100), 2, (60, 100)))
    assert ours.random() == plain.random()
