"""A hierarchy of one's own rules: building it, keeping it whole, and drawing from it."""

import copy
import pickle
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from helpers import ALPHA, pvalue
from hierarchies import ODD, UNEVEN, assert_same, drawn, enumerated, sentence_law

import rlmlib as rlm
from rlmlib._helpers import checks

each_tree = pytest.mark.parametrize("tree", UNEVEN.values(), ids=UNEVEN)
build = rlm.Hierarchy.from_levels


def arrays(tree):
    levels = range(tree.depth)
    return [tree.rules(d) for d in levels], [tree.probabilities(d) for d in levels]


def test_the_arrays_come_back_as_they_were_given():
    tree = build(*ODD)
    rules, chances = ([level.tolist() for level in part] for part in arrays(tree))
    assert (rules, chances, tree.classes.tolist(), list(tree.vocabulary)) == ODD
    assert (tree.depth, tree.branching, tree.n_classes, tree.length) == (2, 2, 3, 4)
    with pytest.raises(ValueError, match="^d must .* from 0 to 1"):
        tree.rules(2)


def test_nothing_can_change_the_arrays():
    rules, chances = ([np.array(level) for level in part] for part in ODD[:2])
    tree = build(rules, chances, classes := np.array(ODD[2]), ODD[3])
    rules[0][:], chances[0][:], classes[:] = 0, 0, 0
    assert_same(tree, build(*ODD))
    for twin in [tree, pickle.loads(pickle.dumps(tree))]:
        assert not any(x.flags.writeable for x in [*sum(arrays(twin), []), twin.classes])


@pytest.mark.parametrize("branching", [2, 3])
def test_a_random_hierarchy_is_rebuilt_from_its_rules(branching):
    tree = rlm.random_hierarchy(4, 3, 3, rng=1, branching=branching, n_classes=2)
    assert_same(build(arrays(tree)[0], vocabulary=tree.vocabulary), tree)


@each_tree
def test_sentences_have_the_probabilities_of_enumeration(tree):
    law = sentence_law(tree)
    text = rlm.from_tokens(list(law), tree.vocabulary)
    assert type(tree.to_sparse()) is rlm.SparseGrammar
    for grammar in [tree, tree.to_sparse()]:
        assert np.exp(rlm.log_probability(grammar, text)) == pytest.approx(list(law.values()))


@each_tree
def test_draws_follow_the_exact_law_and_not_an_even_one(tree):
    levels = [map(tuple, level.tolist()) for level in rlm.sample_levels(tree, 20_000, rng=1)]
    trees = list(zip(*levels))
    words = rlm.sample(tree, 20_000, rng=2).words.reshape(-1, tree.length)
    sentences = list(map(tuple, words.tolist()))
    assert pvalue(trees, enumerated(tree)) > ALPHA
    assert pvalue(sentences, sentence_law(tree)) > ALPHA
    rules, chances = arrays(tree)
    even = [(law > 0) / (law > 0).sum(axis=1, keepdims=True) for law in chances]
    for twin in [build(rules, even, tree.classes), build(rules, chances)]:
        assert pvalue(trees, enumerated(twin)) < ALPHA
        assert pvalue(sentences, sentence_law(twin)) < ALPHA


@each_tree
def test_levels_name_the_level_of_each_node(tree):
    forest, counts = rlm.sample(tree, 50, rng=1), defaultdict(int)
    for level in tree.levels[forest.nodes].tolist():
        counts[level] += 1
    assert all(counts[d] == 50 * tree.branching**d for d in range(tree.depth + 1))


