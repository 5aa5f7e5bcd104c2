"""A grammar that branches only to the right gets the same answers as from the general chart."""

import numpy as np
import pytest
from helpers import corpus_of

import rlmlib as rlm
from rlmlib.parsing.parser import parser_for
from rlmlib.parsing.sparse.chain import ChainParser


def right_branching(seed, spread=1, N=6, T=3):
    """Only the last two symbols are left children. Some rules are missing."""
    rng = np.random.default_rng(seed)
    M, O = (np.exp(spread * rng.uniform(-1, 1, size)) for size in [(N, N, N), (N, T)])
    M *= rng.random(M.shape) < 0.5
    M[:, :-2], M[:, -1, 0] = 0, 1
    O[rng.random(O.shape) < 0.2] = 0
    O[:, 0] += 1
    p = np.r_[0.3, 0, rng.uniform(0.1, 0.9, N - 4), 1, 1]
    M, O = M / M.sum(axis=(1, 2), keepdims=True), O / O.sum(axis=1, keepdims=True)
    return rlm.Grammar(M, O, p)


@pytest.mark.parametrize("spread", [1, 60])
@pytest.mark.parametrize("seed", range(6))
def test_it_agrees_with_the_stored_grammar(seed, spread):
    stored = right_branching(seed, spread)
    chain = stored.to_sparse()
    assert isinstance(parser_for(chain, 9, 2), ChainParser)
    text = corpus_of("w0", "w2", "w1 w0", "w0 ? w2 w1", "w2 w2 w1 w0 w0 w1 w2", "w1 w1")
    for function in [rlm.log_probability, rlm.surprisal, rlm.next_word]:
        np.testing.assert_allclose(function(chain, text), function(stored, text), 1e-9, 1e-12)
    possible = text.select(np.isfinite(rlm.log_probability(stored, text)))
    evidence = np.exp(4 * spread * np.random.default_rng(seed).uniform(-1, 1, (17, 3)))
    cases = [(possible, {}), (text, {"noise": 0.2}), (text, {"evidence": evidence})]
    for heard, options in cases:
        ours, theirs = (rlm.posterior(grammar, heard, **options) for grammar in [chain, stored])
        for name in ["tags", "words", "log_probability"]:
            np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), 1e-9, 1e-12)


def test_a_reading_that_is_far_less_likely_than_an_unreachable_one_is_kept():
    deep, surface = [[0, 2, 0], [1, 2, 1]], [[0, 0], [1, 0], [2, 0]]
    chain = rlm.SparseGrammar(deep, [1e-30, 0.5], surface, [1, 0.5, 1])
    text = corpus_of("w0 " * 21)
    assert isinstance(parser_for(chain, 21, 2), ChainParser)
    assert rlm.log_probability(chain, text) == pytest.approx(20 * np.log(1e-30))
    assert rlm.posterior(chain, text).tags.argmax(axis=1).tolist() == [2] * 20 + [0]


def test_a_left_child_that_branches_needs_the_general_chart():
    grammar = rlm.SparseGrammar([[0, 0, 1]], [0.5], [[0, 0], [1, 0]], [0.5, 1])
    assert rlm.log_probability(grammar, corpus_of("w0 w0 w0")) == pytest.approx(np.log(1 / 8))
