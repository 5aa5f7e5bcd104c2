"""Small hierarchies with uneven and shared rules, and their exact laws by enumeration."""

from collections import defaultdict
from itertools import product
from math import prod

import numpy as np

import rlmlib as rlm


def drawn(sizes, ms, branching=2, seed=0):
    """Any tuples, with Zipf's probabilities. `sizes` runs from the classes to the words."""
    rng = np.random.default_rng(seed)
    rules = [rng.integers(v, size=(n, m, branching)) for n, v, m in zip(sizes, sizes[1:], ms)]
    zipf = [np.tile(1 / np.arange(1, m + 1), (n, 1)) for n, m in zip(sizes, ms)]
    chances = [law / law.sum(axis=1, keepdims=True) for law in zipf]
    words = [f"w{i}" for i in range(sizes[-1])]
    return rlm.Hierarchy.from_levels(rules, chances, rng.dirichlet([3] * sizes[0]), words)


# Classes 0 and 1 share a tuple, class 1 lists one twice, and class 2 is never drawn. Symbol 2 of
# level 1 stands only under that class, symbol 3 only in an empty slot, and word 4 nowhere.
ODD = (
    [
        [[[0, 1], [1, 0], [3, 3]], [[1, 1], [0, 1], [1, 1]], [[2, 0], [2, 2], [0, 0]]],
        [[[0, 1], [2, 2]], [[0, 1], [1, 0]], [[3, 0], [0, 0]], [[1, 1], [2, 1]]],
    ],
    [
        [[0.7, 0.3, 0], [0.2, 0.45, 0.35], [0.5, 0.5, 0]],
        [[0.9, 0.1], [0.25, 0.75], [0, 1], [0.5, 0.5]],
    ],
    [0.35, 0.65, 0],
    list("abcde"),
)

UNEVEN = {
    "odd": rlm.Hierarchy.from_levels(*ODD),
    "deep": drawn([2, 3, 2, 4], [3, 2, 2], seed=1),
    "ternary": drawn([3, 2, 3], [2, 3], branching=3, seed=2),
    "flat": drawn([4, 3], [3], branching=4, seed=3),
    # No tuple has two parents, so a sentence has one tree.
    "unambiguous": rlm.Hierarchy.from_levels(
        [
            [[[0, 1], [2, 2]], [[1, 0], [0, 2]]],
            [[[0, 0], [1, 3]], [[2, 1], [3, 0]], [[1, 1], [0, 2]]],
        ],
        [[[0.8, 0.2], [0.4, 0.6]], [[0.5, 0.5], [0.9, 0.1], [0.3, 0.7]]],
        [0.25, 0.75],
    ),
}


def enumerated(tree):
    """{levels: chance} for every tree. `levels[d]` is a tuple, from (class,) down to the words."""
    law = {((a,),): chance for a, chance in enumerate(tree.classes.tolist()) if chance}
    for d in range(tree.depth):
        tables = zip(tree.rules(d).tolist(), tree.probabilities(d).tolist())
        options = [[rule for rule in zip(*table) if rule[1]] for table in tables]
        above, law = law, defaultdict(float)
        for levels, chance in above.items():
            for choice in product(*(options[a] for a in levels[-1])):
                children, chances = zip(*choice)
                law[*levels, tuple(sum(children, []))] += chance * prod(chances)
    return dict(law)


def sentence_law(tree):
    """{words: chance} for every sentence."""
    law = defaultdict(float)
    for levels, chance in enumerated(tree).items():
        law[levels[-1]] += chance
    return dict(law)


def assert_same(found, tree, rtol=0):
    """Both are hierarchies, with the same arrays and names, by default to the last digit."""
    assert type(found) is type(tree) is rlm.Hierarchy and found.depth == tree.depth
    for d in range(tree.depth):
        assert np.array_equal(found.rules(d), tree.rules(d))
        np.testing.assert_allclose(found.probabilities(d), tree.probabilities(d), rtol)
    for name in ["classes", "deep_probabilities"]:
        np.testing.assert_allclose(getattr(found, name), getattr(tree, name), rtol)
    for name in ["deep_rules", "surface_rules", "vocabulary", "symbols"]:
        assert np.array_equal(getattr(found, name), getattr(tree, name)), name
