"""On small grammars the sparse kind must equal the stored kind."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from helpers import (
    ALPHA,
    all_derivations,
    corpus_of,
    finite_grammar,
    pvalue,
    small_grammar,
    trees_of,
)

import rlmlib as rlm
from rlmlib import exact

TOY = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
GRAMMARS = [small_grammar(0.6, N=3, T=4), small_grammar([0.5, 0.8]), finite_grammar(), TOY]
each_grammar = pytest.mark.parametrize("stored", GRAMMARS, ids=["one p", "two p", "finite", "toy"])


def dense(value):
    parts = value if isinstance(value, tuple) else [value]
    return np.concatenate([np.ravel(x.toarray() if hasattr(x, "toarray") else x) for x in parts])


@each_grammar
def test_every_exact_value(stored):
    sparse = stored.to_sparse()
    for name in sorted(set(exact.__all__) - {"MAX_LENGTH", "symbols_from_children"}):
        settings = [7, 200] if "length_" in name else [7, 200, None]
        key = "distance" if name in ["pair_distribution", "mutual_information"] else "max_length"
        for setting in [1, 3] if key == "distance" else settings:
            ours, theirs = (
                dense(getattr(exact, name)(g, **{key: setting})) for g in [sparse, stored]
            )
            assert ours == pytest.approx(theirs, rel=1e-7, abs=1e-11), (name, setting)
    assert rlm.place(sparse) == pytest.approx(rlm.place(stored))


@each_grammar
def test_likelihoods_parses_and_next_words(stored):
    sparse, spoken = stored.to_sparse(), rlm.sample(stored, 40, max_length=12, rng=1)
    word = stored.vocabulary[0]
    parts = [spoken, rlm.shuffle(spoken, rng=2), corpus_of(f"{word} ? {word}", f"zebra {word}")]
    text = rlm.Corpus.concatenate(parts)
    for function in [rlm.log_probability, rlm.surprisal, rlm.next_word]:
        ours, theirs = (function(g, text, unknown="any") for g in [sparse, stored])
        np.testing.assert_allclose(ours, theirs, 1e-9, 1e-11, equal_nan=False, strict=True)
    for words in spoken.select(spoken.lengths < 4).sentences():
        assert rlm.best_parse(sparse, words) == rlm.best_parse(stored, words)


@each_grammar
def test_there_and_back(stored):
    sparse = stored.to_sparse()
    assert sparse.levels[0] == 0
    again = pickle.loads(pickle.dumps(sparse)).to_stored()
    assert dense(again.rule_probabilities()) == pytest.approx(dense(stored.rule_probabilities()))
    assert (again.symbols, np.ndim(again.p)) == (stored.symbols, np.ndim(stored.p))


def test_the_sampler_follows_the_enumeration_and_a_mirror_does_not():
    stored = small_grammar([0.4, 0.7])
    weights, sparse = all_derivations(stored, 3), stored.to_sparse()
    mirrored = replace(sparse, deep_rules=sparse.deep_rules[:, [0, 2, 1]])
    right, wrong = (rlm.sample(g, 30_000, max_length=3, rng=1) for g in [sparse, mirrored])
    assert pvalue(trees_of(right), weights) > ALPHA > pvalue(trees_of(wrong), weights)


def test_a_long_sentence_of_rare_words_does_not_underflow():
    stored, text = rlm.Grammar([[[1]]], [[1e-100, 1]], 0.6), corpus_of("w0 " * 200)
    for function in [rlm.log_probability, rlm.surprisal]:
        assert function(stored.to_sparse(), text) == pytest.approx(function(stored, text))


def test_what_a_sparse_grammar_cannot_do_or_be():
    sparse, text = TOY.to_sparse(), corpus_of("teddy sleeps")
    for function in [rlm.block_entropy, rlm.literal.log_partition]:
        with pytest.raises(ValueError, match="not SparseGrammar.*to_stored"):
            function(sparse, text)
    with pytest.raises(ValueError, match="cannot produce"):
        rlm.best_parse(sparse, ["sleeps", "teddy"])
    for p in [0.3, 0.5]:
        with pytest.raises(ValueError, match="no finite mean"):
            exact.mean_length(small_grammar(p).to_sparse(), None)
    for rules, message in [
        (([[0, 0, 1]], [0.5], [[0, 0]], [0.5]), "S1 sum to 0"),
        (([[0, 0, -1]], [0.5], [[0, 0]], [0.5]), "deep_rules"),
        (([], [], [[0, 0]], [np.nan]), "surface_probabilities"),
        (([], [], [[0, 1]], [1], ["a"]), "2 words"),
    ]:
        with pytest.raises(ValueError, match=message):
            rlm.SparseGrammar(*rules)


@pytest.mark.parametrize(("v", "m", "depth"), [(1, 1, 1), (5, 5, 2), (8, 3, 3), (168, 16, 6)])
def test_every_sentence_of_a_hierarchy_has_its_closed_form_probability(v, m, depth):
    grammar = rlm.random_hierarchy(v, m, depth, rng=1)
    text = rlm.sample(grammar, 5, rng=2)
    expected = -np.log(v) - (2**depth - 1) * np.log(m)
    assert rlm.log_probability(grammar, text) == pytest.approx([expected] * 5)
    assert rlm.best_parse(grammar, text.sentences()[0]) == text.tree(0)
    assert np.bincount(grammar.levels[text.nodes]).tolist() == [5 * 2**n for n in range(depth + 1)]
    assert exact.mean_length(grammar) == pytest.approx(2**depth)
    assert set(rlm.place(grammar)) >= {"x_d", "x_s"}


def test_a_fixed_depth_repeats_the_deep_rules_under_a_uniform_root():
    stored = small_grammar(N=3)
    law = np.einsum("abc,bde,cfg->defg", *[stored.M] * 3) / 3
    text = rlm.Corpus.from_sentences([f"S{a}" for a in words] for words in np.ndindex(law.shape))
    for grammar in [stored, stored.to_sparse()]:
        assert np.exp(rlm.log_probability(rlm.fixed_depth(grammar, 2), text)) == pytest.approx(
            law.ravel()
        )
    with pytest.raises(ValueError, match="no deep rule for"):
        rlm.fixed_depth(TOY, 2)
    with pytest.raises(ValueError, match="m must"):
        rlm.random_hierarchy(4, 5, 2)


def test_rows_too_long_to_store_are_matched_like_shorter_ones():
    stored, lazy = (
        rlm.theory.matching_temperature(K, np.log(K) * np.array([0.3, 0.6])) * np.log(K)
        for K in [50_000, 10**6 + 1]
    )
    assert lazy == pytest.approx(stored, rel=0.3)
    assert rlm.theory.matching_temperature(10**8, np.log(1e8) - 0.25) == pytest.approx(1, rel=0.01)


def test_a_grammar_that_never_yields_a_word_can_still_be_written_and_read(tmp_path):
    rlm.write_grammar(small_grammar(p=0), tmp_path / "g.pcfg")
    assert rlm.read_grammar(tmp_path / "g.pcfg").M == pytest.approx(small_grammar().M)
