"""Our reading of TalkBank's test transcripts against its own, which it gives as XML."""

import re
import unicodedata
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

import rlmlib as rlm

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")
LEFT_OUT = ("retracing", "false start", "mor exclude")
NO_WORDS = ["babbling", "phonology consistent", "word play", "words to be excluded"]


def spelling(word):
    text = word.text or ""
    for part in word:
        if part.tag == "shortening":
            text += part.text
        elif part.tag == "wk":
            text += {"cmp": "+", "cli": "~"}[part.get("type")]
        elif part.get("label") == "repeated-segment":
            text += "↫"
        text += part.tail or ""
    text = re.sub("↫.*?↫", "", text)
    if word.get("formType") == "UNIBET":
        text = re.sub("[:^ˈ]", "", text)
    return None if text.lower() in ["xx", "xxx"] else unicodedata.normalize("NFC", text)


def spoken(node):
    """TalkBank's words, under the policy that the manual states."""
    marks = [mark.get("type") for mark in node.findall("k")]
    if any(mark.startswith(LEFT_OUT) for mark in marks):
        yield from [None] * marks.count("mor exclude")
        return
    for child in node:
        if child.tag in ["g", "pg", "sg"]:
            yield from spoken(child)
        elif child.tag == "w" and not child.get("type"):  # Fillers and omissions have a type.
            replacement = child.find("replacement")
            if replacement is not None and not replacement.get("real"):
                yield from spoken(replacement)
            elif child.get("formType") != "filled pause":
                unheard = child.get("untranscribed") or child.get("formType") in NO_WORDS
                yield None if unheard else spelling(child)


def their_reading(archive, name):
    root = ElementTree.fromstring(archive.read(f"good-xml/{name[5:-4]}.xml"))
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    codes = {u: {code.text for code in u.findall("postcode")} for u in root.findall("u")}
    return [utterance for utterance in codes if not codes[utterance] & {"bch", "exc"}]


def ours(path):
    try:
        corpus = rlm.read_corpus(path, speaker="*", lowercase=False, split_clitics=False)
    except ValueError as error:
        assert "no sentence" in str(error)
        return []
    return corpus.sentences(breaks=True)


def test_every_valid_file_gives_talkbanks_words(corpora, write):
    with ZipFile(corpora / "testchat.zip") as archive:
        names = [name for name in archive.namelist() if re.fullmatch(r"good/.*\.cha", name)]
        assert len(names) == 341
        for name in names:
            theirs = [list(spoken(utterance)) for utterance in their_reading(archive, name)]
            assert ours(write(name, archive.read(name))) == list(filter(any, theirs)), name


def categories(node):
    """TalkBank's part of speech for each word that `spoken` gives."""
    if any(mark.get("type").startswith(LEFT_OUT) for mark in node.findall("k")):
        return
    for child in node:
        replacement = child.find("replacement")
        if child.tag in ["g", "pg", "sg"]:
            yield from categories(child)
        elif replacement is not None and not replacement.get("real") and not child.get("type"):
            yield from categories(replacement)
        elif child.tag == "w" and not child.get("type") and not child.get("untranscribed"):
            tiers = (child.find(f"mor[@type='{name}']/*/pos") for name in ["mor", "umor", "trn"])
            pos = next((found for found in tiers if found is not None), None)
            yield "" if pos is None else ":".join(part.text for part in pos)


def test_parts_of_speech_are_talkbanks(corpora, write):
    n_tagged = 0
    with ZipFile(corpora / "testchat.zip") as archive:
        for name in archive.namelist():
            if re.fullmatch(r"good/.*\.cha", name) and b"\n%mor:" in archive.read(name):
                theirs = [tag for u in their_reading(archive, name) for tag in categories(u)]
                if theirs:
                    path = write(name, archive.read(name))
                    found = rlm.read_corpus(path, speaker="*", split_clitics=False)
                    assert found.parts_of_speech.tolist() == theirs, name
                n_tagged += sum(map(bool, theirs))
    assert n_tagged > 250
