import re
import tracemalloc
import unicodedata
import warnings

import numpy as np
import pytest

import rlmlib as rlm

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")


def chat(*lines, age="2;01.15", code="CHI"):
    head = f"@UTF8\n@Begin\n@Languages:\teng\n@Participants:\t{code} Target_Child, MOT Mother\n"
    return (
        head + f"@ID:\teng|test|{code}|{age}||||Target_Child|||\n" + "\n".join(lines) + "\n@End\n"
    )


def conllu(*rows):
    """Rows of "id form head [upos] [deprel]"; anything else is written as it is."""

    def line(row):
        if not re.match(r"[\d.-]+ \S+ ", row):
            return row
        number, form, head, upos, deprel, *_ = [*row.split(), "_", "_"]
        return "\t".join([number, form, "_", upos, "_", "_", head, deprel, "_", "_"])

    return "\n".join(map(line, rows)) + "\n\n"


def links(corpus):
    return set(rlm.to_networkx(corpus, True, links="dependency").edges)


GRA = "%gra:\t1|2|MOD 2|3|SUBJ 3|0|ROOT 4|3|PUNCT"
SAME = {
    "a.cha": chat("*CHI:\tWe'll see Zoë's café .", "*MOT:\tno .", "*CHI:\tdon't", "\tgo !"),
    "a.conllu": conllu(
        "1-2 We'll _", "1 We 3", "2 'll 3", "3 see 0", "4 Zoë's 5", "5 café 3", "6 . 3 PUNCT"
    )
    + conllu("1 do 3", "2 n't 3", "3 go 0"),
    "a.txt": "“We’ll see Zoë’s café.”\n\nDon't go!\n",
}
SAVED = {
    "clean": lambda text: text.encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big end": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "colour codes": lambda text: f"\x1b[32m{text}\x1b[0m".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", SAME)
def test_every_format_however_saved_gives_the_same_words(name, saved, write):
    corpus = rlm.read_corpus(write(name.upper(), SAVED[saved](SAME[name])))
    assert corpus.sentences() == [["we", "'ll", "see", "zoë", "'s", "café"], ["do", "n't", "go"]]


@pytest.mark.parametrize("name", SAME)
def test_a_file_that_is_not_unicode_is_read_aloud(name, write):
    path = write(name, SAME[name].encode("cp1252"))
    with pytest.warns(rlm.ReadWarning, match=r"line \d+: not Unicode.*encoding="):
        guessed = rlm.read_corpus(path).sentences()
    assert guessed == rlm.read_corpus(path, encoding="Windows-1252").sentences()
    assert guessed == rlm.read_corpus(write(name, SAME[name])).sentences()


@pytest.mark.parametrize(
    "encoding, word",
    [(name, "řeč") for name in "UTF-8 utf8 U8 utf_8_sig UTF-16 UTF-16LE CP1250 Latin2".split()]
    + [("latin-1", "été"), ("mac_roman", "été"), ("Shift-JIS", "ねこ"), ("KOI8-R", "кот")],
)
def test_an_encoding_may_be_spelled_in_any_way(encoding, word, write):
    path = write("a.txt", word.encode(encoding))
    assert rlm.read_corpus(path, encoding=encoding).sentences() == [[word]]


@pytest.mark.parametrize("encoding", ["UTF-8", "ascii", "klingon"])
def test_a_wrong_encoding_is_refused(encoding, write):
    with pytest.raises(ValueError, match="encoding"):
        rlm.read_corpus(write("a.txt", "un été chaud".encode("cp1252")), encoding=encoding)


@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("a.txt", "İki ΟΔΟΣ Straße ЁЖ I J\u030c", "iki οδος straße ёж i ǰ"),
        ("a.cha", chat("*CHI:\tIşık İyi .").replace("\teng\n", "\ttur\n"), "ışık iyi"),
        ("a.conllu", conllu("1 IŞIK 0").replace("K\t_", "K\tışık"), "ışık"),
    ],
)
def test_lower_case_beyond_english(name, text, expected, write):
    assert rlm.read_corpus(write(name, text)).sentences() == [expected.split()]


