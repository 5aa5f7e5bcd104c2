"""Grammars as other programs write them."""

import numpy as np
import pytest
from helpers import corpus_of

import rlmlib as rlm

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")


def chances(path, *sentences):
    return np.exp(rlm.log_probability(rlm.read_grammar(path), corpus_of(*sentences)))


def test_without_probabilities_they_are_equal_and_the_user_is_told(write):
    with pytest.warns(rlm.ReadWarning, match="line 1: there are no probabilities"):
        found = chances(write("a.cfg", "S -> 'a' | 'b' 'c'\nS -> 'd'"), "a", "b c")
    assert found == pytest.approx([1 / 3, 1 / 3])


@pytest.mark.parametrize("arrow", [" -> ", " --> ", "\t", " → "])
def test_weights_may_come_first_and_a_symbol_with_no_rule_is_a_word(arrow, write):
    rules = "# A comment\n2 S=NP naps .\n3\tNP=ted # Another\n1 NP=the 'NP'".replace("=", arrow)
    assert chances(write("a.gr", rules), "ted naps .", "the NP naps .") == pytest.approx(
        [0.75, 0.25]
    )


def test_what_nltk_prints_and_empty_quotes(write):
    printed = "Grammar with 3 productions (start state = L)\n  I -> 'x' [0.5]\n  I -> '' [0.5]\n"
    assert chances(write("a", printed + "  L -> 'y' I [1.0]"), "y", "y x") == pytest.approx(0.5)


@pytest.mark.parametrize(
    "rules, message",
    [
        ("S -> [A B] 'c'", "line 1: .*format that we do not read"),
        ("S -> NP[NUM=?n] VP", "line 1: .*format that we do not read"),
        ("<s> ::= 'a'", "line 1: .*format that we do not read"),
        ("1 S -> a | b", "line 1: .*format that we do not read"),
        ("S -> 'a' [0.5]\nS -> 'b'", "line 2: each alternative needs"),
        ("1 S -> A\nA -> 'a' [1]", "line 2: either every rule"),
        ("1 S -> a\n1 S ->" + " a" * 101, "line 2: .*at most 100 children"),
        ("S -> 'a' [0.5]\nS ->" + " S" * 101 + " [0.5]", "line 2: .*at most 100 children"),
        ("0 S -> a", "line 1: the weights of S are all zero"),
    ],
)
def test_other_formats_are_named_as_such(rules, message, write):
    with pytest.raises(ValueError, match=message):
        rlm.read_grammar(write("a.pcfg", rules))


@pytest.mark.parametrize(
    "rules, sentence, chance",
    [
        ("5 S -> it . \n3 . -> .\n1 . -> ?", "it .", 0.75),
        ("1 S -> `` N ''\n1 `` -> ``\n1 '' -> ''\n1 N -> a", "`` a ''", 1),
        ("1 S -> N # N\n1 # -> #\n1 N -> 5", "5 # 5", 1),
        ("1 S -> S\n1 S -> N N\n1 N -> a", "a a", 1),
        ("1 S -> N .\n1 . -> .\n1 N -> it\n1 N -> Name\n1 Name -> bo", "bo .", 0.5),
        ("1\tS\tN naps\t#no other\n1\tN\tbo #name", "bo naps", 1),
        ("1 S -> A '#b'\n1 A -> C#\n1 A -> \\\n1 A -> |\n1 A -> # no word", "C# #b", 0.25),
        ("1\tS\tA b\n1\tA\ta\n3\tA\t\n", "b", 0.75),
        ("1\tS\tA b\n3\tA\n1\tA\ta", "b", 0.75),
        ("S --> room '101'\nS --> N\nN --> 2.5\nN --> is '2.5'", "room 101", 0.5),
        ("2 N -> a\n1 ROOT -> N N", "a a", 1),
    ],
)
def test_words_symbols_and_comments_are_told_apart(rules, sentence, chance, write):
    assert chances(write("a.gr", rules), sentence) == pytest.approx([chance])


@pytest.mark.parametrize(
    "rules",
    [
        "S --> N N\nN --> bo 0.9\nN --> al",
        "S --> N\nN --> bo 9\nN --> al 1",
        "S --> N N\nN --> bo 9\nN --> al",
        "S --> N N\nN --> bo (1/2)\nN --> al",
        "1 S -> N N\n1 N -> #bo",
        "1 S -> N N\n1 N -> bo# a name",
        "1 S -> N N\n1 N -> # S",
        "1 S -> N N\n1 N -> ε",
        "1 S -> N N\n1 N",
        "1 S -> N N\n1 N -> 'ice cream'",
        "1 N -> a\n1 N -> (N) b",
        "s --> a\ns --> s, s.",
        "1 N -> a\n1 N -> N\n1 N -> N N",
        "1 P -> !\n1 P -> .\n1 . -> .\n1 . -> ?",
        "1 N -> a\n1 S -> N N",
    ],
)
def test_a_line_that_could_mean_two_things_is_refused_by_its_number(rules, write):
    with pytest.raises(ValueError, match="line 2: "):
        rlm.read_grammar(write("a.gr", rules))


def test_counts_tell_a_word_from_the_symbol_of_its_name(write):
    rules = "21 S -> NNP X .\n21 . -> .\n21 X -> so\n1 NNP -> X\n"
    rules += "".join(f"1 NNP -> n{i}\n" for i in range(20))
    assert chances(write("a.gr", rules), "X so .", "so so .") == pytest.approx([1 / 21, 0])
    with pytest.raises(ValueError, match="line 4: X could be a word"):
        rlm.read_grammar(write("b.gr", rules.replace("21 X", "1 X")))
