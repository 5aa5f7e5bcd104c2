"""A hierarchy stays one through a grammar file, and an edited file is never read wrongly."""

import warnings
from dataclasses import replace

import nltk
import numpy as np
import pytest
from hierarchies import UNEVEN, assert_same, sentence_law
from hypothesis import given, strategies as st

import rlmlib as rlm

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")
TREE = UNEVEN["unambiguous"]


def text_of(tree, folder):
    rlm.write_grammar(tree, folder / "tree.pcfg")
    return (folder / "tree.pcfg").read_text(encoding="utf-8")


def assert_same_law(grammar, tree):
    law = sentence_law(tree)
    text = rlm.from_tokens(list(law), tree.vocabulary)
    assert np.exp(rlm.log_probability(grammar, text)) == pytest.approx(list(law.values()))


@st.composite
def hierarchies(draw):
    """With shared, repeated and empty slots, tiny probabilities, and any names."""
    rng, s = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.integers(2, 4))
    sizes = draw(st.lists(st.integers(1, 4), min_size=2, max_size=5))
    awkward = st.sampled_from(["C0", "root", "S₁", "'\"", "a\\", "e\u0301", "\xe9"])
    unseen = st.sampled_from(["\0", "\ufeff"])
    name = st.text(min_size=1, max_size=3) | awkward | unseen

    def names(n):
        return st.none() | st.lists(name, min_size=n, max_size=n, unique=True)

    def laws(n, m):
        weights = rng.random((n, m)) * rng.choice([0, 1e-200, 1, 1], (n, m))
        weights[range(n), rng.integers(m, size=n)] += 1
        return weights / weights.sum(axis=1, keepdims=True)

    rules = [rng.integers(v, size=(n, rng.integers(1, 5), s)) for n, v in zip(sizes, sizes[1:])]
    chances, classes = [laws(*level.shape[:2]) for level in rules], laws(1, sizes[0])[0]
    tree = rlm.Hierarchy.from_levels(rules, chances, classes, draw(names(sizes[-1])))
    return replace(tree, symbols=draw(names(tree.N)) or tree.symbols)


@given(tree=hierarchies())
def test_any_hierarchy_comes_back_whole_and_nltk_reads_it(tmp_path_factory, tree):
    folder = tmp_path_factory.mktemp("tree")
    text = text_of(tree, folder)
    assert_same(back := rlm.read_grammar(folder / "tree.pcfg"), tree)
    assert text_of(back, folder) == text
    assert len(nltk.PCFG.fromstring(text).productions()) == text.count("\n") - 1


@pytest.mark.parametrize("sparse", [False, True])
def test_drawn_hierarchies_come_back_whole(tmp_path, sparse):
    cold = rlm.fixed_depth(rlm.Ensemble(3, 1, 2e-5, 1).draw(5), 3)
    for tree in [rlm.random_hierarchy(3, 4, 2, rng=2, branching=3, n_classes=5), cold]:
        assert text_of(tree, tmp_path).startswith('# rlmlib {"format": 3,')
        assert_same(back := rlm.read_grammar(tmp_path / "tree.pcfg", sparse=sparse), tree)
        np.testing.assert_equal(rlm.sample_levels(back, 9, 1), rlm.sample_levels(tree, 9, 1))
        assert text_of(tree.to_sparse(), tmp_path).startswith('# rlmlib {"format": 4,')


@pytest.mark.parametrize("tree", UNEVEN.values(), ids=UNEVEN)
def test_the_rules_alone_give_the_same_law(tmp_path, write, tree):
    text = text_of(tree, tmp_path)
    with warnings.catch_warnings(action="ignore", category=rlm.ReadWarning):  # Unused symbols.
        plain = rlm.read_grammar(write("plain.pcfg", text.split("\n", 1)[1]), sparse=True)
        assert_same_law(rlm.from_nltk(nltk.PCFG.fromstring(text)), tree)
    assert type(plain) is rlm.SparseGrammar
    assert_same_law(plain, tree)


