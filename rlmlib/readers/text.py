"""Plain text, one sentence a line."""

import re
from collections.abc import Iterator

from .source import Source
from .words import Utterance, trimmed

# Marks that part two words even with no space beside them. The comma in 1,000 does not.
_SEPARATOR = re.compile(r'\s+|([—–…;!?"“”„«»()，。、；！？،؛؟]|\.{2,}|-{2,}|,(?!\d)|(?<!\d),)')
_TAG = r"[A-Z][A-Z$+:-]++\d?"
_FIELD = rf'"?(?:\d[\d.;:]*+|{_TAG}|_)"?'
# How a line of each other format begins. One such line is enough, since no prose begins so.
_SURE_SIGNS = {
    "CHAT": r"@(?:UTF8|Begin)$|(?:@Participants|@ID|\*[A-Z][A-Z\d]{2}|%mor|%gra):\s",
    "CoNLL-U": r"1\t(?:[^\t]+\t){5}(?:\d+|_)(?:\t[^\t]+){3}$|# global\.columns =",
    "bracketed trees": (
        r"(?:[(\[]\s*)++[A-Z][^\s()\[\]]*+\s*[(\[][A-Z][^\s()\[\]]*+\s+"
        r"(?:[(\[]|[^()\[\]]++[)\]]\s*[][()])"
        r"|\(\s*\(\s*[A-Z]\S*$|\((?:ROOT|TOP|S)$|\(\d \(\d "
    ),
    "XML or HTML": r"<\?xml|(?i:<!doctype|<html)|<(\w++)[^<>]*>.*</\1>$(?<!</s>)",
    "JSON": r'[\[{\s]*+"[^"]*"\s*:\s*(?:(?:".*"|\d+),$|[\[{]$)|[\[\s]*+\{\s*"[^"]*"\s*:',
    "subtitles": r"WEBVTT|\d+:\d\d[\d:.,]* --> \d",
    "a Praat TextGrid": r'File type = "ooTextFile',
    "rich text": r"\{\\rtf",
    "a SALT transcript": r"\$ ?Child,",
    "tagged words": rf"(?:[^\s/_]*[^\sA-Z/_][/_](?:{_TAG}|\W)(?:\s+|$)){{3,}}+$",
}
# A line of prose might begin so too. It takes two lines, and more than half of the file.
_WEAK_SIGNS = {
    "bracketed trees": rf"(?:\(\s*)++(?:S|{_TAG})\s.*\)$",
    "a grammar": r"(?:[\d.]+\s+)?\S+\s+(?:--?>|→)\s",
    "tagged words": rf"(?:[^\s/]++/[^\s/]++(?:\s+|$))++$|(?:[^\s_]++_(?:{_TAG}|\W)(?:\s+|$))++$",
    "a table": rf"{_FIELD}(?:\t|[,;](?!\s|\d{{3}}\b))|.*(?:\t|(?<!\d)[,;]){_FIELD}(?:[\t,;]|$)",
    "a table of tags": rf"(?=\S*[a-z])\S++(?: {_TAG})+ (?:{_TAG}|O)$",
    "turns with speakers' names": r"\*?[A-Z]\w*+:\s",
    "text without spaces": r".*?[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{12}",
}
_ADVICE = {
    "CHAT": "end the file's name in .cha",
    "CoNLL-U": "end the file's name in .conllu",
    "bracketed trees": "use read_trees, which takes round brackets",
    "a grammar": "use read_grammar",
    "text without spaces": "put one between words",
}


def read(source: Source, speakers: set[str] | None) -> Iterator[Utterance]:
    if speakers and "*" not in speakers:
        raise ValueError(f"speaker cannot be chosen in {source.path}: plain text has no speakers")
    lines = {number: line.strip() for number, line in enumerate(source.lines, 1) if line.strip()}
    for signs, tolerated in [(_SURE_SIGNS, 0), (_WEAK_SIGNS, max(len(lines) // 2, 1))]:
        for name, start in signs.items():
            begins = re.compile(start).match
            found = [number for number, line in lines.items() if begins(line)]
            if len(found) > tolerated:
                advice = _ADVICE.get(name, "save only its words, one sentence a line")
                raise source.error(found[0], f"this looks like {name}: {advice}")
    # Plain text names no language, but only Turkish and its kin have many a dotless ı.
    n_dotless, n_dotted = (sum(line.count(letter) for line in lines.values()) for letter in "ıi")
    turkish = n_dotless > 2 + n_dotted / 5
    for line in (part for whole in lines.values() for part in whole.splitlines()):
        # Here an apostrophe at a word's edge cannot be told from a quotation mark.
        words = [trimmed(part, signs="#@%&_-") for part in filter(None, _SEPARATOR.split(line))]
        yield Utterance(words, dotless=range(len(words)) if turkish else ())
