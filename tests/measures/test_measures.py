from collections import Counter

import networkx as nx
import numpy as np
import pytest
from helpers import corpus_of, small_grammar, texts, trees_of
from hypothesis import given, strategies as st
from scipy.stats import entropy, kurtosis

import rlmlib as rlm


def grams(sentences, k):
    found = (tuple(s[i : i + k]) for s in sentences for i in range(len(s) - k + 1))
    return Counter(gram for gram in found if None not in gram)


@given(texts, st.booleans())
def test_graphs_equal_networkx(sentences, directed):
    corpus = rlm.Corpus.from_sentences(sentences)
    graph = (nx.DiGraph if directed else nx.Graph)(
        [(a, b) for a, b in grams(sentences, 2) if a != b]
    )
    assert nx.utils.graphs_equal(rlm.to_networkx(corpus, directed), graph)
    expected = nx.average_clustering(graph) if graph else 0
    assert rlm.clustering(corpus, directed) == pytest.approx(expected, abs=1e-12)
    views = (
        {"in": graph.in_degree, "out": graph.out_degree}
        if directed
        else {"undirected": graph.degree}
    )
    for direction, view in views.items():
        assert sorted(rlm.degrees(corpus, direction)) == sorted(d for _, d in view)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("T, eps_s", [(1000, 0.03), (10**9, 0.002)])
def test_clustering_of_sampled_text_equals_networkx(directed, T, eps_s):
    text = rlm.sample(rlm.Ensemble(10, T, 0.03, eps_s).draw_lazy(1), 200, rng=2)
    expected = nx.average_clustering(rlm.to_networkx(text, directed))
    assert rlm.clustering(text, directed) == pytest.approx(expected, abs=1e-12) and expected > 0.01


@given(texts, st.integers(1, 4))
def test_block_entropy_counts_no_gram_across_a_break(sentences, k):
    corpus, counts = rlm.Corpus.from_sentences(sentences), grams(sentences, k)
    if counts:
        assert rlm.surface_entropy(corpus, k) == pytest.approx(entropy(list(counts.values())) / k)
    else:
        with pytest.raises(ValueError, match="k="):
            rlm.surface_entropy(corpus, k)


def test_long_grams_of_a_huge_vocabulary_do_not_overflow():
    text = rlm.sample(rlm.Ensemble(3, 10**9, 0.01, 1e-4).draw_lazy(1), 200, rng=2)
    counts = list(grams(text.sentences(), 6).values())
    assert rlm.surface_entropy(text, 6) == pytest.approx(entropy(counts) / 6)


def test_deep_entropy_reads_symbols_in_leftmost_order():
    forest = rlm.sample(small_grammar(N=3), 200, rng=1)
    counts = grams([nodes for nodes, _, _ in trees_of(forest)], 3)
    assert rlm.deep_entropy(forest, 3) == pytest.approx(entropy(list(counts.values())) / 3)
    with pytest.raises(ValueError, match="needs a forest"):
        rlm.deep_entropy(corpus_of("a b"))


def test_small_cases_by_hand():
    text = corpus_of("a x b", "c x d", "a ? d")
    assert rlm.mutual_information(text, 2) == pytest.approx(np.log(2))
    assert rlm.rank_frequency(text) * 8 == pytest.approx([2, 2, 2, 1, 1])
    assert rlm.word_coincidence(text) == pytest.approx(3 / (9 + 6 + 6))


def test_binder_is_the_pooled_kurtosis_with_unseen_words_counted():
    forests = [rlm.sample(small_grammar(N=5, T=60, seed=i), 20, rng=i) for i in range(4)]
    words = [np.bincount(f.words, minlength=60) / len(f.words) for f in forests]
    symbols = [np.bincount(f.nodes, minlength=5)[1:] / len(f.nodes) for f in forests]
    assert rlm.binder(map(rlm.word_moments, forests)) == pytest.approx(-kurtosis(words, None) / 3)
    assert rlm.binder(map(rlm.symbol_moments, forests)) == pytest.approx(
        -kurtosis(symbols, None) / 3
    )
    assert np.isnan(rlm.binder(rlm.moments([0.25] * 4)))


def test_coincidences_reach_what_a_plug_in_count_cannot():
    grammar, rng = rlm.Ensemble(4, 20_000, 1, 1).draw(1), np.random.default_rng(2)
    texts = [rlm.sample(grammar, 60, rng=rng) for _ in range(1500)]
    words = np.sum(rlm.exact.word_distribution(grammar) ** 2)
    rows = np.mean(np.sum(grammar.O**2, axis=1))
    estimates = [(rlm.word_coincidence(t), rlm.row_coincidence(t, surface=True)) for t in texts]
    errors = np.std(estimates, axis=0) / len(texts) ** 0.5
    assert (abs(np.mean(estimates, axis=0) - [words, rows]) < 4 * errors).all()
    assert (errors < 0.025 * np.array([words, rows])).all()
    assert np.mean([np.sum(rlm.rank_frequency(t) ** 2) for t in texts]) > 10 * words


def test_distinct_rules():
    forest = rlm.sample(small_grammar(N=6, T=9), 20, rng=1)
    assert rlm.distinct_rules(forest) == len(set(map(tuple, forest.rules)))
    assert rlm.distinct_rules(forest, surface=True) == len(set(zip(forest.tags, forest.words)))


def test_the_degree_exponent_is_recovered_and_rivals_are_told_apart():
    rng = np.random.default_rng(1)
    power, geometric = rng.zipf(2.3, 100_000), rng.geometric(0.1, 5000)
    assert rlm.tails.exponent(power) == pytest.approx(2.3, abs=0.06)
    assert rlm.tails.exponent(power, 2, 30) == pytest.approx(2.3, abs=0.04)
    assert (
        rlm.tails.rivals(power)["exponential"] > 2 > -2 > rlm.tails.rivals(geometric)["exponential"]
    )
    assert np.isnan(rlm.tails.exponent([1, 2, 7]))
    assert rlm.tails.histogram([[1, 1, 2, 4], [1, 2]]).P.tolist() == [0.5, 0.375, 0.125]


def test_order_agreement_counts_distinct_sentences_and_never_spans_a_break():
    reference = corpus_of("a b", "a b", "b a", "b a c", "c d", "d c", "d ? c", "e")
    # b a wins 2 to 1, a c wins, c d ties, and x is unknown.
    assert rlm.order_agreement(corpus_of("b a c d x"), reference) == 3 / 4
    assert rlm.order_agreement(corpus_of("a b", "a b", "a b", "b a", "a ? b"), reference) == 1 / 2
    assert rlm.order_agreement(corpus_of("c a"), reference) == 0
    assert np.isnan(rlm.order_agreement(corpus_of("a", "b ? a"), reference))


def test_order_agreement_sees_a_cold_grammar_and_not_its_shuffled_text():
    grammar = rlm.Ensemble(10, 50, 0.002, 0.01, p=0.55).draw(1)
    text, reference = (rlm.sample(grammar, 4000, max_length=30, rng=seed) for seed in [1, 2])
    text = text.select(text.lengths > 5)
    mixed = rlm.shuffle(text, within_sentences=True, rng=3)
    assert rlm.order_agreement(text, reference) > 0.55
    assert rlm.order_agreement(mixed, reference) == pytest.approx(0.5, abs=0.025)
