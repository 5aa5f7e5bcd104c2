"""An argument means the same in `exact`, in `sample` and in the measures of a text."""

import inspect

import pytest
from helpers import small_grammar

import rlmlib as rlm
from rlmlib import exact

LONG = rlm.random_hierarchy(4, 2, 10, rng=1)


@pytest.mark.parametrize("name", sorted(set(exact.__all__) & set(rlm.__all__)))
def test_namesakes_give_no_place_two_meanings(name):
    def by_place(module):
        parameters = inspect.signature(getattr(module, name)).parameters.values()
        return [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD][1:]

    assert all(ours == theirs for ours, theirs in zip(by_place(exact), by_place(rlm)))


def test_a_bare_number_for_the_entropy_of_words_is_refused_with_both_spellings():
    with pytest.raises(ValueError, match=r"max_length=2\).*block_entropy"):
        exact.surface_entropy(small_grammar(), 2)


@pytest.mark.parametrize("max_length", [999, 1000, 1001])
def test_a_given_cut_off_holds_for_a_hierarchy(max_length):
    for call in [
        lambda g, **cut: rlm.sample(g, 1, **cut),
        exact.mean_length,
        exact.length_distribution,
        rlm.place,
    ]:
        with pytest.raises(ValueError, match=f"never finishes .* max_length={max_length}"):
            call(LONG, max_length=max_length)


@pytest.mark.parametrize("depth", [3, 10, 13])
def test_the_default_keeps_the_sentences_of_any_hierarchy(depth):
    tree = rlm.random_hierarchy(4, 2, depth, rng=1)
    assert rlm.sample(tree, 1, rng=1).lengths == [2**depth]
    assert exact.mean_length(tree) == pytest.approx(2**depth)
    assert exact.length_probabilities(tree)[2**depth] == exact.length_distribution(tree).sum() == 1


def test_place_warns_of_an_unused_argument_whatever_its_value():
    with pytest.warns(UserWarning, match="does not use n_words"):
        rlm.place(small_grammar(), n_words=1000)
