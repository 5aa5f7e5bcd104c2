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
        (["a", "<unk>"], "error", [1 / 2, 1 / 4, 1 / 4, 1 / 4, 1 / 2]),
        (["a", "<unk>"], "any", [1 / 2, 1 / 2, 1 / 2, 1 / 2, 1 / 2]),
        (["a", "b", "c", "<unk>"], "error", [1 / 4] * 5),
    ],
)
def test_new_words_share_their_chance(vocabulary, unknown, chances):
    grammar, text = one_word(*vocabulary), corpus_of("a", "b", "b", "c", "<unk>")
    assert rlm.perplexity(grammar, text, unknown=unknown) == pytest.approx(np.prod(chances) ** -0.1)
    if unknown == "error":
        assert rlm.learning.loss(grammar, text) == pytest.approx(-np.log(chances).mean())


def test_knowing_no_word_is_no_advantage():
    text = corpus_of(*"aaaaabcd")
    assert rlm.perplexity(one_word("<unk>"), text) == pytest.approx(2)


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
