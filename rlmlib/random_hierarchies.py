"""The two random laws of hierarchies that the literature studies."""

import math

import numpy as np

from ._helpers import checks
from ._helpers.checks import Seed
from .grammar import Grammar
from .hierarchy import Hierarchy, Level, named, stacked
from .hierarchy_checks import MAX_BRANCHING, check_symbols, deepest
from .kinds import kind_of
from .names import NumberedNames
from .sparse import MAX_SYMBOLS, SparseGrammar, require_rules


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
    depth = checks.count("depth", depth, high=deepest(s))
    v = checks.count("v", v, high=min((MAX_SYMBOLS - 1) // depth, int(2 ** (62 / s))))
    m, rng = checks.count("m", m, high=v ** (s - 1)), checks.generator(rng)
    top = v if n_classes is None else checks.count("n_classes", n_classes, high=v**s // m)
    size = 200 * (s - 1) * m * (top + v * (depth - 1))
    checks.fits_in_memory(f"v={v}, m={m}, depth={depth} and n_classes={top}", size, "Lower one.")
    parents, levels = [top, *[v] * (depth - 1)], list[Level]()
    # Rules with one tail share its symbol. Near the limit, their number varies by far under 1%.
    tails = sum(-(v**k) * math.expm1(-n * m / v**k) for n in parents for k in range(2, s))
    check_symbols(1 + v * depth + int(0.99 * tails))
    for n in parents:
        children = rng.choice(v**s, n * m, replace=False)[:, None] // v ** np.arange(s)[::-1] % v
        rows = np.column_stack([np.arange(n).repeat(m), children])
        levels.append((rows, np.full(n * m, 1 / m), None))
    symbols = named([NumberedNames("S", v)] * depth)
    return stacked(levels, np.full(top, 1 / top), NumberedNames("w", v), symbols)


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
    depth = checks.count("depth", depth, high=deepest(2))
    check_symbols(1 + grammar.N * depth)
    kind = kind_of(grammar)
    n_rules = kind.n_deep_rules
    checks.fits_in_memory(f"{n_rules:,} rules a level", 200 * n_rules * depth, "Lower N or depth.")
    rules, chances = kind.deep_rules()
    totals = np.bincount(rules[:, 0], chances, grammar.N)
    if not totals.all():
        raise ValueError(f"grammar has no deep rule for {grammar.symbols[int(totals.argmin())]}")
    level = np.ascontiguousarray(rules), chances / totals[rules[:, 0]], None
    classes, symbols = np.full(grammar.N, 1 / grammar.N), named([grammar.symbols] * depth)
    return stacked([level] * depth, classes, grammar.symbols, symbols)
