"""Grammars whose trees all have one depth, as machine learning studies them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import names
from ._helpers import checks
from ._helpers.checks import Seed, read_only
from .forest import MAX_LENGTH
from .grammar import Grammar
from .layers import Layer, Layers, Table, distinct, normalised, numbered
from .names import NumberedNames
from .sparse import MAX_SYMBOLS, SparseGrammar, require_rules

MAX_BRANCHING = 62
# One level: rows (parent, children...), their chances, and the table that they came from.
Level = tuple[np.ndarray, np.ndarray, Table | None]


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy(SparseGrammar):
    """A grammar whose trees all have one shape, with its own symbols and rules at each level.

    Level 0 is the root, which is one of `n_classes` classes. Each symbol yields `branching` symbols
    of the next level, and those of level `depth` are the words. `Hierarchy.from_levels` builds one
    from your own rules, and `random_hierarchy` and `fixed_depth` draw or derive one.

    It is a `SparseGrammar`, so all that takes one takes it. There the start symbol stands for all
    the classes, and longer rules are cut into pairs. `sample_levels` and `posterior(...).level`
    keep the classes apart. It stays a hierarchy through `write_grammar` and `read_grammar`,
    pickling and `learning.em`. `dataclasses.replace` can rename its words and symbols. For other
    edits, give new arrays to `from_levels`, or take `to_sparse()`.

    Examples
    --------
    >>> tree = rlm.random_hierarchy(v=4, m=2, depth=3, rng=1, n_classes=2)
    >>> tree
    Hierarchy(depth=3, branching=2): 2 classes, 4 words, 20 rules, sentences of 8 words
    >>> zipf = [np.tile([2 / 3, 1 / 3], (len(tree.rules(d)), 1)) for d in range(tree.depth)]
    >>> uneven = rlm.Hierarchy.from_levels([tree.rules(d) for d in range(tree.depth)], zipf)
    >>> uneven.probabilities(0).round(2)
    array([[0.67, 0.33],
           [0.67, 0.33]])
    """

    _layers: Layers = field(default=None, kw_only=True)  # type: ignore[assignment]

    def __post_init__(self) -> None:
        if (layers := self._layers) is None:
            raise ValueError("Make a Hierarchy with Hierarchy.from_levels, or use SparseGrammar.")
        a, T = layers.of[0][:, 0], layers.sizes[-1]
        sizes = [(self.vocabulary, T), (self.symbols, max(a.max() + 1, layers.firsts[-1] + T))]
        if not all(map(np.array_equal, layers.of, self._arrays())) or any(
            given is not None and len(given) != n for given, n in sizes
        ):
            raise ValueError(
                "This edit cannot keep the hierarchy's layers, since it changes the rules or the "
                "number of names. Edit the plain grammar, to_sparse(), or give new rules to "
                "Hierarchy.from_levels."
            )
        super().__post_init__()
        self.__dict__.update(_layers=replace(layers, of=self._arrays()))

    @staticmethod
    def from_levels(
        rules: Sequence[ArrayLike],
        probabilities: Sequence[ArrayLike] | None = None,
        classes: ArrayLike | None = None,
        vocabulary: Sequence[str] | None = None,
    ) -> "Hierarchy":
        """A hierarchy with your own rules, given level by level from the root down.

        The number of symbols, and the number m of rules that each has, may differ from level to
        level. A tuple of children may have several parents. If one parent has it twice, the two
        probabilities add up. A sentence may have up to 10^6 words.

        Parameters
        ----------
        rules
            For each level, an array (parents, m, branching): `rules[d][a, k]` holds the children in
            rule k of symbol a. They are numbered from 0 among the parents of the next array, or
            among the words. `branching` is the same at every level, from 2 to 62.
        probabilities
            For each level, an array (parents, m) whose rows sum to 1. They are even by default.
            A 0 is no rule, so it lets a parent have fewer than m.
        classes
            The law of the root, with an entry for each parent of `rules[0]`. It is even by default.
        vocabulary
            The names of the words. By default they are w0, w1, ..., up to the last that is used.

        Examples
        --------
        >>> top = [[[0, 1]], [[1, 0]]]  # Two classes, with one rule each.
        >>> bottom = [[[0, 1], [0, 2]], [[3, 3], [0, 0]]]  # Two symbols, with two rules each.
        >>> chances = [[[1], [1]], [[0.75, 0.25], [1, 0]]]
        >>> words = ["the", "cat", "dog", "ran"]
        >>> tree = rlm.Hierarchy.from_levels([top, bottom], chances, [0.8, 0.2], words)
        >>> text = rlm.Corpus.from_sentences([["the", "cat", "ran", "ran"]])
        >>> np.exp(rlm.log_probability(tree, text))
        array([0.6])
        """
        return from_tables(*_checked(rules, probabilities, classes, vocabulary))

    def rules(self, d: int) -> np.ndarray:
        """The children in each rule of level d, as an array (parents, m, branching).

        d runs from 0, for the root, to `depth - 1`. A slot whose probability is 0 holds no rule.
        """
        return self._layers.each[checks.count("d", d, 0, self.depth - 1)].table[0]

    def probabilities(self, d: int) -> np.ndarray:
        """The probability of each of `rules(d)` given its parent, as an array (parents, m)."""
        return self._layers.each[checks.count("d", d, 0, self.depth - 1)].table[1]

    @property
    def classes(self) -> np.ndarray:
        """The probability of each class, which is the symbol at the root."""
        return self._layers.classes

    @property
    def depth(self) -> int:
        """The number of levels of rules."""
        return self._layers.depth

    @property
    def branching(self) -> int:
        """The number of children in each rule."""
        return self._layers.branching

    @property
    def n_classes(self) -> int:
        """The number of classes."""
        return self._layers.n_classes

    @property
    def length(self) -> int:
        """The number of words in every sentence, `branching**depth`."""
        return self._layers.length

    @cached_property
    def levels(self) -> np.ndarray:
        """The level of each symbol, so that `tree.levels[forest.nodes]` is each node's.

        It is -1 for a symbol that is never used, and for those that cut a longer rule into pairs.
        """
        own = np.repeat(np.arange(self.depth + 1), [1, *self._layers.sizes[1:]])
        own = np.append(own, np.full(self.N - len(own), -1))
        return read_only(np.where(self.to_sparse().levels < 0, -1, own))

    def to_sparse(self) -> SparseGrammar:
        """The plain grammar, whose rules may be edited.

        It gives every sentence the same probability. But it knows no classes or layers, so parsing
        is far slower.
        """
        return self._plain

    @cached_property
    def _plain(self) -> SparseGrammar:
        deep, chances, surface, ones = self._arrays()
        return SparseGrammar(deep, chances, surface, ones, self.vocabulary, self.symbols)

    def __repr__(self) -> str:
        n_rules, n = sum(len(layer.rules) for layer in self._layers.each), self.n_classes
        counts = [(n, "class", "es"), (self.T, "word", "s"), (n_rules, "rule", "s")]
        parts = ", ".join(f"{k:,} {noun}{ending * (k != 1)}" for k, noun, ending in counts)
        shape = f"depth={self.depth}, branching={self.branching}"
        return f"Hierarchy({shape}): {parts}, sentences of {self.length:,} words"


SparseGrammar._hierarchy_kind = Hierarchy


def random_hierarchy(
    v: int,
    m: int,
    depth: int,
    rng: Seed = None,
    branching: int = 2,
    n_classes: int | None = None,
) -> Hierarchy:
    """The Random Hierarchy Model of Cagnetta and others, on trees of `branching**depth` words.

    The root is one of `n_classes` equally likely classes, by default `v`. Each lower level has `v`
    symbols, and those of the last are the words. Each symbol has `m` equally likely tuples of
    children, and no tuple has two parents.

    The result is a `Hierarchy`, whose `rules` you can give other probabilities.

    Examples
    --------
    >>> grammar = rlm.random_hierarchy(v=4, m=2, depth=2, rng=1)
    >>> 1 / np.exp(rlm.log_probability(grammar, rlm.sample(grammar, 2, rng=1)))
    array([32., 32.])
    """
    s = checks.count("branching", branching, 2, MAX_BRANCHING)
    depth = checks.count("depth", depth, high=_deepest(s))
    v = checks.count("v", v, high=min((MAX_SYMBOLS - 1) // depth, int(2 ** (62 / s))))
    m, rng = checks.count("m", m, high=v ** (s - 1)), checks.generator(rng)
    top = v if n_classes is None else checks.count("n_classes", n_classes, high=v**s // m)
    size = 200 * (s - 1) * m * (top + v * (depth - 1))
    checks.fits_in_memory(f"v={v}, m={m}, depth={depth} and n_classes={top}", size, "Lower one.")
    parents, levels = [top, *[v] * (depth - 1)], list[Level]()
    # Rules with one tail share its symbol. Near the limit, their number varies by far under 1%.
    tails = sum(-(v**k) * math.expm1(-n * m / v**k) for n in parents for k in range(2, s))
    _check_symbols(1 + v * depth + int(0.99 * tails))
    for n in parents:
        children = rng.choice(v**s, n * m, replace=False)[:, None] // v ** np.arange(s)[::-1] % v
        rows = np.column_stack([np.arange(n).repeat(m), children])
        levels.append((rows, np.full(n * m, 1 / m), None))
    symbols = _named([NumberedNames("S", v)] * depth)
    return _stacked(levels, np.full(top, 1 / top), NumberedNames("w", v), symbols)


def fixed_depth(grammar: Grammar | SparseGrammar, depth: int) -> Hierarchy:
    """A hierarchy that uses a grammar's deep rules at every level: the fixed-depth model.

    Every tree branches `depth` times on the way down, and its `2**depth` bottom symbols are the
    words. The result is a `Hierarchy`, with the grammar's N symbols as its equally likely classes.
    The grammar's p and surface rules are not used.

    Examples
    --------
    >>> grammar = rlm.Ensemble(N=4, T=1, eps_d=0.1, eps_s=1).draw(rng=1)
    >>> rlm.sample(rlm.fixed_depth(grammar, depth=2), 1, rng=1).sentences()
    [['S1', 'S2', 'S0', 'S1']]
    """
    require_rules(grammar, "fixed_depth")
    depth = checks.count("depth", depth, high=_deepest(2))
    _check_symbols(1 + grammar.N * depth)
    n_rules = grammar.M.size if isinstance(grammar, Grammar) else len(grammar.deep_rules)
    checks.fits_in_memory(f"{n_rules:,} rules a level", 200 * n_rules * depth, "Lower N or depth.")
    if isinstance(grammar, Grammar):
        rules, chances = np.argwhere(grammar.M), grammar.M[grammar.M > 0]
    else:
        rules, chances = grammar.deep_rules, grammar.deep_probabilities
    totals = np.bincount(rules[:, 0], chances, grammar.N)
    if not totals.all():
        raise ValueError(f"grammar has no deep rule for {grammar.symbols[int(totals.argmin())]}")
    level = np.ascontiguousarray(rules), chances / totals[rules[:, 0]], None
    classes, symbols = np.full(grammar.N, 1 / grammar.N), _named([grammar.symbols] * depth)
    return _stacked([level] * depth, classes, grammar.symbols, symbols)


def from_tables(
    tables: list[Table], classes: np.ndarray, words: Sequence[str], symbols: Sequence[str] = ()
) -> Hierarchy:
    """The hierarchy of arrays that have been checked, and that nobody else holds."""
    levels = [(*distinct(t)[:2], (read_only(t[0]), read_only(t[1]))) for t in tables]
    sizes = [*(len(children) for children, _ in tables[1:]), len(words)]
    symbols = symbols or _named([NumberedNames("S", v) for v in sizes])
    return _stacked(levels, normalised(classes), words, symbols)


def _named(levels: list[Sequence[str]]) -> list[str]:
    return ["root", *(f"{name}^{d}" for d, level in enumerate(levels, 1) for name in level)]


def _stacked(
    levels: list[Level], classes: np.ndarray, words: Sequence[str], symbols: Sequence[str]
) -> Hierarchy:
    """The binary grammar, numbered as `layers` describes.

    The joints are named after their children, unless `symbols` has just enough names for them.
    """
    s, T = levels[0][0].shape[1] - 1, len(words)
    sizes = [*(int(rules[-1, 0]) + 1 for rules, _, _ in levels[1:]), T]
    firsts = np.cumsum([0, 1, *sizes]).tolist()
    N, layers, pairs, weights, joined = firsts[-1], [], [], [], []
    for d, (rules, chances, table) in enumerate(levels):
        parents, children = (rules[:, 0] + firsts[d]) * (d > 0), rules[:, 1:] + firsts[d + 1]
        right, joints = children[:, -1], np.empty((len(rules), s - 2), int)
        for j in range(s - 2, 0, -1):
            first, which = numbered(tails := np.column_stack([children[:, j], right]))
            joined.append(tails[first])
            pairs.append(np.column_stack([N + np.arange(len(first)), tails[first]]))
            weights.append(np.ones(len(first)))
            right = joints[:, j - 1] = N + which
            _check_symbols(N := N + len(first))
        pairs.append(np.column_stack([parents, children[:, 0], right]))
        if d == 0:  # Dividing keeps the last digit that earlier releases gave.
            weights.append(
                chances * classes[rules[:, 0]] if np.ptp(classes) else chances / len(classes)
            )
        else:
            weights.append(chances)
        layers.append(
            Layer(read_only(rules), read_only(chances), read_only(joints), sizes[d], table)
        )
    if len(symbols) != N:
        symbols = list(symbols[: firsts[-1]])
        for tails in joined:
            symbols += [f"{symbols[b]}+{symbols[c]}" for b, c in tails.tolist()]
    bottom = np.column_stack([firsts[-2] + np.arange(T), np.arange(T)])
    listed = np.vstack(pairs), np.concatenate(weights), bottom, np.ones(T)
    whole = Layers(tuple(layers), listed, read_only(classes))
    return Hierarchy(*listed, words, symbols, _layers=whole)


def _deepest(branching: int) -> int:
    return int(math.log(MAX_LENGTH + 0.5, branching))


def _check_symbols(n: int) -> None:
    if n > MAX_SYMBOLS:
        raise ValueError(
            f"This hierarchy needs at least {n:,} symbols, and the limit is {MAX_SYMBOLS:,}. That "
            "counts those of all levels, the words, and those that cut longer rules into pairs."
        )


def _checked(
    rules: Any, probabilities: Any, classes: Any, vocabulary: Any
) -> tuple[list[Table], np.ndarray, Sequence[str]]:
    """Private copies of the arguments of `from_levels`. Sizes are checked before any is made."""
    rules = _each_level("rules", rules)
    if not rules or rules[0].ndim != 3:
        raise ValueError(
            "rules must be a list with an array (parents, m, branching) for each level"
        )
    s = checks.count("The branching of level 0", rules[0].shape[2], 2, MAX_BRANCHING)
    checks.count(f"With branching {s}, the number of levels", len(rules), high=_deepest(s))
    for d, level in enumerate(rules):
        if level.ndim != 3 or level.shape[2] != s or not level.size:
            raise ValueError(
                f"The rules of level {d} must have shape (parents, m, {s}), with a parent and a "
                f"rule at least, not {level.shape}"
            )
    n_rules = sum(level.size for level in rules) // s
    checks.fits_in_memory(
        f"A hierarchy of {n_rules:,} rules", 200 * (s - 1) * n_rules, "Use fewer."
    )
    if vocabulary is not None and not hasattr(vocabulary, "__len__"):
        raise ValueError(f"vocabulary must be a list of names, not {vocabulary!r}")
    sizes = [*map(len, rules[1:]), MAX_SYMBOLS if vocabulary is None else len(vocabulary)]
    _check_symbols(1 + sum(sizes[:-1]))
    for d, (level, v) in enumerate(zip(rules, sizes)):
        if (bad := ~((level >= 0) & (level < v) & (level == np.floor(level)))).any():
            a, k, j = np.unravel_index(bad.argmax(), bad.shape)
            below = f"level {d + 1} has {v:,} symbols"
            if d == len(rules) - 1:
                below = f"there {'can be' if vocabulary is None else 'are'} {v:,} words"
            raise ValueError(
                f"Level {d}, parent {a}: rule {k} has the child {level[a, k, j]:.10g}. It must be a "
                f"whole number from 0 to {v - 1:,}, since {below}"
            )
    T = int(rules[-1].max()) + 1 if vocabulary is None else sizes[-1]
    _check_symbols(1 + sum(sizes[:-1]) + T)
    if probabilities is None:
        probabilities = [np.full(level.shape[:2], 1 / level.shape[1]) for level in rules]
    if len(laws := _each_level("probabilities", probabilities)) != len(rules):
        raise ValueError(f"rules has {len(rules)} levels, but probabilities has {len(laws)}")
    for d, (level, law) in enumerate(zip(rules, laws)):
        if law.shape != level.shape[:2]:
            raise ValueError(
                f"The probabilities of level {d} must have shape {level.shape[:2]}, one for each "
                f"of its rules, not {law.shape}"
            )
        _check_laws(law, f"Level {d}, parent {{}}: the probabilities")
    n = len(rules[0])
    classes = np.full(n, 1 / n) if classes is None else checks.array("classes", classes)
    if classes.shape != (n,):
        raise ValueError(f"classes must hold a probability for each of the {n} parents of level 0")
    _check_laws(classes[None], "The probabilities in classes")
    tables = [(level.astype(np.int64), law.astype(float)) for level, law in zip(rules, laws)]
    return tables, classes, names.checked("vocabulary", vocabulary, T, "w")


def _each_level(name: str, levels: Any) -> list[np.ndarray]:
    if not np.iterable(levels) or isinstance(levels, str | dict):
        raise ValueError(f"{name} must be a list with an array for each level, from the root down")
    return [
        level
        if isinstance(level, np.ndarray) and level.dtype.kind in "iuf"
        else checks.array(f"Level {d} of {name}", level)
        for d, level in enumerate(levels)
    ]


def _check_laws(laws: np.ndarray, whose: str) -> None:
    if (bad := ~(laws >= 0)).any():
        a = bad.any(axis=1).argmax()
        raise ValueError(f"{whose.format(a)} must be numbers of at least 0, not {laws[bad][0]}")
    totals = laws.sum(axis=1, dtype=float)
    if (off := abs(totals - 1) > 1e-6).any():
        raise ValueError(f"{whose.format(off.argmax())} sum to {totals[off][0]:.7g}, not 1")
