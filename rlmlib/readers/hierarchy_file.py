"""A hierarchy in a grammar file: its rules as they were given, level by level.

The start symbol yields a class, and the last level yields words. The header says only which names
make up each level. So the rules are written once, and an edit that fits the levels takes effect.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ..hierarchy import Hierarchy, from_listings
from ..hierarchy_checks import MAX_BRANCHING, deepest
from ..layers import Listing
from .normal_form import Rule, Word
from .source import Source


def is_sound(header: dict[str, Any]) -> bool:
    """Whether a header of format 3 describes levels that a hierarchy can have."""
    s, classes, sizes = header["branching"], header["classes"], header["sizes"]
    return (
        type(classes) is type(sizes) is type(header["words"]) is list
        and all(type(n) is int and n > 0 for n in [s, len(classes), *sizes, len(header["words"])])
        and 2 <= s <= MAX_BRANCHING
        and len(sizes) < deepest(s)
        and all(isinstance(name, str) for name in classes)
        and len({*classes, *header["symbols"]}) == len(classes) + len(header["symbols"])
        and len(header["symbols"]) > sum(sizes) + len(header["words"])
    )


def to_hierarchy(
    source: Source, rules: list[Rule], header: dict[str, Any], words: dict[str, str]
) -> Hierarchy:
    """The hierarchy of these rules. `words` gives each word as written its real spelling."""
    levels, top = level_names(header), header["line"]
    place = {name: (d, a) for d, level in enumerate(levels) for a, name in enumerate(level)}
    word_place = {word: (len(levels), B) for B, word in enumerate(words)}
    way_out = f"To read a plain grammar and not a hierarchy, delete line {top}"
    rows: list[list[list[int]]] = [[] for _ in levels]
    chances: list[list[float]] = [[] for _ in levels]
    for line, parent, children, chance in rules:
        if parent not in place:
            raise source.error(line, f"{parent} is in no level that line {top} lists. {way_out}")
        d, a = place[parent]
        found = [(word_place if isinstance(x, Word) else place).get(x, (0, 0)) for x in children]
        if [level for level, _ in found] != [d + 1] * (header["branching"] if d else 1):
            raise source.error(line, f"{parent} must yield {_wanted(header, d)}. {way_out}")
        rows[d].append([a, *(b for _, b in found)])
        chances[d].append(chance)
    parents = {rule.parent for rule in rules}
    if idle := [name for name in place if name not in parents]:
        raise source.error(top, f"{idle[0]} is listed here, but has no rule. {way_out}")
    (roots, law), *listings = map(_in_order, rows, chances)
    classes = np.bincount(roots[:, 1], law, len(levels[1]))
    try:
        return from_listings(listings, classes, [*words.values()], [*header["symbols"].values()])
    except ValueError as error:  # A name comes twice, or there are too many symbols.
        raise source.error(top, str(error)) from error


def level_names(header: dict[str, Any]) -> list[list[str]]:
    """The names of the start symbol, of the classes, and of each level above the words."""
    names, edges = list(header["symbols"]), accumulate(header["sizes"], initial=1)
    return [names[:1], header["classes"], *(names[i:j] for i, j in pairwise(edges))]


def _wanted(header: dict[str, Any], d: int) -> str:
    """What a rule must yield, if its parent is among `level_names(header)[d]`."""
    s, listed = header["branching"], f"that line {header['line']} lists"
    if d == 0:
        return f"one of the classes {listed}"
    if d > len(header["sizes"]):
        return f"{s} of the words {listed}, in quotes"
    return f"{s} symbols of level {d}, such as {level_names(header)[d + 1][0]}"


def _in_order(rows: list[list[int]], chances: Sequence[float]) -> Listing:
    listed = np.array(rows, np.int64)
    order = np.argsort(listed[:, 0], kind="stable")
    return listed[order], np.array(chances)[order]
