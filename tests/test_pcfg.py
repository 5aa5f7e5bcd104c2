from dataclasses import replace
from pathlib import Path

import nltk
import numpy as np
import pytest
from helpers import corpus_of, small_grammar

import rlmlib as rlm

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")


@pytest.fixture
def read(write):
    return lambda text, **options: rlm.read_grammar(write("g.pcfg", text), **options)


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
            symbols=["S@$", "S__", "-x y"],
        ),
        rlm.Grammar([[[0, 0], [0, 1]], [[0, 0], [0, 0]]], [[0, 0, 0], [0, 1, 0]], [0, 1]),
    ],
)
def test_written_grammars_load_in_nltk_and_read_back_whole(grammar, tmp_path):
    rlm.write_grammar(grammar, path := tmp_path / "g.pcfg")
    theirs = nltk.PCFG.fromstring(path.read_text(encoding="utf-8"))
    assert len(theirs.productions()) == sum(map(np.count_nonzero, grammar.rule_probabilities()))
    again = rlm.read_grammar(path)
    assert (list(again.vocabulary), list(again.symbols)) == (
        list(grammar.vocabulary),
        list(grammar.symbols),
    )
    for name in "MOp":
        np.testing.assert_allclose(
            getattr(again, name), getattr(grammar, name), rtol=1e-12, strict=True
        )


def test_a_word_that_nltk_cannot_hold_leaves_the_old_file(write):
    path = write("g.pcfg", "old")
    with pytest.raises(ValueError, match="cannot hold"):
        rlm.write_grammar(replace(small_grammar(), vocabulary=["'\"", "a"]), path)
    assert path.read_text() == "old"


def test_two_spellings_of_one_accent_are_refused(tmp_path):
    grammar = replace(small_grammar(), vocabulary=["\u00e9", "e\u0301"])
    with pytest.raises(ValueError, match="how an accent is encoded"):
        rlm.write_grammar(grammar, tmp_path / "g.pcfg")


def test_the_first_stored_format_still_opens():
    grammar = rlm.read_grammar(Path(__file__).parent / "formats/grammar_1.pcfg")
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
        ("S|<A-A> -> A A [1.0]", r"symbol S\|<A-A> has a vertical bar"),
        ("%start X", "X has no rule"),
        ('# rlmlib {"format": 1, "symbols": {}, "words": [1]}', "damaged"),
    ],
)
def test_what_cannot_be_converted_is_refused_with_its_line(second_line, message, read):
    with pytest.raises(ValueError, match=rf"g\.pcfg, line 2: .*{message}"):
        read(f"S -> A A [0.5] | 's' [0.5]\n{second_line}")
