"""Nats add up over texts, and the true grammar has the fewest."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import corpus_of
from hypothesis import given, settings, strategies as st

import rlmlib as rlm

SEEDS = st.integers(0, 10**6)
SENTENCES = st.lists(st.sampled_from(["a", "b", "<unk>", "x", "y", "z"]), min_size=1, max_size=4)
TEXTS = st.lists(SENTENCES, min_size=1, max_size=4)


@given(SEEDS, TEXTS, TEXTS, st.booleans(), st.sampled_from(["error", "any"]))
def test_the_nats_of_two_texts_add_up(seed, first, second, sparse, unknown):
    grammar = replace(rlm.Ensemble(2, 3, 1, 1).draw(seed), vocabulary=["a", "b", "<unk>"])
    grammar = grammar.to_sparse() if sparse else grammar

    def nats(sentences):
        text, n = rlm.Corpus.from_sentences(sentences), sum(map(len, sentences))
        by_token = np.log(rlm.perplexity(grammar, text, unknown=unknown))
        return np.array([by_token * (n + len(text)), rlm.learning.loss(grammar, text) * n])

    assert nats(first + second) == pytest.approx(nats(first) + nats(second))


@settings(max_examples=25)
@given(SEEDS, st.integers(0, 5))
def test_the_true_grammar_beats_one_that_has_forgotten_words(seed, n_kept):
    true = rlm.Ensemble(2, 8, 1, 1, p=0.8).draw(seed)
    text = rlm.sample(true, 100, max_length=10, rng=seed)
    O = np.column_stack([true.O[:, :n_kept], true.O[:, n_kept:].sum(axis=1)])
    forgetful = rlm.Grammar(true.M, O, true.p, [*true.vocabulary[:n_kept], "<unk>"])
    for score in [rlm.perplexity, rlm.learning.loss]:
        assert score(true, text) < score(forgetful, text)


@pytest.mark.parametrize("chance", [1e-9, 1e-15, 1e-20, 1e-200])
def test_a_rare_branching_keeps_its_chance(chance, write):
    rules = f"S -> A B [1]\nA -> B B [{chance}] | 'a' [{1 - chance}]\nB -> 'b' [1]"
    path, text = write("g.pcfg", rules), corpus_of("b b b")
    for grammar in [rlm.read_grammar(path), rlm.read_grammar(path, sparse=True)]:
        assert rlm.log_probability(grammar, text) == pytest.approx([np.log(chance)])
        assert rlm.posterior(grammar, text).log_probability == pytest.approx([np.log(chance)])
        assert rlm.surprisal(grammar, text).sum() == pytest.approx(-np.log(chance))
    if chance < 1e-10:
        with pytest.raises(ValueError, match="branches so rarely"):
            grammar.to_stored()


def test_a_rare_branching_survives_leaving_out_endless_trees():
    M = np.zeros((2, 2, 2))
    M[0, 0, 0], M[0, 1, 1], M[1, 0, 0] = 0.5, 0.5, 1
    grammar, text = rlm.Grammar(M, [[1], [1]], [0.01, 0.01]), corpus_of("w0 w0")
    nearly = replace(grammar, p=[0.01, 1e-13])
    for each in [grammar, nearly, replace(grammar, p=[1e-13, 1e-13])]:
        assert rlm.perplexity(each, text) == pytest.approx(rlm.perplexity(each.to_sparse(), text))