@pytest.mark.parametrize("name, kind", [("a.cha", "CHAT"), ("a.conllu", "CoNLL-U")])
def test_another_format_saved_as_text_is_refused(name, kind, write):
    with pytest.raises(ValueError, match=rf"line \d: this looks like {kind}"):
        rlm.read_corpus(write("a.txt", SAME[name]))


def test_an_action_without_speech_is_no_utterance(write):
    path = write("a.cha", chat("*CHI:\t0.", "*CHI:\t0 [=! waves] .", "*CHI:\tcup."))
    assert rlm.read_corpus(path).sentences() == [["cup"]]


def test_joined_recordings_keep_their_own_child_and_age(write):
    first = chat("*CHI:\thi .", age="1;06.15")
    second = chat("*TOM:\tbye .", "*CHI:\tno .", age="3;", code="TOM")
    corpus = rlm.read_corpus(write("a.cha", first + second))
    assert corpus.sentences() == [["hi"], ["bye"]] and list(corpus.ages) == [18.5, 36]


@pytest.mark.parametrize(
    "main, mor, heads, expected",
    [
        ("on voit l'île", "pro|on v|voir det|le$n|île", "2 0 4 2", "on>voit l'île>voit"),
        ("j'ai bu", "pro|je$aux|avoir v|boire", "3 3 0", "j'ai>bu"),
        ("0a cat naps", "0det|a n|cat v|nap", "2 3 0", "cat>naps"),
        ("cat 0is big now", "n|cat 0cop|be adj|big adv|now", "2 0 2 3", "now>big"),
        ("cat naps", "n|cat~0aux|be v|nap", "3 3 0", "cat>naps"),
        ("oh ‡ xxx , go", "co|oh beg|beg unk|xxx cm|cm v|go", "5 1 5 5 0", "oh>go"),
    ],
)
def test_links_where_mor_and_speech_differ(main, mor, heads, expected, write):
    gra = " ".join(f"{i}|{head}|X" for i, head in enumerate([*heads.split(), 1], 1))
    path = write("a.cha", chat(f"*CHI:\t{main} .", f"%mor:\t{mor} .", f"%gra:\t{gra}"))
    corpus = rlm.read_corpus(path)
    (words,) = corpus.sentences()
    assert [f"{words[a]}>{words[b]}" for a, b in corpus.dependencies] == expected.split()


def test_without_gra_no_links_can_be_lost(write):
    path = write("a.cha", chat("*CHI:\tbig bus goes .", "%mor:\tadj|big n|bus ."))
    assert rlm.read_corpus(path).dependencies is None


@pytest.mark.parametrize(
    "columns, rows",
    [
        ("ID LEMMA FORM HEAD MY:NOTE", "1 owl owls 2 *\n2 hoot hooted 0 *"),
        ("HEAD FORM", "2 owls\n0 hooted"),
    ],
)
def test_declared_columns_hold_for_the_whole_file(columns, rows, write):
    text = f"# global.columns = {columns}\n" + 2 * (rows.replace(" ", "\t") + "\n\n")
    corpus = rlm.read_corpus(write("a.conllup", text))
    assert corpus.sentences() == 2 * [["owls", "hooted"]] and links(corpus) == {("owls", "hooted")}


def test_treebank_forms_and_relation_subtypes(write):
    text = conllu("1 d' 2", "2 or 0", "3 ' 2 PUNCT", "4 _ 2 NOUN", "5 cats 2", "6 ' 5 PART")
    text += conllu("1 a 2", "2 b 4 X reparandum:restart", "3 um 4 X discourse:filler", "4 NY 0")
    corpus = rlm.read_corpus(write("a.conllu", text.replace("NY", "New York")))
    assert corpus.sentences(breaks=True) == [["d'", "or", None, "cats", "'"], ["new york"]]


