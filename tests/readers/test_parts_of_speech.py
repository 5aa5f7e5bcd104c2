import pickle
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import corpus_of

import rlmlib as rlm

CHAT = """@Begin
@Participants:\tCHI Target_Child
*CHI:\t&-um it's <a> [/] xxx Mommy's ice+cream , untied .
%mor:\tpro:per|it~cop|be&3S unk|xxx adj|Mommy&dn-POSS n|+n|ice+n|cream cm|cm un#part|tie-PASTP .
*CHI:\tno tier .
*CHI:\ttoo few .
%mor:\tadv|too .
*CHI:\tgonna 0det go .
%mor:\tpart|go-PRESP~inf|to 0det|the v|go .
"""


def tagged(corpus):
    return [f"{corpus.vocabulary[B]}/{tag}" for B, tag in zip(corpus.words, corpus.parts_of_speech)]


def test_mor_stays_in_step_with_the_words(write):
    path = write("a.cha", CHAT)
    expected = "it/pro:per 's/cop mommy/adj 's/ ice+cream/n untied/part no/ tier/ too/ few/"
    assert tagged(rlm.read_corpus(path)) == f"{expected} gonna/part go/v".split()
    assert tagged(rlm.read_corpus(path, split_clitics=False))[:2] == ["it's/pro:per", "mommy's/adj"]


def test_upos_stays_in_step_with_the_words(write):
    rows = [
        "1-2 don't _ _",
        "1 do _ AUX",
        "2 n't _ PART",
        "3 , _ PUNCT",
        "4 we'll _ PRON",
        "5 go _ _",
    ]
    path = write("a.conllu", "\n".join(row.replace(" ", "\t") + "\t_" * 6 for row in rows))
    assert tagged(rlm.read_corpus(path)) == "do/AUX n't/PART we/PRON 'll/ go/".split()


def test_each_word_keeps_its_own_wherever_it_goes(write):
    corpus = rlm.read_corpus(write("a.cha", CHAT))
    every = tagged(corpus)
    assert tagged(corpus.select([3, 0])) == every[-2:] + every[:6]
    for within in [False, True]:
        mixed = tagged(rlm.shuffle(corpus, within_sentences=within, rng=1))
        assert mixed != every and sorted(mixed) == sorted(every)
    assert {*tagged(rlm.subsample(corpus, 9, rng=1))} < {*every}
    assert tagged(rlm.Corpus.concatenate([corpus_of("go it"), corpus])) == ["go/", "it/", *every]
    assert tagged(pickle.loads(pickle.dumps(corpus))) == every


def test_text_without_them_has_blanks_and_they_must_fit_the_words(write):
    old = pickle.loads((Path(__file__).parents[1] / "formats/objects_1.pickle").read_bytes())
    assert old["corpus"].parts_of_speech.tolist() == [""] * 4
    last = rlm.read_corpus(write("a.cha", CHAT)).select(3)
    cut = {"words": last.words[:1], "offsets": [0, 1]}
    assert tagged(replace(last, **cut, parts_of_speech=None)) == ["gonna/"]
    with pytest.raises(ValueError, match="parts_of_speech must"):
        replace(last, **cut)
    with pytest.raises(ValueError, match="parts_of_speech must"):
        rlm.Corpus.from_sentences([["a", "b"]], parts_of_speech=["n"])


@pytest.mark.parametrize("name", ["child", "utterances.conllu"])
def test_without_analyses_the_words_are_the_same(name, write):
    for path in [rlm.data_path(f"examples/{name}"), write("a.cha", CHAT)]:
        full, bare = (rlm.read_corpus(path, analyses=wanted) for wanted in [True, False])
        assert bare.sentences(breaks=True) == full.sentences(breaks=True)
        assert bare.dependencies is None and not any(bare.parts_of_speech)
