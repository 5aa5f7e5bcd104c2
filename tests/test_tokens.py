"""Tokens there and back, and beside the laws of `next_word`."""

import numpy as np
import pytest
from helpers import corpus_of, small_grammar
from hypothesis import given, strategies as st

import rlmlib as rlm

WORDS = ["w0", "w1", "w2"]
GRAMMAR = small_grammar(T=3)
sentences = st.lists(st.sampled_from([*WORDS, None]), min_size=1, max_size=40).filter(any)
texts = st.lists(sentences, max_size=6).map(rlm.Corpus.from_sentences)
layouts = st.just({}) | st.fixed_dictionaries(
    {"pack": st.just(True), "length": st.none() | st.integers(1, 50)}
)


@given(texts, st.permutations(WORDS), layouts, st.booleans())
def test_every_word_and_break_comes_back(text, vocabulary, layout, as_packed):
    tokens = rlm.to_tokens(text, vocabulary=vocabulary, unknown=9, **layout)
    back = rlm.from_tokens(
        tokens, vocabulary, unknown=9, pack=layout.get("pack", as_packed or None)
    )
    assert back.sentences(breaks=True) == text.sentences(breaks=True)


@given(texts, layouts)
def test_the_laws_of_the_tokens_give_the_chance_of_each_sentence(text, layout):
    tokens = rlm.to_tokens(text, vocabulary=GRAMMAR.vocabulary, unknown=4, **layout)
    laws = rlm.next_word(GRAMMAR, text, **layout)
    assert laws.sum(axis=2) == pytest.approx(1.0 * (tokens >= 0))
    laws, tokens = laws[tokens >= 0], tokens[tokens >= 0]
    logs = np.log([law[:3].sum() if B == 4 else law[B] for law, B in zip(laws, tokens)])
    found = [part.sum() for part in np.split(logs, np.flatnonzero(tokens == 3) + 1)[:-1]]
    assert found == pytest.approx(rlm.log_probability(GRAMMAR, text))


def test_a_text_that_was_typed_or_read_needs_a_vocabulary(write):
    for text in [corpus_of("w1 w0"), rlm.read_corpus(write("a.txt", "more milk\n"))]:
        with pytest.raises(ValueError, match="vocabulary=grammar.vocabulary"):
            rlm.to_tokens(text)


def test_a_sampled_text_has_its_grammars_numbers():
    toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    text = rlm.sample(toy, 9, rng=1).select([3, 5])
    assert (rlm.to_tokens(text) == rlm.to_tokens(text, vocabulary=toy.vocabulary)).all()


def test_a_word_after_an_end_is_dropped_only_on_request():
    rows, words = [[1, 2, 0], [0, 2, 1]], ["a", "b"]
    with pytest.raises(ValueError, match="Row 0 .* pack=True .* pack=False"):
        rlm.from_tokens(rows, words)
    assert rlm.from_tokens(rows, words, pack=False).sentences() == [["b"], ["a"]]
    assert rlm.from_tokens(rows, words, pack=True).sentences() == [["b"], ["a", "a"], ["b"]]
    assert rlm.from_tokens([[1, 2, 2, -1]], words).sentences() == [["b"]]


def test_rows_that_sentences_fill_stay_apart():
    assert rlm.from_tokens([[0, 1], [1, 1]], ["a", "b"]).sentences() == [["a", "b"], ["b", "b"]]


def test_packed_rows_that_are_no_sentences_are_refused():
    for rows, message in [([[0, 2, 9, 2]], "Sentence 1 .* no word"), ([[0, 2, 5]], "outside")]:
        with pytest.raises(ValueError, match=message):
            rlm.from_tokens(rows, ["a", "b"], unknown=9, pack=True)


def test_the_end_cannot_also_be_the_unknown_token():
    with pytest.raises(ValueError, match="unknown=1 is the token for the end"):
        rlm.to_tokens(corpus_of("a ? a"), vocabulary=["a"], unknown=1)
