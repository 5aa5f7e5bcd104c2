"""The measures that the chapter on a mother's speech defines for itself."""

from itertools import takewhile
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import corpus_of
from sources import cells

import rlmlib as rlm

CHAPTER = "2b_learning_from_a_mother"


@pytest.fixture(scope="module")
def chapter():
    """The names from the cells above the one that trains the learners."""
    namespace, sources = {}, cells(CHAPTER, corpora=False)
    with plt.rc_context():
        for source in takewhile(lambda source: "results.table(" not in source, sources):
            exec(source, namespace)
    return SimpleNamespace(**namespace)


@pytest.mark.parametrize(
    "tags, last",
    [
        ("co pro:sub v prep n n:prop part", "verbs"),
        ("intj pron verb adp noun propn part", "particles"),
        ("INTJ PRON VERB ADP NOUN PROPN PART", "particles"),
    ],
)
def test_a_perfect_tagger_scores_one_with_either_kind_of_tag(tags, last, chapter, monkeypatch):
    monkeypatch.setattr(rlm, "posterior", lambda *_: SimpleNamespace(tags=np.eye(7)))
    text = SimpleNamespace(vocabulary=list("abcdefg"), words=range(7), parts_of_speech=tags.split())
    words = chapter.tagged(None, text)
    classes = ["interjections", "pronouns", "verbs", "prepositions", "nouns", "nouns"]
    assert list(words.true) == [*classes, last]
    assert [chapter.agreement(words)[name] for name in classes] == [1] * 6


def test_new_words_share_their_chance_in_an_ngram_model(chapter):
    heard, known = corpus_of("a b", "a a"), {"a", "<unk>"}
    two, one = (chapter.kneser_ney(2, heard, corpus_of(*test), known) for test in ["xy", "xx"])
    as_a_word = chapter.kneser_ney(2, heard, corpus_of("<unk>"), known)
    assert two == one == pytest.approx(as_a_word * (10**7 - 2) ** 0.5)


def test_clustering_finds_planted_classes_of_words(chapter):
    planted, rng = np.r_[np.arange(12) % 3, 3], np.random.default_rng(1)
    follows = np.array([[0, 30, 0, 1], [0, 1, 30, 5], [5, 0, 9, 30], [30, 5, 1, 0]])
    found = chapter.clustered(rng.poisson(follows[np.ix_(planted, planted)]).astype(float), 3, rng)
    assert len(set(found)) == len(set(zip(found, planted))) == 3


def test_the_commonest_words_have_a_class_each_and_new_words_join_the_rest(chapter):
    heard, test = corpus_of("a a a b b c", "x y z w"), corpus_of("a b", "c new")
    found = chapter.word_classes(heard, test, ["c", "b", "a", "<unk>"], 3, np.random.default_rng(1))
    assert found["commonest words"].tolist() == [1, 2, 3, 3]


def test_the_audit_gets_the_functions_without_training_the_learners(tmp_path, monkeypatch):
    (tmp_path / "childes/Eve").mkdir(parents=True)
    monkeypatch.setenv("RLMLIB_CORPORA", str(tmp_path))
    monkeypatch.setattr(rlm.learning, "fit", lambda *_, **__: pytest.fail("A learner is trained."))
    namespace, sources = {}, cells("8p_audit_mother", out=str(tmp_path), symbols=9)
    with plt.rc_context():
        for source in takewhile(lambda source: "results.table(" not in source, sources):
            exec(source, namespace)
    assert callable(namespace["chapter"].contest)
