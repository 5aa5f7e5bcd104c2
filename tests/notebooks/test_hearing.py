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
    assert two == pytest.approx(one * 2**0.5)
