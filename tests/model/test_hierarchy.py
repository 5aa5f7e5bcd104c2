"""A hierarchy's own paths, against enumeration and against the general chart."""

import pickle
import zlib
from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from helpers import ALPHA, pvalue, trees_of

import rlmlib as rlm

HIERARCHIES = {
    "binary": rlm.random_hierarchy(4, 3, 3, rng=1),
    "ternary": rlm.random_hierarchy(3, 4, 2, rng=2, branching=3, n_classes=5),
    "wide": rlm.random_hierarchy(3, 5, 1, rng=3, branching=4, n_classes=2),
    "lognormal": rlm.fixed_depth(rlm.Ensemble(3, 1, 0.1, 1).draw(4), 3),
    "cold": rlm.fixed_depth(rlm.Ensemble(3, 1, 2e-5, 1).draw(5), 3),
}
each_hierarchy = pytest.mark.parametrize("tree", HIERARCHIES.values(), ids=HIERARCHIES)


def general(tree):
    return tree.to_sparse()


@each_hierarchy
@pytest.mark.parametrize("noise", [0, 0.2, 1e-200])
def test_the_posterior_equals_the_general_charts(tree, noise):
    levels, rng = rlm.sample_levels(tree, 6, rng=1), np.random.default_rng(2)
    words = rng.integers(tree.T, size=levels[-1].shape) if noise else levels[-1]
    text, hidden = rlm.from_tokens(words, tree.vocabulary), rng.random(words.shape) < 0.3
    ours, theirs = (rlm.posterior(g, text, hidden, noise) for g in [tree, general(tree)])
    for part in ["log_probability", "tags", "words"]:
        assert np.allclose(getattr(ours, part), getattr(theirs, part), 1e-8, 1e-12), part
    spans, v = theirs.spans(-1), tree.T
    assert np.allclose(ours.spans(-1), spans)
    for d in range(1, len(levels)):
        edges = np.linspace(0, words.shape[1], levels[d].shape[1] + 1).astype(int)
        expected = spans[edges[:-1], edges[1:], 1 + (d - 1) * v : 1 + d * v]
        assert np.allclose(ours.level(d)[-1], expected)


@each_hierarchy
def test_scores_and_next_words_equal_the_general_charts(tree):
    first, second = rlm.sample(tree, 2, rng=1).sentences()
    lines = [first, first[:1], first[:3], first + second, [None, *second[1:]], first[::-1]]
    for text in map(rlm.Corpus.from_sentences, [lines, lines[1:3]]):
        for function in [rlm.log_probability, rlm.surprisal, rlm.next_word]:
            assert np.allclose(function(tree, text), function(general(tree), text)), function
    assert rlm.best_parse(tree, first) == rlm.best_parse(general(tree), first)


def enumerated(tree):
    """The chance of each (class, middle symbols, words) of a hierarchy of depth 2."""
    top, bottom = (zip(layer.rules.tolist(), layer.chances) for layer in tree._layers.each)
    below, law = defaultdict(list), {}
    for (a, *children), chance in bottom:
        below[a].append((children, chance))
    for (a, *middle), chance in top:
        for choice in product(*(below[b] for b in middle)):
            words, chances = zip(*choice)
            law[a, *middle, *sum(words, [])] = chance * np.prod(chances)
    return law


SMALL = [HIERARCHIES["ternary"], rlm.fixed_depth(rlm.Ensemble(2, 1, 0.5, 1).draw(1), 2)]


@pytest.mark.parametrize("tree", SMALL)
def test_levels_and_classes_follow_the_exact_law(tree):
    law, levels = enumerated(tree), rlm.sample_levels(tree, 30_000, rng=1)
    assert pvalue(map(tuple, np.hstack(levels).tolist()), law) > ALPHA
    assert pvalue(map(tuple, np.hstack([x[:, ::-1] for x in levels]).tolist()), law) < ALPHA
    words = levels[-1][0]
    hidden, classes = np.arange(len(words)) >= 3, np.zeros(levels[0].max() + 1)
    for row, chance in law.items():
        classes[row[0]] += chance * (row[-len(words) :][:3] == tuple(words[:3]))
    heard = rlm.posterior(tree, rlm.from_tokens([words], tree.vocabulary), hidden)
    assert heard.level(0)[0, 0] == pytest.approx(classes / classes.sum())


