"""The measures that the chapter on hearing defines for itself."""

from types import SimpleNamespace

import numpy as np
import pytest
from helpers import corpus_of
from sources import NOTEBOOKS

import rlmlib as rlm
from rlmlib.book.borrowing import borrow

CHAPTER = next(path for path in NOTEBOOKS if path.name.startswith("2a"))


@pytest.mark.parametrize(
    "tags, last",
    [
        ("co pro:sub v prep n n:prop part", "verbs"),
        ("intj pron verb adp noun propn part", "particles"),
        ("INTJ PRON VERB ADP NOUN PROPN PART", "particles"),
    ],
)
def test_a_perfect_tagger_scores_one_with_either_kind_of_tag(tags, last, monkeypatch):
    tagged, agreement = borrow(CHAPTER, ("tagged", "agreement"), {})
    monkeypatch.setattr(rlm, "posterior", lambda *_: SimpleNamespace(tags=np.eye(7)))
    text = SimpleNamespace(vocabulary=list("abcdefg"), words=range(7), parts_of_speech=tags.split())
    words = tagged(None, text)
    classes = ["interjections", "pronouns", "verbs", "prepositions", "nouns", "nouns"]
    assert list(words.true) == [*classes, last]
    assert [agreement(words)[name] for name in classes] == [1] * 6


def test_new_words_share_their_chance_in_an_ngram_model():
    [kneser_ney] = borrow(CHAPTER, ("kneser_ney",), {})
    heard, known = corpus_of("a b", "a a"), {"a", "<unk>"}
    two, one = (kneser_ney(2, heard, corpus_of(*test), known) for test in ["xy", "xx"])
    as_a_word = kneser_ney(2, heard, corpus_of("<unk>"), known)
    assert two == one == pytest.approx(as_a_word * (10**7 - 2) ** 0.5)


def test_clustering_finds_planted_classes_of_words():
    [clustered] = borrow(CHAPTER, ("clustered",), {})
    planted, rng = np.r_[np.arange(12) % 3, 3], np.random.default_rng(1)
    follows = np.array([[0, 30, 0, 1], [0, 1, 30, 5], [5, 0, 9, 30], [30, 5, 1, 0]])
    found = clustered(rng.poisson(follows[np.ix_(planted, planted)]).astype(float), 3, rng)
    assert len(set(found)) == len(set(zip(found, planted))) == 3


def test_the_commonest_words_have_a_class_each_and_new_words_join_the_rest():
    [word_classes] = borrow(CHAPTER, ("word_classes",), {})
    heard, test = corpus_of("a a a b b c", "x y z w"), corpus_of("a b", "c new")
    found = word_classes(heard, test, ["c", "b", "a", "<unk>"], 3, np.random.default_rng(1))
    assert found["commonest words"].tolist() == [1, 2, 3, 3]