def test_the_policy_can_be_switched_off(write):
    corpus = rlm.read_corpus(write("a.txt", "We'll go"), lowercase=False, split_clitics=False)
    assert corpus.sentences() == [["We'll", "go"]]


@pytest.mark.parametrize(
    "line, expected",
    [
        ("<my hat> [/-] frog jumps .", "frog jumps"),
        ("big [/] big <a b> [//] bus .", "big bus"),
        ("&-um &uh &=laughs he 0is (.) here , now +...", "he here now"),
        ("+< (be)cause dat [: that] no: b@l [* p] . [+ imit] \x1512_34\x15", "because that no b"),
        ("xxx go xxx home yyy .", "? go ? home ?"),
        ("<xxx a> [/] b <c> [>] .", "b c"),
        ("go xxx! yyy: °xxx° x⌊xx⌋ \x02\x01www\x02\x02 xxx@a xxxl", "go ? ? ? ? ? ? xxxl"),
        ("we ⌊2 like tha⌋2⌈3t ⌉3 one⇘ ∆very fast∆ ↗", "we like that one very fast"),
        ("\x02\x01red\x02\x02 ca∙r$n ↫g-g↫goes≈ laἩter", "red car goes later"),
        ('up . 0_950 •950_1200• \x15%snd:"a b"_1_2\x15', "up"),
        ("0. °0is° °&-um° 00he up+...", "up"),
        ('+" a,b;c ‘d’ “e” +"/.', "a b c d e"),
        ("so<a b>[/]c[:d]e", "so d e"),
        ("l' eau d'ici ice+cream", "l' eau d'ici ice+cream"),
        ("cup [:: mug] hm [e] 〔a b〕 [/] c [% 5|6 *MOT: no] .", "cup ? a c"),
    ],
)
def test_chat_markup(line, expected, write):
    (sentence,) = rlm.read_corpus(write("a.cha", chat(f"*CHI:\t{line}"))).sentences(breaks=True)
    assert " ".join(word or "?" for word in sentence) == expected


def test_chat_dependencies_follow_clitics_and_skip_breaks(write):
    tiers = "%mor:\tpro|what~cop|be pro|that ?", "%gra:\t1|2|SUBJ 2|0|ROOT 3|2|PRED 4|2|PUNCT"
    path = write("a.cha", chat("*CHI:\twhat's xxx that ?", *tiers))
    assert links(rlm.read_corpus(path)) == {("what", "'s"), ("that", "'s")}
    assert links(rlm.read_corpus(path, split_clitics=False)) == {("that", "what's")}
    assert list(rlm.to_networkx(rlm.read_corpus(path)).edges) == [("what", "'s")]


@pytest.mark.parametrize(
    "lines",
    [
        ["*CHI:\tbig [/] big bus goes .", "%mor:\tadj|big adj|big n|bus v|go .", GRA],
        ["*CHI:\tbig bus goes .", "%mor:\tadj|big n|bus .", GRA],
        [
            "*CHI:\tbig bus goes .",
            "%mor:\tadj|big n|bus v|go .",
            "%gra:\t1|2|MOD 2|9|SUBJ 3|0|ROOT 4|3|PUNCT",
        ],
        ["*CHI:\tbig bus goes .", GRA],
    ],
)
def test_a_bad_analysis_costs_no_words(lines, write):
    with pytest.warns(rlm.ReadWarning, match=r"a\.cha, line 7: %mor") as caught:
        corpus = rlm.read_corpus(write("a.cha", chat("*CHI:\towl hoots .", *lines)))
    assert corpus.sentences() == [["owl", "hoots"], ["big", "bus", "goes"]] and len(caught) == 1


@pytest.mark.parametrize(
    "bad",
    [
        "*CHI:\ta <b c .",
        "*CHI:\ta [b c .",
        "*CHI:\t] .",
        "CHI: lost its star .",
        "*CHI:\ta . *MOT:\tb .",
        "*CHI:\ta . n|a .",
    ],
)
def test_a_broken_utterance_costs_only_itself(bad, write):
    with pytest.warns(rlm.ReadWarning, match="line 6"):
        corpus = rlm.read_corpus(write("a.cha", chat(bad, "*CHI: owl hoots .", "*CHI:\txxx .")))
    assert corpus.sentences() == [["owl", "hoots"]]
    assert corpus.dropped["utterances with no intelligible word"] == 1


