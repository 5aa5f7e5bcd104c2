from dataclasses import replace

import nltk
import numpy as np
import pytest
from helpers import (
    ALPHA,
    all_derivations,
    finite_grammar,
    pvalue,
    rules_of,
    small_grammar,
    trees_of,
)
from hypothesis import given, strategies as st

import rlmlib as rlm


@pytest.mark.parametrize("p", [0.4, [0.2, 0.7]])
def test_whole_derivations_follow_the_enumeration(p):
    grammar = small_grammar(p)
    trees = trees_of(rlm.sample(grammar, 60_000, max_length=3, rng=1))
    assert pvalue(trees, all_derivations(grammar, 3)) > ALPHA
    mirrored = replace(grammar, M=grammar.M.swapaxes(1, 2))
    assert pvalue(trees, all_derivations(mirrored, 3)) < ALPHA


def test_short_texts_which_use_no_alias_table_follow_it_too():
    grammar, rng = small_grammar(0.3, N=7, T=40), np.random.default_rng(2)
    texts = (rlm.sample(grammar, 15, max_length=2, rng=rng) for _ in range(3000))
    trees = [tree for text in texts for tree in trees_of(text)]
    assert pvalue(trees, all_derivations(grammar, 2)) > ALPHA
    assert pvalue(trees, all_derivations(replace(grammar, p=0.4), 2)) < ALPHA


temperatures = st.sampled_from([1e-6, 1e-3, 0.1, 10, np.inf])


@given(
    st.integers(1, 9),
    st.integers(1, 70),
    temperatures,
    temperatures,
    st.integers(1, 40),
    st.booleans(),
    st.integers(0, 99),
)
def test_invariants(N, T, eps_d, eps_s, max_length, lazy, seed):
    ensemble = rlm.Ensemble(N, T, eps_d, eps_s)
    grammar = ensemble.draw_lazy(seed) if lazy else ensemble.draw(seed)
    forest = rlm.sample(grammar, 30, max_length=max_length, rng=seed)
    stored = grammar.to_stored() if lazy else grammar
    assert len(forest) == 30 and forest.lengths.max() <= max_length
    assert not forest.nodes[forest.node_offsets[:-1]].any()
    deep, surface = (sum(kind, []) for kind in zip(*map(rules_of, trees_of(forest))))
    assert deep == list(map(tuple, forest.rules)) and surface == list(
        zip(forest.tags, forest.words)
    )
    assert all(stored.M[rule] > 0 for rule in deep) and all(stored.O[rule] > 0 for rule in surface)
    assert 0 <= rlm.surface_entropy(forest) <= np.log(T) + 1e-12
    assert rlm.exact.word_distribution(stored, max_length).sum() == pytest.approx(1)
    assert np.isfinite(rlm.log_probability(stored, forest)).all()
    assert trees_of(rlm.sample(grammar, 30, max_length=max_length, rng=seed)) == trees_of(forest)


def test_a_long_text_survives_the_growth_of_its_buffers():
    forest = rlm.sample(small_grammar(0.51), 150_000, rng=3)
    assert forest.lengths.mean() == pytest.approx(
        16.11, abs=4 * forest.lengths.std() / 150_000**0.5
    )
    balance = np.where(forest.shapes, 1, -1).cumsum()
    assert np.array_equal(balance[forest.node_offsets[1:] - 1], -np.arange(1, 150_001))
    assert forest.nodes.max() == 1 and not forest.nodes[forest.node_offsets[:-1]].any()


def test_trees_print_as_nltk_reads_them():
    forest = rlm.sample(small_grammar(), 30, rng=4)
    for i, sentence in enumerate(forest.sentences()):
        tree = nltk.Tree.fromstring(repr(forest.tree(i)))
        assert tree.leaves() == sentence
        assert tuple(node.label() for node in tree.subtrees()) == forest.tree(i).labels


@pytest.mark.parametrize("p, max_length", [(0, 1), (0, 1000), (1e-9, 10**6)])
def test_a_grammar_that_cannot_finish_is_an_error(p, max_length):
    with pytest.raises(ValueError, match="almost never.*max_length"):
        rlm.sample(small_grammar(p), 100, max_length=max_length, rng=0)


@pytest.mark.parametrize("name, value", [("n_sentences", -1), ("max_length", 0), ("rng", -1)])
def test_bad_arguments_are_named(name, value):
    with pytest.raises(ValueError, match=name):
        rlm.sample(small_grammar(), **{"n_sentences": 1, name: value})


