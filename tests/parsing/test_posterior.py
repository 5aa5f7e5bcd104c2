"""Every part of the posterior against enumeration, in each kind of grammar."""

import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest
from helpers import ALPHA, all_derivations, corpus_of, pvalue, small_grammar, trees_of
from scipy.special import softmax

import rlmlib as rlm
from rlmlib.parsing.stored.chart import Chart


def with_gaps():
    """Some rules are missing, so a word can rule out what another would allow."""
    M = np.zeros((3, 3, 3))
    M[0, 0, 1], M[0, 1, 0], M[0, 2, 0], M[1, 0, 2], M[1, 1, 2] = 0.5, 0.3, 0.2, 0.6, 0.4
    return rlm.Grammar(M, [[1, 0], [0, 0], [0.3, 0.7]], [0.5, 0, 1])


def spans_of(nodes, shapes, words):
    return rlm.Tree(nodes, shapes, words).spans()


def enumerated(grammar, heard, noise):
    T = grammar.T
    return weighed(grammar, np.vstack([(1 - noise) * np.eye(T) + noise / T, np.ones(T)])[heard])


def weighed(grammar, channel):
    """The weight of each derivation, and the laws of spans and words that follow from them."""
    n, T = channel.shape
    trees, spans, words = {}, np.zeros((n, n + 1, grammar.N)), np.zeros((n, T))
    for tree, weight in all_derivations(grammar, n).items():
        if len(tree[2]) == n and weight:
            fits = channel[range(n), tree[2]]
            trees[tree] = weight * fits.prod()
            for a, i, j in spans_of(*tree):
                spans[i, j, a] += trees[tree]
            for i, word in enumerate(tree[2]):
                words[i, word] += weight * np.delete(fits, i).prod()
    total = sum(trees.values())
    return trees, total, spans / total, words / words.sum(axis=1, keepdims=True)


@pytest.fixture(params=["stored", "logarithms", "sparse"])
def kind(request, monkeypatch):
    if request.param == "logarithms":
        monkeypatch.setattr(Chart, "suspects", lambda self, *_: range(len(self.lengths)))
    return rlm.Grammar.to_sparse if request.param == "sparse" else lambda grammar: grammar


@pytest.mark.parametrize("noise", [0, 0.3])
@pytest.mark.parametrize("grammar", [small_grammar(), with_gaps()], ids=["full", "gaps"])
def test_every_part_equals_enumeration(grammar, noise, kind):
    text = corpus_of("w0", "w0 ? w1", "w0 zebra w1 w0")
    hidden = np.arange(8) == 5
    heard = rlm.posterior(kind(grammar), text, hidden, noise)
    for i, words in enumerate([[0], [0, 2, 1], [0, 2, 1, 0]]):
        _, total, spans, laws = enumerated(grammar, words, noise)
        rows, places = slice(*heard.offsets[i : i + 2]), np.arange(len(words))
        assert heard.log_probability[i] == pytest.approx(np.log(total))
        assert np.allclose(heard.spans(i), spans, atol=1e-12)
        assert np.allclose(heard.tags[rows], spans[places, places + 1], atol=1e-12)
        assert np.allclose(heard.words[rows], laws, atol=1e-12)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_draws_follow_the_exact_law_and_not_another(noise, kind):
    grammar, text = small_grammar(), corpus_of(*["w0 ? w1"] * 2000)
    drawn = trees_of(rlm.posterior(kind(grammar), text, noise=noise).sample(rng=1))
    mirrored = replace(grammar, M=grammar.M.swapaxes(1, 2))
    assert pvalue(drawn, enumerated(grammar, [0, 2, 1], noise)[0]) > ALPHA
    assert pvalue(drawn, enumerated(mirrored, [0, 2, 1], noise)[0]) < ALPHA
    assert pvalue(drawn, enumerated(grammar, [0, 2, 1], noise + 0.2)[0]) < ALPHA