@pytest.mark.parametrize("age, months", [("2;3.", 27), ("2;", 24), ("2;03", 27), ("1;11.15", 23.5)])
def test_ages(age, months, write):
    assert rlm.read_corpus(write("a.cha", chat("*TOM:\thi .", age=age, code="TOM"))).age == months


@pytest.mark.parametrize("age", ["27", "2.3", "2;14"])
def test_an_ambiguous_age_is_not_guessed(age, write):
    with pytest.warns(rlm.ReadWarning, match="line 5.*ages="):
        assert np.isnan(rlm.read_corpus(write("a.cha", chat("*CHI:\thi .", age=age))).age)


def test_speakers(write):
    path = write("a.cha", chat("*CHI:\thi .", "*MOT:\tbye ."))
    assert rlm.read_corpus(path, speaker="mot").sentences() == [["bye"]]
    assert list(rlm.read_corpus(path, speaker="*").speakers) == ["CHI", "MOT"]
    with pytest.raises(ValueError, match="CHI .*, MOT .*, not FAT"):
        rlm.read_corpus(path, speaker="FAT")
    with pytest.raises(ValueError, match="speaker="):
        rlm.read_corpus(write("b.cha", "@Begin\n*AAA:\thi .\n*BBB:\tbye .\n"))


def test_a_folder_with_supplied_ages(write, tmp_path):
    for name, text in {
        "x/1.cha": chat("*CHI:\thi ."),
        "x/y/2.cha": "*CHI:\ta b .",
        "x/README.txt": "no",
        "x/._1.cha": "\0",
    }.items():
        write(name, text)
    corpus = rlm.read_corpus(tmp_path / "x", ages={"2": "2;06", "1.cha": 99})
    assert {name: part.age for name, part in corpus.by_source().items()} == {
        "1.cha": 25.5,
        "y/2.cha": 30,
    }
    with pytest.raises(ValueError, match="ages names '3'"):
        rlm.read_corpus(tmp_path / "x", ages={"3": 20})


def test_by_source_keeps_the_order_of_files_and_of_their_sentences():
    sources = list("cacbdeba")
    corpus = rlm.Corpus.from_sentences([[f"w{i}"] for i in range(8)], sources=sources)
    found = [(name, part.words.tolist()) for name, part in corpus.by_source().items()]
    assert found == [("c", [0, 2]), ("a", [1, 7]), ("b", [3, 6]), ("d", [4]), ("e", [5])]


def test_one_unreadable_file_does_not_cost_the_folder(write, tmp_path):
    write("x/good.txt", "a b")
    write("x/photo.txt", b"\x89PNG\0\0")
    with pytest.warns(rlm.ReadWarning, match="photo.txt, line 1"):
        assert rlm.read_corpus(tmp_path / "x").sentences() == [["a", "b"]]


def test_treebank_ranges_empty_nodes_comments_and_retracings(write):
    text = conllu(
        "# newdoc",
        "# speaker = CHI",
        "# age = 2;06",
        "1-2 they've _",
        "1 they 5",
        "2 've 5",
        "3 the 4",
        "4 ra 5 X reparandum",
        "5 run 0",
        "5.1 run _",
    )
    corpus = rlm.read_corpus(write("a.conllu", text))
    assert corpus.sentences() == [["they", "'ve", "run"]] and corpus.age == 30
    assert links(corpus) == {("they", "run"), ("'ve", "run")}


