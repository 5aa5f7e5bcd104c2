"""Other formats do not pass for plain text, and prose is not taken for one of them."""

import pytest

import rlmlib as rlm


@pytest.mark.parametrize(
    "kind, text",
    [
        ("bracketed trees", "(S (NP (DT an) (NN owl)) (VP (VBZ hoots)))"),
        ("bracketed trees", "( (S\n    (NP-SBJ (NNS owls) )\n    (VP (VBP hoot) )))"),
        ("bracketed trees", "(ROOT\n  (S\n    (NP owls)\n    (VP hoot)))"),
        ("bracketed trees", "(S (NP an owl) (VP hoots))"),
        ("bracketed trees", "[S [NP owls] [VP hoot]]"),
        ("bracketed trees", "(S owls hoot)\n(S mice run)"),
        ("tagged words", "An/DT owl/NN hoots/VBZ ./."),
        ("tagged words", "an/at owl/nn\nmice/nns run/vb ./."),
        ("tagged words", "I_PRON run_VERB\nowls_NOUN hoot_VERB"),
        ("XML", '<?xml version="1.0"?>\n<u>owls hoot</u>'),
        ("XML", "<p>Owls hoot.</p>"),
        ("JSON", '{"text": "owls hoot"}'),
        ("JSON", '[\n {\n  "id": 1,\n  "text": "owls hoot"\n }\n]'),
        ("subtitles", "1\n00:00:01,000 --> 00:00:02,000\nOwls hoot."),
        ("a Praat", 'File type = "ooTextFile"'),
        ("rich text", r"{\rtf1\ansi owls hoot}"),
        ("a SALT", "$ Child, Examiner\nC owl/s hoot."),
        ("a grammar", "S -> NP VP\nNP -> 'owls'"),
        ("a table", "id,speaker,text\n1,CHI,more milk\n2,MOT,no"),
        ("a table", "owls\tNNS\nhoot\tVBP"),
        ("a table", "owls NNS B-NP\nhoot VBP B-VP"),
        ("a table", "1\tOwls hoot.\n2\tMice run."),
        ("turns with", "CHI: more milk\nMother: no"),
        ("text without spaces", "猫头鹰在夜里的树上不停地叫。\n老鼠在田野里飞快地跑来跑去。"),
    ],
)
def test_another_format_is_refused_by_name(kind, text, write):
    with pytest.raises(ValueError, match=rf"a.txt, line \d: this looks like {kind}.*: "):
        rlm.read_corpus(write("a.txt", text))


@pytest.mark.parametrize(
    "text",
    [
        "(I (a cat) ran)",
        "(He laughs)\n(She leaves)",
        "Note: owls hoot\nmice run\nand/or hide",
        "1,000 owls\n2,000 mice",
        "owls\thoot\nmice\trun",
        "<s> owls hoot </s>\n<s> mice run </s>",
        "I SAW IT\nSO DID WE",
        "watch TV\nit is OK",
        "猫头鹰 在 叫\n老鼠 在 跑",
    ],
)
def test_prose_is_read(text, write):
    assert len(rlm.read_corpus(write("a.txt", text))) == len(text.splitlines())


def test_turkish_is_known_by_its_letters(write):
    assert rlm.read_corpus(write("a.txt", "Işık ılık mı")).sentences()[0][0] == "ışık"
    assert rlm.read_corpus(write("a.txt", "I met Yıldız")).sentences()[0][0] == "i"


@pytest.mark.parametrize(("ends", "line"), [("\n", 2), ("\r\r\n", 2), ("\r\r\r", 4), ("\n\r", 3)])
def test_a_nul_character_is_refused_with_its_line(tmp_path, ends, line):
    (path := tmp_path / "a.txt").write_bytes(f"more milk{ends}more tea\0".encode())
    with pytest.raises(ValueError, match=f"a.txt, line {line}: .*NUL"):
        rlm.read_corpus(path)
