"""Grammars whose trees all have one depth, as machine learning studies them."""

from collections.abc import Sequence

import numpy as np

from . import _checks
from ._checks import Seed
from .grammar import Grammar
from .names import NumberedNames
from .sparse import MAX_SYMBOLS, SparseGrammar, require_rules

MAX_DEPTH = 19  # The sampler's limit on lengths.
Layer = tuple[np.ndarray, np.ndarray]  # Rules (a, b, c) among one level's symbols, and chances.


def random_hierarchy(v: int, m: int, depth: int, rng: Seed = None) -> SparseGrammar:
    """The Random Hierarchy Model of Cagnetta and others, on binary trees of 2^depth words.

    Each level has `v` symbols, and each symbol `m` equally likely pairs of children. No pair has
    two parents. The root is uniform, and the start symbol stands for it, with the rules of all `v`.
    The last level's symbols are the words. See `SparseGrammar.levels`; from depth 10, `sample`
    needs a larger `max_length`.

    >>> grammar = rlm.random_hierarchy(v=4, m=2, depth=2, rng=1)
    >>> 1 / np.exp(rlm.log_probability(grammar, rlm.sample(grammar, 2, rng=1)))
    array([32., 32.])
    """
    depth = _checks.count("depth", depth, high=MAX_DEPTH)
    v = _checks.count("v", v, high=(MAX_SYMBOLS - 1) // depth)
    m, rng = _checks.count("m", m, high=v), _checks.generator(rng)
    _checks.fits_in_memory(f"v={v}, m={m} and depth={depth}", 200 * v * m * depth, "Lower one.")
    layers = []
    for _ in range(depth):
        pairs = np.divmod(rng.choice(v * v, v * m, replace=False), v)
        layers.append((np.column_stack([np.arange(v).repeat(m), *pairs]), np.full(v * m, 1 / m)))
    return _stacked(layers, NumberedNames("S", v), NumberedNames("w", v))


def fixed_depth(grammar: Grammar | SparseGrammar, depth: int) -> SparseGrammar:
    """The fixed-depth RLM: the deep rules M at every level, and the bottom symbols as words.

    The root is uniform, as in `random_hierarchy`. The grammar's p and surface rules are not used.

    >>> grammar = rlm.Ensemble(N=4, T=1, eps_d=0.1, eps_s=1).draw(rng=1)
    >>> rlm.sample(rlm.fixed_depth(grammar, depth=2), 1, rng=1).sentences()
    [['S1', 'S2', 'S0', 'S1']]
    """
    require_rules(grammar, "fixed_depth")
    depth = _checks.count("depth", depth, high=MAX_DEPTH)
    n_rules = grammar.M.size if isinstance(grammar, Grammar) else len(grammar.deep_rules)
    _checks.fits_in_memory(f"{n_rules:,} rules a level", 200 * n_rules * depth, "Lower N or depth.")
    if isinstance(grammar, Grammar):
        rules, chances = np.argwhere(grammar.M), grammar.M[grammar.M > 0]
    else:
        rules, chances = grammar.deep_rules, grammar.deep_probabilities
    totals = np.bincount(rules[:, 0], chances, grammar.N)
    if not totals.all():
        raise ValueError(f"grammar has no deep rule for {grammar.symbols[int(totals.argmin())]}")
    layer = rules, chances / totals[rules[:, 0]]
    return _stacked([layer] * depth, grammar.symbols, grammar.symbols)


def _stacked(layers: list[Layer], names: Sequence[str], words: Sequence[str]) -> SparseGrammar:
    """Symbol i of level l > 0 is number 1 + (l - 1) v + i."""
    v, depth = len(names), len(layers)
    rules = [rules + 1 + v * np.array([l - 1, l, l]) for l, (rules, _) in enumerate(layers)]
    rules[0][:, 0] = 0
    chances = np.concatenate([layers[0][1] / v, *(chances for _, chances in layers[1:])])
    bottom = np.column_stack([1 + (depth - 1) * v + np.arange(v), np.arange(v)])
    symbols = ["root", *(f"{name}^{level}" for level in range(1, depth + 1) for name in names)]
    return SparseGrammar(np.vstack(rules), chances, bottom, np.ones(v), words, symbols)
