"""The chart of one sentence under a sparse grammar: for each span, its live symbols.

All is in logarithms. Most of the time goes on finding which rules apply, so that costs little.
"""

import math
from typing import Any

import numpy as np

from ..._helpers.compiled import U, inline, kernel, log_add

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
Pool = tuple[np.ndarray, np.ndarray, np.ndarray]
Span = tuple[Pool, int, int]


@kernel
def _add_term(top: float, total: float, term: float, best: bool) -> tuple[float, float]:
    """Add e^term to a sum that is kept as total e^top, which is far faster than `log_add`."""
    if best:
        return max(top, term), 1.0
    if term > top:
        return term, 1 + total * math.exp(top - term)
    return top, total + math.exp(term - top)


@kernel
def start_value(pool: Pool, k: int) -> float:
    """The start symbol's value for the first k words."""
    bounds, symbols, values = pool
    for entry in range(bounds[0, k, 0], bounds[0, k, 1]):
        if symbols[entry] == 0:
            return values[entry]
    return -np.inf


@kernel
def fill_words(leaves: Pool, pool: Pool, words: np.ndarray) -> int:
    (starts, tags, logs), (bounds, symbols, values), used = leaves, pool, 0
    for i, word in enumerate(words):
        bounds[i, i + 1, 0] = used
        for rule in range(starts[word], starts[word + 1]):
            symbols[used], values[used] = tags[rule], logs[rule]
            used += 1
        bounds[i, i + 1, 1] = used
    return used


@inline
def _join(
    rules: Arrays, first: Span, second: Span, sums: np.ndarray, new: np.ndarray, n: int, best: bool
) -> int:
    """Apply each rule that has its own symbol live in one span, and its partner in another.

    The rules add to their targets' `sums`. A target that gets its first term goes into `new[n:]`.
    """
    starts, targets, partners, logs = rules
    (bounds, symbols, values), i, j = first
    (their_bounds, theirs, their_values), k, l = second
    low, high = U(their_bounds[k, l, 0]), U(their_bounds[k, l, 1])
    for entry in range(low, high):
        sums[2, U(theirs[entry])] = their_values[entry]
    for entry in range(U(bounds[i, j, 0]), U(bounds[i, j, 1])):
        b = U(symbols[entry])
        for rule in range(U(starts[b]), U(starts[b + U(1)])):
            other = sums[2, U(partners[rule])]
            if other > -np.inf:
                a = U(targets[rule])
                if sums[0, a] == -np.inf:
                    new[n] = a
                    n += 1
                term = values[entry] + other + logs[rule]
                sums[0, a], sums[1, a] = _add_term(sums[0, a], sums[1, a], term, best)
    for entry in range(low, high):
        sums[2, U(theirs[entry])] = -np.inf
    return n


@inline
def _close(pool: Pool, i: int, j: int, first: int, used: int, sums: np.ndarray) -> None:
    bounds, symbols, values = pool
    for new in range(first, used):
        live = symbols[new]
        values[new], sums[0, live] = sums[0, live] + math.log(sums[1, live]), -np.inf
        sums[1, live] = 0
    bounds[i, j, 0], bounds[i, j, 1] = first, used


@inline
def _no_sums(N: int) -> np.ndarray:
    """For each symbol: the top and the total of its sum, and room for a partner's value."""
    sums = np.full((3, N), -np.inf)
    sums[1] = 0
    return sums


@kernel
def fill_width(rules: Arrays, pool: Pool, width: int, used: int, best: bool) -> int:
    sums, bounds = _no_sums(len(rules[0]) - 1), pool[0]
    for i in range(len(bounds) - width):
        j, first = i + width, used
        for k in range(i + 1, j):
            if bounds[i, k, 0] < bounds[i, k, 1] and bounds[k, j, 0] < bounds[k, j, 1]:
                used = _join(rules, (pool, i, k), (pool, k, j), sums, pool[1], used, best)
        _close(pool, i, j, first, used, sums)
    return used


@kernel
def fill_outside(
    to_left: Arrays, to_right: Arrays, inside: Pool, pool: Pool, width: int, used: int
) -> int:
    """A span's symbol is the left or the right child of a wider span's, beside a live sibling."""
    sums, n, live = _no_sums(len(to_left[0]) - 1), len(pool[0]) - 1, inside[0]
    for i in range(n + 1 - width):
        j, first = i + width, used
        for k in range(j + 1, n + 1):
            if live[j, k, 0] < live[j, k, 1]:
                used = _join(to_left, (inside, j, k), (pool, i, k), sums, pool[1], used, False)
        for k in range(i):
            if live[k, i, 0] < live[k, i, 1]:
                used = _join(to_right, (inside, k, i), (pool, k, j), sums, pool[1], used, False)
        if width == n:
            pool[1][used], sums[0, 0], sums[1, 0], used = 0, 0, 1, used + 1
        _close(pool, i, j, first, used, sums)
    return used


