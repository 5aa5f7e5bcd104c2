"""Hierarchies with uneven and shared rules, against enumeration and against the general chart."""

from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from helpers import ALPHA, pvalue
from hierarchies import UNEVEN, drawn, enumerated, sentence_law

import rlmlib as rlm
from rlmlib.parsing.batches import batches
from rlmlib.parsing.hierarchy import lookup
from rlmlib.parsing.hierarchy.beliefs import Beliefs
from rlmlib.parsing.hierarchy.parser import HierarchyParser

each_tree = pytest.mark.parametrize("tree", UNEVEN.values(), ids=UNEVEN)
COLD = rlm.fixed_depth(rlm.Ensemble(3, 1, 2e-5, 1).draw(5), 3)


def text_of(tree, rows):
    """Word T is a break."""
    names = [*tree.vocabulary, None]
    return rlm.Corpus.from_sentences([[names[B] for B in row] for row in rows])


def masked(tree, n=6):
    """Sentences of the hierarchy. All but the first two have gaps."""
    rows = rlm.sample_levels(tree, n, rng=1)[-1]
    rows[2:, 1:][np.random.default_rng(2).random(rows[2:, 1:].shape) < 0.5] = tree.T
    return rows


def weighed(tree, evidence):
    """{levels: the chance of the tree and of the evidence}."""
    places = range(tree.length)
    return {x: p * evidence[places, x[-1]].prod() for x, p in enumerated(tree).items()}


def as_evidence(tree, row):
    return np.vstack([np.eye(tree.T), np.ones(tree.T)])[row]


@each_tree
def test_sentences_have_their_exact_probability(tree):
    law, rng = sentence_law(tree), np.random.default_rng(1)
    rows = [*law, *map(tuple, rng.integers(tree.T, size=(200, tree.length)).tolist())]
    expected = [law.get(row, 0) for row in rows]
    for row in masked(tree):
        rows += [row, row[:-1], [*row, 0]]
        expected += [sum(weighed(tree, as_evidence(tree, row)).values()), 0, 0]
    assert np.allclose(np.exp(rlm.log_probability(tree, text_of(tree, rows))), expected, 1e-10, 0)


@pytest.mark.parametrize("listed", [0, 2**16], ids=["bisected", "listed"])
def test_heard_sentences_of_one_tree_need_no_messages(listed, monkeypatch):
    monkeypatch.setattr(lookup, "_LISTED", listed)
    monkeypatch.setattr("rlmlib.parsing.hierarchy.parser.Beliefs", None)
    tree = UNEVEN["unambiguous"]
    law, rows = sentence_law(tree), np.array(list(product(range(tree.T), repeat=tree.length)))
    found = HierarchyParser(tree).log_probabilities(rows.ravel(), np.full(len(rows), tree.length))
    assert np.allclose(np.exp(found), [law.get(tuple(row), 0) for row in rows.tolist()], 1e-12, 0)


def test_tuples_too_long_for_one_integer_are_told_apart():
    rule = [1] + [0] * 39  # As digits in base 4, it is a multiple of 2^64.
    tree = rlm.Hierarchy.from_levels([[[rule]]], vocabulary=list("abcd"))
    assert rlm.log_probability(tree, text_of(tree, [rule, [0] * 40])).tolist() == [0, -np.inf]


@each_tree
def test_next_words_equal_enumeration(tree):
    rows, law = masked(tree), sentence_law(tree)
    text, size = text_of(tree, rows), tree.length + 1
    laws, costs = rlm.next_word(tree, text, size), rlm.surprisal(tree, text).reshape(-1, size)
    for row, found, cost in zip(rows, laws, costs):
        sentences, chances = np.array(list(law)), np.array(list(law.values()))
        for k, fits in enumerate(as_evidence(tree, row)):
            expected = np.bincount(sentences[:, k], chances, tree.T) / chances.sum()
            assert np.allclose(found[k], [*expected, 0], 1e-10, 1e-15)
            assert cost[k] == pytest.approx(-np.log(expected @ fits))
            chances = chances * fits[sentences[:, k]]
        assert found[-1, -1] == pytest.approx(1) and cost[-1] == 0


@each_tree
@pytest.mark.parametrize("power", [1, 60], ids=["mild", "sharp"])
def test_levels_and_words_equal_enumeration(tree, power):
    evidence = np.random.default_rng(3).uniform(0.3, 2, (2, tree.length, tree.T)) ** power
    heard = rlm.posterior(tree, text_of(tree, masked(tree, 2)), evidence=evidence)
    weights = weighed(tree, evidence[1])
    total = sum(weights.values())
    assert heard.log_probability[1] == pytest.approx(np.log(total))
    for d in range(tree.depth + 1):
        expected = np.zeros((tree.branching**d, len(tree.rules(d)) if d < tree.depth else tree.T))
        for levels, weight in weights.items():
            expected[range(len(expected)), levels[d]] += weight / total
        assert np.allclose(heard.level(d)[1], expected, 1e-9, 1e-100)
    assert np.allclose(heard.tags[tree.length :, tree.p_by_symbol > 0], expected)
    others = expected / evidence[1]
    assert np.allclose(heard.words[tree.length :], others / others.sum(axis=1, keepdims=True))


@each_tree
def test_drawn_trees_follow_the_posterior_and_not_another(tree):
    n, evidence = 4000, np.random.default_rng(4).uniform(0.1, 1, (tree.length, tree.T))
    text = text_of(tree, [[0] * tree.length] * n)
    forest = rlm.posterior(tree, text, evidence=np.tile(evidence, (n, 1))).sample(rng=1)
    assert {*map(tuple, forest.rules.tolist())} <= {*map(tuple, tree.deep_rules.tolist())}
    top = forest.nodes[tree.levels[forest.nodes] == 1].reshape(n, -1) - 1
    found = list(map(tuple, np.hstack([top, forest.words.reshape(n, -1)]).tolist()))
    for power, passes in [(1, True), (0.5, False)]:
        law = defaultdict(float)
        for levels, weight in weighed(tree, evidence**power).items():
            law[levels[1] + levels[-1]] += weight
        assert (pvalue(found, law) > ALPHA) == passes


