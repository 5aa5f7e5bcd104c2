"""A hierarchy's trees, drawn given their top or given their words, against the exact law."""

import numpy as np
import pytest
from helpers import ALPHA, pvalue
from hierarchies import UNEVEN, enumerated

import rlmlib as rlm

each_tree = pytest.mark.parametrize("tree", UNEVEN.values(), ids=UNEVEN)


def outcomes(levels):
    return list(zip(*(map(tuple, level.tolist()) for level in levels)))


def law_given(tree, top):
    def fits(levels):
        return all(x in (-1, a) for pair in zip(top, levels) for x, a in zip(*pair))

    return {levels: chance for levels, chance in enumerated(tree).items() if fits(levels)}


def flattened(law):
    """A wrong law with the same outcomes."""
    return {outcome: chance**0.5 for outcome, chance in law.items()}


@each_tree
def test_a_chosen_class_follows_its_law(tree):
    drawn, law = outcomes(rlm.sample_levels(tree, 20000, 1, given=[1])), law_given(tree, [[1]])
    assert pvalue(drawn, law) > ALPHA > pvalue(drawn, flattened(law))


@pytest.mark.parametrize("name", ["odd", "ternary", "unambiguous"])
def test_each_sentence_keeps_its_own_top(name):
    tree, n = UNEVEN[name], 10000
    top = [level.repeat(2 * n, axis=0) for level in rlm.sample_levels(tree, 1, rng=2)]
    for d, level in enumerate(top):
        level[n:] = -1
        if d > 1:  # All below the root's last child.
            level[:, -(tree.branching ** (d - 1)) :] = -1
    before = [level.copy() for level in top]
    drawn = outcomes(rlm.sample_levels(tree, 2 * n, 3, given=top))
    assert all(map(np.array_equal, top, before))
    for first in [0, n]:
        some, law = drawn[first : first + n], law_given(tree, [level[first] for level in top])
        assert pvalue(some, law) > ALPHA > pvalue(some, flattened(law))


def test_given_nothing_or_everything():
    tree = UNEVEN["deep"]
    levels = rlm.sample_levels(tree, 50, rng=1)
    for seed, given in [(1, []), (1, [-1, [-1, -1]]), (2, levels)]:
        assert outcomes(rlm.sample_levels(tree, 50, seed, given=given)) == outcomes(levels)
    assert rlm.sample_levels(tree, 0, given=[x[:0] for x in levels])[-1].shape == (0, 8)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (1, "given must be a list"),
        ([-1] * 4, "given has 4 levels, and a tree has 3"),
        ([[0, 1]], r"Level 0 of given must have shape \(2, 1\)"),
        ([[[0, 1, 0, 1]] * 2], "Level 0 of given must have shape.*posterior"),
        ([3], "Level 0 of given holds 3.*from 0 to 2"),
        ([0, [-2, 0]], "Level 1 of given holds -2"),
        ([0.5], "holds 0.5"),
        ([np.nan], "holds nan"),
        (["a"], "Level 0 of given must be a rectangular array of numbers"),
        ([0, [[0, 1], [0, -1]]], r"sentence 1 of given.*\[0, -1\].*posterior"),
        ([-1, [-1, -1], [-1, -1, 0, 1]], "node 1 of level 1 is -1.*posterior"),
        ([0, [1, 1]], "not one of its rules"),
        ([0, [3, 3]], "not one of its rules"),  # It is listed, with the probability 0.
    ],
)
def test_a_bad_top_is_refused(given, message):
    with pytest.raises(ValueError, match=message):
        rlm.sample_levels(UNEVEN["odd"], 2, given=given)


@each_tree
def test_a_posteriors_levels_follow_their_law(tree):
    n, noise, hidden = 15000, 0.5, np.arange(tree.length) == 1
    said = rlm.sample(tree, 2, rng=4)
    heard = rlm.posterior(tree, said.select([0, 1] * n), np.tile(hidden, 2 * n), noise)
    drawn, prior = outcomes(heard.sample_levels(5)), enumerated(tree)
    for i, words in enumerate(said.words.reshape(2, -1)):
        law = {
            levels: chance * ((1 - noise) * (words == levels[-1]) + noise / tree.T)[~hidden].prod()
            for levels, chance in prior.items()
        }
        assert pvalue(drawn[i::2], law) > ALPHA > pvalue(drawn[i::2], prior)


def test_only_a_hierarchys_posterior_has_levels():
    tree = UNEVEN["odd"]
    text = rlm.sample(tree, 0)
    assert [x.shape for x in rlm.posterior(tree, text).sample_levels()] == [(0, 1), (0, 2), (0, 4)]
    with pytest.raises(ValueError, match="sample_levels needs a hierarchy"):
        rlm.posterior(tree.to_sparse(), text).sample_levels()
