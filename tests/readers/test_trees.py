"""Reading bracketed trees. The trees here and in the example file are model-labelled."""

import pickle
from zipfile import ZipFile

import matplotlib.pyplot as plt
import nltk
import numpy as np
import pytest

import rlmlib as rlm

EXAMPLE = rlm.data_path("examples/trees.mrg")
PAIR = "(S (A a) (B b))"


@pytest.fixture
def read(write):
    return lambda text, **options: rlm.read_trees(write("a.mrg", text), **options)


def printed(forest):
    return [repr(forest.tree(i)) for i in range(len(forest))]


@pytest.mark.parametrize(
    "text, tree",
    [
        *[(form.format(PAIR), PAIR) for form in ["{}", "({})", "( {} )", "(ROOT {})", "(TOP\n{})"]],
        ("( S\n(A\na\n)(B b ) )", PAIR),
        ("( (A a) (B b) )", "(ROOT (A a) (B b))"),
        (f"( {PAIR} (. .) )", PAIR),
        ("(S-TPC=2 (X (Y (-NONE- *T*-1))) (A A) (, ,) (B b) ($ $))", PAIR),
        ("(S (VP (V go) (NP-TMP (N-PL days))))", "(S+VP (V go) (NP+N-PL days))"),
        ("(S (NP the dog) barks)", "(S (NP ('the' the) ('dog' dog)) ('barks' barks))"),
        ("(ROOT hello)", "(ROOT hello)"),
    ],
)
def test_what_a_tree_becomes(read, text, tree):
    assert printed(read(text)) == [tree]


def test_what_is_kept_and_what_is_counted(read):
    text = "(S (NP (N Ada)) (-NONE- *) (. !)) (X (-NONE- *))"
    forest = read(text)
    assert forest.dropped == {"traces": 2, "punctuation": 1, "trees with no word": 1}
    assert (forest.parts_of_speech.tolist(), forest.sources.tolist()) == (["N"], ["a.mrg"])
    assert read(text, punctuation=True, lowercase=False).sentences() == [["Ada", "!"]]


@pytest.mark.parametrize("cut", ["right", "left"])
@pytest.mark.parametrize("sisters", [None, 0, 1, 2])
def test_rules_are_cut_as_nltk_cuts_them(read, cut, sisters):
    text = "(S (X (A (P a)) (Y (B b) (C c) (D d)) (E e) (F f) (G g)))"
    theirs = nltk.Tree.fromstring(text)
    theirs.chomsky_normal_form(cut, sisters)
    theirs.collapse_unary(collapsePOS=True, collapseRoot=True)
    forest = read(text, cut=cut, sisters=sisters)
    assert nltk.Tree.fromstring(printed(forest)[0]) == theirs
    assert forest.brackets(0) == read(str(theirs)).brackets(0) == {(1, 4)}


@pytest.mark.parametrize(
    "text, message",
    [
        (f"{PAIR}\n(S (A a)\n{PAIR}", "line 2: this tree is never closed"),
        (f"({PAIR})\n({PAIR}\n({PAIR})", "line 2: this tree lacks a .*line 3"),
        (f"{PAIR}\n(S (A a))\n(B b))", "line 3: this . closes nothing"),
        (")", "line 1: this . closes nothing"),
        (f"{PAIR}\r\n\r\nNotes", "line 3: 'Notes' is outside"),
        ("\n(S" + " (A a)" * 1001 + ")", "line 2: S has more than 1,000 children"),
        ("", "holds no tree"),
    ],
    ids=range(7),
)
def test_a_broken_file_is_named_with_its_line(read, text, message):
    with pytest.raises(ValueError, match=f"a.mrg.*{message}"):
        read(text.encode())


@pytest.mark.parametrize("options", [{"cut": "up"}, {"sisters": -1}, {"encoding": "none"}])
def test_a_bad_argument_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        rlm.read_trees(EXAMPLE, **options)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(read, encoding):
    assert printed(read("(S\r\n\t(A é)\r\n\t(B b))\r\n".encode(encoding))) == ["(S (A é) (B b))"]


def test_a_folder_an_archive_and_a_file_of_any_name(write, tmp_path):
    files = {"README.txt": "Not (a tree", "x/1.mrg": PAIR, "x/2.txt": "(C c)", "x/3.pos": "c/C"}
    with ZipFile(tmp_path / "bank.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
            write(f"bank/{name}", text)
    for name in ["bank", "bank.zip"]:
        assert printed(rlm.read_trees(tmp_path / name)) == [PAIR, "(C c)"]
    for name in ["train", "23.auto.clean"]:
        assert printed(rlm.read_trees(write(name, PAIR))) == [PAIR]


def test_deep_and_wide_trees(read):
    n = 20_000
    assert len(read("(S (A a) " * n + "(A a)" + ")" * n).brackets(0)) == n - 1
    assert read("(S " * n + "a" + ")" * n).symbols == ("+".join("S" * n),)
    assert read("(S" + " (A a)" * n + ")", sisters=2).cut.sum() == n - 2


def test_cut_follows_its_trees():
    gold = rlm.read_trees(EXAMPLE)
    picked = pickle.loads(pickle.dumps(gold.select([4, 0])))
    assert [picked.brackets(0), picked.brackets(-1)] == [{(1, 4)}, {(0, 3), (3, 6), (4, 6)}]
    both = rlm.Corpus.concatenate([gold, picked])
    assert type(both) is rlm.Corpus and both.sentences() == gold.sentences() + picked.sentences()
    del vars(picked)["cut"]  # As in the pickles of the first release.
    assert pickle.loads(pickle.dumps(picked)).select([0]).brackets(0) == {(1, 4), (2, 4)}
    with pytest.raises(ValueError, match="cut must"):
        rlm.Forest([0], [0, 1], ["a"], [0], [False], ["S"], cut=[True, False])


def test_read_trees_are_no_sampled_text():
    gold = rlm.read_trees(EXAMPLE)
    with pytest.raises(ValueError, match="vocabulary="):
        rlm.to_tokens(gold)
    vocabulary = rlm.learning.first_guess.vocabulary_of(gold, None)
    assert "<unk>" in vocabulary and "hello" not in vocabulary


def test_the_measures_and_the_plot_take_read_trees(read):
    forest = read("(S (A a) (B b)) (S (B b) (A c))")
    assert rlm.rule_entropy(forest) == pytest.approx(np.log(2) / 2)  # For each child.
    assert rlm.word_given_tag_entropy(forest) == pytest.approx(np.log(2) / 2)
    assert rlm.tag_given_word_entropy(forest) == pytest.approx(0)
    assert (rlm.distinct_rules(forest), rlm.tag_counts(forest).sum()) == (2, 4)
    gold = rlm.read_trees(EXAMPLE)
    orders = [rlm.deep_order, rlm.surface_order, rlm.row_coincidence]
    for measure in [*orders, rlm.deep_entropy, rlm.symbol_moments]:
        assert np.isfinite(measure(gold)).all()
    rlm.plot.tree(gold.tree(0))
    assert "NP|<JJ-NN>" in [text.get_text() for text in plt.gca().texts]
    plt.close("all")
