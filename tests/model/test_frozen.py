"""Nothing that a cache rests on can be edited."""

import copy
import pickle
from operator import attrgetter

import numpy as np
import pytest

import rlmlib as rlm


@pytest.fixture
def arrays():
    ensemble = rlm.Ensemble(3, 4, 0.2, 0.2, bias=np.arange(4.0))
    grammar = ensemble.draw(1)
    sparse, forest = grammar.to_sparse(), rlm.sample(grammar, 5, rng=1)
    return [
        (ensemble, "bias"),
        *((grammar, name) for name in ["M", "O", "log_M"]),
        *((sparse, name) for name in ["deep_probabilities", "O.data", "p_by_symbol"]),
        *((forest, name) for name in ["words", "offsets", "nodes", "tags"]),
    ]


@pytest.mark.parametrize(
    "twin", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_is_as_read_only_as_its_original(twin, arrays):
    for original, name in arrays:
        for each in [original, twin(original)]:
            with pytest.raises(ValueError, match="read-only"):
                attrgetter(name)(each)[0] = 0


def test_editing_the_arrays_behind_a_corpus_has_no_effect():
    words, offsets, nodes, ages = np.array([0, 1]), np.array([0, 2]), np.zeros(3, int), np.ones(1)
    shapes, view = np.array([True, False, False]), words.view()
    view.setflags(write=False)
    forest = rlm.Forest(view, offsets, ["a", "b"], nodes, shapes, ["S"], ages=ages)
    words[:], offsets[:], nodes[:], shapes[:], ages[:] = 10**9, 10**9, 10**9, True, 9
    assert (str(forest.tree(0)), forest.age) == ("(S (S a) (S b))", 1)
