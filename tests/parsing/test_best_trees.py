"""The trees of minimum Bayes risk, against enumeration, in each kind of grammar."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import all_derivations, corpus_of, small_grammar
from hierarchies import UNEVEN

import rlmlib as rlm


def bracketings(i, j):
    """The spans of every binary tree over places i to j - 1."""
    if j - i == 1:
        return [[(i, j)]]
    halves = [(bracketings(i, k), bracketings(k, j)) for k in range(i + 1, j)]
    return [[(i, j), *x, *y] for left, right in halves for x in left for y in right]


def assert_best(forest, i, spans):
    """No tree has a greater sum, and no node a likelier symbol. Ties may go either way."""
    chances, nodes = spans.sum(axis=2), forest.tree(i).spans()
    most = max(sum(chances[span] for span in tree) for tree in bracketings(0, len(spans)))
    assert sum(chances[j, k] for _, j, k in nodes) == pytest.approx(most)
    for label, j, k in nodes:
        assert spans[j, k, forest.symbols.index(label)] == pytest.approx(spans[j, k].max())


@pytest.mark.parametrize("sparse", [False, True])
def test_best_trees_equal_enumeration(sparse):
    grammar = small_grammar(seed=3)
    text = corpus_of("w0 w1 w1", "w1", "w1 w0 ? w0", "w0 w0", "w0 w1 w0 w1")
    found = rlm.posterior(grammar.to_sparse() if sparse else grammar, text).best_trees()
    every = all_derivations(grammar, 4)
    for i, heard in enumerate([[0, 1, 1], [1], [1, 0, None, 0], [0, 0], [0, 1, 0, 1]]):
        spans = np.zeros((len(heard), len(heard) + 1, grammar.N))
        for tree, weight in every.items():
            if len(tree[2]) == len(heard) and all(x in (B, None) for B, x in zip(tree[2], heard)):
                for a, j, k in rlm.Tree(*tree).spans():
                    spans[j, k, a] += weight
        assert_best(found, i, spans / spans[0, -1, 0])


def test_the_likeliest_derivation_is_not_the_best_tree():
    grammar = rlm.Ensemble(4, 5, 0.3, 0.3).draw(1)
    text = rlm.sample(grammar, 20, length=7, rng=2)
    heard = rlm.posterior(grammar, text)
    found, drawn = heard.best_trees(), heard.sample(3)
    for i in range(len(text)):
        assert_best(found, i, heard.spans(i))
    shapes = [rlm.best_parse(grammar, words).branches for words in text.sentences()]
    assert shapes != [found.tree(i).branches for i in range(len(text))]
    with pytest.raises(AssertionError):
        assert_best(drawn, 0, heard.spans(0))


def test_a_chain_branches_to_the_right():
    text = corpus_of("a b a b c", "c a", "b")
    heard = rlm.posterior(rlm.learning.fit(text, 3, shape="chain", rng=1), text)
    found = heard.best_trees()
    assert found.brackets(0) == {(1, 5), (2, 5), (3, 5)}
    for i in range(3):
        assert_best(found, i, heard.spans(i))


@pytest.mark.parametrize("tree", UNEVEN.values(), ids=UNEVEN)
def test_a_hierarchy_agrees_with_the_general_parser(tree):
    text = rlm.sample(tree, 6, rng=1)
    found = rlm.posterior(tree, text, noise=0.6).best_trees()
    plain = rlm.posterior(tree.to_sparse(), text, noise=0.6)
    for i in range(len(text)):
        assert_best(found, i, plain.spans(i))


def test_a_hierarchy_too_long_for_spans_has_best_trees():
    tree = rlm.random_hierarchy(v=8, m=3, depth=16, rng=1)
    text = rlm.sample(tree, 2, rng=2)
    assert np.array_equal(rlm.posterior(tree, text).best_trees().nodes, text.nodes)


@pytest.mark.parametrize("name", ["deep", "ternary", "flat"])
def test_cutting_a_hierarchys_rules_makes_no_brackets(name):
    tree = UNEVEN[name]
    text, n = rlm.sample(tree, 3, rng=1), tree.length
    heard, widths = rlm.posterior(tree, text), tree.branching ** np.arange(1, tree.depth)
    true = {(start, start + width) for width in widths for start in range(0, n, width)}
    for forest in [text, rlm.sample(tree, 3, length=n), heard.sample(2), heard.best_trees()]:
        assert forest.brackets(2) == true
        assert (forest.cut is None) == (tree.branching == 2)


def test_the_words_are_the_corpuss_own():
    grammar = replace(small_grammar(), vocabulary=["a", "<unk>"])
    text = corpus_of("zebra a yak", "a a")
    for how in [{}, {"unknown": "any"}, {"hidden": [1, 1, 0, 0, 1]}, {"evidence": np.ones((5, 2))}]:
        assert rlm.posterior(grammar, text, **how).best_trees().sentences() == text.sentences()
    found = rlm.posterior(grammar, corpus_of("? a zebra", "a ? ?")).best_trees()
    assert found.sentences() == [["[?]", "a", "zebra"], ["a", "[?]", "[?]"]]
    assert rlm.posterior(grammar, found).best_trees().sentences() == found.sentences()


@pytest.mark.parametrize("grammar", [small_grammar(), UNEVEN["ternary"]])
def test_no_sentences_have_no_trees(grammar):
    assert len(rlm.posterior(grammar, rlm.sample(grammar, 0)).best_trees()) == 0


def test_the_best_trees_of_a_typed_text_still_need_a_vocabulary_for_their_tokens():
    toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    found = rlm.posterior(toy, rlm.Corpus.from_sentences([["teddy", "sleeps"]])).best_trees()
    with pytest.raises(ValueError, match="vocabulary="):
        rlm.to_tokens(found)
