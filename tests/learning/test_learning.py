import tracemalloc
from collections import Counter, defaultdict, deque
from dataclasses import replace

import numpy as np
import pytest
from helpers import (
    ALPHA,
    all_derivations,
    corpus_of,
    derivations,
    pvalue,
    rules_of,
    small_grammar,
    trees_of,
)
from scipy.signal import convolve2d
from scipy.special import gammaln, xlogy

import rlmlib as rlm
from rlmlib import exact, learning
from rlmlib.learning.phrases import Phrases


def finite_differences(function, grammar, step=1e-5):
    slopes = []
    for which, logs in enumerate([grammar.log_M, grammar.log_O]):
        slopes.append(np.zeros(logs.shape))
        for index in np.ndindex(logs.shape):
            for sign in [1, -1]:
                moved = [grammar.log_M.copy(), grammar.log_O.copy()]
                moved[which][index] += sign * step
                slopes[-1][index] += (
                    sign * function(rlm.Grammar.from_log_weights(*moved, grammar.p)) / (2 * step)
                )
    return slopes


def test_the_gradient_for_sentences_equals_finite_differences():
    grammar, text = (
        small_grammar([0.3, 0.6, 0.8], N=3),
        corpus_of("w0 w1 w1 w0 w0", "w1", "w1 ? w0"),
    )
    numeric = finite_differences(lambda g: rlm.log_probability(g, text).sum(), grammar)
    for ours, theirs in zip(
        learning.gradient(grammar, rlm.expected_counts(grammar, text)), numeric
    ):
        assert ours == pytest.approx(theirs, abs=1e-7)


def test_the_flow_follows_the_likelihood_conditioned_on_the_cut_off():
    grammar, text = small_grammar([0.3, 0.6]), corpus_of("w0 w1 w1", "w1", "w1 w0")
    numeric = finite_differences(lambda g: -learning.loss(g, text, 3), grammar)
    *_, (moved, _) = learning.gradient_flow(grammar, text, 1, rate=1e-6, max_length=3)
    change = (moved.log_M - grammar.log_M) / 1e-6
    assert change - change.mean(axis=(1, 2), keepdims=True) == pytest.approx(numeric[0], abs=1e-6)


@pytest.mark.parametrize("rho", [[[9, 0], [3, 5], [0, 7]], [[9, 2], [0, 0], [1, 7]]])
def test_the_saddle_point_has_the_right_gradient_and_the_observed_counts(rho):
    grammar = small_grammar(N=3)
    saddle = rlm.saddle_point(grammar, rho, 5)
    numeric = finite_differences(
        lambda g: rlm.saddle_point(g, rho, 5).log_likelihood, grammar, 1e-4
    )
    for ours, theirs in zip(learning.gradient(grammar, saddle.counts), numeric):
        assert ours == pytest.approx(theirs, abs=1e-4)
    assert 5 * exact.rule_counts(saddle.shifted, None)[1] == pytest.approx(np.array(rho), abs=1e-3)


def test_the_field_reproduces_eq_26():
    grammar, rho = small_grammar(), np.array([[4, 1], [2, 3]])
    saddle, (deep, surface), Z = (
        rlm.saddle_point(grammar, rho, 4),
        grammar.rule_probabilities(),
        np.zeros(2),
    )
    for _ in range(5000):
        Z = (surface * np.exp(saddle.field)).sum(axis=1) + deep @ Z @ Z
    assert saddle.log_likelihood == pytest.approx(4 * np.log(Z[0]) - np.sum(saddle.field * rho))


def test_the_saddle_point_bounds_every_enumerated_likelihood():
    grammar, chances = small_grammar(), defaultdict(float)
    for tree, weight in all_derivations(grammar, 4).items():
        chances[tuple(sorted(rules_of(tree)[1]))] += weight
    for pairs, chance in chances.items():
        if chance > 0:
            rho = [[Counter(pairs)[a, B] for B in range(2)] for a in range(2)]
            assert rlm.saddle_point(grammar, rho, 1).log_likelihood >= np.log(chance) - 1e-6


