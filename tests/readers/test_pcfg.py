from dataclasses import replace
from pathlib import Path

import nltk
import numpy as np
import pytest
from helpers import corpus_of, small_grammar

import rlmlib as rlm

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")


@pytest.fixture(params=[False, True], ids=["stored", "sparse"])
def read(write, request):
    return lambda text, **options: rlm.read_grammar(
        write("g.pcfg", text), sparse=request.param, **options
    )


def chances(grammar, *sentences):
    return np.exp(rlm.log_probability(grammar, corpus_of(*sentences)))


ODD_WORDS = ["it's", '"hi"', "a\\", "b\\'c", "$5", "a b", "#", "[1]", "|", "->", "é", "a\u0301"]


@pytest.mark.parametrize(
    "grammar",
    [
        rlm.Ensemble(4, 30, 1e-3, 1e-3).draw(1),
        replace(
            small_grammar([0.2, 0.9, 0.5], N=3, T=12),
            vocabulary=ODD_WORDS,
            symbols=["S@$", "S__", "-x <y->"],
        ),
        rlm.Grammar([[[0, 0], [0, 1]], [[0, 0], [0, 0]]], [[0, 0, 0], [0, 1, 0]], [0, 1]),
    ],
)
def test_written_grammars_load_in_nltk_and_read_back_whole(grammar, tmp_path):
    rlm.write_grammar(grammar, path := tmp_path / "g.pcfg")
    theirs = nltk.PCFG.fromstring(path.read_text(encoding="utf-8"))
    assert len(theirs.productions()) == sum(map(np.count_nonzero, grammar.rule_probabilities()))
    version = 4 if grammar._raw else 1
    assert path.read_text(encoding="utf-8").startswith(f'# rlmlib {{"format": {version},')
    again = rlm.read_grammar(path)
    assert (list(again.vocabulary), list(again.symbols)) == (
        list(grammar.vocabulary),
        list(grammar.symbols),
    )
    for name in "MOp":
        np.testing.assert_allclose(
            getattr(again, name), getattr(grammar, name), rtol=1e-12, strict=True
        )


def test_nltk_loads_a_symbol_with_a_subscript(tmp_path):
    rlm.write_grammar(rlm.Grammar([[[1]]], [[1]], p=0.75, symbols=["S₁"]), path := tmp_path / "g")
    assert str(nltk.PCFG.fromstring(path.read_text(encoding="utf-8")).start()) == "S_"
    assert rlm.read_grammar(path).symbols == ("S₁",)


def test_a_refused_grammar_leaves_the_old_file(write):
    path = write("g.pcfg", "old")
    with pytest.raises(ValueError, match="write_grammar needs"):
        rlm.write_grammar(rlm.Ensemble(2, 2, 1, 1).draw_lazy(1), path)
    assert path.read_text() == "old"


def test_words_that_the_text_cannot_hold_come_back(tmp_path):
    words = ("'\"", "'_", "a\nb", "a\u2028b", "\u00e9", "e\u0301", "a_b")
    grammar = replace(small_grammar(T=len(words)), vocabulary=words).to_sparse()
    rlm.write_grammar(grammar.to_stored(), path := tmp_path / "g.pcfg")
    text = path.read_text(encoding="utf-8")
    assert text.startswith('# rlmlib {"format": 2,')
    assert nltk.PCFG.fromstring(text).is_chomsky_normal_form()
    again = rlm.read_grammar(path, sparse=True)
    assert again.vocabulary == words
    np.testing.assert_allclose(again.O.toarray(), grammar.O.toarray(), rtol=1e-12)


def test_the_second_stored_format_still_opens():
    grammar = rlm.read_grammar(Path(__file__).parents[1] / "formats/grammar_2.pcfg")
    assert (grammar.symbols, grammar.vocabulary) == (("S|<#>",), ("5'3\"", "b"))
    assert chances(grammar, "5'3\" b") == pytest.approx([0.25 * 0.5 * 0.25])


def test_a_grammar_too_large_to_store_can_be_sparse(write):
    path = write(
        "g.pcfg", "".join(f"S{i} -> 'a' [0.5] | S{(i + 1) % 9000} S0 [0.5]\n" for i in range(9000))
    )
    with pytest.raises(ValueError, match="sparse=True"):
        rlm.read_grammar(path)
    assert chances(rlm.read_grammar(path, sparse=True), "a a") == pytest.approx([0.125])


def test_an_arrow_in_a_name(read):
    assert read("S -> X<-R-> X<-R-> [1.0]\nX<-R-> -> 'a' [1.0]").symbols == ("S", "X<-R->")


def test_unit_and_empty_rules_with_no_pair_of_children(read):
    assert chances(read("S -> A [1.0]\nA -> 'a' [1.0] | E [0.0]\nE -> [1.0]"), "a") == [1]


def test_nothing_but_a_circle(read):
    with pytest.raises(ValueError, match="circle"):
        read("S -> S [1.0] | 'a' [0.0]")


def test_the_first_stored_format_still_opens():
    grammar = rlm.read_grammar(Path(__file__).parents[1] / "formats/grammar_1.pcfg")
    assert (grammar.symbols, grammar.vocabulary) == (("S", "N$"), ("unused", "it's", "b"))
    assert chances(grammar, "it's b") == pytest.approx([0.75 * 0.25])


