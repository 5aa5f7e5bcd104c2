"""What counts as a word, and as an age: one policy for every format."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

_CLITIC = r"(?:n't|'(?:s|m|d|ll|re|ve))"
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\x1a"))
_PLAIN = str.maketrans({"’": "'", "ʼ": "'", "‐": "-", "‑": "-"}) | _INVISIBLE


@dataclass
class Token:
    """A written word. `None` is unintelligible.

    `heads` has an entry for each node that the file's syntax gives the token (two for "we'll" in
    CHAT): the head as (token, node), or None. `dotless` says that I is the capital of ı, as in
    Turkish.
    """

    text: str | None
    heads: list[tuple[int, int] | None] = field(default_factory=list)
    dotless: bool = False


@dataclass
class Utterance:
    tokens: list[Token]
    speaker: str = ""
    age: float = float("nan")
    child_age: float = float("nan")


@dataclass(frozen=True)
class Policy:
    lowercase: bool
    split_clitics: bool

    def apply(
        self, tokens: list[Token], dropped: Counter[str]
    ) -> tuple[list[str | None], list[tuple[int, int]]]:
        """The words with `None` at each break, and links (dependent, head) between word numbers."""
        sentence: list[str | None] = []
        places: list[range] = []
        n_words = 0
        for token in tokens:
            pieces: tuple[str, ...] = ()
            text = token.text
            if text and token.dotless and self.lowercase:
                text = text.replace("I", "ı")
            if text is None or trimmed(text) in ["xxx", "yyy"]:
                dropped["unintelligible words, each marked as a break"] += 1
                sentence.append(None)
            elif not (pieces := _pieces(text, self.lowercase, self.split_clitics)):
                dropped["punctuation marks"] += 1
            sentence += pieces
            places.append(range(n_words, n_words + len(pieces)))
            n_words += len(pieces)
        return sentence, [(a, b) for a, b in dict.fromkeys(_links(tokens, places)) if a != b]


def _links(tokens: list[Token], places: list[range]) -> Iterable[tuple[int, int]]:
    """A token's words take its nodes in turn. Spare nodes and words attach to its first word."""

    def word(token: int, node: int) -> int:
        return places[token][node if node < len(places[token]) else 0]

    for i, token in enumerate(tokens):
        if token.heads and places[i]:
            for node, head in enumerate(token.heads):
                if head and places[head[0]]:
                    yield word(i, node), word(*head)
            yield from ((spare, places[i][0]) for spare in places[i][len(token.heads) :])


@lru_cache(maxsize=2**16)
def trimmed(text: str, signs: str = "#@%&_-'") -> str:
    """Without the punctuation at either end. The `signs` in #1, 50%, -5 and l' belong to it."""
    text = text.translate(_PLAIN).strip()
    marks = "".join(c for c in text if unicodedata.category(c)[0] == "P" and c not in signs)
    if re.fullmatch(_CLITIC, text.rstrip(marks), re.IGNORECASE):
        return text.rstrip(marks)
    text = text.strip(marks)
    return text if text == "'" or text.strip("-_`'") else ""


@lru_cache(maxsize=2**16)
def _pieces(text: str, lowercase: bool, split_clitics: bool) -> tuple[str, ...]:
    word = trimmed(text)
    clitics: list[str] = []
    if lowercase:
        # Python lowers İ to an i with a second dot, and some accents compose only in lower case.
        word = unicodedata.normalize("NFC", word.replace("İ", "i").lower())
    while split_clitics and (found := re.search(rf"(?<=\w){_CLITIC}$", word, re.IGNORECASE)):
        word, clitics = word[: found.start()], [found[0], *clitics]
    return (word, *clitics) if word else ()


def chat_age(text: str) -> float | None:
    """Months from years;months.days, of which the later parts may be missing; else None."""
    found = re.fullmatch(r"(\d{1,9});(?:(\d{1,9})?(?:\.(\d{1,9})?)?)", text.replace(" ", ""))
    if not found:
        return None
    years, months, days = (int(part or 0) for part in found.groups())
    return 12 * years + months + days / 30 if months < 12 and days < 32 else None