@kernel
def written_out(pool: Pool, i: np.ndarray, j: np.ndarray, N: int) -> np.ndarray:
    """The values of these spans, as an array [span, a]."""
    (bounds, symbols, values), logs = pool, np.full((len(i), N), -np.inf)
    for span in range(len(i)):
        for entry in range(bounds[i[span], j[span], 0], bounds[i[span], j[span], 1]):
            logs[span, symbols[entry]] = values[entry]
    return logs


@kernel
def pass_down(rules: Arrays, pool: Pool, width: int, present: np.ndarray, uses: np.ndarray) -> None:
    """`present` has the chance that the tree holds each entry. Share it out among the children."""
    (starts, parents, rights, logs), (bounds, symbols, values) = rules, pool
    above, right = np.full(len(starts) - 1, -1), np.full(len(starts) - 1, -1)
    for i in range(len(bounds) - width):
        j = i + width
        for entry in range(bounds[i, j, 0], bounds[i, j, 1]):
            above[symbols[entry]] = entry if present[entry] > 0 else -1
        for k in range(i + 1, j):
            for entry in range(bounds[k, j, 0], bounds[k, j, 1]):
                right[symbols[entry]] = entry
            for b in range(bounds[i, k, 0], bounds[i, k, 1]):
                for rule in range(starts[symbols[b]], starts[symbols[b] + 1]):
                    a, c = above[parents[rule]], right[rights[rule]]
                    if a >= 0 and c >= 0:
                        share = present[a] * math.exp(
                            logs[rule] + values[b] + values[c] - values[a]
                        )
                        uses[rule] += share
                        present[b] += share
                        present[c] += share
            for entry in range(bounds[k, j, 0], bounds[k, j, 1]):
                right[symbols[entry]] = -1
        for entry in range(bounds[i, j, 0], bounds[i, j, 1]):
            above[symbols[entry]] = -1


@kernel
def derive(
    rules: Arrays, pool: Pool, luck: np.ndarray, nodes: np.ndarray, shapes: np.ndarray
) -> None:
    """A tree drawn down the chart, with one uniform number a node. Infinity takes the best rule."""
    (starts, parents, rights, logs), (bounds, symbols, values) = rules, pool
    right, n = np.full(len(starts) - 1, -np.inf), len(bounds) - 1
    pending = [(0, n, 0, start_value(pool, n))]
    for node in range(len(nodes)):
        i, j, a, total = pending.pop()
        nodes[node], shapes[node] = a, j - i > 1
        u, top, first, second = luck[node], -np.inf, (0, 0, 0, 0.0), (0, 0, 0, 0.0)
        for k in range(i + 1, j):
            for entry in range(bounds[k, j, 0], bounds[k, j, 1]):
                right[symbols[entry]] = values[entry]
            for entry in range(bounds[i, k, 0], bounds[i, k, 1]):
                b: Any = np.int64(symbols[entry])
                for rule in range(starts[b], starts[b + 1]):
                    if parents[rule] == a and u >= 0:
                        c = rights[rule]
                        score = values[entry] + right[c] + logs[rule]
                        u -= math.exp(score - total)
                        if score > top or u < 0:
                            top, first, second = (
                                score,
                                (i, k, b, values[entry]),
                                (k, j, c, right[c]),
                            )
            for entry in range(bounds[k, j, 0], bounds[k, j, 1]):
                right[symbols[entry]] = -np.inf
        if j - i > 1:
            pending += [second, first]


@kernel
def due(rules: Arrays, pool: Pool, log_f: np.ndarray, k: int) -> np.ndarray:
    """The weight of each right child whose left sibling ends after k words."""
    (starts, parents, rights, logs), (bounds, symbols, values) = rules, pool
    top, total = np.full(len(starts) - 1, -np.inf), np.zeros(len(starts) - 1)
    for i in range(k):
        for entry in range(bounds[i, k, 0], bounds[i, k, 1]):
            for rule in range(starts[symbols[entry]], starts[symbols[entry] + 1]):
                weight = log_f[i, parents[rule]]
                if weight > -np.inf:
                    c, term = rights[rule], weight + values[entry] + logs[rule]
                    top[c], total[c] = _add_term(top[c], total[c], term, False)
    return top + np.log(total)


@kernel
def next_chances(leaves: Pool, log_f: np.ndarray, words: np.ndarray) -> np.ndarray:
    """The log-chance that a sentence begins with the words up to each one."""
    starts, tags, logs = leaves
    total = np.full(len(words), -np.inf)
    for k, word in enumerate(words):
        for rule in range(starts[word], starts[word + 1]):
            total[k] = log_add(total[k], log_f[k, tags[rule]] + logs[rule])
    return total
