"""The limits on a hierarchy's size, and the checks of the arrays that a user gives for one."""

import math
from collections.abc import Sequence, Sized
from typing import Any

import numpy as np

from . import names
from ._helpers import checks
from .forest import MAX_LENGTH
from .layers import Layer, Layers, Listing, unique_rows
from .sparse import MAX_SYMBOLS

MAX_BRANCHING = 62


def deepest(branching: int) -> int:
    return int(math.log(MAX_LENGTH + 0.5, branching))


def check_symbols(n: int) -> None:
    if n > MAX_SYMBOLS:
        raise ValueError(
            f"This hierarchy needs at least {n:,} symbols, and the limit is {MAX_SYMBOLS:,}. That "
            "counts those of all levels, the words, and those that cut longer rules into pairs."
        )


def checked(
    rules: Any, probabilities: Any, classes: Any, vocabulary: Any
) -> tuple[list[Listing], np.ndarray, Sequence[str]]:
    """Private copies of the arguments of `from_levels`. Sizes are checked before any is made."""
    rules = _each_level("rules", rules)
    _check_shapes(rules)
    words = _words(rules, vocabulary)
    listings = []
    for level, law in zip(rules, _laws(rules, probabilities)):
        n, m, s = level.shape
        rows = np.column_stack([np.arange(n).repeat(m), level.reshape(-1, s).astype(np.int64)])
        listings.append((rows, law.astype(float).ravel()))
    n = len(rules[0])
    classes = np.full(n, 1 / n) if classes is None else checks.array("classes", classes)
    if classes.shape != (n,):
        raise ValueError(f"classes must hold a probability for each of the {n} parents of level 0")
    _check_laws(classes[None], "The probabilities in classes")
    return listings, classes, words


def checked_top(given: Any, layers: Layers, n: int) -> list[np.ndarray]:
    """The `given` of `sample_levels`, as an array (n, nodes) for each level that it has."""
    levels, top = _each_level("given", given), list[np.ndarray]()
    if len(levels) > layers.depth + 1:
        raise ValueError(f"given has {len(levels)} levels, and a tree has {layers.depth + 1}")
    for d, (level, v) in enumerate(zip(levels, layers.sizes)):
        width = layers.branching**d
        if np.atleast_2d(level).shape not in [(n, width), (1, width)]:
            raise ValueError(
                f"Level {d} of given must have shape ({n}, {width}), or one row for all the "
                f"sentences, not {level.shape}. The list starts with the classes. To draw a tree "
                "for given words, use posterior(...).sample_levels()."
            )
        if (bad := ~((level >= -1) & (level < v) & (level == np.floor(level)))).any():
            raise ValueError(
                f"Level {d} of given holds {level[bad][0]:.10g}. Each entry must be a whole number "
                f"from 0 to {v - 1:,}, or -1 for a node that is to be drawn"
            )
        top.append(np.broadcast_to(level.astype(np.int64), (n, width)))
        if d:
            _check_families(d, layers.each[d - 1], top[-2], top[-1])
    return top


def _check_families(d: int, layer: Layer, parents: np.ndarray, children: np.ndarray) -> None:
    """A parent and its children at level d are one of the rules, unless no child is given."""
    families = np.column_stack([parents.ravel(), children.reshape(-1, layer.rules.shape[1] - 1)])
    kept = np.flatnonzero((families[:, 1:] >= 0).any(axis=1))
    _, which = unique_rows(np.vstack([layer.rules, families[kept]]))
    rules, found = np.split(which, [len(layer.rules)])
    if len(wrong := kept[~np.isin(found, rules)]):
        i, node = divmod(wrong[0], parents.shape[1])
        parent, *sisters = families[wrong[0]].tolist()
        fault = "That is not one of its rules."
        if min(parent, *sisters) < 0:
            fault = (
                "A node can be given only with its parent and its sisters. To keep some words and "
                "draw the rest, use posterior(..., hidden=...).sample_levels()."
            )
        raise ValueError(
            f"In sentence {i} of given, node {node} of level {d - 1} is {parent}, and has the "
            f"children {sisters}. {fault}"
        )


