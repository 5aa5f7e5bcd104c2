"""Read a grammar from lines such as `NP -> Det N [0.7] | 'fish' [0.3]`."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .._helpers.checks import read_only
from ..names import fresh as fresh_name
from ..sparse import AnyGrammar
from .hierarchy_file import is_sound, to_hierarchy
from .nltk_lines import nltk_style
from .normal_form import Rule, Word, to_grammar
from .source import Source, composed
from .weight_first import LINE, weighted_rules

FORMAT = 4
# A comment that NLTK skips. It keeps the order of the names, and those that NLTK could not read.
HEADER = "# rlmlib "
_START = re.compile(r"%\s*start\s+(\S+)|Grammar with \d+ productions \(start state = (\S+)\)")


def read_grammar(
    path: str | Path,
    start: str | None = None,
    *,
    encoding: str | None = None,
    sparse: bool | None = None,
) -> AnyGrammar:
    """Read a probabilistic context-free grammar from a text file.

    Its lines are NLTK's, such as `NP -> Det N [0.7] | 'fish' [0.3]`. Rules may also have no
    probabilities, or a weight in front, as in `3 NP -> the ball`. Words are kept as written.

    Long, unit and empty rules are converted to Chomsky normal form, in which a symbol yields two
    symbols or one word. That keeps every sentence's probability, and may add symbols. The child of
    a unit rule, such as `S -> VP`, leaves the tree there, and leaves `symbols` if it stands nowhere
    else.

    What `write_grammar` wrote comes back as the same kind of grammar. So does a `Hierarchy`, unless
    `start` names a symbol below its root. If you edit its file, the rules must still fit the levels
    on the first line.

    Parameters
    ----------
    start
        The start symbol. By default it is the one on a `%start` line, or else the first rule's
        parent. With weights in front, a ROOT or TOP that stands above that parent starts instead.
    encoding
        As in `read_corpus`.
    sparse
        If true, the result is a `SparseGrammar`, which suits more than a few hundred symbols. If
        false, it is a stored `Grammar`. By default it is stored, unless it was saved as sparse, or
        a symbol branches too rarely (about once in 10^10) for a stored grammar to hold the chance.

    Examples
    --------
    >>> grammar = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> grammar.symbols[:3]
    ('S', 'VP', 'NP')
    """
    source = Source(Path(path).expanduser(), encoding)
    rules: list[Rule] = []
    header: dict[str, Any] = {"symbols": {}, "words": []}
    declared, weighted = 0, dict[int, re.Match[str]]()
    for number, line in _joined(source):
        if line.startswith(HEADER + "{"):
            header = _header(source, number, line)
        elif directive := _START.fullmatch(line):
            if not start:
                start, declared = directive[1] or directive[2], number
        elif line.startswith("#"):
            continue
        elif found := LINE.fullmatch(line):
            weighted[number] = found
        else:
            rules += nltk_style(source, number, line)
    if rules and weighted:
        raise source.error(
            max(rules[0].line, min(weighted)),
            "either every rule has its weight first, or none has",
        )
    rules = weighted_rules(source, weighted) if weighted else _with_probabilities(source, rules)
    if not rules:
        raise source.error(1, "there are no rules")
    lines = {rule.parent: rule.line for rule in reversed(rules)}
    written_as = {name: written for written, name in header["symbols"].items()}
    spellings = {composed(word): word for word in header["words"]} | header.get("stand-ins", {})
    start = written_as.get(start, start)
    if header.get("format") == 3 and start in [None, next(iter(header["symbols"]))]:
        rules = _normalised(source, rules, lines, spared=1e-6)
        tree = to_hierarchy(source, rules, header, spellings)
        source.warn()
        return tree
    as_written = start is None
    if start is None:
        start = _root(source, rules) if weighted else rules[0].parent
    if start not in lines:
        if declared:
            raise source.error(declared, f"the start symbol {start} has no rule")
        raise ValueError(f"start={start!r} has no rule in {source.path}")
    order = [start, *header["symbols"], *(rule.parent for rule in rules)]
    symbols = [name for name in dict.fromkeys(order) if name in lines]
    # Removing unit rules strands symbols, so a written grammar may well have some.
    _check_reach(source, rules, symbols, lines, header["symbols"] if as_written else {})
    used = (str(child) for rule in rules for child in rule.children if isinstance(child, Word))
    words = list(dict.fromkeys([*spellings, *used]))
    if not words:
        raise source.error(1, "no rule has a word: put words in quotes")
    as_sparse = header.get("sparse") if sparse is None else sparse
    rules = _normalised(source, rules, lines)
    grammar = to_grammar(rules, symbols, words, source.error, not as_sparse)
    source.warn()
    totals = [header.get("log-totals", {}).get(name, [0, 0]) for name in grammar.symbols]
    taken: dict[str, None] = {}
    names = [fresh_name(header["symbols"].get(name, name), taken) for name in grammar.symbols]
    grammar = replace(grammar, symbols=names, vocabulary=[spellings.get(w, w) for w in words])
    if as_sparse or (sparse is None and grammar._too_faint()):
        return grammar
    stored, (deep, surface) = grammar.to_stored(), np.transpose(totals)
    if not np.any(totals):
        return stored
    log_M = read_only(stored.log_M + deep[:, None, None])
    log_O = read_only(stored.log_O + surface[:, None])
    return replace(stored, _raw={"M": (stored.M, log_M), "O": (stored.O, log_O)})


def _joined(source: Source) -> Iterator[tuple[int, str]]:
    """Lines with text. One goes on if it ends in a backslash, or the next begins with |."""
    joined: list[tuple[int, list[str]]] = []
    parts: list[str] = []
    for number, line in enumerate(map(str.strip, source.lines), 1):
        # Before another weighted rule, a backslash is a word.
        goes_on = parts and parts[-1].endswith("\\") and not LINE.fullmatch(line)
        if parts and parts[0][:1] != "#" and (goes_on or line.startswith("|")):
            parts[-1:] = parts[-1].removesuffix("\\"), line
        elif line:
            joined.append((number, parts := [line]))
    return ((number, text) for number, parts in joined if (text := " ".join(parts).strip()))


def _header(source: Source, number: int, line: str) -> dict[str, Any]:
    try:
        header = json.loads(line.removeprefix(HEADER))
        if header["format"] > FORMAT:
            raise source.error(number, f"this is grammar format {header['format']}: upgrade rlmlib")
        names = [
            *header["symbols"].values(),
            *header["words"],
            *header.get("stand-ins", {}).values(),
        ]
        if not all(isinstance(name, str) and name for name in names):
            raise TypeError("a name is not text")
        for pair in header.get("log-totals", {}).values():
            if len(pair) != 2 or not all(map(math.isfinite, pair)):
                raise TypeError("these are not a symbol's two totals")
        if header["format"] == 3 and not is_sound(header):
            raise TypeError("these are not the levels of a hierarchy")
        return {**header, "line": number}
    except (json.JSONDecodeError, AttributeError, KeyError, TypeError) as error:
        raise source.error(number, "this list of names is damaged: delete the line") from error


def _with_probabilities(source: Source, rules: list[Rule]) -> list[Rule]:
    """If no rule has a probability, those of each symbol get equal ones."""
    bare = [rule for rule in rules if math.isnan(rule.probability)]
    if not bare:
        return rules
    if len(bare) < len(rules):
        raise source.error(bare[0].line, "each alternative needs a probability, such as [0.5]")
    source.report(bare[0].line, "there are no probabilities, so each symbol's rules get equal ones")
    counts = Counter(rule.parent for rule in rules)
    return [rule._replace(probability=1 / counts[rule.parent]) for rule in rules]


def _root(source: Source, rules: list[Rule]) -> str:
    """Counted rules are often sorted, so the first need not be the root's."""
    first = rules[0].parent
    roots = _reached(rules, first, upward=True) - _reached(rules, first)
    if len(named := roots & {"ROOT", "TOP"}) == 1:
        return named.pop()
    if roots:
        line, root = next((rule.line, rule.parent) for rule in rules if rule.parent in roots)
        raise source.error(
            line,
            f"{root} stands above {first}, whose rule is first, so the start symbol is in doubt. "
            "Name it with start=, or in a line such as %start ROOT",
        )
    return first