def test_a_start_below_the_root_gives_a_plain_grammar(tmp_path):
    text_of(TREE, tmp_path)
    assert_same(rlm.read_grammar(tmp_path / "tree.pcfg", start="root"), TREE)
    with pytest.warns(rlm.ReadWarning, match="cannot be reached"):
        part = rlm.read_grammar(tmp_path / "tree.pcfg", start="S1^1")
    text = rlm.Corpus.from_sentences([["w2", "w1"]])
    assert np.exp(rlm.log_probability(part, text)) == pytest.approx([0.9])


def test_edits_that_fit_the_levels_take_effect(tmp_path, write):
    text = text_of(TREE, tmp_path).replace("C0 [0.25]", "C0 [0.5]").replace("[0.75]", "[0.5]")
    text = text.replace("'w2' 'w1' [0.9]", "'w3' 'w3' [0.6] | 'w0' 'w1' [0.3]")
    header, *lines = text.splitlines()
    lines.sort(key=lambda line: line.split()[0], reverse=True)
    tree = rlm.read_grammar(write("edited.pcfg", "\n".join([header, *lines[2:], *lines[:2]])))
    assert tree.classes.tolist() == [0.5, 0.5]
    assert tree.rules(1)[1].tolist() == [[3, 3], [0, 1], [3, 0]]
    assert tree.probabilities(1).tolist() == [[0.5, 0.5, 0], [0.6, 0.3, 0.1], [0.3, 0.7, 0]]


def test_rounded_probabilities_are_rescaled_with_a_warning(tmp_path, write):
    path = write("rounded.pcfg", text_of(TREE, tmp_path).replace("[0.1]", "[0.095]"))
    with pytest.warns(rlm.ReadWarning, match="line 10: .* rescaled"):
        assert rlm.read_grammar(path).probabilities(1)[1, 0] == pytest.approx(0.9 / 0.995)


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("'w2' 'w1'", "'w2' 'w1' 'w1'", r"line 10: S1\^1 must yield 2 of the words.*delete line 1"),
        ("'w2' 'w1'", "'w2' 'new'", "line 10: .* 2 of the words"),
        ("'w2' 'w1'", "'w2' S0^1", "line 10: .* 2 of the words"),
        ("'w2' 'w1'", "", "line 10: .* 2 of the words"),
        ("C0 -> S0^1 S1^1", "C0 -> S0^1 C1", r"line 4: C0 must yield 2 symbols of level 1"),
        ("C0 -> S0^1 S1^1", "C0 -> S0^1 'S1^1'", "line 4: C0 must yield"),
        ("root -> C1", "root -> S0^1", "line 3: root must yield one of the classes"),
        ("S2^1 -> ", "X -> ", "line 12: X is in no level"),
        ("S2^1 -> ", "# ", r"line 1: S2\^1 is listed here, but has no rule"),
        ("[0.9]", "[0.5]", r"line 10: the probabilities of S1\^1 sum to 0.6"),
        ('"branching": 2', '"branching": 3', "line 4: C0 must yield 3 symbols"),
        ('"branching": 2', '"branching": 1', "line 1: .* damaged"),
        ('"sizes": [3]', '"sizes": [2]', r"line 5: C0 must yield"),
        ('"sizes": [3]', '"sizes": [1000000000000]', "line 1: .* damaged"),
        ('"sizes": [3]', '"sizes": 3', "line 1: .* damaged"),
        ('"classes"', '"kinds"', "line 1: .* damaged"),
        ('["C0", "C1"]', '["C0", "C0"]', "line 1: .* damaged"),
        (': "S1^1"', ': "S0^1"', "line 1: symbols holds .* twice"),
    ],
)
def test_edits_that_do_not_fit_are_refused_by_line(tmp_path, write, old, new, message):
    assert old in (text := text_of(TREE, tmp_path))
    with pytest.raises(ValueError, match=f"edited.pcfg, {message}"):
        rlm.read_grammar(write("edited.pcfg", text.replace(old, new)))


def test_a_file_that_is_cut_short_is_refused(tmp_path, write):
    text = text_of(TREE, tmp_path).rstrip()
    for end in range(text.index("\n"), len(text)):
        with pytest.raises(ValueError, match="short.pcfg, line"):
            rlm.read_grammar(write("short.pcfg", text[:end]))