@pytest.mark.parametrize("grammar", [small_grammar(), with_gaps()], ids=["full", "gaps"])
def test_any_evidence_equals_enumeration(grammar, kind):
    text = corpus_of("w1", "w0 ? w1", "w0 lion w1 w0")  # Only the lengths count.
    evidence = np.random.default_rng(1).uniform(0, 3, (8, 2))
    evidence[[2, 6], [0, 1]] = 0
    heard = rlm.posterior(kind(grammar), text, evidence=evidence)
    for i in range(3):
        rows = slice(*heard.offsets[i : i + 2])
        _, total, spans, laws = weighed(grammar, evidence[rows])
        places = np.arange(len(laws))
        assert heard.log_probability[i] == pytest.approx(np.log(total))
        assert np.allclose(heard.spans(i), spans, atol=1e-12)
        assert np.allclose(heard.tags[rows], spans[places, places + 1], atol=1e-12)
        assert np.allclose(heard.words[rows], laws, atol=1e-12)


def test_draws_follow_the_evidence_and_not_other_evidence(kind):
    grammar, evidence = small_grammar(), np.array([[0.2, 0.9], [0, 3], [1, 0.5]])
    text, each = corpus_of(*["w0 w0 w0"] * 2000), np.tile(evidence, (2000, 1, 1))
    drawn = trees_of(rlm.posterior(kind(grammar), text, evidence=each).sample(rng=1))
    assert pvalue(drawn, weighed(grammar, evidence)[0]) > ALPHA
    assert pvalue(drawn, weighed(grammar, evidence**0.5)[0]) < ALPHA


@pytest.mark.parametrize(
    "grammar",
    [small_grammar(), small_grammar().to_sparse(), rlm.random_hierarchy(3, 2, 2, rng=1)],
    ids=["stored", "sparse", "hierarchy"],
)
def test_hidden_and_noise_are_special_cases_of_evidence(grammar):
    text, hidden = rlm.sample(grammar, 5, length=4, rng=1), np.arange(20) % 3 == 0
    evidence = 0.7 * np.eye(grammar.T)[text.words] + 0.3 / grammar.T
    evidence[hidden] = 1
    short = rlm.posterior(grammar, text, hidden, 0.3)
    long = rlm.posterior(grammar, text, evidence=evidence)
    for part in ["log_probability", "tags", "words"]:
        assert np.allclose(getattr(short, part), getattr(long, part)), part
    evidence[:] = 0  # The posterior has its own copy.
    assert np.allclose(short.spans(2), long.spans(2))
    nothing = rlm.posterior(grammar, text.select([]), evidence=evidence[:0])
    assert nothing.words.shape == (0, grammar.T) and len(nothing.sample(1)) == 0


def test_a_rare_word_with_faint_evidence_does_not_underflow(kind):
    grammar = kind(rlm.Grammar([[[1]]], [[1, 1e-200, 0]], 0.5))
    heard = rlm.posterior(grammar, corpus_of("w0"), evidence=[[0, 1e-200, 1]])
    assert heard.log_probability[0] == pytest.approx(np.log(0.5) - 400 * np.log(10))
    assert heard.sample(1).sentences() == [["w1"]]


def test_bad_evidence_is_refused_by_name(kind):
    grammar, text, good = kind(with_gaps()), corpus_of("w0", "w0 ? w1"), [[1, 1]] * 3
    for evidence, message in [
        (good, r"evidence must have shape \(4, 2\).* not \(3, 2\)"),
        (np.ones((2, 2, 2)), "evidence must have shape"),
        ([*good, [1]], "evidence must be a rectangular array"),
        ([*good, [1, np.nan]], r"Row 3 of evidence \(sentence 1, place 2\) .* not finite"),
        ([*good, [1, np.inf]], "not finite"),
        ([[-1, -2], *good], r"\(sentence 0, place 0\) has a negative number"),
        ([*good, [0, 0]], "only zeros"),
        ([[0, 1], *good], "cannot produce sentence 0 .* evidence"),
    ]:
        with pytest.raises(ValueError, match=message):
            rlm.posterior(grammar, text, evidence=evidence)
    for options in [{"noise": 0.1}, {"hidden": [True] * 4}]:
        with pytest.raises(ValueError, match="evidence takes the place of hidden and noise"):
            rlm.posterior(grammar, text, evidence=np.ones((4, 2)), **options)


def test_draws_stay_with_their_sentences(kind):
    grammar = small_grammar(N=3, T=5)
    text = rlm.sample(grammar, 30, max_length=9, rng=1)
    assert rlm.posterior(kind(grammar), text).sample(2).sentences() == text.sentences()


def overconfidence(laws, truth):
    """Confidence less accuracy, in standard errors. Each row must come from its own sentence."""
    gaps = laws.max(axis=1) - (laws.argmax(axis=1) == truth)
    return gaps.mean() / gaps.std() * len(gaps) ** 0.5