@pytest.mark.parametrize("tree", SMALL)
def test_drawn_trees_follow_the_posterior(tree):
    everything, n = enumerated(tree), tree._layers.length
    words = np.array(next(iter(everything))[-n:])
    text = rlm.from_tokens(np.tile(words, (5000, 1)), tree.vocabulary)
    forest = rlm.posterior(tree, text, noise=0.4).sample(rng=1)
    assert {*map(tuple, forest.rules.tolist())} <= {*map(tuple, tree.deep_rules.tolist())}
    middle = forest.nodes[tree.levels[forest.nodes] == 1].reshape(5000, -1) - 1
    drawn = list(map(tuple, np.hstack([middle, forest.words.reshape(5000, -1)]).tolist()))
    for noise, passes in [(0.4, True), (0.5, False)]:
        law = defaultdict(float)
        for row, chance in everything.items():
            law[row[1:]] += chance * np.prod((1 - noise) * (words == row[-n:]) + noise / tree.T)
        assert (pvalue(drawn, law) > ALPHA) == passes


def test_a_sentence_far_past_the_charts_limit():
    tree = rlm.random_hierarchy(8, 2, 14, rng=1, n_classes=3)
    levels = rlm.sample_levels(tree, 1, rng=2)
    text = rlm.from_tokens(levels[-1], tree.vocabulary)
    expected = np.log(3) + (2**14 - 1) * np.log(2)
    assert -rlm.log_probability(tree, text)[0] == pytest.approx(expected)
    assert rlm.surprisal(tree, text).sum() == pytest.approx(expected)
    heard = rlm.posterior(tree, text)
    assert all((heard.level(d).argmax(axis=2) == level).all() for d, level in enumerate(levels))
    assert (heard.sample(1).words == text.words).all()
    assert rlm.expected_counts(tree, text).M.sum() == pytest.approx(2**14 - 1)
    assert rlm.sample(tree, 1, length=2**14).lengths.tolist() == [2**14]


def test_released_seeds_give_the_same_grammar_and_text():
    tree = rlm.random_hierarchy(16, 4, 3, rng=1)
    found = [tree.deep_rules.tolist(), trees_of(rlm.sample(tree, 20, rng=2))]
    assert zlib.crc32(str(found).encode()) == 3498594095


def test_layers_go_with_copies_and_new_names_but_not_with_new_rules():
    tree = HIERARCHIES["binary"]
    for twin in [pickle.loads(pickle.dumps(tree)), replace(tree, vocabulary=list("abcd"))]:
        assert np.array_equal(rlm.sample_levels(twin, 3, 1)[-1], rlm.sample_levels(tree, 3, 1)[-1])
    with pytest.raises(ValueError, match="needs a hierarchy"):
        rlm.sample_levels(general(tree), 1)


def test_bad_sizes_are_refused_by_name():
    for options, name in [
        ({"m": 17, "branching": 3}, "m"),
        ({"n_classes": 9}, "n_classes"),
        ({"branching": 1}, "branching"),
        ({"branching": 10, "depth": 7}, "depth"),
    ]:
        with pytest.raises(ValueError, match=f"^{name} must"):
            rlm.random_hierarchy(**{"v": 4, "m": 2, "depth": 2} | options)
    tree = HIERARCHIES["binary"]
    with pytest.raises(ValueError, match="sentence 0 .* have 8 places"):
        rlm.posterior(tree, rlm.from_tokens([[0, 1]], tree.vocabulary))
