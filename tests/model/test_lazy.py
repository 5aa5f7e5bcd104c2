import pickle
import tracemalloc
from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from helpers import ALPHA, all_derivations, pvalue, trees_of
from scipy.special import entr
from scipy.stats import entropy, ks_2samp, kstest, pearsonr

import rlmlib as rlm
from rlmlib import lazy


@pytest.mark.parametrize(
    "N, T, eps, max_length", [(2, 2, 0.5, 3), (3, 1, 2, 3), (9, 2, 0.1, 2), (1, 700, 0.3, 1)]
)
def test_lazy_samples_follow_their_stored_twin(N, T, eps, max_length):
    grammar = rlm.Ensemble(N, T, eps, eps, p=0.4).draw_lazy(1)
    trees = trees_of(rlm.sample(grammar, 60_000, max_length=max_length, rng=2))
    assert pvalue(trees, all_derivations(grammar.to_stored(), max_length)) > ALPHA
    assert pvalue(trees, all_derivations(replace(grammar, key=7).to_stored(), max_length)) < ALPHA


def row_features(grammar):
    M, logs = grammar.M, grammar.log_M
    return {
        "one weight": logs[0, 1, 0],
        "largest": logs[0].max(),
        "smallest": logs[0].min(),
        "entropy": entr(M[0]).sum(),
        "left children": np.sum(M[0].sum(axis=1) ** 2),
        "right children": np.sum(M[0].sum(axis=0) ** 2),
        "overlap of two rows": np.sum(M[0] * M[1]),
        "overlap with the transpose": np.sum(M[0] * M[0].T),
        "surface entropy": entr(grammar.O[0]).sum(),
    }


@pytest.mark.parametrize("N, T, eps", [(2, 3, 0.3), (5, 67, 0.03), (11, 200, 0.1)])
def test_lazy_and_stored_ensembles_have_the_same_law(N, T, eps):
    ensemble, seeds = rlm.Ensemble(N, T, eps, eps), range(1200)
    ours = [row_features(ensemble.draw_lazy(seed).to_stored()) for seed in seeds]
    stored = [row_features(ensemble.draw(seed)) for seed in seeds]
    warm = replace(ensemble, eps_d=1.5 * eps)
    warmer = [{"entropy": entr(warm.draw(seed).M[0]).sum()} for seed in seeds]

    def agreement(rows, name):
        return ks_2samp([row[name] for row in ours], [row[name] for row in rows]).pvalue

    assert min(agreement(stored, name) for name in ours[0]) > ALPHA
    assert agreement(warmer, "entropy") < ALPHA


def test_rows_are_independent():
    grammars = [rlm.Ensemble(10**6, 10**6, 0.003, 0.003).draw_lazy(seed) for seed in range(1500)]
    first = [g.row_statistics(0).Y for g in grammars]
    assert pearsonr(first, [g.row_statistics(1).Y for g in grammars]).pvalue > ALPHA
    assert pearsonr(first, [g.row_statistics(0, surface=True).Y for g in grammars]).pvalue > ALPHA
    assert pearsonr(first, [g.row_statistics(0).entropy for g in grammars]).pvalue < ALPHA


@pytest.mark.parametrize("K", [4, 9, 64, 65, 81])
def test_pairs_of_slots_land_uniformly(K):
    keys = np.random.default_rng(1).integers(2**64, size=60_000, dtype=np.uint64)
    pairs = [(lazy._rule_of_slot(key, K, 0), lazy._rule_of_slot(key, K, 1)) for key in keys]
    uniform = dict.fromkeys(permutations(range(K), 2), 1)
    assert pvalue(pairs, uniform) > ALPHA
    assert pvalue([((b - a) % K) for a, b in pairs], dict.fromkeys(range(1, K), 1)) > ALPHA
    assert sorted(lazy._rules_of_slots(keys[0], K)) == list(range(K))


@pytest.mark.parametrize("shape", [1, 3, 2**20, 2**59])
def test_gamma_leaps_have_the_right_law(shape):
    keys = np.random.default_rng(1).integers(2**64, size=20_000, dtype=np.uint64)
    draws = np.array([lazy._gamma(shape, key) for key in keys])
    if shape < 10:
        assert kstest(draws, "gamma", (shape,)).pvalue > ALPHA
    else:
        assert kstest((draws - shape) / shape**0.5, "norm").pvalue > ALPHA


