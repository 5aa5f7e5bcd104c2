"""Grammars whose trees all have one depth, as machine learning studies them."""

import math
from collections.abc import Sequence

import numpy as np

from ._helpers import checks
from ._helpers.checks import Seed, read_only
from .forest import MAX_LENGTH
from .grammar import Grammar
from .layers import Layer, Layers
from .names import NumberedNames
from .sparse import MAX_SYMBOLS, SparseGrammar, require_rules

MAX_DEPTH = int(math.log2(MAX_LENGTH))
Rules = tuple[np.ndarray, np.ndarray]  # Rows (parent, children...) of one level, and chances.


def random_hierarchy(
    v: int,
    m: int,
    depth: int,
    rng: Seed = None,
    branching: int = 2,
    n_classes: int | None = None,
) -> SparseGrammar:
    """The Random Hierarchy Model of Cagnetta and others, on trees of `branching**depth` words.

    The root is one of `n_classes` equally likely classes, by default `v`. Each lower level has `v`
    symbols, and those of the last are the words. Each symbol has `m` equally likely tuples of
    children, and no tuple has two parents.

    `sample_levels` and `posterior(...).level` keep the classes apart. To other functions this is
    a sparse grammar whose start symbol stands for all of them, with its longer rules cut into
    pairs. See `SparseGrammar.levels`; beyond 1,000 words, `sample` needs `length` or `max_length`.

    Examples
    --------
    >>> grammar = rlm.random_hierarchy(v=4, m=2, depth=2, rng=1)
    >>> 1 / np.exp(rlm.log_probability(grammar, rlm.sample(grammar, 2, rng=1)))
    array([32., 32.])
    """
    s = checks.count("branching", branching, 2, 62)
    depth = checks.count("depth", depth, high=int(math.log(MAX_LENGTH + 0.5, s)))
    v = checks.count("v", v, high=min((MAX_SYMBOLS - 1) // depth, int(2 ** (62 / s))))
    m, rng = checks.count("m", m, high=v ** (s - 1)), checks.generator(rng)
    top = v if n_classes is None else checks.count("n_classes", n_classes, high=v**s // m)
    size = 200 * (s - 1) * m * (top + v * (depth - 1))
    checks.fits_in_memory(f"v={v}, m={m}, depth={depth} and n_classes={top}", size, "Lower one.")
    layers = []
    for n in [top, *[v] * (depth - 1)]:
        children = rng.choice(v**s, n * m, replace=False)[:, None] // v ** np.arange(s)[::-1] % v
        layers.append((np.column_stack([np.arange(n).repeat(m), children]), np.full(n * m, 1 / m)))
    return _stacked(layers, NumberedNames("S", v), NumberedNames("w", v))


def fixed_depth(grammar: Grammar | SparseGrammar, depth: int) -> SparseGrammar:
    """A hierarchy that uses a grammar's deep rules at every level: the fixed-depth model.

    Every tree branches `depth` times on the way down, and its `2**depth` bottom symbols are the
    words. It is a hierarchy like those of `random_hierarchy`, with the grammar's N symbols as its
    equally likely classes. The grammar's p and surface rules are not used.

    Examples
    --------
    >>> grammar = rlm.Ensemble(N=4, T=1, eps_d=0.1, eps_s=1).draw(rng=1)
    >>> rlm.sample(rlm.fixed_depth(grammar, depth=2), 1, rng=1).sentences()
    [['S1', 'S2', 'S0', 'S1']]
    """
    require_rules(grammar, "fixed_depth")
    depth = checks.count("depth", depth, high=MAX_DEPTH)
    n_rules = grammar.M.size if isinstance(grammar, Grammar) else len(grammar.deep_rules)
    checks.fits_in_memory(f"{n_rules:,} rules a level", 200 * n_rules * depth, "Lower N or depth.")
    if isinstance(grammar, Grammar):
        rules, chances = np.argwhere(grammar.M), grammar.M[grammar.M > 0]
    else:
        rules, chances = grammar.deep_rules, grammar.deep_probabilities
    totals = np.bincount(rules[:, 0], chances, grammar.N)
    if not totals.all():
        raise ValueError(f"grammar has no deep rule for {grammar.symbols[int(totals.argmin())]}")
    layer = np.ascontiguousarray(rules), chances / totals[rules[:, 0]]
    return _stacked([layer] * depth, grammar.symbols, grammar.symbols)


def _stacked(levels: list[Rules], names: Sequence[str], words: Sequence[str]) -> SparseGrammar:
    """The binary grammar, numbered as `layers` describes."""
    v, depth, s = len(names), len(levels), levels[0][0].shape[1] - 1
    symbols = ["root", *(f"{name}^{level}" for level in range(1, depth + 1) for name in names)]
    layers, pairs, weights = [], [], []
    for d, (rules, chances) in enumerate(levels):
        parents, children = (rules[:, 0] + 1 + v * (d - 1)) * (d > 0), rules[:, 1:] + 1 + v * d
        right, joints = children[:, -1], np.empty((len(rules), s - 2), int)
        for j in range(s - 2, 0, -1):
            tails, which = np.unique(np.c_[children[:, j], right], axis=0, return_inverse=True)
            pairs.append(np.column_stack([len(symbols) + np.arange(len(tails)), tails]))
            weights.append(np.ones(len(tails)))
            right = joints[:, j - 1] = len(symbols) + which.ravel()
            symbols += [f"{symbols[b]}+{symbols[c]}" for b, c in tails]
        pairs.append(np.column_stack([parents, children[:, 0], right]))
        weights.append(chances / (1 if d else rules[-1, 0] + 1))
        layers.append(Layer(read_only(rules), read_only(chances), read_only(joints), v))
    bottom = np.column_stack([1 + (depth - 1) * v + np.arange(v), np.arange(v)])
    listed = np.vstack(pairs), np.concatenate(weights), bottom, np.ones(v)
    return SparseGrammar(*listed, words, symbols, _layers=Layers(tuple(layers), listed))
