"""A grammar as a list of rules, for those that use few of the N^3 possible ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import shortest_path

from . import names
from ._helpers import checks
from ._helpers.frozen import Frozen
from .grammar import Grammar, check_storable
from .layers import Layers

MAX_SYMBOLS = 10**6


@dataclass(frozen=True, eq=False, repr=False)
class SparseGrammar(Frozen):
    """A grammar as a list of rules, whose time and memory follow the number of those.

    As in a `Grammar`, symbol 0 starts every sentence, and each symbol a yields two symbols b and c,
    or one word B. The rules are kept sorted, with repeats added up and those of probability zero
    left out. Each parameter is kept as an attribute.

    `sample`, `log_probability`, `best_parse`, `surprisal`, `next_word`, `posterior`, `perplexity`,
    `expected_counts`, `learning.loss`, `learning.em`, `place`, `write_grammar`, `to_nltk`,
    `fixed_depth` and the functions of `exact` take it. Others need `to_stored()`.

    Parameters
    ----------
    deep_rules, deep_probabilities
        Rows (a, b, c), and the probability of each rule a -> b c.
    surface_rules, surface_probabilities
        Rows (a, B), and that of each rule a -> B. A symbol's rules of both kinds sum to 1.
    vocabulary, symbols
        Names of the words and the hidden symbols; by default w0, w1, ... and S0, S1, ...

    Examples
    --------
    >>> rlm.SparseGrammar([[0, 0, 0]], [0.2], [[0, 0], [0, 1]], [0.2, 0.6], ["ba", "da"])
    SparseGrammar(N=1, T=2): 1 deep and 2 surface rules
    """

    deep_rules: np.ndarray
    deep_probabilities: np.ndarray
    surface_rules: np.ndarray
    surface_probabilities: np.ndarray
    vocabulary: Sequence[str] = None  # type: ignore[assignment]
    symbols: Sequence[str] = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        deep, deep_chances = _merged("deep", self.deep_rules, self.deep_probabilities, 3)
        surface, chances = _merged("surface", self.surface_rules, self.surface_probabilities, 2)
        last_tag, last_word = surface.max(axis=0, initial=0).tolist()
        used = max(int(deep.max(initial=0)), last_tag) + 1, last_word + 1
        N, T = (n if x is None else len(x) for n, x in zip(used, [self.symbols, self.vocabulary]))
        if used[0] > N or used[1] > T:
            raise ValueError(f"The rules use {used[0]} symbols and {used[1]} words: name them all")
        checks.count("The number of symbols", N, high=MAX_SYMBOLS)
        symbols = names.checked("symbols", self.symbols, N, "S")
        totals = np.bincount(deep[:, 0], deep_chances, N) + np.bincount(surface[:, 0], chances, N)
        if (off := abs(totals - 1)).max() > 1e-6:
            a = int(off.argmax())
            raise ValueError(f"The probabilities of {symbols[a]} sum to {totals[a]:.6g}, not 1")
        totals[off <= 1e-12] = 1  # Rounding is left alone, so that a copy equals its original.
        self.__dict__.update(
            deep_rules=checks.read_only(deep),
            deep_probabilities=checks.read_only(deep_chances / totals[deep[:, 0]]),
            surface_rules=checks.read_only(surface),
            surface_probabilities=checks.read_only(chances / totals[surface[:, 0]]),
            vocabulary=names.checked("vocabulary", self.vocabulary, T, "w"),
            symbols=symbols,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Earlier releases pickled a hierarchy as a sparse grammar that held its layers."""
        if state.get("_layers"):
            from .hierarchy import Hierarchy  # Its module builds on this one.

            object.__setattr__(self, "__class__", Hierarchy)
        super().__setstate__(state)

    def _arrays(self) -> tuple[np.ndarray, ...]:
        deep = self.deep_rules, self.deep_probabilities
        return *deep, self.surface_rules, self.surface_probabilities

    @property
    def N(self) -> int:
        """The number of hidden symbols."""
        return len(self.symbols)

    @property
    def T(self) -> int:
        """The number of words."""
        return len(self.vocabulary)

    @cached_property
    def p_by_symbol(self) -> np.ndarray:
        """The chance that each symbol yields a word."""
        words = np.bincount(self.surface_rules[:, 0], self.surface_probabilities, self.N)
        return checks.read_only(words / (words + self._branching))

    @property
    def _branching(self) -> np.ndarray:
        return np.bincount(self.deep_rules[:, 0], self.deep_probabilities, self.N)

    def _too_faint(self) -> bool:
        return not np.allclose(1 - (1 - self._branching), self._branching, 1e-6, 0)

    @cached_property
    def O(self) -> csr_array:  # noqa: E743
        """The law of the word B that symbol a yields, `O[a, B]`, as a SciPy sparse array (N, T)."""
        a, B = self.surface_rules.T
        O = csr_array((self.surface_probabilities / self.p_by_symbol[a], (a, B)), (self.N, self.T))
        for part in [O.data, O.indices, O.indptr]:
            checks.read_only(part)
        return O

    @cached_property
    def levels(self) -> np.ndarray:
        """The fewest branchings from the start symbol to each symbol, or -1 if it is never used.

        In a hierarchy it is the symbol's level, so `grammar.levels[forest.nodes]` is each node's.
        The symbols that cut a longer rule into pairs have -1 there.
        """
        a, b, c = self.deep_rules.T
        links = csr_array((np.ones(2 * len(a)), (np.r_[a, a], np.r_[b, c])), (self.N, self.N))
        steps = shortest_path(links, unweighted=True, indices=0)
        return checks.read_only(np.where(steps < np.inf, steps, -1).astype(int))

    def rule_probabilities(self) -> tuple[coo_array, coo_array]:
        """The probabilities of a -> b c and a -> B, as sparse arrays (N, N, N) and (N, T)."""
        return (
            coo_array((self.deep_probabilities, tuple(self.deep_rules.T)), (self.N,) * 3),
            coo_array((self.surface_probabilities, tuple(self.surface_rules.T)), (self.N, self.T)),
        )

    def to_stored(self) -> Grammar:
        """The same grammar with all of its N^3 + N T probabilities written out."""
        check_storable(self.N, self.T, "Keep it sparse.")
        if self._too_faint():
            raise ValueError(
                "A symbol branches so rarely that a stored grammar's 1 - p cannot hold the chance. "
                "Keep the grammar sparse, or leave that symbol's deep rules out."
            )
        deep, branching = self.rule_probabilities()[0].toarray(), self._branching
        deep /= np.where(branching > 0, branching, 1)[:, None, None]
        p = np.where(branching < 1e-6, 1 - branching, self.p_by_symbol)
        one_p = np.allclose([p, 1 - p], [[p[0]], [1 - p[0]]], 1e-12, 0)
        shared = float(np.median(p)) if one_p else p
        return Grammar(deep, self.O.toarray(), shared, self.vocabulary, self.symbols)

    def to_sparse(self) -> "SparseGrammar":
        """This grammar itself."""
        return self

    def __repr__(self) -> str:
        return (
            f"SparseGrammar(N={self.N}, T={self.T}): {len(self.deep_rules):,} deep and "
            f"{len(self.surface_rules):,} surface rules"
        )


