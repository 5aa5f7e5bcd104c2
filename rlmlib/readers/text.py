"""Plain text, one sentence a line."""

import re
from collections.abc import Iterator

from .source import Source
from .words import Utterance, trimmed

# Marks that part two words even with no space beside them. The comma in 1,000 does not.
_SEPARATOR = re.compile(r'\s+|([—–…;!?"“”„«»()，。、；！？،؛؟]|\.{2,}|-{2,}|,(?!\d)|(?<!\d),)')
_WORDS_ONLY = "save only its words, one sentence a line"
_TAG = r"[A-Z][A-Z$+:-]++\d?"
_FIELD = rf'"?(?:\d[\d.;:]*+|{_TAG}|_)"?'
# Each format, how its lines begin, and the share of a file's lines that must begin so. Where a
# line of prose might begin so too, it takes two lines as well.
_OTHER_FORMATS = [
    (
        "CHAT: end the file's name in .cha",
        r"@(?:UTF8|Begin)$|(?:@Participants|@ID|\*[A-Z][A-Z\d]{2}|%mor|%gra):\s",
        0,
    ),
    (
        "CoNLL-U: end the file's name in .conllu",
        r"1\t(?:[^\t]+\t){5}(?:\d+|_)(?:\t[^\t]+){3}$|# global\.columns =",
        0,
    ),
    (
        f"bracketed trees: {_WORDS_ONLY}",
        r"(?:[(\[]\s*)++[A-Z][^\s()\[\]]*+\s*[(\[][A-Z][^\s()\[\]]*+\s+"
        r"(?:[(\[]|[^()\[\]]++[)\]]\s*[][()])"
        r"|\(\s*\(\s*[A-Z]\S*$|\((?:ROOT|TOP|S)$|\(\d \(\d ",
        0,
    ),
    (
        f"XML or HTML: {_WORDS_ONLY}",
        r"<\?xml|(?i:<!doctype|<html)|<(\w++)[^<>]*>.*</\1>$(?<!</s>)",
        0,
    ),
    (
        f"JSON: {_WORDS_ONLY}",
        r'[\[{\s]*+"[^"]*"\s*:\s*(?:(?:".*"|\d+),$|[\[{]$)|[\[\s]*+\{\s*"[^"]*"\s*:',
        0,
    ),
    (f"subtitles: {_WORDS_ONLY}", r"WEBVTT|\d+:\d\d[\d:.,]* --> \d", 0),
    (f"a Praat TextGrid: {_WORDS_ONLY}", r'File type = "ooTextFile', 0),
    (f"rich text: {_WORDS_ONLY}", r"\{\\rtf", 0),
    (f"a SALT transcript: {_WORDS_ONLY}", r"\$ ?Child,", 0),
    (
        f"tagged words: {_WORDS_ONLY}",
        rf"(?:[^\s/_]*[^\sA-Z/_][/_](?:{_TAG}|\W)(?:\s+|$)){{3,}}+$",
        0,
    ),
    (f"bracketed trees: {_WORDS_ONLY}", rf"(?:\(\s*)++(?:S|{_TAG})\s.*\)$", 0.5),
    ("a grammar: use read_grammar", r"(?:[\d.]+\s+)?\S+\s+(?:--?>|→)\s", 0.5),
    (
        f"tagged words: {_WORDS_ONLY}",
        r"(?:[^\s/]++/[^\s/]++(?:\s+|$))++$"
        rf"|(?:[^\s_]++_(?:{_TAG}|\W)(?:\s+|$))++$",
        0.5,
    ),
    (
        f"a table: {_WORDS_ONLY}",
        rf"{_FIELD}(?:\t|[,;](?!\s|\d{{3}}\b))|.*(?:\t|(?<!\d)[,;]){_FIELD}(?:[\t,;]|$)",
        0.5,
    ),
    (f"a table: {_WORDS_ONLY}", rf"(?=\S*[a-z])\S++(?: {_TAG})+ (?:{_TAG}|O)$", 0.5),
    (f"turns with speakers' names: {_WORDS_ONLY}", r"\*?[A-Z]\w*+:\s", 0.5),
    (
        "text without spaces: put one between words",
        r".*?[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{12}",
        0.5,
    ),
]


def read(source: Source, speakers: set[str] | None) -> Iterator[Utterance]:
    if speakers and "*" not in speakers:
        raise ValueError(f"speaker cannot be chosen in {source.path}: plain text has no speakers")
    lines = {number: line.strip() for number, line in enumerate(source.lines, 1) if line.strip()}
    for name, start, share in _OTHER_FORMATS:
        begins = re.compile(start).match
        found = [number for number, line in lines.items() if begins(line)]
        if len(found) > max(share * len(lines), share > 0):
            raise source.error(found[0], f"this looks like {name}")
    # Plain text names no language, but only Turkish and its kin have many a dotless ı.
    n_dotless, n_dotted = (sum(line.count(letter) for line in lines.values()) for letter in "ıi")
    turkish = n_dotless > 2 + n_dotted / 5
    for line in (part for whole in lines.values() for part in whole.splitlines()):
        # Here an apostrophe at a word's edge cannot be told from a quotation mark.
        words = [trimmed(part, signs="#@%&_-") for part in filter(None, _SEPARATOR.split(line))]
        yield Utterance(words, dotless=range(len(words)) if turkish else ())