def _reached(rules: list[Rule], start: str, upward: bool = False) -> set[str]:
    links = defaultdict(set)
    for rule in rules:
        for child in (child for child in rule.children if not isinstance(child, Word)):
            links[child if upward else rule.parent].add(rule.parent if upward else child)
    reached, pending = {start}, [start]
    while pending:
        new = links[pending.pop()] - reached
        reached |= new
        pending += new
    return reached


def _check_reach(
    source: Source,
    rules: list[Rule],
    symbols: list[str],
    lines: dict[str, int],
    excused: Container[str],
) -> None:
    for rule in rules:
        for child in (child for child in rule.children if not isinstance(child, Word)):
            if child not in lines:
                raise source.error(
                    rule.line, f"{child} has no rule. If it is a word, put it in quotes"
                )
    reached = _reached(rules, symbols[0])
    if lost := [symbol for symbol in symbols if symbol not in reached and symbol not in excused]:
        message = (
            f"{', '.join(lost)} cannot be reached from the start symbol {symbols[0]}: see start="
        )
        source.report(lines[lost[0]], message)


def _normalised(
    source: Source, rules: list[Rule], lines: dict[str, int], spared: float = 0
) -> list[Rule]:
    """Like NLTK we accept a sum within 0.01 of 1, as with three times 0.333; we then rescale it.

    One that is within `spared` of 1 is left as it is.
    """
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
        if abs(total - 1) <= spared:
            totals[parent] = 1
    return [Rule(*rule[:3], rule.probability / totals[rule.parent]) for rule in rules]