def _check_shapes(rules: list[np.ndarray]) -> None:
    if not rules or rules[0].ndim != 3:
        raise ValueError(
            "rules must be a list with an array (parents, m, branching) for each level"
        )
    s = checks.count("The branching of level 0", rules[0].shape[2], 2, MAX_BRANCHING)
    checks.count(f"With branching {s}, the number of levels", len(rules), high=deepest(s))
    for d, level in enumerate(rules):
        if level.ndim != 3 or level.shape[2] != s or not level.size:
            raise ValueError(
                f"The rules of level {d} must have shape (parents, m, {s}), with a parent and a "
                f"rule at least, not {level.shape}"
            )
    n = sum(level.size for level in rules) // s
    checks.fits_in_memory(f"A hierarchy of {n:,} rules", 200 * (s - 1) * n, "Use fewer.")


def _words(rules: list[np.ndarray], vocabulary: Any) -> Sequence[str]:
    """The names of the words, once each child is known to be a symbol of the next level."""
    if vocabulary is not None and not hasattr(vocabulary, "__len__"):
        raise ValueError(f"vocabulary must be a list of names, not {vocabulary!r}")
    sizes = [*map(len, rules[1:]), MAX_SYMBOLS if vocabulary is None else len(vocabulary)]
    check_symbols(1 + sum(sizes[:-1]))
    for d, (level, v) in enumerate(zip(rules, sizes)):
        if (bad := ~((level >= 0) & (level < v) & (level == np.floor(level)))).any():
            a, k, j = np.unravel_index(bad.argmax(), bad.shape)
            below = f"level {d + 1} has {v:,} symbols"
            if d == len(rules) - 1:
                below = f"there {'can be' if vocabulary is None else 'are'} {v:,} words"
            raise ValueError(
                f"Level {d}, parent {a}: rule {k} has the child {level[a, k, j]:.10g}. It must be "
                f"a whole number from 0 to {v - 1:,}, since {below}"
            )
    T = int(rules[-1].max()) + 1 if vocabulary is None else sizes[-1]
    check_symbols(1 + sum(sizes[:-1]) + T)
    return names.checked("vocabulary", vocabulary, T, "w")


def _laws(rules: list[np.ndarray], probabilities: Any) -> list[np.ndarray]:
    if probabilities is None:
        return [np.full(level.shape[:2], 1 / level.shape[1]) for level in rules]
    if len(laws := _each_level("probabilities", probabilities)) != len(rules):
        raise ValueError(f"rules has {len(rules)} levels, but probabilities has {len(laws)}")
    for d, (level, law) in enumerate(zip(rules, laws)):
        if law.shape != level.shape[:2]:
            raise ValueError(
                f"The probabilities of level {d} must have shape {level.shape[:2]}, one for each "
                f"of its rules, not {law.shape}"
            )
        _check_laws(law, f"Level {d}, parent {{}}: the probabilities")
    return laws


def _each_level(name: str, levels: Any) -> list[np.ndarray]:
    if not np.iterable(levels) or isinstance(levels, str | dict):
        raise ValueError(f"{name} must be a list with an array for each level, from the root down")
    return [_as_array(f"Level {d} of {name}", level) for d, level in enumerate(levels)]


def _as_array(name: str, level: Any) -> np.ndarray:
    if isinstance(level, np.ndarray) and level.dtype.kind in "iuf":
        return level
    if isinstance(level, list | tuple) and all(isinstance(row, Sized) for row in level):
        for a, row in enumerate(level):
            if len(row) != len(level[0]):
                raise ValueError(
                    f"{name}: parent {a} has {len(row)} entries, and parent 0 has {len(level[0])}. "
                    "Fill up the shorter with any rules, and give those the probability 0."
                )
    return checks.array(name, level)


def _check_laws(laws: np.ndarray, whose: str) -> None:
    if (bad := ~(laws >= 0)).any():
        a = bad.any(axis=1).argmax()
        raise ValueError(f"{whose.format(a)} must be numbers of at least 0, not {laws[bad][0]}")
    totals = laws.sum(axis=1, dtype=float)
    if (off := abs(totals - 1) > 1e-6).any():
        raise ValueError(f"{whose.format(off.argmax())} sum to {totals[off][0]:.7g}, not 1")
