import math
import tracemalloc
from dataclasses import replace

import nltk
import numpy as np
import pytest
from helpers import all_derivations, corpus_of, log_catalan, sentence_chances, small_grammar
from scipy.special import log_softmax, logsumexp

import rlmlib as rlm
from rlmlib.grammar import log
from rlmlib.parsing.stored.logchart import LogChart


@pytest.mark.parametrize("p", [0.6, [0.2, 0.7], [0, 1]])
def test_sentence_probabilities_equal_the_enumeration(p):
    grammar = small_grammar(p)
    chances = sentence_chances(grammar, 4)
    corpus = rlm.Corpus.from_sentences([f"w{B}" for B in words] for words in chances)
    assert rlm.log_probability(grammar, corpus) == pytest.approx(
        log(list(chances.values())), abs=1e-9
    )


def test_probabilities_and_best_parses_equal_nltk(tmp_path):
    grammar = small_grammar([0.3, 0.8], T=3)
    rlm.write_grammar(grammar, tmp_path / "g.pcfg")
    theirs = nltk.PCFG.fromstring((tmp_path / "g.pcfg").read_text())
    text = rlm.sample(grammar, 15, max_length=4, rng=1)
    for words, ours in zip(text.sentences(), rlm.log_probability(grammar, text)):
        # The chart parser's own probabilities are stale where edges are shared, so we multiply.
        chance = {(rule.lhs(), rule.rhs()): rule.prob() for rule in theirs.productions()}

        def weight(tree, chance=chance):
            return math.prod(chance[rule.lhs(), rule.rhs()] for rule in tree.productions())

        assert ours == pytest.approx(
            np.log(sum(map(weight, nltk.ChartParser(theirs).parse(words)))), abs=1e-9
        )
        best = nltk.Tree.fromstring(repr(rlm.best_parse(grammar, words)))
        assert weight(best) == pytest.approx(
            next(nltk.ViterbiParser(theirs).parse(words)).prob(), rel=1e-9
        )


def test_six_hundred_words_do_not_underflow():
    grammar, text = rlm.Ensemble(2, 50, np.inf, np.inf).draw(), corpus_of("w1 " * 600)
    expected = log_catalan(599) + 600 * np.log(0.51 / 50) + 599 * np.log(0.49)
    assert rlm.log_probability(grammar, text)[0] == pytest.approx(expected, abs=1e-8)


def test_a_far_likelier_symbol_does_not_drown_the_start_symbol():
    M = np.zeros((2, 2, 2))
    M[0, 0, 0] = M[1, 1, 1] = 1
    grammar, text = rlm.Grammar(M, [[1e-20, 1], [1, 0]], 0.5), corpus_of("w0 " * 40, "w1 " * 40)
    expected = log_catalan(39) + 79 * np.log(0.5) + np.array([40 * np.log(1e-20), 0])
    assert rlm.log_probability(grammar, text) == pytest.approx(expected)
    counts = rlm.expected_counts(grammar, text)
    assert (counts.M[0, 0, 0], *counts.O[0]) == pytest.approx((78, 40, 40))


# At N = 40 and the prime 37 the products come in blocks, and the sentences in several charts.
@pytest.mark.parametrize("N, eps", [(4, 1), (4, 1e-3), (4, 1e-4), (4, 1e-5), (37, 0.1), (40, 0.1)])
def test_the_scaled_chart_equals_the_logarithmic_one(N, eps, monkeypatch):
    monkeypatch.setattr(rlm.parsing.batches, "_BATCH", 2**16)
    grammar = rlm.Ensemble(N, 5, eps, eps).draw(3)
    text = rlm.shuffle(rlm.sample(grammar, 30, max_length=25, rng=1), rng=2)
    deep = log_softmax(grammar.log_M, axis=(1, 2)) + np.log(1 - grammar.p)
    surface = log_softmax(grammar.log_O, axis=1) + np.log(grammar.p)
    charts = [LogChart(deep, surface.T[w]) for w in np.split(text.words, text.offsets[1:-1])]
    assert rlm.log_probability(grammar, text) == pytest.approx(
        [c.log_probability for c in charts], abs=1e-8
    )
    counts = np.zeros_like(deep)
    for chart in charts:
        chart.tags_and_add_rules(counts)
    found = rlm.expected_counts(grammar, text).M
    np.testing.assert_allclose(found, counts, rtol=0, atol=1e-7, equal_nan=False, strict=True)


