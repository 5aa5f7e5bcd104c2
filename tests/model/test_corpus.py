from collections import Counter

import numpy as np
import pytest
from helpers import corpus_of, texts
from hypothesis import given, strategies as st

import rlmlib as rlm


@given(texts, st.data())
def test_sentences_survive_a_round_trip_and_any_selection(sentences, data):
    corpus = rlm.Corpus.from_sentences(sentences)
    assert corpus.sentences(breaks=True) == sentences
    which = data.draw(st.lists(st.integers(0, len(sentences) - 1), min_size=1))
    assert corpus.select(which).sentences(breaks=True) == [sentences[i] for i in which]


@given(texts, st.booleans())
def test_a_shuffle_keeps_words_lengths_and_breaks(sentences, within):
    corpus = rlm.Corpus.from_sentences(sentences)
    mixed = rlm.shuffle(corpus, within_sentences=within, rng=1)
    assert Counter(mixed.words) == Counter(corpus.words)
    for old, new in zip(sentences, mixed.sentences(breaks=True), strict=True):
        assert [word is None for word in old] == [word is None for word in new]
        assert not within or Counter(old) == Counter(new)


@pytest.mark.parametrize("within, orders", [(False, 24), (True, 4)])
def test_a_shuffle_reaches_every_order(within, orders):
    corpus = corpus_of("a b", "c d")
    assert (
        len({tuple(rlm.shuffle(corpus, within_sentences=within, rng=i).words) for i in range(300)})
        == orders
    )


@pytest.mark.parametrize("n_words", range(1, 19))
def test_a_subsample_has_the_exact_size_and_only_true_links(n_words):
    corpus = rlm.read_corpus(rlm.data_path("examples/utterances.conllu"))
    part = rlm.subsample(corpus, n_words, rng=n_words)
    assert len(part.words) == n_words and len(part.sources) == len(part)
    for links in ["adjacent", "dependency"]:
        kept, whole = (set(rlm.to_networkx(c, True, links=links).edges) for c in [part, corpus])
        assert kept == whole if n_words == 18 else kept <= whole


@pytest.mark.parametrize("sentences", [["more milk"], [[]], [[None]], [["a", 3]], [["a", ""]]])
def test_what_is_not_a_list_of_words_is_refused(sentences):
    with pytest.raises(ValueError, match=r"sentences\[0\]"):
        rlm.Corpus.from_sentences(sentences)


def test_bad_arrays_never_reach_a_kernel():
    with pytest.raises(ValueError, match="words"):
        rlm.Corpus(np.array([0, 5]), np.array([0, 2]), ["a", "b"])
    with pytest.raises(ValueError, match="offsets"):
        rlm.Corpus(np.array([0, 1]), np.array([0, 1]), ["a", "b"])
    with pytest.raises(ValueError, match="n_words"):
        rlm.subsample(corpus_of("a b"), 3)
    with pytest.raises(ValueError, match="dependency"):
        rlm.clustering(corpus_of("a b"), links="dependency")


@pytest.mark.parametrize(
    ("nodes", "shapes", "message"),
    [
        ([0, 0, 0, 0], [0, 1, 1, 0], "sentence 1"),
        ([0, 0, 0, 0], [0, 0, 1, 0], "sentence 1"),
        ([0, 0, 0, 0], [1, 0, 0, 0], "sentence 0"),
        ([0, 0, 0, 0], [0, 2, 0, 0], "shapes must"),
        ([0, 0, 0, 2], [0, 1, 0, 0], "nodes must"),
        ([0, 0, 0, -1], [0, 1, 0, 0], "nodes must"),
        ([0, 0, 0, 0.5], [0, 1, 0, 0], "nodes must"),
        ([0, 0, 0], [0, 1, 0], "2 l - 1"),
    ],
)
def test_a_malformed_forest_is_refused(nodes, shapes, message):
    text = [0, 0, 0], [0, 1, 3], ["a"]
    assert rlm.Forest(*text, [0, 0, 1, 0], [0, 1, 0, 0], "ST").rules.tolist() == [[0, 1, 0]]
    with pytest.raises(ValueError, match=message):
        rlm.Forest(*text, nodes, shapes, "ST")


def test_corpora_join_by_string_and_keep_their_details():
    first = rlm.Corpus.from_sentences([["a", None, "b"]], child_ages=[20], dropped={"x": 1})
    second = rlm.Corpus.from_sentences(
        [["c"], ["b", "c", None]], dependencies=[[1, 2]], speakers=["MOT"] * 2, dropped={"x": 2}
    )
    both = rlm.Corpus.concatenate([first, second.select([]), second])
    assert both.sentences(breaks=True) == [["a", None, "b"], ["c"], ["b", "c", None]]
    assert (both.vocabulary, both.dependencies.tolist()) == (("a", "b", "c"), [[3, 4]])
    assert (both.speakers.tolist(), both.dropped, both.ages) == (["", "MOT", "MOT"], {"x": 3}, None)
    assert both.child_ages == pytest.approx([20, np.nan, np.nan], nan_ok=True)
    with pytest.raises(ValueError, match="at least one"):
        rlm.Corpus.concatenate([])


