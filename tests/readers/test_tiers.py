"""What taggers write below an utterance, and what transcribers mark as no word."""

import pytest
from test_readers import chat, conllu

import rlmlib as rlm

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")
MISFITS = "analyses that do not match their utterance"


def arrows(corpus):
    words = [corpus.vocabulary[word] for word in corpus.words]
    return " ".join(f"{words[a]}>{words[b]}" for a, b in corpus.dependencies)


def analysed(write, main, mor, gra):
    return rlm.read_corpus(write("a.cha", chat(f"*CHI:\t{main}", f"%mor:\t{mor}", f"%gra:\t{gra}")))


@pytest.mark.parametrize(
    "root", "0|ROOT 3|ROOT 3|root 3|INCROOT 3|FLAT 2|ROOT 2|FLAT 4|FLAT 9|ROOT".split()
)
def test_a_root_has_no_head(root, write):
    gra = f"1|2|NSUBJ 2|{root} 3|2|OBJ 4|2|PUNCT"
    corpus = analysed(write, "owls eat mice .", "noun|owl verb|eat noun|mouse .", gra)
    assert arrows(corpus) == "owls>eat mice>eat"


def test_a_root_has_no_head_in_a_treebank(write):
    text = conllu("1 owls 2", "2 eat 3 VERB root", "3 mice 2") + conllu("1 go 1 VERB ROOT")
    assert arrows(rlm.read_corpus(write("a.conllu", text))) == "owls>eat mice>eat"


def test_heads_in_a_circle_are_no_analysis(write):
    with pytest.warns(rlm.ReadWarning, match="line 6: %mor or %gra"):
        corpus = analysed(write, "a b c .", "n|a n|b n|c .", "1|2|X 2|1|X 3|0|ROOT 4|3|PUNCT")
    assert corpus.dependencies is None and corpus.dropped[MISFITS] == 1


@pytest.mark.parametrize(
    "main, mor, tag",
    [
        ("want agua@s:spa .", "verb|want L2|xxx .", "L2"),
        ("want xxx agua@s .", "verb|want L2|xxx .", "L2"),
        ("want agua@c .", "verb|want c|xxx .", "c"),
        ("want ba@b agua .", "verb|want noun|agua .", "noun"),
    ],
)
def test_items_that_do_not_spell_their_word(main, mor, tag, write):
    corpus = analysed(write, main, mor, "1|0|ROOT 2|1|OBJ 3|1|PUNCT")
    assert arrows(corpus) == "agua>want" and corpus.parts_of_speech.tolist() == ["verb", tag]


@pytest.mark.parametrize("mor, gra", ["umor ugra".split(), "xmor xgra".split(), ["trn", "grt"]])
def test_other_names_of_the_tiers(mor, gra, write):
    other = [f"%{mor}:\tadj|big noun|bus .", f"%{gra}:\t1|2|AMOD 2|0|ROOT 3|2|PUNCT"]
    usual = ["%mor:\tv|big n|bus .", "%gra:\t1|0|ROOT 2|1|OBJ 3|1|PUNCT"]
    text = chat("*CHI:\tbig bus .", *other, "*CHI:\tbig bus .", *other, *usual)
    corpus = rlm.read_corpus(write("a.cha", text))
    assert arrows(corpus) == "big>bus bus>big"
    assert corpus.parts_of_speech.tolist() == ["adj", "noun", "v", "n"]


def test_a_mor_that_does_not_fit_is_counted(write):
    corpus = rlm.read_corpus(write("a.cha", chat("*CHI:\tbig bus .", "%mor:\tn|bus .")))
    assert corpus.dropped[MISFITS] == 1


@pytest.mark.parametrize("suffix", ["b", "fs", "fp", "p", "wp", "x", "b$n"])
def test_a_form_marked_as_no_word_takes_only_its_own_links(suffix, write):
    main, gra = f"big <ba:ba@{suffix}> [!] bus .", "1|3|MOD 2|3|X 3|0|ROOT 4|3|PUNCT"
    corpus = analysed(write, main, "adj|big bab|baba n|bus .", gra)
    assert corpus.sentences(breaks=True) == [["big", *[None] * (suffix != "fp"), "bus"]]
    assert arrows(corpus) == "big>bus"
    assert corpus.parts_of_speech.tolist() == ["adj", "n"]
    assert corpus.dropped == {
        "punctuation marks": 1,
        "babbling and other forms marked as no word": 1,
    }


def test_other_special_forms_are_words_and_so_is_a_replacement(write):
    text = chat("*CHI:\ta@c b@f c@l d@n e@o f@s:fra g@i ba@b [: ball] n@fs xxx@b .")
    assert rlm.read_corpus(write("a.cha", text)).sentences(breaks=True) == [
        [*"abcdefg", "ball", None, None]
    ]


def test_excluded_utterances(write):
    codes = ["[+ exc]", "[+ IMIT] [+ bch] \x151_2\x15", "[+EXC]", "[+ exclaim]"]
    lines = [f"*CHI:\t{word} . {code}" for word, code in zip("abcd", codes)]
    corpus = rlm.read_corpus(write("a.cha", chat(*lines)))
    assert corpus.sentences() == [["d"]] and corpus.dropped["utterances marked for exclusion"] == 3


@pytest.mark.parametrize(
    "space",
    [" \t \tSPACE", "\t\t\t\tSPACE", "\t\tSPACE", "_\t_\tSPACE", "\u00a0\t \tX", "  \t_\t_"],
)
def test_a_token_of_space_costs_nothing(space, write):
    text = conllu("1 hello 0", "HERE", "3 there 1").replace(
        "HERE", f"2\t{space}\t_\t_\t1\tdep\t_\t_"
    )
    corpus = rlm.read_corpus(write("a.conllu", text))
    assert corpus.sentences(breaks=True) == [["hello", "there"]] and not corpus.dropped
    assert arrows(corpus) == "there>hello"
