"""What a transcript holds besides words never makes a word, or a pair."""

import pytest

import rlmlib as rlm

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")


@pytest.mark.parametrize("between", ["baba@b", "a@fs", "bu@p", "gaga@wp", "it@x", "it [e]", "XXX"])
def test_what_was_said_between_two_words_parts_them(between, write):
    text = rlm.read_corpus(write("a.cha", f"*CHI:\tmore {between} milk ."))
    assert text.sentences(breaks=True) == [["more", None, "milk"]]


@pytest.mark.parametrize("said", ["more uh@fp milk .", "more &-uh milk .", "more milk . [+ imit]"])
def test_a_pause_parts_nothing_and_an_imitation_is_kept(said, write):
    text = rlm.read_corpus(write("a.cha", f"*CHI:\t{said}"))
    assert text.sentences(breaks=True) == [["more", "milk"]]


def test_notes_are_no_speech(write):
    write("Ann/notes/visit.txt", "she had a cold")
    path = write("Ann/a.cha", "*CHI:\tNot yet transcribed, ask the father .\n*CHI:\tnot mine .")
    assert rlm.read_corpus(path.parent).sentences() == [["not", "mine"]]


@pytest.mark.parametrize("odd", ["\u2028", "\u2029", "\x85", "\x0c"])
def test_conllu_has_breaks_in_any_case_and_lines_that_only_a_line_feed_ends(odd, write):
    rows = [f"# text = Xxx{odd}ball", "1 Xxx _ X _ _ 2 dep _ _", f"2 ball _ X _ _ 0 root _ a{odd}b"]
    text = rlm.read_corpus(write("a.conllu", "\n".join(row.replace(" ", "\t") for row in rows)))
    assert text.sentences(breaks=True) == [[None, "ball"]]


@pytest.mark.parametrize("written_in", ["utf-8", "utf-8-sig", "cp437"])
def test_an_encoding_changes_no_file_that_says_it_is_utf8_and_is(written_in, tmp_path):
    (path := tmp_path / "a.cha").write_bytes("@UTF8\n*CHI:\tbébé là .".encode(written_in))
    assert rlm.read_corpus(path, encoding="cp437").sentences() == [["bébé", "là"]]
