"""The grammar that the counts in trees give."""

import nltk
import numpy as np
import pytest

import rlmlib as rlm
from rlmlib.learning import from_trees

EXAMPLE = rlm.data_path("examples/trees.mrg")


def test_it_is_nltk_s_grammar_with_a_start_above_all_roots():
    gold = rlm.read_trees(EXAMPLE).select(slice(2, None))
    trees = [nltk.Tree.fromstring(f"(ROOT {gold.tree(i)})") for i in range(len(gold))]
    rules = [rule for tree in trees for rule in tree.productions()]
    theirs = rlm.from_nltk(nltk.induce_pcfg(nltk.Nonterminal("ROOT"), rules))
    ours = from_trees(gold)
    assert ours.symbols[0] == "ROOT" and ours.vocabulary == gold.vocabulary
    assert rlm.log_probability(ours, gold) == pytest.approx(rlm.log_probability(theirs, gold))


@pytest.mark.parametrize(
    "text, start, chances",
    [
        ("(S (A a) (S b))", "S", [1 / 4]),
        ("(ROOT (A a) (A a)) (A a) (A a)", "ROOT_", [1 / 3, 2 / 3, 2 / 3]),
    ],
)
def test_the_start_symbol(write, text, start, chances):
    gold = rlm.read_trees(write("a.mrg", text))
    assert from_trees(gold).symbols[0] == start
    assert np.exp(rlm.log_probability(from_trees(gold), gold)) == pytest.approx(chances)


def test_sampled_trees_give_back_their_grammar():
    teacher = rlm.Ensemble(3, 4, 1, 1, p=0.7).draw(1)
    student = from_trees(rlm.sample(teacher, 50_000, rng=2)).to_stored()
    assert list(student.symbols) == list(teacher.symbols)
    np.testing.assert_allclose(student.M, teacher.M, atol=0.02)
    np.testing.assert_allclose(student.O, teacher.O, atol=0.02)


def test_rare_words_stand_for_new_ones():
    grammar = from_trees(rlm.read_trees(EXAMPLE), min_count=2)
    text = rlm.Corpus.from_sentences([["she", "saw", "a", word] for word in ["zebra", "star"]])
    new, rare = rlm.log_probability(grammar, text)
    assert new == rare > -np.inf


def test_it_needs_trees():
    with pytest.raises(ValueError, match="at least one tree"):
        from_trees(rlm.read_trees(EXAMPLE).select([]))
    with pytest.raises(ValueError, match="needs a forest"):
        from_trees(rlm.Corpus.from_sentences([["a"]]))
