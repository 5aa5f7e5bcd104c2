"""Grammars whose trees all have one depth, as machine learning studies them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ._helpers import checks
from ._helpers.checks import read_only
from .hierarchy_checks import check_symbols, checked
from .layers import Layer, Layers, Listing, distinct, normalised, unique_rows
from .names import NumberedNames
from .sparse import SparseGrammar

# One level: its distinct rows and their chances, and the listing that they came from if it differs.
Level = tuple[np.ndarray, np.ndarray, Listing | None]


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy(SparseGrammar):
    """A grammar whose trees all have one shape, with its own symbols and rules at each level.

    Level 0 is the root, which is one of `n_classes` classes. Each symbol yields `branching` symbols
    of the next level, and those of level `depth` are the words. `Hierarchy.from_levels` builds one
    from your own rules, and `random_hierarchy` and `fixed_depth` draw or derive one.

    It is a `SparseGrammar`, so all that takes one takes it. There the start symbol stands for all
    the classes, and longer rules are cut into pairs, which `Forest.cut` marks. `sample_levels` and
    `posterior(...).level` keep the classes apart. It stays a hierarchy through `write_grammar` and
    `read_grammar`, pickling and `learning.em`. `dataclasses.replace` can rename its words and
    symbols. For other edits, give new arrays to `from_levels`, or take `to_sparse()`.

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
        return from_listings(*checked(rules, probabilities, classes, vocabulary))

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


def from_listings(
    listings: list[Listing], classes: np.ndarray, words: Sequence[str], symbols: Sequence[str] = ()
) -> Hierarchy:
    """The hierarchy of arrays that have been checked, and that nobody else can change."""
    levels: list[Level] = []
    for listed, chances in listings:
        rows, merged, _ = distinct(listed, chances)
        same = np.array_equal(merged, chances)
        levels.append((rows, merged, None if same else (read_only(listed), read_only(chances))))
    sizes = [*(int(rows[-1, 0]) + 1 for rows, _ in listings[1:]), len(words)]
    symbols = symbols or named([NumberedNames("S", v) for v in sizes])
    return stacked(levels, normalised(classes, np.zeros(len(classes), int)), words, symbols)


def named(levels: list[Sequence[str]]) -> list[str]:
    return ["root", *(f"{name}^{d}" for d, level in enumerate(levels, 1) for name in level)]


def stacked(
    levels: list[Level], classes: np.ndarray, words: Sequence[str], symbols: Sequence[str]
) -> Hierarchy:
    """The binary grammar, numbered as `layers` describes.

    The joints are named after their children, unless `symbols` has just enough names for them.
    """
    s, T = levels[0][0].shape[1] - 1, len(words)
    sizes = [*(int(rules[-1, 0]) + 1 for rules, _, _ in levels[1:]), T]
    firsts = np.cumsum([0, 1, *sizes]).tolist()
    N, layers, pairs, weights, joined = firsts[-1], [], [], [], []
    for d, (rules, chances, given) in enumerate(levels):
        parents, children = (rules[:, 0] + firsts[d]) * (d > 0), rules[:, 1:] + firsts[d + 1]
        right, joints = children[:, -1], np.empty((len(rules), s - 2), int)
        for j in range(s - 2, 0, -1):
            first, which = unique_rows(tails := np.column_stack([children[:, j], right]))
            joined.append(tails[first])
            pairs.append(np.column_stack([N + np.arange(len(first)), tails[first]]))
            weights.append(np.ones(len(first)))
            right = joints[:, j - 1] = N + which
            check_symbols(N := N + len(first))
        pairs.append(np.column_stack([parents, children[:, 0], right]))
        weights.append(chances if d else chances * classes[rules[:, 0]])
        layers.append(
            Layer(read_only(rules), read_only(chances), read_only(joints), sizes[d], given)
        )
    if len(symbols) != N:
        symbols = list(symbols[: firsts[-1]])
        for tails in joined:
            symbols += [f"{symbols[b]}+{symbols[c]}" for b, c in tails.tolist()]
    bottom = np.column_stack([firsts[-2] + np.arange(T), np.arange(T)])
    listed = np.vstack(pairs), np.concatenate(weights), bottom, np.ones(T)
    whole = Layers(tuple(layers), listed, read_only(classes))
    return Hierarchy(*listed, words, symbols, _layers=whole)