@pytest.mark.parametrize("eps", [1e-5, 1e-9])
def test_a_word_whose_probability_underflows_keeps_its_log_weight(eps):
    grammar = rlm.Ensemble(3, 1000, eps, eps).draw(1)
    deep = log_softmax(grammar.log_M, axis=(1, 2)) + np.log(1 - grammar.p)
    surface = log_softmax(grammar.log_O, axis=1) + np.log(grammar.p)
    assert (grammar.O[0] == 0).sum() > 400
    assert rlm.log_probability(grammar, corpus_of(*grammar.vocabulary)) == pytest.approx(surface[0])
    B, C = surface.max(axis=0).argsort()[:2]
    pair = deep[0] + surface[:, B, None] + surface[:, C]
    text = corpus_of(f"w{B} w{C}")
    assert rlm.log_probability(grammar, text) == pytest.approx([logsumexp(pair)])
    assert rlm.expected_counts(grammar, text).O.sum() == pytest.approx(2)
    b, c = np.unravel_index(pair.argmax(), pair.shape)
    assert rlm.best_parse(grammar, text.sentences()[0]).labels == ("S0", f"S{b}", f"S{c}")


def test_an_impossible_sentence_gives_minus_infinity_and_no_counts():
    toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    text = corpus_of("sleeps teddy", "teddy sleeps")
    assert rlm.log_probability(toy, text) == pytest.approx([-np.inf, np.log(0.15 * 0.2)])
    assert rlm.expected_counts(toy, text).O.sum() == pytest.approx(2)
    with pytest.raises(ValueError, match="cannot produce"):
        rlm.best_parse(toy, ["sleeps", "teddy"])


def test_a_break_is_one_unknown_word():
    grammar = small_grammar()
    filled = rlm.log_probability(grammar, corpus_of("w0 w1 w0", "w0 w1 w1", "w0 w1", "w1 w1"))
    broken = rlm.log_probability(grammar, corpus_of("w0 w1 ?", "? w1"))
    assert broken == pytest.approx(logsumexp(filled.reshape(2, 2), axis=1))


def test_grammar_and_corpus_meet_by_string():
    grammar = small_grammar(T=12)
    forest = rlm.sample(grammar, 40, max_length=9, rng=1)
    again = rlm.Corpus.from_sentences(forest.sentences())
    backwards = replace(grammar, O=grammar.O[:, ::-1], vocabulary=grammar.vocabulary[::-1])
    assert rlm.log_probability(backwards, again) == pytest.approx(
        rlm.log_probability(grammar, forest)
    )


def test_the_best_parse_is_the_heaviest_derivation():
    grammar = small_grammar([0.4, 0.6], seed=4)
    trees = {t: w for t, w in all_derivations(grammar, 4).items() if t[2] == (0, 1, 1, 0)}
    tree = rlm.best_parse(grammar, ["w0", "w1", "w1", "w0"])
    found = tuple(map(grammar.symbols.index, tree.labels)), tree.branches, (0, 1, 1, 0)
    assert trees[found] == pytest.approx(max(trees.values()))


def test_unknown_words_and_long_sentences_are_refused():
    with pytest.raises(ValueError, match="'milk' in sentence 1"):
        rlm.log_probability(small_grammar(), corpus_of("w0", "w1 milk"))
    with pytest.raises(ValueError, match="2,001 words.*2,000"):
        rlm.log_probability(small_grammar(), corpus_of("w0 " * 2001))


def test_memory_does_not_follow_the_number_of_sentences():
    def peak(n):
        text = rlm.Corpus(np.zeros(8 * n, int), 8 * np.arange(n + 1), ["w0"])
        tracemalloc.start()
        rlm.log_probability(small_grammar(N=16), text)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(6000) < 1.5 * peak(600)
