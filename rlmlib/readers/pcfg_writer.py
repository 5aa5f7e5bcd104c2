"""Write a grammar as text, in the lowest format that brings back its kind."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.special import logsumexp

from .._helpers.files import replacing
from ..hierarchy import Hierarchy
from ..names import fresh as fresh_name
from ..sparse import AnyGrammar, SparseGrammar, require_rules
from .hierarchy_file import level_names
from .pcfg import HEADER
from .source import composed

Line = tuple[str, list[str], float]  # A parent, its children and the rule's probability.


def write_grammar(grammar: AnyGrammar, path: str | Path) -> None:
    """Write every rule of nonzero probability, in full precision, in a form that NLTK loads.

    `read_grammar` gives back the same kind of grammar, stored or sparse, and a drawn one with the
    raw log-weights of those rules. Names that NLTK could not read get stand-ins, which it undoes. A
    `Hierarchy` is written level by level, with its classes and any rules of probability 0.
    """
    require_rules(grammar, "write_grammar")
    symbols = _writable_symbols(grammar.symbols)
    words = _writable_words(grammar.vocabulary)
    header = {"format": 1, "symbols": dict(zip(symbols, grammar.symbols)), "words": words}
    if stand_ins := {new: old for new, old in zip(words, grammar.vocabulary) if new != old}:
        header |= {"format": 2, "stand-ins": stand_ins}
    quoted = [f'"{word}"' if "'" in word else f"'{word}'" for word in words]
    if isinstance(grammar, Hierarchy):
        header |= _hierarchy_header(grammar, symbols)
        rules = _hierarchy_lines(grammar, header, quoted)
    else:
        rules = binary_lines(grammar, symbols, quoted)
        if isinstance(grammar, SparseGrammar):
            header |= {"format": 4, "sparse": True}
        elif grammar._raw:
            totals = np.c_[logsumexp(grammar.log_M, (1, 2)), logsumexp(grammar.log_O, 1)]
            header |= {"format": 4, "log-totals": dict(zip(symbols, totals.clip(-1e300).tolist()))}
    lines = [HEADER + json.dumps(header)]
    for parent, children, chance in rules:
        text = np.format_float_positional(min(chance, 1.0), trim="0")  # NLTK cannot read 1e-05.
        lines.append(f"{parent} -> {' '.join(children)} [{text}]")
    with replacing(path) as draft:
        draft.write_text("\n".join(lines) + "\n", encoding="utf-8")


def binary_lines(
    grammar: AnyGrammar, symbols: Sequence[Any], words: Sequence[Any]
) -> Iterator[Line]:
    """Each symbol's rules in turn, under these names."""
    by_parent: list[list[Line]] = [[] for _ in symbols]
    for rules, names in zip(map(coo_array, grammar.rule_probabilities()), [symbols, words]):
        for (a, *children), chance in zip(np.transpose(rules.coords).tolist(), rules.data.tolist()):
            by_parent[a].append((symbols[a], [names[i] for i in children], chance))
    return chain.from_iterable(by_parent)


def _hierarchy_header(tree: Hierarchy, symbols: list[str]) -> dict[str, Any]:
    """What format 3 adds to the header. `symbols` has the names as they are written."""
    names, taken = tree.symbols, dict.fromkeys(symbols)
    n = tree._layers.firsts[-1] + tree.T
    joints = tree.deep_rules[tree.deep_rules[:, 0] >= n].tolist()
    if any(names[a] != f"{names[b]}+{names[c]}" for a, b, c in joints):
        n = tree.N  # The user has named them.
    return {
        "format": 3,
        "branching": tree.branching,
        "classes": [fresh_name(f"C{a}", taken) for a in range(tree.n_classes)],
        "sizes": tree._layers.sizes[1:-1],
        "symbols": dict(zip(symbols[:n], names)),
    }


def _hierarchy_lines(tree: Hierarchy, header: dict[str, Any], words: list[str]) -> Iterator[Line]:
    (root,), *levels = *level_names(header), words
    for name, chance in zip(levels[0], tree.classes):
        yield root, [name], chance
    for layer, (parents, below) in zip(tree._layers.each, pairwise(levels)):
        rows, chances = layer.listing
        for (a, *children), chance in zip(rows.tolist(), chances):
            yield parents[a], [below[b] for b in children], chance


def _writable_symbols(symbols: Sequence[str]) -> list[str]:
    """The names, with _ for each character that NLTK forbids there, such as a subscript."""
    taken: dict[str, None] = {}
    names = (
        "".join("_" if unicodedata.category(c) == "No" else c for c in composed(name))
        for name in symbols
    )
    return [fresh_name(re.sub(r"^$|^\W|[^\w/^<>-]|(?<=-)>", "_", name), taken) for name in names]


def _writable_words(vocabulary: Sequence[str]) -> list[str]:
    """The words, with a stand-in for each that the text cannot hold, or tell from another."""
    taken, seen, words = dict.fromkeys(map(composed, vocabulary)), set(), []
    for word in vocabulary:
        unfit = ("'" in word and '"' in word) or len(f"[{word}]".splitlines()) > 1
        plain = composed(word)
        if unfit or plain in seen or not plain or "\0" in plain:
            word = fresh_name(re.sub(r'["\s\0\x1c-\x1e]', "_", plain) or "_", taken)
        words.append(word)
        seen.add(plain)
    return words
