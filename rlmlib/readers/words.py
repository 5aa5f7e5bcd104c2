"""What counts as a word, and as an age: one policy for every format."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import accumulate, chain

_CLITIC = r"(?:n't|'(?:s|m|d|ll|re|ve))"
_LAST_CLITIC = re.compile(rf"(?<=\w){_CLITIC}$", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\x1a"))
_PLAIN = str.maketrans({"’": "'", "ʼ": "'", "‐": "-", "‑": "-"}) | _INVISIBLE
NO_WORD = " "  # A token that holds a place in the file's analysis, but is no word.
BABBLE = "  "  # The same, where something was said: it leaves a break.
_AGE = re.compile(r"(\d{1,9});(?:(\d{1,9})?(?:\.(\d{1,9})?)?)")
_UNITS = "y(?:ears?|rs?)?", "m(?:onths?|os?)?", "d(?:ays?)?"
_DURATION = re.compile("p?" + "".join(rf"(?:(\d{{1,9}}(?:\.\d+)?){unit},?)?" for unit in _UNITS))

Sentence = tuple[str | None, ...]
Heard = tuple[Sentence, Sequence[int], Sequence[str]]
# For each token, an entry for each node that the file's syntax gives it (two for "we'll" in CHAT):
# the head as (token, node), or None.
Heads = tuple[tuple[tuple[int, int] | None, ...], ...]
# For each token, the part of speech of each of its nodes, and last that of its main node.
Parts = Sequence[tuple[str, ...]]


@dataclass(slots=True)
class Utterance:
    """A token is a written word, `NO_WORD`, `BABBLE`, or `None` if unintelligible.

    `dotless` numbers the tokens in which I is the capital of ı, as in Turkish.
    """

    tokens: Sequence[str | None]
    heads: Heads = ()
    dotless: Container[int] = ()
    speaker: str = ""
    age: float = float("nan")
    child_age: float = float("nan")
    english: bool = True  # As far as the file says.
    parts: Parts = ()


class Policy:
    def __init__(self, lowercase: bool, split_clitics: bool) -> None:
        self.lowercase = lowercase
        self.pieces = {
            english: cache(
                partial(_pieces, lowercase=lowercase, split_clitics=split_clitics and english)
            )
            for english in [False, True]
        }

    def apply(self, utterance: Utterance, dropped: Counter[str]) -> Heard:
        """The words with `None` at each break, their links, and their parts of speech.

        The links are word numbers: dependent, head, dependent, ...
        """
        tokens = utterance.tokens
        if utterance.dotless and self.lowercase:
            tokens = [
                text.replace("I", "ı") if text and i in utterance.dotless else text
                for i, text in enumerate(tokens)
            ]
        pieces = list(map(self.pieces[utterance.english], tokens))
        sentence = tuple(chain.from_iterable(pieces))
        if None in sentence or () in pieces:
            for i, piece in enumerate(pieces):
                if not piece:
                    dropped["punctuation marks"] += tokens[i] != NO_WORD
                elif piece[0] is None:
                    dropped["unintelligible words, each marked as a break"] += tokens[i] != BABBLE
                    pieces[i] = ()
        if not (utterance.heads or utterance.parts):
            return sentence, (), ()
        sizes = tuple(map(len, pieces))
        links = _links(utterance.heads, sizes) if utterance.heads else ()
        return sentence, links, _parts(tuple(utterance.parts), sizes)


@lru_cache(maxsize=2**14)
def _parts(parts: Parts, n_words: tuple[int, ...]) -> tuple[str, ...]:
    """A token's words take its nodes' in turn. If they differ in number, only the first has one."""
    each = (
        nodes[:-1] if len(nodes) == n + 1 else (*nodes[-1:], *[""] * n)[:n]
        for nodes, n in zip(parts, n_words)
    )
    return tuple(chain.from_iterable(each))


@lru_cache(maxsize=2**14)  # Speech has few shapes of sentence.
def _links(heads: Heads, n_words: tuple[int, ...]) -> tuple[int, ...]:
    """A token's words take its nodes in turn. Spare nodes and words attach to its first word."""
    starts = [0, *accumulate(n_words)]
    links = []
    for nodes, start, size in zip(heads, starts, n_words):
        if nodes and size:
            for node, head in enumerate(nodes):
                if head and n_words[head[0]]:
                    above = starts[head[0]] + (head[1] if head[1] < n_words[head[0]] else 0)
                    links.append((start + (node if node < size else 0), above))
            for spare in range(len(nodes), size):
                links.append((start + spare, start))
    return tuple([word for link in dict.fromkeys(links) if link[0] != link[1] for word in link])


@lru_cache(maxsize=2**16)
def trimmed(text: str, signs: str = "#@%&_-'") -> str:
    """Without the punctuation at either end. The `signs` in #1, 50%, -5 and l' belong to it."""
    text = text.translate(_PLAIN).strip()
    marks = "".join(c for c in set(text) if unicodedata.category(c)[0] == "P" and c not in signs)
    if re.fullmatch(_CLITIC, text.rstrip(marks), re.IGNORECASE):
        return text.rstrip(marks)
    text = text.strip(marks)
    return text if text == "'" or text.strip("-_`'") else ""


def _pieces(text: str | None, lowercase: bool, split_clitics: bool) -> Sentence:
    if text is None or text == BABBLE or (word := trimmed(text)).lower() in ["xxx", "yyy"]:
        return (None,)
    clitics: list[str] = []
    if lowercase:
        # Python lowers İ to an i with a second dot, and some accents compose only in lower case.
        word = unicodedata.normalize("NFC", word.replace("İ", "i").lower())
    end = len(word)
    while split_clitics and (found := _LAST_CLITIC.search(word, max(end - 3, 0), end)):
        clitics.append(found[0])
        end = found.start()
    return (word[:end], *reversed(clitics)) if word else ()


@lru_cache(maxsize=2**8)
def is_english(language: str) -> bool:
    """A code such as "en", "eng" or "en-GB", or a name. No language at all may be English too."""
    return re.split("[-_ ,]", language.strip().lower())[0] in ["", "en", "eng", "english", "und"]


@lru_cache(maxsize=2**8)
def is_dotless(language: str) -> bool:
    """Whether I is the capital of ı."""
    return bool(re.match(r"(tr|tur|turkish|az|aze|azerbaijani)(?![a-z])", language.lower()))


def chat_age(text: str) -> float | None:
    """Months from years;months.days, or from units as in "20 months" or P1Y8M15D; else None."""
    text = text.replace(" ", "").lower()
    found = _AGE.fullmatch(text) or _DURATION.fullmatch(text)
    if not found or not any(found.groups()):
        return None
    years, months, days = (float(part or 0) for part in found.groups())
    if not (found[1] or found[2]):
        return days * 12 / 365.25
    return 12 * years + months + days / 30 if (months < 12 or not found[1]) and days < 32 else None
