"""What users of earlier releases rely on. The values and the pickles were made with them."""

import pickle
import pkgutil
import zlib
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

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
    corpus = rlm.Corpus.from_sentences(
        [["a", "b", None, "c"], ["b"]],
        ages=[20, 21],
        child_ages=[20, 21],
        speakers=["CHI", "CHI"],
        sources=["x", "y"],
        dependencies=np.array([[0, 1]]),
    )
    draws = [
        (10, 191814),
        (0.5, 383475),
        ("a", 990238),
        ((1, 2), 615096),
        (rlm.clustering, 288437),
        (partial(rlm.clustering, directed=True), 878485),
        (partial(rlm.log_probability), 388276),
        (ENSEMBLE, 729213),
        (ENSEMBLE.draw_lazy(1), 880064),
        (corpus, 338839),
        (rlm.Grammar(np.ones((1, 1, 1)), np.ones((1, 1))), 533044),
    ]
    values, expected = zip(*draws)
    runs = rlm.sweep(lambda v, rng: {"u": rng.integers(10**6)}, {"v": values}, 1, seed=3)
    assert tuple(runs.u) == expected


@pytest.fixture(params=[1, 2])
def pinned(request):
    """Every public function and class of a release, and an object of each kind."""
    path = Path(__file__).parent / f"public_{request.param}.pickle"
    return pickle.loads(path.read_bytes())


def test_every_pickled_name_is_todays(pinned):
    assert len(pinned["names"]) > 80
    for name, value in pinned["names"].items():
        assert value is pkgutil.resolve_name(name), name


def test_every_pickled_kind_of_object_works(pinned, tmp_path, monkeypatch):
    old = SimpleNamespace(**pinned["objects"])
    assert old.ensemble.draw(1).O == pytest.approx(old.grammar.O)
    counts = rlm.expected_counts(getattr(old, "sparse", old.grammar), old.forest)
    assert counts.log_likelihood == pytest.approx(old.counts.log_likelihood)
    saddle = rlm.saddle_point(old.grammar, rlm.tag_counts(old.forest), 5)
    assert saddle.shifted.M == pytest.approx(old.saddle.shifted.M)
    assert old.lazy.row_statistics(0) == pytest.approx(old.row)
    assert old.forest.tree(0) == old.tree and old.collapse.exponent == 0
    assert (str(old.warning), str(old.error)) == ("w", "e")
    assert len(rlm.Corpus.concatenate([old.corpus, old.forest])) == 8
    monkeypatch.chdir(tmp_path)
    old.results.finding("new", 3)
    found = rlm.read_table("pinned/tables/findings_x.csv").finding.tolist()
    assert found == ["a", *["b [N = 10]"] * hasattr(old, "sparse"), "new"]


def test_reading_a_forests_tags_does_not_change_its_seed():
    def draw():
        return rlm.sweep(lambda v, rng: {"u": rng.random()}, {"v": [forest]}, 1).u[0]

    forest = rlm.sample(ENSEMBLE.draw(1), 3, rng=1)
    before, _ = draw(), (forest.tags, forest.rules)
    assert draw() == before