def test_sample_and_the_exact_values_know_the_length():
    tree = drawn([2] * 12, [2] * 11)
    assert rlm.sample(tree, 2, rng=1).lengths.tolist() == [2048, 2048]
    assert rlm.exact.mean_length(tree) == pytest.approx(2048)
    for name in ["length", "max_length"]:
        with pytest.raises(ValueError, match=f"has 2,048 words.* {name}=2000"):
            rlm.sample(tree, 1, **{name: 2000})
    with pytest.raises(ValueError, match="n_sentences=.* memory"):
        rlm.sample(tree, checks.MEMORY // 2048)


@each_tree
def test_copies_are_whole(tree):
    same_rules = replace(tree, deep_rules=tree.deep_rules.copy())
    for twin in [pickle.loads(pickle.dumps(tree)), copy.deepcopy(tree), same_rules]:
        assert_same(twin, tree)


def test_an_edit_that_cannot_keep_the_layers_points_to_the_plain_grammar():
    tree = UNEVEN["unambiguous"]
    chances = tree.deep_probabilities.copy()
    chances[:2] = chances[1::-1]
    for edit in [{"deep_probabilities": chances}, {"vocabulary": list("abcde")}]:
        with pytest.raises(ValueError, match=r"to_sparse\(\)"):
            replace(tree, **edit)
        assert type(replace(tree.to_sparse(), **edit)) is rlm.SparseGrammar


TOP, BOTTOM = [[[0, 1]], [[1, 0]]], [[[0, 1], [0, 2]], [[3, 3], [0, 0]]]
ONES, HALVES = [[1], [1]], [0.5, 0.5]


@pytest.mark.parametrize(
    "change, message",
    [
        ({"rules": []}, "rules must be a list"),
        ({"rules": 3}, "rules must be a list"),
        ({"rules": TOP}, "array .* for each level"),
        ({"rules": [TOP, [[[0, 1]], [[0, 1], [1, 1]]]]}, "Level 1 of rules: parent 1 has 2 .* 0"),
        ({"rules": [TOP, [[[0, 1]], [[0, 1, 1]]]]}, "Level 1 of rules .* rectangular"),
        ({"rules": [TOP, [[[0, 1, 2]]] * 2]}, r"level 1 must have shape \(parents, m, 2\)"),
        ({"rules": [[[[0]]]]}, "branching of level 0"),
        ({"rules": [[[[0, 1]], [[2, 0]]], BOTTOM]}, "Level 0, parent 1: rule 0 .* child 2"),
        ({"rules": [TOP, [[[0, 1]], [[0, -1]]]]}, "Level 1, parent 1: .* child -1"),
        ({"rules": [TOP, [[[0, 0.5]], [[0, 1]]]]}, "Level 1, parent 0: .* child 0.5"),
        ({"rules": [TOP, [[[0, np.nan]], [[0, 1]]]]}, "Level 1, parent 0: .* child nan"),
        ({"vocabulary": list("abc")}, "Level 1, parent 1: .* there are 3 words"),
        ({"vocabulary": list("abca")}, "vocabulary holds 'a' twice"),
        ({"probabilities": [ONES]}, "2 levels, but probabilities has 1"),
        ({"probabilities": [ONES, ONES]}, r"level 1 must have shape \(2, 2\)"),
        ({"probabilities": [ONES, [HALVES, [0.5, 0.4]]]}, "Level 1, parent 1: .* sum to 0.9,"),
        ({"probabilities": [ONES, [[2, -1], HALVES]]}, "Level 1, parent 0: .* not -1"),
        ({"probabilities": [[[1], [np.nan]], [HALVES] * 2]}, "Level 0, parent 1: .* not nan"),
        ({"classes": [1]}, "classes must hold .* 2 parents"),
        ({"classes": [1, 1]}, "classes sum to 2"),
    ],
)
def test_bad_arrays_are_refused_by_level_and_parent(change, message):
    with pytest.raises(ValueError, match=message):
        build(**{"rules": [TOP, BOTTOM]} | change)


def test_sizes_past_the_limits_are_refused_before_any_work():
    def zeros(*shape):  # It takes no memory.
        return np.broadcast_to(0, shape)

    for make, message in [
        (lambda: build([zeros(1, 1, 2)] * 20), "number of levels .* to 19,"),
        (lambda: build([zeros(10**5, 10**7, 2)]), "1,000,000,000,000 rules .* memory"),
        (lambda: build([zeros(1, 1, 2), zeros(10**6, 1, 2)]), "limit is 1,000,000"),
        (lambda: build([[[[0, 10**9]]]]), "there can be 1,000,000 words"),
        (lambda: rlm.random_hierarchy(1000, 400, 3, branching=4), "limit is 1,000,000"),
    ]:
        with pytest.raises(ValueError, match=message):
            make()
