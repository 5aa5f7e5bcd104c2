"""Slow, obvious references for the tests."""

import math
from collections import Counter, defaultdict
from functools import cache

import numpy as np
from hypothesis import strategies as st
from scipy.stats import chisquare

import rlmlib as rlm

ALPHA = 1e-4  # The false-alarm rate of each statistical test.
sentence = st.lists(st.sampled_from([*"abcdefgh", None]), min_size=1, max_size=9).filter(any)
texts = st.lists(sentence, min_size=1, max_size=12)


def small_grammar(p=0.6, seed=0, N=2, T=2):
    drawn = rlm.Ensemble(N, T, 0.5, 0.5).draw(seed)
    return rlm.Grammar(drawn.M, drawn.O, p)


def finite_grammar(seed=0):
    """Children come later than their parents, so no sentence has more than four words."""
    drawn = rlm.Ensemble(3, 2, 0.5, 0.5).draw(seed)
    a, b, c = np.indices(drawn.M.shape)
    M = drawn.M * (b > a) * (c > a)
    M[:2] /= M[:2].sum(axis=(1, 2), keepdims=True)
    return rlm.Grammar(M, drawn.O, [0.2, 0.4, 1])


def derivations(deep, surface, lengths):
    """Every derivation of these lengths, as {(nodes, shapes, words): weight}."""

    @cache
    def below(a, length):
        if length == 1:
            return [(((a,), (False,), (B,)), weight) for B, weight in enumerate(surface[a])]
        return [
            (((a, *x[0], *y[0]), (True, *x[1], *y[1]), x[2] + y[2]), deep[a, b, c] * v * w)
            for b, c in np.argwhere(deep[a]).tolist()
            for k in range(1, length)
            for x, v in below(b, k)
            for y, w in below(c, length - k)
        ]

    return {tree: weight for length in lengths for tree, weight in below(0, length)}


def all_derivations(grammar, max_length):
    p = np.broadcast_to(grammar.p, grammar.N)
    deep, surface = (1 - p)[:, None, None] * grammar.M, p[:, None] * grammar.O
    return derivations(deep, surface, range(1, max_length + 1))


def sentence_chances(grammar, max_length):
    chances = defaultdict(float)
    for (_, _, words), weight in all_derivations(grammar, max_length).items():
        chances[words] += weight
    return chances


def rules_of(tree):
    """The rules (a, b, c) and (a, B) of a derivation, each kind in preorder."""
    nodes, shapes, words = map(iter, tree)
    deep, surface = [], []

    def walk():
        a = next(nodes)
        if next(shapes):
            deep.append(rule := [a])
            rule += [walk(), walk()]
        else:
            surface.append((a, next(words)))
        return a

    walk()
    return [tuple(rule) for rule in deep], surface


def trees_of(forest):
    def split(values, offsets):
        values, offsets = values.tolist(), offsets.tolist()
        return [tuple(values[a:b]) for a, b in zip(offsets, offsets[1:])]

    nodes, shapes = (split(x, forest.node_offsets) for x in (forest.nodes, forest.shapes))
    return list(zip(nodes, shapes, split(forest.words, forest.offsets)))


def pvalue(outcomes, weights):
    """A chi-squared test of independent outcomes against weights, with rare outcomes pooled."""
    counts = Counter(outcomes)
    if any(not weights.get(outcome) for outcome in counts):
        return 0.0
    expected = np.array(list(weights.values())) * counts.total() / sum(weights.values())
    observed, rare = np.array([counts[outcome] for outcome in weights]), expected < 5
    if expected[rare].sum() > 0:
        observed, expected = (np.append(x[~rare], x[rare].sum()) for x in (observed, expected))
    return chisquare(observed[expected > 0], expected[expected > 0]).pvalue


def corpus_of(*lines):
    """Words split at spaces, with ? for a break."""
    return rlm.Corpus.from_sentences([[None if w == "?" else w for w in s.split()] for s in lines])


def log_catalan(n):
    return math.lgamma(2 * n + 1) - math.lgamma(n + 2) - math.lgamma(n + 1)
