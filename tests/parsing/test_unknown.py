"""Words that a grammar lacks."""

import numpy as np
import pytest
from helpers import corpus_of

import rlmlib as rlm


def one_word(*vocabulary):
    """Each sentence is one of these words, all equally likely."""
    return rlm.Grammar([[[1]]], [[1 / len(vocabulary)] * len(vocabulary)], 1, vocabulary)


@pytest.mark.parametrize(
    "vocabulary, unknown, chances",
    [
        (["a", "<unk>"], "error", [1 / 2, 1 / 20, 1 / 20, 1 / 20, 1 / 2]),
        (["a", "<unk>"], "any", [1 / 2, 1 / 10, 1 / 10, 1 / 10, 1 / 2]),
        (["a", "b", "c", "<unk>"], "error", [1 / 4] * 5),
    ],
)
def test_new_words_share_their_chance_with_a_dictionary(vocabulary, unknown, chances):
    grammar, text = one_word(*vocabulary), corpus_of("a", "b", "b", "c", "<unk>")
    found = rlm.perplexity(grammar, text, unknown=unknown, dictionary=12)
    assert found == pytest.approx(np.prod(chances) ** -0.1)
    if unknown == "error":
        found = rlm.learning.loss(grammar, text, dictionary=12)
        assert found == pytest.approx(-np.log(chances).mean())


def test_knowing_no_word_is_no_advantage():
    assert rlm.perplexity(one_word("<unk>"), corpus_of(*"aabc")) == pytest.approx(10**3.5)
    toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    new, known = (corpus_of(f"{name} sleeps") for name in ["zzz", "teddy"])
    assert rlm.perplexity(toy, new, unknown="any") > 50 * rlm.perplexity(toy, known)


def test_one_spare_word_scores_unk_as_a_word():
    grammar, text = one_word("a", "<unk>"), corpus_of("a", "b", "c")
    as_a_word = rlm.perplexity(grammar, corpus_of("a", "<unk>", "<unk>"))
    assert rlm.perplexity(grammar, text, dictionary=grammar.T + 1) == pytest.approx(as_a_word)


@pytest.mark.parametrize("dictionary", [2, 0, 3.5, None, np.inf])
@pytest.mark.parametrize("score", [rlm.perplexity, rlm.learning.loss])
def test_a_dictionary_needs_room_for_the_new_words(score, dictionary):
    with pytest.raises(ValueError, match="dictionary"):
        score(one_word("a", "<unk>"), corpus_of("b"), dictionary=dictionary)


@pytest.mark.parametrize(
    "vocabulary, sentence, advice",
    [
        (["a"], "a yak", 'unknown="any"'),
        (["Bo"], "bo", "with lowercase=False.$"),
        (["bo"], "Bo", "with lowercase=True.$"),
        (["it", "it's"], "it 's", "with split_clitics=False.$"),
        (["Can't"], "ca n't", "with lowercase=False, split_clitics=False.$"),
        (["it", "'s"], "it's", "split_clitics=True"),
    ],
)
def test_the_error_names_the_way_out(vocabulary, sentence, advice):
    with pytest.raises(ValueError, match=advice):
        rlm.log_probability(one_word(*vocabulary), corpus_of(sentence))
    with pytest.raises(ValueError, match=advice):
        rlm.best_parse(one_word(*vocabulary), sentence.split())


@pytest.mark.parametrize("work", [rlm.expected_counts, rlm.learning.loss, rlm.learning.em])
def test_no_option_is_advised_that_the_function_lacks(work):
    with pytest.raises(ValueError, match=r"'b' in sentence 1 .* Leave that sentence out"):
        work(one_word("a"), corpus_of("a", "b"))