def test_a_corpus_splits_by_child_and_by_the_age_of_the_child():
    text = rlm.Corpus.from_sentences(
        [["a"], ["b"], ["c"], ["d"]],
        sources=["Ann/1.cha", "Bo/late/1.cha", "Ann/2.cha", "3.cha"],
        ages=[300] * 4,
        child_ages=[25.9, 21, 24, np.nan],
    )

    def words(parts):
        return [(key, "".join(sum(part.sentences(), []))) for key, part in parts.items()]

    assert words(text.by_child()) == [("Ann", "ac"), ("Bo", "b"), (".", "d")]
    assert words(text.by_age(2)) == [(20, "b"), (24, "ac")]
    assert words(text.select([3]).by_age()) == [(300, "d")]
    with pytest.raises(ValueError, match="ages"):
        rlm.Corpus.from_sentences([["a"]]).by_age()


def test_no_pair_spans_a_sentence_or_a_break():
    text = rlm.Corpus.from_sentences([["a", "b", None, "c", "a"], ["b"], ["c", "b"]])
    pairs = [text.vocabulary[a] + text.vocabulary[b] for a, b in zip(*text.pairs())]
    assert pairs == ["ab", "ca", "cb"]
    assert [len(side) for side in text.select([]).pairs()] == [0, 0]


def test_joined_samples_of_one_grammar_keep_its_numbers():
    grammar = rlm.Ensemble(3, 50, 0.01, 0.01).draw(1)
    parts = [rlm.sample(grammar, 5, rng=seed) for seed in [1, 2]]
    joined = rlm.Corpus.concatenate(parts)
    assert joined.vocabulary == grammar.vocabulary
    assert (rlm.to_tokens(joined, 9) == np.vstack([rlm.to_tokens(part, 9) for part in parts])).all()


def test_a_vocabulary_is_taken_in_its_own_order_or_refused():
    text = corpus_of("a b c")
    for vocabulary in [{"a": 2, "b": 0, "c": 1}, np.array(["b", "c", "a"]), dict.fromkeys("bca")]:
        assert rlm.to_tokens(text, 4, vocabulary=vocabulary).tolist() == [[2, 0, 1, 3]]
    for vocabulary, cause in [
        ({*"abc"}, "set"),
        ([*"abca"], "twice"),
        ({"a": 1, "b": 2, "c": 3}, "from 0"),
    ]:
        with pytest.raises(ValueError, match=f"vocabulary.*{cause}"):
            rlm.to_tokens(text, vocabulary=vocabulary)


def test_joining_keeps_two_folders_apart_and_one_together(write):
    folders = [write(f"{name}/020000.txt", f"a {name}").parent for name in ["Ada", "Bo", "more/Bo"]]
    ada, bo, other = map(rlm.read_corpus, folders)
    assert list(rlm.Corpus.concatenate([ada, rlm.read_corpus(folders[0])]).by_source()) == [
        "020000.txt"
    ]
    joined = rlm.Corpus.concatenate([rlm.Corpus.concatenate([ada, bo]), other, ada])
    assert {child: len(text) for child, text in joined.by_child().items()} == {
        "Ada": 2,
        "Bo": 1,
        "Bo_": 1,
    }
    assert len(joined.by_source()) == 3


def test_every_dated_sentence_of_a_join_has_its_span():
    first = rlm.Corpus.from_sentences([["a"], ["b"]], ages=[24.0, 24.3])
    second = rlm.Corpus.from_sentences([["c"]], ages=[300], child_ages=[25.0])
    assert list(rlm.Corpus.concatenate([first, second]).by_age(0.1)) == [24.0, 24.3, 25.0]


def test_a_forest_keeps_the_trees_of_the_sentences_that_are_selected():
    forest = rlm.sample(rlm.Ensemble(3, 4, 0.2, 0.2).draw(1), 20, rng=2)
    for which in [[7, 3, 3], forest.lengths > 1, slice(5, 2, -1), []]:
        part, chosen = forest.select(which), np.arange(20)[which]
        assert [part.tree(i) for i in range(len(part))] == [forest.tree(i) for i in chosen]
    assert len(rlm.subsample(forest, 25, rng=1).words) == 25


def test_the_spans_of_a_tree():
    tree = rlm.Tree(tuple("SXabYcd"), (True, True, False, False, True, False, False), tuple("wxyz"))
    assert [f"{a}{i}{j}" for a, i, j in tree.spans()] == "S04 X02 a01 b12 Y24 c23 d34".split()
