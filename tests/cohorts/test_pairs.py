"""The measures of two-word utterances, on cases small enough to work by hand."""

import numpy as np
import pandas as pd
import pytest

import rlmlib as rlm
from rlmlib import cohorts


def said(*lines, ages=None):
    text = rlm.Corpus.from_sentences(map(str.split, lines))
    return rlm.Corpus(text.words, text.offsets, text.vocabulary, child_ages=ages)


def sets(*rows):
    return pd.DataFrame(rows, columns=["age", "words", "side", "top three"], dtype=float)


def group(changes, sides, mothers=(0, 0, 0)):
    children = pd.DataFrame({"speaker": "child", "change": changes, "side": sides})
    adults = pd.DataFrame({"speaker": "mother", "change": mothers, "side": 0.8})
    return pd.concat([children, adults]).assign(corpus="Town", child=lambda rows: rows.index)


def test_a_set_has_its_mean_age_different_words_and_side_consistency():
    early, late = said("more milk", "more tea"), said("more ball", "ball gone", "tea gone")
    found = cohorts.pair_sets([(20, early), (25, late)], n_pairs=5)
    # "More" (twice) and "gone" keep their sides, and "tea" and "ball" do not.
    assert found.to_numpy().tolist() == [pytest.approx([23, 5, 3 / 5, 3 + 2 + 2])]


def test_repeats_reversals_doubled_words_and_other_lengths_do_not_fill_a_set():
    text = said("more milk", "more milk", "milk more", "no no", "up", "I want it", "more tea")
    assert cohorts.pair_sets([(20, text)], n_pairs=2).to_numpy().tolist() == [[20, 3, 1, 4]]
    assert cohorts.pair_sets([(20, text)], n_pairs=3).empty


def test_a_pair_counts_again_in_the_next_set_and_an_unfinished_set_is_dropped():
    months = [(20, said("more milk", "more tea")), (22, said("more milk", "milk gone", "go up"))]
    found = cohorts.pair_sets(months, n_pairs=2)
    assert found[["age", "side"]].to_numpy().tolist() == [[20, 1], [22, 0]]


def test_first_pairs_are_before_the_split_and_later_ones_two_to_eight_months_after():
    lines = ["more milk", "more tea", "more ball", "go up", "up there", "go out"]
    text = said(*lines, ages=[20, 23.9, 25.9, 26, 31.9, 32])
    assert cohorts.first_and_later(text, n_pairs=2) == {"first": 1, "later": 0}
    assert np.isnan(list(cohorts.first_and_later(text, n_pairs=3).values())).all()


def test_first_and_later_pairs_need_ages():
    with pytest.raises(ValueError, match="child's ages"):
        cohorts.first_and_later(said("more milk"))


def test_sets_between_and_outside_the_two_periods_are_not_compared():
    first, later = [(20, 70, 0.6, 30), (23, 90, 0.8, 20)], [(26, 95, 0.7, 20), (48, 105, 0.9, 10)]
    others = [(age, 1, 0, 0) for age in [18, 24, 49]]
    expected = {"first": 80, "later": 100, "change": 25, "side": 0.7, "rise": 0.1, "frames": 10}
    found = cohorts.compare_sets(sets(*first, *later, *others), start=20)
    assert found == pytest.approx({"start": 20, **expected})


def test_a_child_who_starts_at_thirty_months_has_no_first_sets():
    found = cohorts.compare_sets(sets((30, 70, 0.7, 30), (40, 90, 0.7, 20)), start=30)
    assert np.isnan([found["change"], found["side"]]).all()


def test_a_mother_is_measured_over_her_childs_periods():
    child = said("more milk", "more tea", "go up", "big dog", ages=[20, 20, 27, 27])
    lines = ["oh look", "oh dear", "come here", "sit down", "good girl", "good dog"]
    mother = said(*lines, ages=[12, 12, 20, 20, 27, 27])
    found = cohorts.growth(cohorts.Child("Town", "Ann", child, mother, mother), n_pairs=2)
    found = found.set_index("speaker").loc[["child", "mother"], ["start", "first", "later"]]
    assert found.to_numpy().tolist() == [[20.5, 3, 4], [20.5, 4, 3]]


@pytest.mark.parametrize(
    ("change", "side", "name"),
    [
        (-11, 0.5, "cooling"),
        (-10, 0.59, "extensive growth"),
        (30, 0.59, "extensive growth"),
        (11, 0.6, "growth"),
        (10, 0.8, "none of these"),
        (np.nan, 0.5, "cannot tell"),
    ],
)
def test_one_childhood_takes_the_first_name_that_fits(change, side, name):
    assert cohorts.childhood(pd.DataFrame({"change": [change], "side": [side]})).item() == name


ORDERED, DISORDERED = [0.79, 0.8, 0.81], [0.49, 0.5, 0.51]


@pytest.mark.parametrize(
    ("rows", "name"),
    [
        (group([-4, -5, -6], DISORDERED), "cooling"),
        (group([4, 5, 6], DISORDERED), "extensive growth"),
        (group([4, 5, 6], ORDERED), "growth"),
        (group([1, 5, 9], ORDERED), "cannot tell"),
        (group([4, 5, 6], [0.6, 0.7, 0.8]), "cannot tell"),
        (group([4, 5, 6], ORDERED, mothers=[6, 5, 4]), "cannot tell"),
        (group([4, 5, 6], ORDERED).query("speaker == 'child'"), "cannot tell"),
        (group([-50, -51, np.nan], ORDERED), "cannot tell"),
    ],
)
def test_a_group_is_named_only_by_whole_intervals_of_three_children(rows, name):
    assert cohorts.group_childhood(rows)[0] == name


def test_a_groups_interval_is_students():
    change = cohorts.group_childhood(group([4, 5, 6], ORDERED))[1].iloc[0]
    reach = 4.3027 / np.sqrt(3)  # Student's t for two degrees of freedom, times the standard error.
    assert change.tolist() == pytest.approx([5, 5 - reach, 5 + reach, 3, 0], abs=1e-3)
