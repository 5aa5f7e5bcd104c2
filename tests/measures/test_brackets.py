"""Scoring trees, by the conventions of unsupervised parsing."""

import numpy as np
import pytest

import rlmlib as rlm

TREES = "(A a) (S (A a) (B b)) (S (A a) (B b) (C c)) (S (X (A a) (B b)) (Y (C c) (D d)))"


@pytest.fixture
def gold(write):
    return rlm.read_trees(write("gold.mrg", TREES))


def to_the_right(text):
    return [{(i, n) for i in range(n)} for n in text.lengths]


def test_scores_by_sentence_and_pooled(gold):
    found = to_the_right(gold)
    np.testing.assert_equal(rlm.bracket_f1(found, gold), [np.nan, 1, 0, 0.5])
    assert rlm.bracket_f1(found, gold, pooled=True) == 2 / 5
    np.testing.assert_equal(rlm.bracket_f1(gold, gold), [np.nan, 1, 1, 1])
    assert np.isnan(rlm.bracket_f1(found[:2], gold.select([0, 1]), pooled=True))


def test_the_words_must_be_the_same_but_for_unknown_ones(gold, write):
    def score(old, new):
        return rlm.bracket_f1(rlm.read_trees(write("b.mrg", TREES.replace(old, new))), gold)

    assert score("d)", "<unk>)")[3] == 1
    for other in ["(D e)", "(D d) (D d)"]:
        with pytest.raises(ValueError, match="words of sentence 3 differ"):
            score("(D d)", other)
    with pytest.raises(ValueError, match="found has 3 sentences, but gold has 4"):
        score("(A a) (S", "(S")


@pytest.mark.parametrize(
    "spans", [{(0, 5)}, {(-1, 2)}, {(2, 2)}, {(0.5, 2)}, {("X", 0, 2)}, (0, 2)]
)
def test_a_bad_span_is_refused(gold, spans):
    with pytest.raises(ValueError, match=r"found\[3\] must be"):
        rlm.bracket_f1([[], [], [], spans], gold)


def test_text_without_trees_is_refused(gold):
    text = rlm.Corpus.from_sentences(gold.sentences())
    for pair in [(text, gold), (gold, text)]:
        with pytest.raises(ValueError, match="needs a forest"):
            rlm.bracket_f1(*pair)


def test_the_baselines_of_the_penn_sample(corpora):
    if not (file := corpora / "treebanks/penn-sample.zip").exists():
        pytest.skip("needs the Penn sample")
    gold = rlm.read_trees(file)
    n_brackets = sum(len(gold.brackets(i)) for i in range(len(gold)))
    assert (len(gold), len(gold.words), n_brackets) == (3914, 82369, 54692)
    to_the_left = [{(0, i + 1) for i in range(n)} for n in gold.lengths]
    for found, expected in [(to_the_right(gold), [0.397, 0.358]), (to_the_left, [0.083, 0.064])]:
        scores = np.nanmean(rlm.bracket_f1(found, gold)), rlm.bracket_f1(found, gold, pooled=True)
        assert scores == pytest.approx(expected, abs=5e-4)
    pairs = [{span[1:] for span in gold.tree(i).spans()} for i in range(len(gold))]
    assert rlm.bracket_f1(pairs, gold, pooled=True) == pytest.approx(0.846, abs=5e-4)