def exact_log_likelihood(grammar, rho, m):
    """Two symbols: the generating function of tag counts, expanded term by term."""
    (n0, n1), deep = rho.sum(axis=1), grammar.rule_probabilities()[0]

    def times(x, y):
        return convolve2d(x, y)[: n0 + 1, : n1 + 1]

    leaves = np.zeros((2, n0 + 1, n1 + 1))
    leaves[0, 1, 0] = leaves[1, 0, 1] = grammar.p
    Z = leaves
    for _ in range(n0 + n1):
        Z = leaves + np.tensordot(deep, [[times(x, y) for y in Z] for x in Z])
    text = Z[0]
    for _ in range(m - 1):
        text = times(text, Z[0])
    words = (
        gammaln(rho.sum(axis=1) + 1).sum() - gammaln(rho + 1).sum() + xlogy(rho, grammar.O).sum()
    )
    return np.log(text[n0, n1]) + words


def test_the_saddle_point_approaches_the_exact_likelihood_per_word():
    grammar, rho = small_grammar(), np.array([[2, 1], [1, 1]])
    gaps = [
        (
            rlm.saddle_point(grammar, k * rho, 2 * k).log_likelihood
            - exact_log_likelihood(grammar, k * rho, 2 * k)
        )
        / (5 * k)
        for k in [1, 2, 4, 12]
    ]
    assert gaps == sorted(gaps, reverse=True) and 0 < gaps[-1] < gaps[0] / 4


@pytest.mark.parametrize("eps", [0.03, 0.001])
def test_the_saddle_point_converges_at_the_papers_sizes(eps):
    teacher = rlm.Ensemble(40, 1000, eps, eps).draw(1)
    rho = rlm.tag_counts(rlm.sample(teacher, 200, rng=2))
    for grammar in [teacher, rlm.Ensemble(40, 1000, 50, 50).draw(3)]:
        assert rlm.saddle_point(grammar, rho, 200).residual < 1e-6


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="cannot produce"):
        rlm.saddle_point(small_grammar(), [[0, 0], [3, 0]], 3)  # One-word sentences have tag 0.
    with pytest.raises(ValueError, match="rho"):
        rlm.saddle_point(small_grammar(), [[1, 1]], 1)


@pytest.mark.parametrize("pseudocount", [0, 0.5])
@pytest.mark.parametrize("max_length", [None, 5])
@pytest.mark.parametrize("p", [0.5, [0.3, 0.5, 0.7]])
def test_em_never_lowers_its_objective(p, max_length, pseudocount):
    text = rlm.sample(rlm.Ensemble(3, 5, 0.05, 0.05, 0.55).draw(1), 150, max_length=5, rng=2)
    history = list(
        learning.em(
            small_grammar(p, N=3, T=5), text, 25, pseudocount=pseudocount, max_length=max_length
        )
    )
    objectives, last = np.array([value for _, value in history]), history[-1][0]
    assert np.diff(objectives).min() > -1e-9 and objectives[-1] > objectives[0] + 20
    prior = xlogy(pseudocount, last.M).sum() + xlogy(pseudocount, last.O).sum()
    assert objectives[-1] == pytest.approx(
        prior - learning.loss(last, text, max_length) * len(text.words)
    )


def test_only_a_learner_that_knows_the_cut_off_recovers_p():
    text = rlm.sample(small_grammar(0.55), 20_000, max_length=4, rng=1)
    (*_, (aware, _)), (*_, (naive, _)) = (
        learning.em(small_grammar(0.8), text, 25, max_length=L) for L in [4, None]
    )
    assert aware.p == pytest.approx(0.55, abs=0.04) and naive.p > 0.7


@pytest.mark.parametrize("learner", [learning.em, learning.gradient_flow])
def test_given_deep_rules_stay(learner):
    student = small_grammar()
    *_, (last, _) = learner(student, corpus_of("w0 w0 w0", "w0 w1"), 3, keep_deep=True)
    assert last.M == pytest.approx(student.M) and not np.allclose(last.O, student.O)


def test_the_papers_learner_learns_the_lexicon():
    rho = np.array([[300, 100], [50, 150]])
    *_, (student, _) = learning.from_tags(small_grammar(), rho, 200, 150, rate=5)
    assert student.O == pytest.approx(np.array([[0.75, 0.25], [0.25, 0.75]]), abs=1e-3)