@each_tree
def test_counts_of_classes_and_rules_equal_enumeration(tree):
    rows, s, total, expected = masked(tree), tree.branching, 0, defaultdict(float)
    for row in rows:
        weights = weighed(tree, as_evidence(tree, row))
        total += np.log(chance := sum(weights.values()))
        for levels, weight in weights.items():
            expected[levels[0][0]] += weight / chance
            for d in range(tree.depth):
                for i, a in enumerate(levels[d]):
                    expected[d, a, *levels[d + 1][s * i : s * i + s]] += weight / chance
    found = HierarchyParser(tree).level_counts(batches(tree, text_of(tree, rows)))
    assert found[0] == pytest.approx(total)
    assert np.allclose(found[1], [expected[a] for a in range(tree.n_classes)])
    for d, (layer, counts) in enumerate(zip(tree._layers.each, found[2], strict=True)):
        assert np.allclose(counts, [expected[d, *rule] for rule in layer.rules.tolist()])


def log_chance(grammar, parse):
    """Of a `Tree`, from the binary grammar's rules."""
    chances = dict(zip(map(tuple, grammar.deep_rules.tolist()), grammar.deep_probabilities))
    total, below = 0, []
    for label, branches in zip(parse.labels[::-1], parse.branches[::-1]):
        a = grammar.symbols.index(label)
        total += np.log(chances[a, below.pop(), below.pop()]) if branches else 0
        below.append(a)
    return total


@pytest.mark.parametrize("tree", [*UNEVEN.values(), COLD, drawn([3, 3, 3], [5, 4], 4)])
def test_trees_counts_and_spans_equal_the_general_charts(tree):
    plain, rows = tree.to_sparse(), masked(tree, 12)
    text = text_of(tree, rows)
    for row in rows:
        words = [[*tree.vocabulary, None][B] for B in row]
        ours, theirs = (rlm.best_parse(g, words) for g in [tree, plain])
        assert log_chance(plain, ours) == pytest.approx(log_chance(plain, theirs))  # Trees tie.
        said = [label for label, branches in zip(ours.labels, ours.branches) if not branches]
        said = np.array([tree.symbols.index(label) for label in said]) - tree.surface_rules[0, 0]
        assert ours.words == theirs.words and ((said == row) | (row == tree.T)).all()
    for corpus in [text, text_of(tree, [*rows, rows[0][1:], [tree.T - 1] * tree.length])]:
        ours, theirs = (rlm.expected_counts(g, corpus) for g in [tree, plain])
        assert ours.log_likelihood == pytest.approx(theirs.log_likelihood)
        assert np.array_equal(ours.M.coords, theirs.M.coords)
        assert np.allclose(ours.M.data, theirs.M.data)
        assert np.allclose(ours.O.toarray(), theirs.O.toarray())
    ours, theirs = (rlm.posterior(g, text, noise=0.2) for g in [tree, plain])
    assert np.allclose(ours.spans(3), theirs.spans(3))


def test_the_best_tree_adds_up_the_classes_that_share_a_tuple():
    top, bottom = [[[0, 0]], [[1, 1]], [[1, 1]]], [[[0, 1]], [[0, 1]]]
    tree = rlm.Hierarchy.from_levels([top, bottom], classes=[0.4, 0.3, 0.3])
    best = rlm.best_parse(tree, words := ["w0", "w1"] * 2)
    assert best == rlm.best_parse(tree.to_sparse(), words) and best.labels[1] == "S1^1"


def test_only_the_levels_that_need_logarithms_have_them():
    tree = rlm.random_hierarchy(16, 2, 6, rng=1)
    text = text_of(tree, words := rlm.sample_levels(tree, 1, rng=2)[-1])
    in_logs = [up.in_logs for up in Beliefs(tree._layers, np.eye(16)[words] + 1e-30).up]
    assert in_logs[0] and not any(in_logs[-2:])
    ours, theirs = (rlm.posterior(g, text, noise=1e-29) for g in [tree, tree.to_sparse()])
    assert np.allclose(ours.words, theirs.words, 1e-8, 0)
    assert np.allclose(ours.tags, theirs.tags, 1e-8, 1e-290)


def test_long_sentences_get_their_own_tree_and_what_cannot_be_done_is_refused(monkeypatch):
    tree = rlm.random_hierarchy(8, 2, 12, rng=1)
    forest = rlm.sample(tree, 1, length=tree.length, rng=2)
    words, heard = forest.sentences()[0], rlm.posterior(tree, forest)
    assert rlm.best_parse(tree, words) == forest.tree(0)
    with pytest.raises(ValueError, match="cannot produce this sentence$"):
        rlm.best_parse(UNEVEN["odd"], list("eeee"))
    monkeypatch.setattr("rlmlib.parsing.hierarchy.parser.Beliefs", None)  # No work may begin.
    with pytest.raises(ValueError, match="has 4,095 words, and all of this hierarchy's have 4,096"):
        rlm.best_parse(tree, words[1:])
    monkeypatch.setattr(rlm._helpers.checks, "MEMORY", 10**5)
    for work in [
        lambda: heard.spans(0),
        lambda: rlm.best_parse(tree, words),
        lambda: rlm.expected_counts(tree, forest),
        lambda: rlm.posterior(tree, forest),
    ]:
        with pytest.raises(ValueError, match="memory"):
            work()