def test_a_rule_keeps_its_weight_whatever_was_drawn_before():
    grammar = rlm.Ensemble(10**9, 10**9, 0.001, 0.001).draw_lazy(4)
    before = trees_of(rlm.sample(grammar, 50, rng=1))
    text = rlm.sample(grammar, 20_000, max_length=2, rng=2)
    assert trees_of(rlm.sample(pickle.loads(pickle.dumps(grammar)), 50, rng=1)) == before
    counts = np.array(list(Counter(map(tuple, text.rules)).values()))
    assert np.sum((counts / counts.sum()) ** 2) == pytest.approx(
        grammar.row_statistics(0).Y, abs=0.03
    )


@pytest.mark.parametrize("eps", [0.02, 0.2, 3])
def test_row_statistics_are_as_good_as_their_stated_errors(eps):
    grammar = rlm.Ensemble(60, 30_000, eps, eps).draw_lazy(1)
    stored = grammar.to_stored()
    for surface, rows in [(False, stored.M.reshape(60, -1)), (True, stored.O)]:
        H, Y, H_error, Y_error = np.transpose(
            [grammar.row_statistics(a, surface=surface) for a in range(60)]
        )
        for scores in [
            (H - entropy(rows, axis=1)) / H_error,
            (Y - np.sum(rows**2, axis=1)) / Y_error,
        ]:
            assert 0.6 < np.sqrt(np.mean(scores**2)) < 1.5


@pytest.mark.parametrize("eps", [1e-6, np.inf])
def test_extreme_rows_are_finite(eps):
    row = rlm.Ensemble(10**9, 1, eps, eps).draw_lazy(1).row_statistics(5)
    assert np.isfinite(row).all()
    assert row.entropy == pytest.approx(np.log(1e18) if eps > 1 else 0, abs=0.1)


# Mean Y from an independent program, to within 0.007, at x = eps_d log N.
Y_TABLE = {
    10: [0.776, 0.607, 0.468, 0.287, 0.144],
    80: [0.751, 0.569, 0.409, 0.204, 0.059],
    10**6: [0.735, 0.534, 0.346, 0.108, 0.003],
}


@pytest.mark.parametrize("N", Y_TABLE)
def test_the_table_of_y(N):
    for x, expected in zip([0.01, 0.03, 0.06, 0.125, 0.25], Y_TABLE[N]):
        ensemble = rlm.Ensemble(N, 1, x / np.log(N), 1)
        Y = [ensemble.draw_lazy(seed).row_statistics(0).Y for seed in range(1500)]
        assert np.mean(Y) == pytest.approx(expected, abs=3 * np.hypot(0.007, np.std(Y) / 1500**0.5))


def test_no_measure_builds_an_array_of_size_n_or_t():
    grammar = rlm.Ensemble(10**9, 10**9, 0.002, 0.002).draw_lazy(1)
    names = """surface_entropy deep_entropy rule_entropy word_given_tag_entropy
    tag_given_word_entropy surface_order deep_order rank_frequency mutual_information
    distinct_rules row_coincidence word_coincidence word_moments symbol_moments
    clustering degrees""".split()

    def measure_all():
        text = rlm.sample(grammar, 200, rng=2)
        assert all(np.isfinite(getattr(rlm, name)(text)).all() for name in names)
        assert repr(text) and rlm.to_networkx(rlm.subsample(rlm.shuffle(text), 100))

    measure_all()  # Compilation is not what we weigh.
    tracemalloc.start()
    measure_all()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_a_lazy_grammar_checks_its_own_arguments():
    with pytest.raises(ValueError, match="^N "):
        replace(rlm.Ensemble(2, 2, 1, 1).draw_lazy(1), N=0)


def test_what_needs_a_stored_grammar_says_so(tmp_path):
    grammar = rlm.Ensemble(10**6, 5, 1, 1).draw_lazy(1)
    text = rlm.sample(grammar, 2, rng=1)
    for call in [
        lambda: rlm.exact.word_distribution(grammar),
        lambda: rlm.log_probability(grammar, text),
        lambda: rlm.write_grammar(grammar, tmp_path / "g.pcfg"),
        lambda: rlm.literal.sample(grammar, 1, 2),
        lambda: rlm.learning.em(grammar, text),
        lambda: rlm.Ensemble(2, 2, 1, 1, bias=[0, 1]).draw_lazy(),
        grammar.to_stored,
    ]:
        with pytest.raises(ValueError, match="stored"):
            call()
    with pytest.raises(AttributeError, match="stored"):
        _ = grammar.M
