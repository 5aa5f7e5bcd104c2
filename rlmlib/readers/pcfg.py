"""Grammars in NLTK's PCFG text: lines such as `NP -> Det N [0.7] | 'fish' [0.3]`."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..grammar import Grammar, require_stored
from .normal_form import Rule, Word, fresh_name, to_grammar
from .source import Source, composed

FORMAT = 1
MAX_CHILDREN = 100
# A comment that NLTK skips. It keeps the order of the names, and those that NLTK could not read.
_HEADER = "# rlmlib "
_PIECE = re.compile(
    r"""\s*(?: '(?P<single>(?:\\'(?![\s\[|]|$)|[^'])*)' | "(?P<double>(?:\\"(?![\s\[|]|$)|[^"])*)"
    | ‘(?P<curly>.*?)’(?!\w) | “(?P<curlier>.*?)” | \[(?P<probability>[^\]]*)\] | (?P<bar>\|)
    | (?P<comment>\#.*) | (?P<symbol>[^\s'"\[\]|]+(?:\|[^\s\[]*)?) | (?P<stray>\S) )""",
    re.VERBOSE,
)


def read_grammar(
    path: str | Path, start: str | None = None, *, encoding: str | None = None
) -> Grammar:
    """Read a PCFG. As in NLTK, the first rule's parent starts, unless `%start` or `start` says so.

    Long, unit and empty rules are converted to Chomsky normal form, which may add symbols but
    keeps every sentence's probability. Words are kept as written.
    `encoding` is as in `read_corpus`.

    Examples
    --------
    >>> grammar = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> grammar.symbols[:3]
    ('S', 'VP', 'NP')
    """
    source = Source(Path(path).expanduser(), encoding)
    rules: list[Rule] = []
    header: dict[str, Any] = {"symbols": {}, "words": []}
    declared = 0
    for number, line in _joined(source):
        if line.startswith(_HEADER + "{"):
            header = _header(source, number, line)
        elif directive := re.fullmatch(r"%\s*start\s+(\S+)", line):
            if not start:
                start, declared = directive[1], number
        elif not line.startswith("#"):
            rules += _rules(source, number, line)
    if not rules:
        raise source.error(1, "there are no rules")
    lines = {rule.parent: rule.line for rule in reversed(rules)}
    written_as = {name: written for written, name in header["symbols"].items()}
    start = rules[0].parent if start is None else written_as.get(start, start)
    if start not in lines:
        if declared:
            raise source.error(declared, f"the start symbol {start} has no rule")
        raise ValueError(f"start={start!r} has no rule in {source.path}")
    order = [start, *header["symbols"], *(rule.parent for rule in rules)]
    symbols = [name for name in dict.fromkeys(order) if name in lines]
    _check_reach(source, rules, symbols, lines)
    used = (str(child) for rule in rules for child in rule.children if isinstance(child, Word))
    spellings = {composed(word): word for word in header["words"]}
    words = list(dict.fromkeys([*spellings, *used]))
    if not words:
        raise source.error(1, "no rule has a word: put words in quotes")
    grammar = to_grammar(_normalised(source, rules, lines), symbols, words, source.error)
    source.warn()
    taken: dict[str, None] = {}
    names = [fresh_name(header["symbols"].get(name, name), taken) for name in grammar.symbols]
    return replace(grammar, symbols=names, vocabulary=[spellings.get(w, w) for w in words])


def write_grammar(grammar: Grammar, path: str | Path) -> None:
    """Write every rule of nonzero probability, in full precision, in a form that NLTK loads.

    The text holds probabilities: a drawn grammar's raw log-weights are not in it.
    """
    require_stored(grammar, "write_grammar")
    taken: dict[str, None] = {}
    symbols = [
        fresh_name(re.sub(r"^\W|[^\w/^<>-]", "_", composed(name)), taken)
        for name in grammar.symbols
    ]
    words = [_quoted(word) for word in grammar.vocabulary]
    if len(set(map(composed, words))) < len(words):
        raise ValueError("vocabulary has two words that differ only in how an accent is encoded")
    names = {"symbols": dict(zip(symbols, grammar.symbols)), "words": list(grammar.vocabulary)}
    lines = [_HEADER + json.dumps({"format": FORMAT, **names})]
    for parent, deep, surface in zip(symbols, *grammar.rule_probabilities()):
        rules = [(f"{symbols[b]} {symbols[c]}", deep[b, c]) for b, c in np.argwhere(deep).tolist()]
        rules += [(words[B], surface[B]) for B in np.flatnonzero(surface)]
        # NLTK cannot read 1e-05.
        decimals = (np.format_float_positional(min(chance, 1.0), trim="0") for _, chance in rules)
        lines += [
            f"{parent} -> {children} [{text}]" for (children, _), text in zip(rules, decimals)
        ]
    path = Path(path).expanduser().resolve()
    scratch = path.with_name(f".{path.name}.part")  # A full disk must not cost the old file.
    scratch.write_text("\n".join(lines) + "\n", encoding="utf-8")
    scratch.replace(path)


def _quoted(word: str) -> str:
    if ("'" in word and '"' in word) or len(f"[{word}]".splitlines()) > 1:
        raise ValueError(
            f"NLTK's format cannot hold the word {word!r}: rename it in the vocabulary"
        )
    return f'"{word}"' if "'" in word else f"'{word}'"


def _joined(source: Source) -> Iterator[tuple[int, str]]:
    """Lines with text. One goes on if it ends in a backslash, or the next begins with |."""
    joined: list[tuple[int, list[str]]] = []
    parts: list[str] = []
    for number, line in enumerate(map(str.strip, source.lines), 1):
        if parts and parts[0][:1] != "#" and (parts[-1].endswith("\\") or line.startswith("|")):
            parts[-1:] = parts[-1].removesuffix("\\"), line
        elif line:
            joined.append((number, parts := [line]))
    return ((number, text) for number, parts in joined if (text := " ".join(parts).strip()))


def _header(source: Source, number: int, line: str) -> dict[str, Any]:
    try:
        header = json.loads(line.removeprefix(_HEADER))
        if header["format"] > FORMAT:
            raise source.error(number, f"this is grammar format {header['format']}: upgrade rlmlib")
        names = [*header["symbols"].values(), *header["words"]]
        if not all(isinstance(name, str) and name for name in names):
            raise TypeError("a name is not text")
        return header
    except (json.JSONDecodeError, AttributeError, KeyError, TypeError) as error:
        raise source.error(number, "this list of names is damaged: delete the line") from error


def _rules(source: Source, number: int, line: str) -> Iterator[Rule]:
    head = re.match(r"""([^\s'"\[\]|]+?(?:\|\S*?)?)\s*(?:->|→)""", line)
    if not head:
        raise source.error(
            number, "a rule begins with one symbol and an arrow, as in S -> NP VP [1.0]"
        )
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
                "rename the symbol, or give each alternative a probability",
            )
    for kind, text in [*pieces, ("bar", "")]:
        if kind == "bar":
            if probability is None:
                raise source.error(number, "each alternative needs a probability, such as [0.5]")
            if len(children) > MAX_CHILDREN:
                raise source.error(number, f"a rule may have at most {MAX_CHILDREN} children")
            yield Rule(number, head[1], tuple(children), probability)
            children, probability = [], None
        elif kind == "comment":
            continue
        elif kind == "stray" or not text or probability is not None:
            raise source.error(
                number, f"unexpected {text or 'empty text'}: check the quotes, [ ] and |"
            )
        elif kind == "probability":
            valid = (
                re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", text) and float(text) <= 1
            )
            if not valid:
                raise source.error(
                    number, f"[{text}] is not a probability from 0 to 1, such as [0.5]"
                )
            probability = float(text)
        elif kind == "symbol":
            children.append(text)
        else:
            quote = '"' if kind == "double" else "'"
            children.append(Word(text.replace("\\" + quote, quote)))


def _check_reach(
    source: Source, rules: list[Rule], symbols: list[str], lines: dict[str, int]
) -> None:
    below = defaultdict(set)
    for rule in rules:
        for child in (child for child in rule.children if not isinstance(child, Word)):
            if child not in lines:
                raise source.error(
                    rule.line, f"{child} has no rule. If it is a word, put it in quotes"
                )
            below[rule.parent].add(child)
    reached, pending = {symbols[0]}, [symbols[0]]
    while pending:
        new = below[pending.pop()] - reached
        reached |= new
        pending += new
    if lost := [symbol for symbol in symbols if symbol not in reached]:
        message = (
            f"{', '.join(lost)} cannot be reached from the start symbol {symbols[0]}: see start="
        )
        source.report(lines[lost[0]], message)


def _normalised(source: Source, rules: list[Rule], lines: dict[str, int]) -> list[Rule]:
    """Like NLTK we accept a sum within 0.01 of 1, as with three times 0.333; we then rescale it."""
    chances = defaultdict(list)
    for rule in rules:
        chances[rule.parent].append(rule.probability)
    totals = {parent: math.fsum(values) for parent, values in chances.items()}
    for parent, total in totals.items():
        message = f"the probabilities of {parent} sum to {total:.6g}"
        if abs(total - 1) > 0.01 + 1e-9:
            raise source.error(lines[parent], f"{message}, not 1")
        if abs(total - 1) > 1e-6:
            source.report(lines[parent], f"{message}, and were rescaled")
    return [Rule(*rule[:3], rule.probability / totals[rule.parent]) for rule in rules]
