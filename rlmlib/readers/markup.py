"""The words of CHAT's main tier.

pylangacq resolves groups, retracings and replacements, but takes many other marks for spelling.
Those come off first, so that a marked `xxx`, `0` or filler is still known for what it is.
"""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

import pylangacq

from .words import BABBLE, NO_WORD

_DEEPEST = 50  # Groups within groups. Speech has a few, and pylangacq recurses into each.
_REST = r"[^\s<>\[\]]*"  # of a word
_FIRST = r"(?<![^\s<].)"  # The last character began a word. A test before it would be slower.
# Time stamps, also once an editor has changed or lost their delimiters; and comments in brackets.
NOTES = re.compile(
    r"[\x15•·\d\[](?:"  # A search is several times faster if it begins with one set.
    r"(?<=[\x15•])(?:%[^\x15•\n]*|[^\x15•\s]*)[\x15•]|(?:(?<=·)\d|(?<=\b\d))\d*_\d+\b·?"
    r"|(?<=\[)(?!/[/?-]*\]|e\]|:[^:])[^\[\]\n]*\])"
)
_PUNCTUATION = re.compile(r'\+[/.!?"=^]*[.?!]|\.+(?!\w)|(?<!\[/)\?|[!;,"„‡“”«»…—–¿¡，。、！？،؛؟]')
_MARKS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"↫[^↫\s]*↫|[⌈⌉⌊⌋]\d?|\(\d*+:?\d*\.+\d*\)", ""),  # stutters, overlaps and pauses
        ("[ἩΫ](?:(?<=[A-Za-z].)|(?=[A-Za-z]))", ""),  # a laugh or a yawn, unless the word is Greek
        (r"‘([^‘’\n]*)’(?!\w)", r"\1"),
        (r'\+(?<!\S\+)(?:[<^,+]|"(?!/?\.))', " "),  # links to the previous utterance
    ]
]
_SUFFIX = re.compile(rf"(?:@|\$(?!\d)|&(?<=[^\s<]&)[=~+-]){_REST}")
_SILENT = re.compile(rf"0{_FIRST}0*(?![\d.]){_REST}")
_LEFT_OUT = {
    "retracings and false starts": re.compile(r"\[/[/?-]*\]"),
    "passages marked [e] for exclusion": re.compile(r"\[e\]"),
    "fillers, fragments and noises": re.compile(rf"&{_FIRST}"),
    "unspoken words": re.compile(rf"0{_FIRST}0*[^\W\d]"),
}
_UNINTELLIGIBLE = re.compile(r"xxx?|yyy?|www", re.IGNORECASE)
_JOINER = "\u2060"
# Babbling, filler syllables, forms of unknown meaning, word play and exclusions; and filled pauses.
_BABBLE_SUFFIX = re.compile(r"@(?:b|fs|p|wp|x)\b", re.IGNORECASE)
_PAUSE_SUFFIX = re.compile(r"@fp\b", re.IGNORECASE)
_BABBLE_MARK, _PAUSE_MARK = "\u2063", "\u2062"  # Invisible, so they outlast the suffix.
# Most utterances are only Latin letters, commas, a final stop and perhaps a time stamp.
_SPELLING = rf"(?:[A-Za-zÀ-ÖØ-öø-ɏ'_ ,{_JOINER}]++|\b[+-]\b)"
_BARE = re.compile(rf"({_SPELLING}*+)[.?!](?: \x15[0-9_]+\x15)?")
_UNGROUPED = re.compile(rf"(?:{_SPELLING}|(?<!\S)(?:0(?!\S)|&[=+-]?))*+")  # Not worth parsing.


def words(utterances: list[str], dropped: Counter[str]) -> list[list[str | None] | None]:
    """Each utterance's words, with `None` at a break; or `None` if its brackets do not pair."""
    bare = list(map(_BARE.fullmatch, utterances))
    dropped["punctuation marks"] += sum([1 + found[1].count(",") for found in bare if found])
    marked = iter(_marked([text for text, found in zip(utterances, bare) if not found], dropped))
    return [_split(found[1].replace(",", " ")) if found else next(marked) for found in bare]


def _split(text: str) -> list[str | None]:
    return [word for word in map(_word, text.split()) if word != ""]


def _marked(utterances: list[str], dropped: Counter[str]) -> list[list[str | None] | None]:
    text = NOTES.sub(" ", "\n".join(utterances))
    for pattern, replacement in _MARKS:
        text = pattern.sub(replacement, text)
    text = text.translate({ord(c): None for c in set(text) if _is_mark(c)})
    text, marks = _PUNCTUATION.subn(" ", re.sub(r":(?<!\[:)", "", text))
    dropped["punctuation marks"] += marks
    text = text.replace("[:", "[: ").replace("<", " <").replace(">", "> ")
    for reason, pattern in _LEFT_OUT.items():
        dropped[reason] += len(pattern.findall(text))
    text = _BABBLE_SUFFIX.sub(f"{_BABBLE_MARK}@", _PAUSE_SUFFIX.sub(f"{_PAUSE_MARK}@", text))
    text = _SILENT.sub("0", _SUFFIX.sub("", text)).replace("[e]", "[e] xxx ")
    # pylangacq deletes xxx, which would make its neighbours look adjacent. An invisible character
    # prevents that, and cannot be mistaken for a word.
    lines = re.sub("(xx|yy|ww)", rf"\1{_JOINER}", text).split("\n")
    grouped = [line for line in dict.fromkeys(lines) if not _UNGROUPED.fullmatch(line)]
    sound = list(filter(_is_balanced, grouped))  # A lone ] crashes it.
    parsed = dict.fromkeys(grouped) | dict(zip(sound, _parse(sound)))
    found = [parsed[line] if line in parsed else _split(line) for line in lines]
    n_marked = sum(tokens.count(NO_WORD) + tokens.count(BABBLE) for tokens in found if tokens)
    dropped["babbling and other forms marked as no word"] += n_marked
    return found


def _is_mark(character: str) -> bool:
    """Signs of pitch, pace, voice, shortening and underlining, which may stand inside a word."""
    if character in "()^ˈˌ⁇⁎⁑§‹›〔〕•":
        return True
    kinds = ["Cc"] if character.isascii() else ["Cc", "Sm", "So"]
    return character != "\n" and unicodedata.category(character) in kinds


def _is_balanced(text: str) -> bool:
    depth = 0
    for bracket in re.findall(r"[][<>]", re.sub(r"\[[^\[\]]*\]", "", text)):
        depth += 1 if bracket == "<" else -1
        if bracket in "[]" or not 0 <= depth <= _DEEPEST:
            return False
    return depth == 0


def _parse(utterances: list[str]) -> list[list[str | None] | None]:
    texts = [f"@UTF8\n@Begin\n*CHI:\t{text}\n@End\n" for text in utterances]
    files = pylangacq.CHAT.from_strs(texts, strict=False, parallel=False).utterances(by_file=True)
    return [
        [word for token in found[0].tokens or [] if (word := _word(token.word)) != ""]
        if len(found) == 1
        else None
        for found in files
    ]


@lru_cache(maxsize=2**16)
def _word(text: str) -> str | None:
    text = text.replace(_JOINER, "").strip("%*=~+/\\`{}.")
    if _UNINTELLIGIBLE.fullmatch(text.strip(f"-_'{_BABBLE_MARK}{_PAUSE_MARK}")):
        return None
    if not any(map(str.isalnum, text)) or text == "0" or text[0] == "&":
        return ""
    return BABBLE if _BABBLE_MARK in text else NO_WORD if _PAUSE_MARK in text else text