@pytest.mark.parametrize(
    "rows, message",
    [
        (["1\tbig _\t_\t_\t_\t2\t_\t_\t_", "2 bus 0"], "line 1: it has 9 columns, 10 expected"),
        (["1 big 0", "1 bus 0"], "line 2: .*blank line"),
        (["1 big 7", "2 bus 0"], "line 1: the head 7"),
        (["1 big 2", "2 bus 1"], "line [12]: .*circle"),
        (["1 big 0", "2 bus 2"], "line 2: .*circle"),
        (["1 big x", "2 bus 0"], "line 1: the head 'x'"),
    ],
)
def test_a_broken_sentence_is_named(rows, message, write):
    with pytest.raises(ValueError, match=message):
        rlm.read_corpus(write("a.conllu", conllu(*rows)))
    with pytest.warns(rlm.ReadWarning, match=message):
        corpus = rlm.read_corpus(write("b.conllu", conllu(*rows) + conllu("1 hi 0")))
    assert corpus.sentences() == [["hi"]] and corpus.dropped == {"broken sentences": 1}


def test_odd_words_stay_words(write):
    corpus = rlm.read_corpus(write("a.txt", "$5 _x =1+1, 1,000 a,b - (ok) xxx NA"))
    assert corpus.sentences(breaks=True) == [
        ["$5", "_x", "=1+1", "1,000", "a", "b", "ok", None, "na"]
    ]


def test_what_cannot_be_read_says_why(write, tmp_path, monkeypatch):
    for name, content, message in [
        ("a.doc", "hi", "suffix"),
        ("a.txt", "", "no sentence"),
        ("b.txt", "hi".encode("utf-16-le"), "encoding="),
    ]:
        with pytest.raises(ValueError, match=message):
            rlm.read_corpus(write(name, content))
    assert rlm.read_corpus(
        write("c.txt", "řeč".encode("cp1250")), encoding="cp1250"
    ).sentences() == [["řeč"]]
    with pytest.raises(FileNotFoundError):
        rlm.read_corpus(tmp_path / "missing.txt")
    monkeypatch.setattr("rlmlib.readers.source.MAX_BYTES", 3)
    with pytest.raises(ValueError, match="limit"):
        rlm.read_corpus(write("d.txt", "a b c"))


def test_a_hundred_thousand_different_words_need_no_square_array(write):
    words = [f"a{i}" for i in range(100_001)]
    path = write("a.txt", "\n".join(" ".join(words[i : i + 101]) for i in range(0, 100_000, 100)))
    corpus = rlm.read_corpus(path)
    rlm.clustering(corpus.select(0))  # Compiling is very slow while memory is traced.
    tracemalloc.start()
    assert rlm.clustering(corpus) == 0 and rlm.surface_entropy(corpus, 2) == pytest.approx(
        np.log(1e5) / 2
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6


def test_no_utterance_of_the_real_corpora_is_silently_lost(corpora):
    files = [*corpora.glob("childes/*/*.cha"), *corpora.glob("treebanks/*/*.conllu")]
    assert len(files) == 43
    for file in files:
        with warnings.catch_warnings(action="ignore", category=rlm.ReadWarning):
            corpus = rlm.read_corpus(file)
        written = len(
            re.findall(r"^\*CHI:|^# sent_id", file.read_text(encoding="utf-8"), re.MULTILINE)
        )
        reasons = ["utterances with no intelligible word", "utterances marked for exclusion"]
        assert len(corpus) + sum(corpus.dropped.get(reason, 0) for reason in reasons) == written
        assert len(corpus.dependencies) and (file.suffix != ".cha" or 17 < corpus.age < 38)


@pytest.mark.parametrize(
    "said", ["Zoë , don't", "ice+cream o_k a-b", "xxx yyy a", "a xx", "-a b-", "' _ a", "&-um 0 a"]
)
def test_an_utterance_reads_the_same_with_and_without_a_group(write, said):
    """Only the group sends it through pylangacq."""
    plain, grouped = (
        rlm.read_corpus(write("a.cha", chat(f"*CHI:\t{text} . \x151_2\x15")))
        for text in [said, f"<{said}> [!]"]
    )
    assert plain.sentences(breaks=True) == grouped.sentences(breaks=True)
    assert plain.dropped == grouped.dropped
