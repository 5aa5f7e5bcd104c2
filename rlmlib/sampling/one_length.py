"""Sentences of exactly one length, drawn without rejecting any."""

import math

import numpy as np

from .. import literal
from .._helpers import checks
from .._helpers.compiled import kernel, new_state, uniform
from ..forest import Forest
from ..grammar import Grammar, log
from ..sparse import SparseGrammar, draw_words


def sparse(grammar: SparseGrammar, n: int, length: int, rng: np.random.Generator) -> Forest:
    length = checks.count("length", length, high=literal.MAX_LENGTH)
    nodes, shapes = _listed(grammar, n, length, new_state(rng))
    words, offsets = draw_words(grammar, nodes[~shapes], rng), length * np.arange(n + 1)
    return Forest(words, offsets, grammar.vocabulary, nodes, shapes, grammar.symbols)


def stored(grammar: Grammar, n_sentences: int, length: int, rng: np.random.Generator) -> Forest:
    length = checks.count("length", length, high=literal.MAX_LENGTH)
    deep, surface = map(log, grammar.rule_probabilities())
    if np.ndim(grammar.p):
        Z, pairs = literal.partitions(deep, surface, length)
    else:  # Every symbol has the same law of lengths, so one will do.
        Z, pairs = literal.partitions(log([[[1 - grammar.p]]]), log([[grammar.p]]), length)
        Z, pairs = Z.repeat(grammar.N, axis=1), pairs.repeat(grammar.N**2, axis=1)
    return literal.draw(grammar, n_sentences, deep, surface, Z, pairs, rng)


def _listed(
    grammar: SparseGrammar, n_sentences: int, length: int, state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    size = length * (8 * grammar.N + 18 * n_sentences)
    checks.fits_in_memory("This text", size, "Lower n_sentences or length.")
    rules, logs = grammar.deep_rules, np.log(grammar.deep_probabilities)
    Z = np.full((grammar.N, length + 1), -np.inf)  # [a, l]: the log-chance that a yields l words.
    Z[:, 1] = log(grammar.p_by_symbol)
    for width in range(2, length + 1):
        _fill(rules, logs, Z, width)
    if Z[0, length] == -np.inf:
        raise ValueError(f"This grammar has no sentence of length={length}")
    starts = np.searchsorted(rules[:, 0], np.arange(grammar.N + 1))
    nodes = np.empty((n_sentences, 2 * length - 1), np.int32)
    shapes = np.empty(nodes.shape, bool)
    for i in range(n_sentences):
        _grow(rules, logs, starts, Z, state, nodes[i], shapes[i])
    return nodes.ravel(), shapes.ravel()


@kernel
def _fill(rules: np.ndarray, logs: np.ndarray, Z: np.ndarray, width: int) -> None:
    for rule in range(len(rules)):
        a, b, c = rules[rule, 0], rules[rule, 1], rules[rule, 2]
        for k in range(1, width):
            term = logs[rule] + Z[b, k] + Z[c, width - k]
            if term > Z[a, width] - 40:
                Z[a, width] = np.logaddexp(Z[a, width], term)


@kernel
def _grow(
    rules: np.ndarray,
    logs: np.ndarray,
    starts: np.ndarray,
    Z: np.ndarray,
    state: np.ndarray,
    nodes: np.ndarray,
    shapes: np.ndarray,
) -> None:
    widths = np.empty(len(nodes), np.int64)
    nodes[0], widths[0] = 0, Z.shape[1] - 1
    for node in range(len(nodes)):
        a, width = nodes[node], widths[node]
        shapes[node] = width > 1
        if width > 1:
            u, b, c, left = uniform(state), 0, 0, 0
            for r in range(starts[a], starts[a + 1]):
                for k in range(1, width if u >= 0 else 0):
                    share = logs[r] + Z[rules[r, 1], k] + Z[rules[r, 2], width - k] - Z[a, width]
                    if u >= 0 and share > -40:
                        u, b, c, left = u - math.exp(share), rules[r, 1], rules[r, 2], k
            nodes[node + 1], widths[node + 1] = b, left
            nodes[node + 2 * left], widths[node + 2 * left] = c, width - left