def test_confidence_equals_accuracy_unless_the_noise_is_denied():
    grammar, rng = rlm.Ensemble(6, 12, 0.03, 0.03).draw(1), np.random.default_rng(2)
    said = rlm.sample(grammar, 3000, length=6, rng=rng)
    wrong, hidden = rng.random((2, len(said.words))) < 0.25
    text = replace(said, words=np.where(wrong, rng.integers(12, size=len(wrong)), said.words))
    right, deaf = (rlm.posterior(grammar, text, hidden, noise) for noise in [0.25, 0])
    for part, truth in [("tags", said.tags), ("words", said.words)]:
        assert abs(overconfidence(getattr(right, part)[2::6], truth[2::6])) < 3.9
    assert overconfidence(deaf.tags[2::6], said.tags[2::6]) > 3.9


@pytest.mark.parametrize("eps, length", [(0.3, 250), (2e-3, 60), (1e-4, 12), (1e-6, 12)])
def test_long_sentences_and_cold_grammars(eps, length):
    grammar = rlm.Ensemble(3, 4, eps, eps).draw(1)
    words = np.random.default_rng(0).integers(4, size=(1, length))
    text, others = rlm.from_tokens(words, grammar.vocabulary), words.repeat(4, axis=0)
    heard, others[:, 5] = rlm.posterior(grammar, text), range(4)
    odds = rlm.log_probability(grammar, rlm.from_tokens(others, grammar.vocabulary))
    assert heard.words[5] == pytest.approx(softmax(odds), rel=1e-6, abs=1e-200)
    counts = rlm.expected_counts(grammar, text)
    assert heard.tags.sum(axis=0) == pytest.approx(counts.O.sum(axis=1), abs=1e-6)
    assert heard.spans(0).sum() == pytest.approx(2 * length - 1)
    assert heard.sample(1).sentences() == text.sentences()


def test_a_word_is_restored_although_what_was_heard_rules_out_its_tree(write, kind):
    rules = "S -> A B [.5] | C D [.5]\nA -> 'a' [1]\nB -> X X [1]\nX -> 'x' [1]\n"
    rules += "C -> A X [1]\nD -> 'y' [1]"
    grammar = rlm.read_grammar(write("a.pcfg", rules))
    law = rlm.posterior(kind(grammar), corpus_of("a x x")).words[2]
    assert dict(zip(grammar.vocabulary, law)) == pytest.approx({"a": 0, "x": 0.5, "y": 0.5})


def test_bad_input_is_refused_by_name(kind, monkeypatch):
    grammar, text = kind(with_gaps()), corpus_of("w0", "w0 ? w1")
    for options, message in [
        ({"hidden": [True] * 3}, "each of the corpus's 4 words and breaks"),
        ({"hidden": [0, 1, 2, 3]}, "True or False"),
        ({"noise": 1.5}, "noise"),
        ({"unknown": "skip"}, "unknown"),
    ]:
        with pytest.raises(ValueError, match=message):
            rlm.posterior(grammar, text, **options)
    with pytest.raises(ValueError, match="cannot produce sentence 1"):
        rlm.posterior(grammar, corpus_of("w0", "w1"))
    with pytest.raises(ValueError, match="'zebra'"):
        rlm.posterior(grammar, corpus_of("w0 zebra"))
    heard = rlm.posterior(grammar, corpus_of("w0 zebra"), unknown="any")
    with pytest.raises(ValueError, match="needs a hierarchy"):
        heard.level(0)
    monkeypatch.setattr(rlm._helpers.checks, "MEMORY", 10)
    for part in [lambda: heard.words, lambda: heard.spans(0), lambda: rlm.posterior(grammar, text)]:
        with pytest.raises(ValueError, match="memory"):
            part()


def test_no_sentences_and_copies(kind):
    grammar, text = kind(small_grammar()), corpus_of("w0 w1")
    nothing = rlm.posterior(grammar, text.select([]), noise=0.1)
    assert nothing.words.shape == (0, 2) and len(nothing.sample(1)) == 0
    heard = rlm.posterior(grammar, text)
    for twin in [copy.deepcopy(heard), pickle.loads(pickle.dumps(heard))]:
        assert np.array_equal(twin.spans(0), heard.spans(0)) and not twin.tags.flags.writeable