AnyGrammar = Grammar | SparseGrammar


def require_rules(grammar: Any, purpose: str) -> None:
    if not hasattr(type(grammar), "to_sparse"):
        raise ValueError(
            f"{purpose} needs a stored grammar or a sparse one, not {type(grammar).__name__}. Use "
            "Ensemble.draw, or to_stored() on a lazy grammar that is small enough."
        )


def require_layers(grammar: Any, purpose: str) -> Layers:
    if not isinstance(layers := getattr(grammar, "_layers", None), Layers):
        raise ValueError(
            f"{purpose} needs a hierarchy, not {type(grammar).__name__}. Use random_hierarchy, "
            "fixed_depth or Hierarchy.from_levels."
        )
    return layers


def draw_words(grammar: AnyGrammar, tags: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A word under each of these symbols."""
    O = csr_array(grammar.O)
    sums, first, stop = np.append(0, O.data.cumsum()), O.indptr[tags], O.indptr[tags + 1]
    rules = np.searchsorted(sums, rng.uniform(sums[first], sums[stop]), "right") - 1
    return O.indices[np.minimum(rules, stop - 1)].astype(np.int64)


def _merged(kind: str, rules: Any, chances: Any, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rules in order, each with the sum of its probabilities."""
    rules = checks.array(f"{kind}_rules", rules)
    chances = checks.array(f"{kind}_probabilities", chances)
    rules = rules if rules.size else rules.reshape(0, width)
    if (
        rules.shape[1:] != (width,)
        or not ((rules >= 0) & (rules < 1e9) & (rules == rules.round())).all()
    ):
        raise ValueError(f"{kind}_rules must be rows of {width} whole numbers, from 0 up")
    if chances.shape != (len(rules),) or not (chances >= 0).all():
        raise ValueError(f"{kind}_probabilities must have a number of at least 0 for each rule")
    rules, chances = rules[chances > 0].astype(np.int64), chances[chances > 0]
    pairs, last = rules[:, :-1] @ [10**9, 1][3 - width :], rules[:, -1]
    order = np.lexsort([last, pairs])
    first = (np.diff(pairs[order], prepend=-1) != 0) | (np.diff(last[order], prepend=-1) != 0)
    return rules[order[first]], np.bincount(first.cumsum() - 1, chances[order], first.sum())
