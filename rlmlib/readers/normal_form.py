"""Convert rules to Chomsky normal form, keeping the probability of every sentence."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..grammar import Grammar, check_storable


class Word(str):
    """A word on a rule's right-hand side, as opposed to a symbol."""


class Rule(NamedTuple):
    line: int
    parent: str
    children: tuple[str, ...]
    probability: float


def to_grammar(
    rules: list[Rule], symbols: list[str], words: list[str], error: Callable[[int, str], Exception]
) -> Grammar:
    """`symbols` begins with the start symbol. Those that the conversion adds come after them."""
    symbols, rules = _binarised(rules, symbols)
    N, T = len(symbols), len(words)
    check_storable(N, T, "Use fewer symbols, or shorter rules.")
    symbol, word = ({name: i for i, name in enumerate(names)} for names in (symbols, words))
    deep, surface, unit, empty = (
        np.zeros((N, N, N)),
        np.zeros((N, T)),
        np.zeros((N, N)),
        np.zeros(N),
    )
    for _, parent, children, probability in rules:
        match children:
            case ():
                empty[symbol[parent]] += probability
            case (Word(only),):
                surface[symbol[parent], word[only]] += probability
            case (only,):
                unit[symbol[parent], symbol[only]] += probability
            case (left, right):
                deep[symbol[parent], symbol[left], symbol[right]] += probability
    if empty.any():
        line = next(rule.line for rule in rules if not rule.children and rule.probability)
        silent = _chance_of_silence(deep, unit, empty)
        if silent is None or silent[0] > 0:
            cause = (
                "cannot be removed exactly" if silent is None else "allows a sentence of no words"
            )
            raise error(line, f"this empty rule {cause}, so the grammar has no Chomsky normal form")
        deep, surface, unit = _without_silence(deep, surface, unit, silent)
    if unit.any():
        ends = deep.any(axis=(1, 2)) | surface.any(axis=1)
        for _ in range(N):
            ends |= unit @ ends > 0
        if not ends.all():
            trapped = symbols[ends.argmin()]
            line = next(rule.line for rule in rules if rule.parent == trapped)
            raise error(line, f"{trapped} only ever rewrites as one other symbol, in a circle")
        deep, surface = _without_units(deep, surface, unit)
    branching, stopping = deep.sum(axis=(1, 2)), surface.sum(axis=1)
    p = stopping / (branching + stopping)
    return Grammar(
        deep / np.where(branching > 0, branching, 1)[:, None, None],
        surface / np.where(stopping > 0, stopping, 1)[:, None],
        float(np.median(p)) if np.allclose([p, 1 - p], [[p[0]], [1 - p[0]]], 1e-12, 0) else p,
        words,
        symbols,
    )


def _binarised(rules: list[Rule], symbols: list[str]) -> tuple[list[str], list[Rule]]:
    """Give each word among several children a symbol, and likewise each tail of a long rule."""
    taken = dict.fromkeys(symbols)
    made: dict[tuple[tuple[type, str], ...], str] = {}
    result = []

    def symbol_for(children: tuple[str, ...], line: int) -> str:
        if len(children) == 1 and not isinstance(children[0], Word):
            return children[0]
        key = tuple((type(child), child) for child in children)
        if key not in made:
            made[key] = name = fresh_name("+".join(children) + "'", taken)
            result.append(Rule(line, name, shortened(children, line), 1.0))
        return made[key]

    def shortened(children: tuple[str, ...], line: int) -> tuple[str, ...]:
        if len(children) < 2:
            return children
        return symbol_for(children[:1], line), symbol_for(children[1:], line)

    for line, parent, children, probability in rules:
        result.append(Rule(line, parent, shortened(children, line), probability))
    return list(taken), result


def fresh_name(name: str, taken: dict[str, None]) -> str:
    """`name`, lengthened until it is new, and added to `taken`."""
    while name in taken:
        name += "_"
    taken[name] = None
    return name


def _chance_of_silence(deep: np.ndarray, unit: np.ndarray, empty: np.ndarray) -> np.ndarray | None:
    """The chance that each symbol yields no word, or None if the iteration does not settle."""
    silent = empty
    for _ in range(20_000):
        previous, silent = silent, empty + unit @ silent + deep @ silent @ silent
        if np.allclose(silent, previous, rtol=1e-15, atol=0):
            return silent
    return None


def _without_silence(
    deep: np.ndarray, surface: np.ndarray, unit: np.ndarray, silent: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Condition every symbol on yielding a word. A rule with a silent child becomes unary."""
    mute = np.flatnonzero(silent > 1 - 1e-12)
    heard = 1 - silent
    heard[mute] = 0
    scale = 1 / np.where(heard > 0, heard, np.inf)[:, None]
    unit = scale * heard * (unit + deep @ silent + silent @ deep)
    deep = scale[:, None] * deep * np.outer(heard, heard)
    deep[mute, mute, mute] = 1  # No rule leads to these any more, but each needs a rule of its own.
    return deep, scale * surface, unit


def _without_units(
    deep: np.ndarray, surface: np.ndarray, unit: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sum over every chain a -> b -> ... Doubling keeps exact zeros, which an inverse would not."""
    chains, power = np.eye(len(unit)), unit
    for _ in range(64):
        chains, power = chains + chains @ power, power @ power
    return np.tensordot(chains, deep, 1), chains @ surface