def test_most_students_come_within_one_percent_of_their_teacher():
    def excess(seed):
        teacher = rlm.Ensemble(3, 12, 0.03, 0.03, 0.6).draw(seed)
        heard, held_out = (rlm.sample(teacher, 4000, max_length=7, rng=[seed, i]) for i in range(2))
        *_, (student, _) = learning.em(
            rlm.Ensemble(6, 12, 50, 50, 0.6).draw(seed), heard, 80, max_length=7
        )
        return learning.loss(student, held_out, 7) / learning.loss(teacher, held_out, 7) - 1

    assert np.median([excess(seed) for seed in range(5)]) < 0.01


def test_a_text_longer_than_its_cut_off_is_refused():
    with pytest.raises(ValueError, match="max_length=2"):
        learning.em(small_grammar(), corpus_of("w0 w0 w0"), max_length=2)


@pytest.mark.parametrize("beta", [0, 1, 1.7])
def test_the_literal_ensemble_equals_its_enumeration(beta):
    grammar = replace(rlm.Ensemble(2, 2, 0.5, 0.5).draw(1), p=[0.3, 0.6])
    deep = (1 - grammar.p)[:, None, None] * np.exp(beta * grammar.log_M)
    weights = derivations(deep, grammar.p[:, None] * np.exp(beta * grammar.log_O), [3])
    assert rlm.literal.log_partition(grammar, 3, beta) == pytest.approx(
        np.log(sum(weights.values()))
    )
    trees = trees_of(rlm.literal.sample(grammar, 30_000, 3, beta, rng=2))
    assert pvalue(trees, weights) > ALPHA
    assert pvalue(trees, derivations(*grammar.rule_probabilities(), [3])) < ALPHA


def test_the_literal_ensemble_stays_finite_when_very_cold():
    grammar = rlm.Ensemble(4, 5, 1e-6, 1e-6).draw(1)
    assert np.isfinite(rlm.literal.log_partition(grammar, 200, 3))
    assert set(rlm.literal.sample(grammar, 3, 200, 3, rng=1).lengths) == {200}


@pytest.mark.parametrize("N, T", [(50, 5), (3, 40_000)])
@pytest.mark.parametrize("learner", ["em", "gradient_flow", "from_tags"])
def test_the_memory_guard_allows_for_what_a_learner_uses(learner, N, T, monkeypatch):
    def learn():
        student = rlm.Ensemble(N, T, 1, 1).draw(1)
        if learner == "from_tags":
            steps = learning.from_tags(student, np.ones((N, T)), 1, 2)
        else:
            steps = getattr(learning, learner)(student, corpus_of("w0 w1"), 2, max_length=9)
        deque(steps, maxlen=0)

    learn()
    tracemalloc.start()
    learn()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    monkeypatch.setattr(rlm._helpers.checks, "MEMORY", peak)
    with pytest.raises(ValueError, match=f"Learning with N={N}"):
        learn()
    monkeypatch.setattr(rlm._helpers.checks, "MEMORY", 1.6 * peak)
    learn()


@pytest.mark.parametrize("eps", [1, 0.02, 1e-5])
@pytest.mark.parametrize("p", [0.6, [0.3, 0.5, 0.7]])
def test_sharing_phrases_gives_the_counts_of_the_chart(p, eps):
    grammar = replace(rlm.Ensemble(3, 4, eps, eps).draw(1), p=p)
    text = corpus_of("w3", "w1 w0 w1 w0 w1", "w1 w0", "w3", "w0 w1", "w1 ? w0", "w1 w0", "w0 " * 9)
    ours, theirs = Phrases(grammar, text).counts(grammar), rlm.expected_counts(grammar, text)
    assert np.isfinite(theirs.log_likelihood)
    for shared, charted in zip(ours, theirs):
        assert shared == pytest.approx(charted, rel=1e-10)


@pytest.mark.parametrize("length", [1, 30])
def test_a_learner_hears_the_shortest_sentences_and_long_ones(length):
    student, text = small_grammar(), corpus_of("w0 " * length, "w1")
    [(_, likelihood)] = learning.gradient_flow(student, text, 0)
    assert likelihood == pytest.approx(rlm.log_probability(student, text).sum())
