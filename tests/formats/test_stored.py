"""What users have stored, and what their seeds give. Each pickle was made with a release."""

import pickle
import zlib
from pathlib import Path

import numpy as np
import pytest
from hierarchies import ODD, assert_same

import rlmlib as rlm

ENSEMBLE = rlm.Ensemble(3, 4, 0.2, 0.2)


@pytest.fixture(scope="module")
def old():
    return pickle.loads((Path(__file__).parent / "objects_1.pickle").read_bytes())


def test_pickled_grammars_open_whole(old):
    for grammar in [old["drawn"], old["ensemble"].draw(1)]:
        assert grammar.log_M == pytest.approx(ENSEMBLE.draw(1).log_M)
    assert old["lazy"] == ENSEMBLE.draw_lazy(1)
    assert (old["named"].symbols, old["named"].p.tolist()) == (tuple("STU"), [0.6, 0.7, 0.8])
    assert rlm.log_probability(old["drawn"], old["forest"]).sum() == pytest.approx(-14.53644933)


def test_pickled_corpora_open_whole(old):
    corpus = rlm.shuffle(old["corpus"], within_sentences=True, rng=0).select([1, 0])
    assert (corpus.ages.tolist(), corpus.sources.tolist()) == ([21, 20], ["y", "x"])
    assert corpus.dependencies.tolist() == [[1, 2]]
    assert old["corpus"].sentences(breaks=True) == [["a", "b", None, "c"], ["b"]]
    assert old["forest"].tree(1) == old["tree"]


def test_seeds_give_the_same_draws(old):
    grammar = ENSEMBLE.draw(1)
    assert rlm.sample(grammar, 5, rng=2).nodes.tolist() == old["forest"].nodes.tolist()
    assert rlm.sample(grammar, 4, rng=2).words.tolist() == [3, 3, 3, 3, 2, 2, 1, 2, 2]
    lazy = rlm.sample(ENSEMBLE.draw_lazy(1), 4, rng=2)
    assert lazy.words[:12].tolist() == [0, 2, 1, 0, 3, 3, 0, 3, 3, 0, 1, 0]
    assert rlm.literal.sample(grammar, 1, 5, rng=2).words.tolist() == [2, 3, 3, 3, 2]
    assert rlm.shuffle(old["forest"], rng=1).words.tolist() == [2, 2, 2, 3, 3, 3, 2, 3, 1, 3]


@pytest.mark.parametrize(
    "N, T, eps, checksum",
    [(20, 100, 1, 1329038430), (45, 1000, 0.03, 1385458597), (80, 33, 0.001, 2777968842)],
)
def test_short_texts_of_large_grammars_are_the_same(N, T, eps, checksum):
    text = rlm.sample(rlm.Ensemble(N, T, eps, eps).draw(1), 200, rng=2)
    assert zlib.crc32(str([text.nodes.tolist(), text.words.tolist()]).encode()) == checksum


def test_sweeps_give_the_same_seeds():
    draws = [
        (10, 191814),
        (0.5, 383475),
        ("a", 990238),
        ((1, 2), 615096),
        (rlm.clustering, 288437),
        (ENSEMBLE, 931681),
        (ENSEMBLE.draw_lazy(1), 277444),
        (rlm.Grammar(np.ones((1, 1, 1)), np.ones((1, 1))), 617802),
    ]
    values, expected = zip(*draws)
    runs = rlm.sweep(lambda v, rng: {"u": rng.integers(10**6)}, {"v": values}, 1, seed=3)
    assert tuple(runs.u) == expected


@pytest.mark.parametrize("release", [2, 3])
def test_later_grammars_and_texts_open_whole(release):
    old = pickle.loads((Path(__file__).parent / f"objects_{release}.pickle").read_bytes())
    toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"), sparse=True)
    grammars = {"drawn": ENSEMBLE.draw(1), "lazy": ENSEMBLE.draw_lazy(1), "sparse": toy}
    for name, today in (grammars | {"hierarchy": rlm.random_hierarchy(4, 2, 2, rng=1)}).items():
        texts = [rlm.sample(grammar, 20, rng=2) for grammar in [old[name], today]]
        assert [texts[0].tree(i) for i in range(20)] == [texts[1].tree(i) for i in range(20)]
    assert old["ensemble"].draw(1).log_M == pytest.approx(old["drawn"].log_M)
    assert old["forest"].tree(4) == rlm.sample(old["drawn"], 5, rng=2).tree(4)
    for name, path in {"corpus": "child", "parsed": "utterances.conllu"}.items():
        today = rlm.read_corpus(rlm.data_path(f"examples/{path}"))
        assert old[name].sentences(breaks=True) == today.sentences(breaks=True)
        for field in ["ages", "speakers", "sources", "dependencies"]:
            np.testing.assert_equal(getattr(old[name], field), getattr(today, field))
        assert list(old[name].by_child()) == list(today.by_child())


def test_reading_a_forests_tags_does_not_change_its_seed():
    def draw():
        return rlm.sweep(lambda v, rng: {"u": rng.random()}, {"v": [forest]}, 1).u[0]

    forest = rlm.sample(ENSEMBLE.draw(1), 3, rng=1)
    before, _ = draw(), (forest.tags, forest.rules)
    assert draw() == before


def test_pickled_hierarchies_open_whole():
    old = pickle.loads((Path(__file__).parent / "hierarchies_3.pickle").read_bytes())
    today = {
        "ternary": rlm.random_hierarchy(3, 4, 2, rng=2, branching=3, n_classes=5),
        "lognormal": rlm.fixed_depth(rlm.Ensemble(3, 1, 0.1, 1).draw(4), 2),
    }
    for name, (tree, drawn, nodes, levels) in old.items():
        assert_same(tree, today[name], rtol=1e-12)
        np.testing.assert_equal(rlm.sample_levels(tree, 5, rng=1), drawn)
        np.testing.assert_equal(rlm.sample(tree, 5, rng=1).nodes, nodes)
        np.testing.assert_equal(tree.levels, levels)
        words = rlm.from_tokens(drawn[-1], tree.vocabulary)
        classes = [rlm.posterior(g, words).level(0) for g in [tree, today[name]]]
        assert classes[0] == pytest.approx(classes[1])


def test_a_hierarchys_file_opens_whole():
    tree = rlm.read_grammar(Path(__file__).parent / "grammar_3.pcfg")
    assert_same(tree, rlm.Hierarchy.from_levels(*ODD))
