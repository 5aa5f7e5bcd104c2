"""Convert rules to Chomsky normal form, keeping the probability of every sentence."""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array
from scipy.sparse.csgraph import dijkstra

from .._helpers import checks
from ..grammar import check_storable
from ..names import fresh as fresh_name
from ..sparse import SparseGrammar

MAX_CHILDREN = 100


class Word(str):
    """A word on a rule's right-hand side, as opposed to a symbol."""


class Rule(NamedTuple):
    line: int
    parent: str
    children: tuple[str, ...]
    probability: float


def to_grammar(
    rules: list[Rule],
    symbols: list[str],
    words: list[str],
    error: Callable[[int, str], Exception],
    to_be_stored: bool = False,
) -> SparseGrammar:
    """`symbols` begins with the start symbol. Those that the conversion adds come after them.

    One that it takes out of every tree, such as a mere child of unit rules, is left out.
    """
    if long := [rule.line for rule in rules if len(rule.children) > MAX_CHILDREN]:
        raise error(long[0], f"a rule may have at most {MAX_CHILDREN} children")
    symbols, rules = _binarised(rules, symbols)
    pairs, deep, surface, unit, empty = _tables(rules, symbols, words)
    if empty.any():
        line = next(rule.line for rule in rules if not rule.children and rule.probability)
        silent = _chance_of_silence(pairs, deep, unit, empty)
        if silent is None or silent[0] > 0:
            cause = (
                "cannot be removed exactly" if silent is None else "allows a sentence of no words"
            )
            raise error(line, f"this empty rule {cause}, so the grammar has no Chomsky normal form")
        deep, surface, unit = _without_silence(pairs, deep, surface, unit, silent)
    ends = deep.sum(axis=1) + surface.sum(axis=1) > 0
    speaks = ends | (unit.sum(axis=1) > 0)
    steps = dijkstra(unit.T > 0, indices=np.flatnonzero(ends), unweighted=True, min_only=True)
    if (circling := np.isinf(steps) & speaks).any():
        trapped = symbols[circling.argmax()]
        line = next(rule.line for rule in rules if rule.parent == trapped)
        raise error(line, f"{trapped} only ever rewrites as one other symbol, in a circle")
    kept = speaks & (unit.sum(axis=0) == 0)
    kept[0] = kept[pairs[deep.sum(axis=0) > 0]] = True
    if to_be_stored:
        check_storable(int(kept.sum()), len(words), "Use read_grammar(path, sparse=True).")
    chains = _chains(unit, np.flatnonzero(kept))
    deep, surface = _product(chains, deep), _product(chains, surface)
    deep.eliminate_zeros()
    totals = deep.sum(axis=1) + surface.sum(axis=1)
    branch, stop = deep.tocoo(), surface.tocoo()
    return SparseGrammar(
        np.column_stack([branch.row, (kept.cumsum() - 1)[pairs[branch.col]]]),
        branch.data / totals[branch.row],
        np.column_stack([stop.row, stop.col]),
        stop.data / totals[stop.row],
        words,
        list(compress(symbols, kept)),
    )


def _tables(
    rules: list[Rule], symbols: list[str], words: list[str]
) -> tuple[np.ndarray, csr_array, csr_array, csr_array, np.ndarray]:
    """The pairs of children in use, then each parent's chances of a pair, word, symbol or none."""
    symbol, word = ({name: i for i, name in enumerate(names)} for names in (symbols, words))
    N, pair = len(symbols), dict[tuple[int, int], int]()
    deep, surface, unit, empty = list[float](), list[float](), list[float](), np.zeros(N)
    for _, parent, children, probability in rules:
        match children:
            case (left, right):
                column = pair.setdefault((symbol[left], symbol[right]), len(pair))
                deep += symbol[parent], column, probability
            case (Word(only),):
                surface += symbol[parent], word[only], probability
            case (only,):
                unit += symbol[parent], symbol[only], probability
            case ():
                empty[symbol[parent]] += probability

    def table(entries: list[float], width: int) -> csr_array:
        rows, columns, chances = np.reshape(entries, (-1, 3)).T
        return csr_array((chances, (rows.astype(np.int32), columns.astype(np.int32))), (N, width))

    pairs = np.array(list(pair), int).reshape(-1, 2)
    return pairs, table(deep, len(pairs)), table(surface, len(words)), table(unit, N), empty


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


def _chance_of_silence(
    pairs: np.ndarray, deep: csr_array, unit: csr_array, empty: np.ndarray
) -> np.ndarray | None:
    """The chance that each symbol yields no word, or None if the iteration does not settle."""
    silent, (b, c) = empty, pairs.T
    for _ in range(20_000):
        previous, silent = silent, empty + unit @ silent + deep @ (silent[b] * silent[c])
        if np.allclose(silent, previous, rtol=1e-15, atol=0):
            return silent
    return None


def _without_silence(
    pairs: np.ndarray, deep: csr_array, surface: csr_array, unit: csr_array, silent: np.ndarray
) -> tuple[csr_array, csr_array, csr_array]:
    """Condition every symbol on yielding a word. A rule with a silent child becomes unary."""
    heard = np.where(silent > 1 - 1e-12, 0, 1 - silent)
    scale = diags_array(1 / np.where(heard > 0, heard, np.inf), format="csr")
    (b, c), one = pairs.T, eye_array(len(silent), format="csr")
    survivors = diags_array(silent[c]) @ one[b] + diags_array(silent[b]) @ one[c]
    unit = scale @ (unit + deep @ survivors) @ diags_array(heard)
    deep = scale @ deep @ diags_array(heard[b] * heard[c])
    return deep, scale @ surface, unit


def _chains(unit: csr_array, tops: np.ndarray) -> csr_array:
    """Sum over every chain top -> b -> ... Doubling keeps exact zeros, unlike an inverse."""
    chains, power = eye_array(unit.shape[0], format="csr")[tops], unit
    for _ in range(64):
        if not power.nnz:
            break
        chains, power = chains + _product(chains, power), _product(power, power)
    return chains


def _product(left: csr_array, right: csr_array) -> csr_array:
    """A few unit rules can stand for very many others, so we bound their number first."""
    most = np.minimum((left > 0) @ np.diff(right.indptr).astype(float), right.shape[1]).sum()
    checks.fits_in_memory("Removing the unit rules", 200 * int(most), "Use fewer of them.")
    return left @ right
