"""One line of a grammar file, in NLTK's style."""

import math
import re
from collections.abc import Iterator

from .normal_form import Rule, Word
from .source import Source

NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
OTHER_FORMAT = (
    "this is a format that we do not read. Write rules as S -> NP 'sleeps' [0.5], with or without "
    "probabilities, or as 0.5 S -> NP sleeps"
)
_PIECE = re.compile(
    r"""\s*(?: '(?P<single>(?:\\'(?![\s\[|]|$)|[^'])*)' | "(?P<double>(?:\\"(?![\s\[|]|$)|[^"])*)"
    | ‘(?P<curly>.*?)’(?!\w) | “(?P<curlier>.*?)” | \[(?P<probability>[^\]]*)\] | (?P<bar>\|)
    | (?P<comment>\#.*) | (?P<symbol>[^\s'"\[\]|]+(?:\|[^\s\[]*)?) | (?P<stray>\S) )""",
    re.VERBOSE,
)


def nltk_style(source: Source, number: int, line: str) -> Iterator[Rule]:
    """The line's alternatives. One without a probability has NaN."""
    # A name may hold an arrow, as X<-RRB-> does, if a space parts it from the real one.
    head = re.match(r"""([^\s'"\[\]|]+(?=\s)|[^\s'"\[\]|]+?(?:\|\S*?)?)\s*(?:->|→)""", line)
    if not head:
        raise source.error(number, f"a rule begins with one symbol and an arrow, so {OTHER_FORMAT}")
    children: list[str] = []
    probability = None
    pieces = [
        (piece.lastgroup, piece[piece.lastindex or 0])
        for piece in _PIECE.finditer(line, head.end())
    ]
    for kind, text in [("symbol", head[1]), *pieces]:
        if kind == "symbol" and "|" in text:
            raise source.error(
                number,
                f"the symbol {text} has a vertical bar, which in this format parts alternatives: "
                "rename the symbol, or give each alternative a probability. For a grammar that "
                "NLTK induced, use from_nltk",
            )
    for kind, text in [*pieces, ("bar", "")]:
        if kind == "bar":
            yield Rule(
                number, head[1], tuple(children), math.nan if probability is None else probability
            )
            children, probability = [], None
        elif kind == "comment":
            continue
        elif kind == "stray" or probability is not None:
            raise source.error(number, f"unexpected {text}: check the quotes, [ ] and |")
        elif kind == "probability":
            if not (re.fullmatch(NUMBER, text.strip()) and float(text) <= 1):
                fault = f"[{text}] is not a probability from 0 to 1. If it is not meant as one"
                raise source.error(number, f"{fault}, {OTHER_FORMAT}")
            probability = float(text)
        elif kind == "symbol":
            children.append(text)
        elif text:  # Empty quotes are no word.
            quote = '"' if kind == "double" else "'"
            children.append(Word(text.replace("\\" + quote, quote)))
