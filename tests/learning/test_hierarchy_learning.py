"""EM on a hierarchy, against a step that is worked out by enumeration."""

from collections import Counter

import numpy as np
import pytest
from hierarchies import UNEVEN, assert_same, drawn, enumerated, sentence_law

import rlmlib as rlm

each_tree = pytest.mark.parametrize("tree", UNEVEN.values(), ids=UNEVEN)


def history(tree, text, steps, **options):
    return list(rlm.learning.em(tree, text, steps, progress=False, **options))


def by_rule(tree):
    """{(level, parent, children): probability}, in which the classes are the rules of level -1."""
    law = Counter({(-1, 0, (a,)): chance for a, chance in enumerate(tree.classes)})
    for d in range(tree.depth):
        for (a, k), chance in np.ndenumerate(tree.probabilities(d)):
            law[d, a, tuple(tree.rules(d)[a, k].tolist())] += chance
    return +law


def uses(tree, heard):
    counts, law, s = Counter(), sentence_law(tree), tree.branching
    for levels, chance in enumerated(tree).items():
        weight = heard[levels[-1]] * chance / law[levels[-1]]
        counts[-1, 0, levels[0]] += weight
        for d in range(tree.depth):
            for i, a in enumerate(levels[d]):
                counts[d, a, levels[d + 1][s * i : s * i + s]] += weight
    return counts


@each_tree
@pytest.mark.parametrize("pseudocount", [0, 0.3])
def test_a_step_equals_enumeration(tree, pseudocount):
    words = rlm.sample_levels(tree, 3, rng=1)[-1]
    heard, text = Counter(map(tuple, words.tolist())), rlm.from_tokens(words, tree.vocabulary)
    (_, objective), (learned, _) = history(tree, text, 1, pseudocount=pseudocount)
    old, counts, totals, law = by_rule(tree), uses(tree, heard), Counter(), sentence_law(tree)
    for rule in old:
        totals[rule[:2]] += counts[rule] + pseudocount
    new = {r: (counts[r] + pseudocount) / totals[r[:2]] if totals[r[:2]] else old[r] for r in old}
    assert dict(by_rule(learned)) == pytest.approx(dict(+Counter(new)))
    likelihood = sum(n * np.log(law[sentence]) for sentence, n in heard.items())
    assert objective == pytest.approx(likelihood + pseudocount * np.log([*old.values()]).sum())
    assert all(np.array_equal(learned.rules(d), tree.rules(d)) for d in range(tree.depth))
    assert list(learned.vocabulary) == list(tree.vocabulary)


@each_tree
def test_no_step_lowers_the_objective(tree):
    text = rlm.sample(tree, 40, rng=1)
    objectives = [value for _, value in history(tree, text, 8, max_length=tree.length)]
    assert np.diff(objectives).min() > -1e-9 and objectives[-1] > objectives[0]


def test_an_even_student_learns_the_classes_and_the_rules():
    teacher = UNEVEN["unambiguous"]
    student = rlm.Hierarchy.from_levels([teacher.rules(0), teacher.rules(1)])
    learned, _ = history(student, rlm.sample(teacher, 20_000, rng=1), 1)[-1]
    # The rarest parent has 5,000 uses, so this is five standard errors at least.
    assert dict(by_rule(learned)) == pytest.approx(dict(by_rule(teacher)), abs=0.035)


def test_sentences_past_the_charts_limit_and_kept_rules():
    tree = drawn([2] * 13, [2] * 12)
    text = rlm.sample(tree, 2, rng=1)
    (_, before), (_, after) = history(tree, text, 1)
    assert after > before
    assert_same(history(tree, text, 1, keep_deep=True)[-1][0], tree)


@pytest.mark.parametrize("second", ["e e e e", "a b"])
def test_an_impossible_sentence_is_named(second):
    text = rlm.Corpus.from_sentences([list("abab"), second.split()])
    with pytest.raises(ValueError, match="cannot produce sentence 1"):
        history(UNEVEN["odd"], text, 1)
