"""The law of the words at two given places, against enumeration."""

import tracemalloc
from itertools import product

import numpy as np
import pytest
from hierarchies import UNEVEN, sentence_law
from scipy.stats import entropy

import rlmlib as rlm
from rlmlib import exact


@pytest.mark.parametrize("tree", UNEVEN.values(), ids=UNEVEN)
def test_every_pair_of_places_equals_enumeration(tree):
    sentences, chances = map(np.array, zip(*sentence_law(tree).items()))
    for i, j in product(range(tree.length), repeat=2):
        joint = np.zeros((tree.T, tree.T))
        np.add.at(joint, (sentences[:, i], sentences[:, j]), chances)
        assert exact.pair_distribution(tree, positions=(i, j)) == pytest.approx(joint)
        shared = entropy(joint.sum(axis=0)) + entropy(joint.sum(axis=1)) - entropy(joint.ravel())
        assert exact.mutual_information(tree, positions=(i, j)) == pytest.approx(shared)


def test_a_distance_pools_the_places():
    tree = rlm.random_hierarchy(5, 2, 5, rng=1)
    each = [exact.pair_distribution(tree, positions=(i, i + 3)) for i in range(29)]
    assert exact.pair_distribution(tree, 3) == pytest.approx(np.mean(each, axis=0))
    assert each[0] != pytest.approx(each[1])


@pytest.mark.parametrize("tree", UNEVEN.values(), ids=UNEVEN)
def test_every_distance_equals_that_of_the_plain_grammar(tree):
    for distance in range(1, tree.length):
        plain = exact.pair_distribution(tree.to_sparse(), distance)
        assert exact.pair_distribution(tree, distance) == pytest.approx(plain)
    with pytest.raises(ValueError, match="too long"):
        exact.pair_distribution(tree, tree.length)


def test_a_distance_needs_only_a_few_arrays_of_the_size_of_its_result():
    tree = rlm.random_hierarchy(300, 4, 12, rng=1)
    tracemalloc.start()
    size = exact.pair_distribution(tree, 1001).nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * size


def test_bad_places_are_refused():
    tree = UNEVEN["odd"]
    for positions in [(0, 4), (-1, 2), (0, 1.5), (0,), (0, 1, 2), 1, "01"]:
        with pytest.raises(ValueError, match="positions must be"):
            exact.pair_distribution(tree, positions=positions)
    with pytest.raises(ValueError, match="not both"):
        exact.mutual_information(tree, 1, positions=(0, 2))
    with pytest.raises(ValueError, match="positions needs a hierarchy"):
        exact.mutual_information(tree.to_sparse(), positions=(0, 2))