def test_spellings(read):
    grammar = read(
        "# note\n%start S\nA -> 'he\\'s' [1e-05] | \\\n \"b\" [.99999] # more\n"
        "S->A 'c' [0.5]\n  | ‘d’ [0.5]"
    )
    assert chances(grammar, "he's c", "b c", "d") == pytest.approx([0.5e-5, 0.499995, 0.5])


@pytest.mark.parametrize("joint", ["\n | ", " | \\\n", " \\\n | "])
def test_a_rule_may_go_on_for_many_lines(joint, read):
    grammar = read("S -> " + joint.join(f"'w{i}' [0.0002]" for i in range(5000)))
    assert chances(grammar, "w0", "w4999") == pytest.approx([0.0002, 0.0002])


def test_the_first_rule_starts_unless_told_otherwise(read):
    text = "N -> 'owls' [1.0]\nS -> N V [1.0]\nV -> 'hoot' [1.0]"
    with pytest.warns(rlm.ReadWarning, match="S, V cannot be reached"):
        assert rlm.sample(read(text), 1).sentences() == [["owls"]]
    assert rlm.sample(read(text, start="S"), 1).sentences() == [["owls", "hoot"]]
    with pytest.raises(ValueError, match="start='X'"):
        read(text, start="X")


def test_long_rules_and_names_that_look_generated(read):
    grammar = read("S -> A S@$@A [0.5] | A 'A' A 'x' [0.5]\nS@$@A -> A A [1.0]\nA -> 'a' [1.0]")
    assert chances(grammar, "a a a", "a A a x", "a a a x") == pytest.approx([0.5, 0.5, 0])


def test_unit_rules_with_a_cycle(read):
    grammar = read("S -> A [0.5] | 'a' [0.5]\nA -> S [0.4] | 'b' [0.3] | S S [0.3]")
    a, b = 0.5 / 0.8, 0.15 / 0.8
    assert chances(grammar, "a", "b", "a b") == pytest.approx([a, b, 0.15 / 0.8 * a * b])


def test_empty_rules(read):
    grammar = read(
        "S -> D A 'n' E [1.0]\nD -> 'd' [0.3] | [0.7]\nA -> 'a' A [0.4] | [0.6]\nE -> [1.0]"
    )
    assert chances(grammar, "n", "d n", "a a n", "d a n") == pytest.approx(
        [0.42, 0.18, 0.7 * 0.16 * 0.6, 0.3 * 0.4 * 0.6]
    )


def test_rounded_probabilities_are_rescaled_aloud(read):
    with pytest.warns(rlm.ReadWarning, match="0.999"):
        assert chances(read("S -> 'a' [0.333] | 'b' [0.333] | 'c' [0.333]"), "a") == pytest.approx(
            [1 / 3]
        )


@pytest.mark.parametrize(
    "second_line, message",
    [
        ("A -> 'a' [0.5] | [0.5]", "no words"),
        ("A -> 'a' [0.5]", "sum to 0.5"),
        ("A -> 'a'", "needs a probability"),
        ("A -> 'a' [0,5]", "not a probability"),
        ("A -> 'a [1.0]", "quotes"),
        ("A -> 'a' [0.5] 'b' [0.5]", "unexpected"),
        ("A -> a [1.0]", "a has no rule"),
        ("A B -> 'a' [1.0]", "one symbol"),
        ("A -> A [1.0]", "circle"),
        ("A -> A S|<,-A> [1.0]", r"symbol S\|<,-A> has a vertical bar"),
        ("S|<A-A> -> A A [1.0]", r"symbol S\|<A-A> has a vertical bar.*from_nltk"),
        ('# rlmlib {"format": 5}', "upgrade"),
        ("%start X", "X has no rule"),
        ('# rlmlib {"format": 1, "symbols": {}, "words": [1]}', "damaged"),
    ],
)
def test_what_cannot_be_converted_is_refused_with_its_line(second_line, message, read):
    with pytest.raises(ValueError, match=rf"g\.pcfg, line 2: .*{message}"):
        read(f"S -> A A [0.5] | 's' [0.5]\n{second_line}")


def test_a_symbol_that_leaves_every_tree_is_not_listed(read):
    grammar = read(
        "S -> A [0.5] | B E [0.5]\nA -> X Y [1.0]\nB -> Y X [1.0]\nE -> [1.0]\n"
        "X -> 'x' [1.0]\nY -> 'y' [1.0]"
    )
    assert grammar.symbols == ("S", "X", "Y")
    assert chances(grammar, "x y", "y x") == pytest.approx([0.5, 0.5])


def test_nltk_reads_a_tree_whose_words_have_brackets_or_spaces(read):
    grammar = read("S -> '(' 'a b' ':)' \"\\\" [1.0]")
    tree = nltk.Tree.fromstring(repr(rlm.best_parse(grammar, ["(", "a b", ":)", "\\"])))
    assert tree.leaves() == ["-LRB-", "a_b", ":-RRB-", "\\"]