# From an independent program: 400 grammars of 200 sentences at T = 1000 and eps_d = 0.03. The
# (mean, standard error) of H_s / log T, H_s|d / log T, clustering, and clustering when shuffled.
REFERENCE = {
    (10, 1): [(0.9666, 0.0005), (0.9638, 0.0001), (0.0090, 0.0001), (0.0089, 0.0001)],
    (10, 0.1): [(0.8495, 0.0011), (0.6685, 0.0012), (0.114, 0.002), (0.116, 0.002)],
    (10, 0.01): [(0.4616, 0.0019), (0.1566, 0.0018), (0.732, 0.003), (0.735, 0.003)],
    (40, 1): [(0.9715, 0.0005), (0.9639, 0.0001), (0.0083, 0.0001), (0.0083, 0.0001)],
    (40, 0.1): [(0.9200, 0.0006), (0.6661, 0.0006), (0.0317, 0.0006), (0.0330, 0.0006)],
    (40, 0.01): [(0.6476, 0.0008), (0.1520, 0.0009), (0.484, 0.004), (0.512, 0.004)],
}


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("N, eps_s", REFERENCE)
def test_the_reference_table(N, eps_s, lazy):
    def measure(rng):
        ensemble = rlm.Ensemble(N, 1000, 0.03, eps_s)
        grammar = ensemble.draw_lazy(rng) if lazy else ensemble.draw(rng)
        text = rlm.sample(grammar, 200, rng=rng)
        if lazy:
            rows = np.array([grammar.row_statistics(a, surface=True).entropy for a in range(10)])
            conditional = rows.mean()  # Rows are independent of how often they are used.
        else:
            conditional = -(grammar.O * np.log(grammar.O)).sum(axis=1)[text.tags].mean()
        entropies = np.array([rlm.surface_entropy(text), conditional]) / np.log(1000)
        return *entropies, rlm.clustering(text), rlm.clustering(rlm.shuffle(text, rng=rng))

    values = np.array([measure(rng) for rng in np.random.default_rng(5).spawn(300)])
    means, errors = np.transpose(REFERENCE[N, eps_s])
    combined = np.hypot(errors, values.std(axis=0) / 300**0.5)
    assert (abs(values.mean(axis=0) - means) < 4 * combined).all()


@pytest.mark.parametrize("kind", ["stored", "one p", "sparse", "lazy"])
def test_sentences_of_one_length_follow_the_conditioned_law(kind):
    lazy = rlm.Ensemble(2, 2, 0.5, 0.5, p=0.6).draw_lazy(1)
    stored = lazy.to_stored() if kind in ["lazy", "one p"] else small_grammar(p=[0.4, 0.9])
    grammar = {"sparse": stored.to_sparse(), "lazy": lazy}.get(kind, stored)
    drawn = trees_of(rlm.sample(grammar, 10_000, length=3, rng=1))
    mirrored = rlm.Grammar(stored.M.swapaxes(1, 2), stored.O, stored.p)
    for truth, passes in [(stored, True), (mirrored, False)]:
        law = {tree: w for tree, w in all_derivations(truth, 3).items() if len(tree[2]) == 3}
        assert (pvalue(drawn, law) > ALPHA) == passes


def test_a_length_may_be_very_rare_but_not_impossible():
    rare = small_grammar(p=0.9999)
    for kind in [lambda grammar: grammar, rlm.Grammar.to_sparse]:
        assert rlm.sample(kind(rare), 2, length=200, rng=1).lengths.tolist() == [200, 200]
        with pytest.raises(ValueError, match="no sentence of length=5"):
            rlm.sample(kind(finite_grammar()), 1, length=5)


@pytest.mark.parametrize("p, max_length", [(0.51, 1000), (0.3, 7), (0.5, 1), (1.0, 3)])
def test_skipping_long_sentences_changes_no_draw(p, max_length):
    one_p = rlm.Ensemble(21, 70, 0.1, 0.1, p).draw(1)
    never_skipped = rlm.Grammar(one_p.M, one_p.O, one_p.p_by_symbol)
    a, b = (rlm.sample(g, 250, max_length=max_length, rng=2) for g in [one_p, never_skipped])
    assert np.array_equal(a.words, b.words) and np.array_equal(a.nodes, b.nodes)
