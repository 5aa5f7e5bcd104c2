import numpy as np
import pytest
from helpers import all_derivations, rules_of, small_grammar
from scipy.stats import entropy

import rlmlib as rlm
from rlmlib import exact


@pytest.mark.parametrize("p", [0.3, 0.6, [0.2, 0.7], [0, 0.5]])
def test_every_exact_value_equals_the_enumeration(p):
    grammar, L = small_grammar(p), 4
    trees = all_derivations(grammar, L)
    total = sum(trees.values())
    deep, surface, lengths = np.zeros((2, 2, 2)), np.zeros((2, 2)), np.zeros(L + 1)
    for tree, weight in trees.items():
        lengths[len(tree[2])] += weight
        for counts, rules in zip([deep, surface], rules_of(tree)):
            for rule in rules:
                counts[rule] += weight / total
    f, g = deep / deep.sum(), surface / surface.sum()
    parents, tags, words = f.sum(axis=(1, 2)), g.sum(axis=1), g.sum(axis=0)
    visits = deep.sum(axis=(1, 2)) + surface.sum(axis=1)
    expected = {
        exact.length_probabilities: lengths,
        exact.length_distribution: lengths / total,
        exact.mean_length: surface.sum(),
        exact.symbol_distribution: visits / visits.sum(),
        exact.tag_distribution: tags,
        exact.word_distribution: words,
        exact.surface_entropy: entropy(words),
        exact.word_given_tag_entropy: entropy(g.ravel()) - entropy(tags),
        exact.tag_given_word_entropy: entropy(g.ravel()) - entropy(words),
        exact.rule_entropy: (entropy(f.ravel()) - entropy(parents)) / 2,
        exact.surface_order: np.sum((2 * g - tags[:, None]) ** 2),
        exact.deep_order: np.sum((4 * f - parents[:, None, None]) ** 2),
    }
    for function, value in expected.items():
        assert function(grammar, max_length=L) == pytest.approx(value, abs=1e-12), function.__name__
    for ours, theirs in zip(exact.rule_counts(grammar, L), [deep, surface]):
        assert ours == pytest.approx(theirs, abs=1e-12)


def test_mean_lengths_at_the_default_p():
    assert exact.mean_length(small_grammar(0.51)) == pytest.approx(16.11, abs=0.005)
    assert exact.mean_length(small_grammar(0.51), None) == pytest.approx(25.5)


def test_the_three_methods_agree():
    def words(p, max_length):
        return exact.word_distribution(small_grammar(p, N=4, T=5), max_length)

    assert words(0.51, 1000) == pytest.approx(words([0.51] * 4, 1000), abs=1e-12)
    assert words([0.6, 0.9, 0.7, 0.8], None) == pytest.approx(words([0.6, 0.9, 0.7, 0.8], 400))


@pytest.mark.parametrize(
    "name",
    ["surface_entropy", "word_given_tag_entropy", "tag_given_word_entropy", "rule_entropy"]
    + ["surface_order", "deep_order"],
)
def test_sampled_measures_converge_to_the_exact_ones(name):
    grammar = small_grammar(0.6, N=3, T=4)
    sampled = getattr(rlm, name)(rlm.sample(grammar, 200_000, max_length=20, rng=1))
    assert sampled == pytest.approx(getattr(exact, name)(grammar, max_length=20), rel=0.02)


def test_endless_grammars_are_errors():
    with pytest.raises(ValueError, match="no finite mean"):
        exact.mean_length(small_grammar(0.5), None)
    with pytest.raises(ValueError, match="never finishes"):
        exact.word_distribution(small_grammar(0))


def test_the_symbols_follow_from_the_children_alone():
    grammar = rlm.Ensemble(6, 2, 0.01, 1, p=0.45).draw(1)
    children = (grammar.M.sum(axis=1) + grammar.M.sum(axis=2)) * np.arange(1, 7)[:, None]
    by_lengths = rlm.Grammar(grammar.M, grammar.O, grammar.p_by_symbol)  # Takes another method.
    found = rlm.exact.symbols_from_children(children, 0.45, 200)
    assert found == pytest.approx(rlm.exact.symbol_distribution(by_lengths, 200), rel=1e-10)
    for wrong in [[], [[1, 2]], [[0]], [[np.nan]], [[np.inf]], [[2, -1], [1, 1]]]:
        with pytest.raises(ValueError, match="children must"):
            rlm.exact.symbols_from_children(wrong)
