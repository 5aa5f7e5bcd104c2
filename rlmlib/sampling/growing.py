"""Grow trees from the start symbol, and draw again those that grow too long."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .._helpers import checks
from .._helpers.compiled import U, inline, kernel, new_state, random_bits, search, uniform
from ..forest import Forest
from ..grammar import Grammar
from ..kinds import kind_of
from ..sparse import AnyGrammar, SparseGrammar

_GROUP = 32  # Rules summed together, so that a short text needs no second table of size N^3.
_KEPT_GROUPS = 1024  # Their running sums are kept, since a text uses the same rules again.
_STEPS_A_CALL = 2_000_000  # Ctrl-C has to wait for a kernel, so each call stays short.


Filler = Callable[..., tuple[int, int]]  # A kernel that adds sentences, with its tables.


def stored(grammar: Grammar, n: int, max_length: int, rng: np.random.Generator) -> Forest:
    return _forest(grammar, grow(stored_filler(grammar, n), n, max_length, new_state(rng)))


def sparse(grammar: SparseGrammar, n: int, max_length: int, rng: np.random.Generator) -> Forest:
    listed = np.vstack([grammar.deep_rules, np.insert(grammar.surface_rules, 1, -1, axis=1)])
    order = np.argsort(listed[:, 0], kind="stable")
    sums = np.append(grammar.deep_probabilities, grammar.surface_probabilities)[order].cumsum()
    starts = np.searchsorted(listed[order, 0], np.arange(grammar.N + 1))
    fill = partial(_fill_listed, listed[order], np.append(0, sums), starts)
    return _forest(grammar, grow(fill, n, max_length, new_state(rng)))


def _forest(grammar: AnyGrammar, arrays: tuple[np.ndarray, ...]) -> Forest:
    words, offsets, nodes, shapes = map(checks.read_only, arrays)
    cut = kind_of(grammar).cut(nodes)
    return Forest(words, offsets, grammar.vocabulary, nodes, shapes, grammar.symbols, cut=cut)


def grow(
    fill: Filler, n_sentences: int, max_length: int, state: np.ndarray
) -> tuple[np.ndarray, ...]:
    """A forest's words, offsets, nodes and shapes."""
    patience = min(max(10**7 // max_length, 20), 10**4)  # Failures allowed for each success.
    offsets = np.zeros(n_sentences + 1, np.int64)
    words, nodes, shapes = np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0, bool)
    done = failures = 0
    while done < n_sentences:
        used = int(offsets[done])
        if len(words) < used + max_length:
            to_come = (n_sentences - done) * (1.2 * used / done if done else 8)
            size = used + 2 * max_length + int(min(to_come, 4 * used + 10**7))
            whole = max(size, used + to_come / 2) if done >= 1000 else size  # Refuse it early.
            checks.fits_in_memory("This text", 18 * whole, "Lower n_sentences or max_length.")
            words = _enlarged(words[:used], size)
            nodes, shapes = (_enlarged(old[: 2 * used], 2 * size) for old in (nodes, shapes))
        done, failed = fill(max_length, state, done, offsets, words, nodes, shapes)
        failures += failed
        if failures > patience * (done + 5):
            raise ValueError(
                f"This grammar almost never finishes a sentence within max_length={max_length}: "
                f"{done} of {done + failures:,} attempts did. Raise p or max_length."
            )
    n_nodes = 2 * offsets[-1] - n_sentences
    words.resize(offsets[-1], refcheck=False)
    nodes.resize(n_nodes, refcheck=False)
    shapes.resize(n_nodes, refcheck=False)
    return words, offsets, nodes, shapes


def stored_filler(grammar: Grammar, n_sentences: int) -> Filler:
    N, T = grammar.N, grammar.T
    rules = grammar.M.reshape(N, -1), grammar.O, grammar.p_by_symbol
    # Alias tables make a draw much cheaper, but cost more to build than a short text saves.
    if 40 * n_sentences > N * (N * N + T):
        table, alias = np.empty((N, N * N + T)), np.empty((N, N * N + T), np.int32)
        _alias_tables(*rules, table, alias)
    else:
        table, alias = _running_sums(*rules), None
    return partial(_fill, table, alias, *rules[:2], np.nan if np.ndim(grammar.p) else grammar.p)


def _enlarged(array: np.ndarray, size: int) -> np.ndarray:
    larger = np.empty(size, array.dtype)
    larger[: len(array)] = array
    return larger


# A symbol's rules are numbered b N + c for a -> b c, and then N^2 + B for a -> B.


def _running_sums(M: np.ndarray, O: np.ndarray, p: np.ndarray) -> np.ndarray:
    """Each symbol's cumulative probability after every group of deep, then surface, rules."""
    deep, surface = (np.add.reduceat(x, np.arange(0, x.shape[1], _GROUP), axis=1) for x in (M, O))
    return np.hstack([(1 - p)[:, None] * deep, p[:, None] * surface]).cumsum(axis=1)


@kernel
def _alias_tables(
    M: np.ndarray, O: np.ndarray, p: np.ndarray, keep: np.ndarray, alias: np.ndarray
) -> None:
    """Walker's tables: column r gives rule r with chance keep[a, r], and otherwise alias[a, r]."""
    n_deep, size = M.shape[1], M.shape[1] + O.shape[1]
    waiting = np.empty(size, np.int64)  # Two stacks: poor rules at the front, and rich at the back.
    for a in range(len(p)):
        mass, n_poor, top, most = keep[a], 0, size, 0
        for r in range(size):
            mass[r] = size * ((1 - p[a]) * M[a, r] if r < n_deep else p[a] * O[a, r - n_deep])
            most = r if mass[r] > mass[most] else most
        for r in range(size):
            alias[a, r] = most  # Whatever rounding leaves over must go to a rule that exists.
            if mass[r] < 1:
                waiting[n_poor], n_poor = r, n_poor + 1
            else:
                waiting[top - 1], top = r, top - 1
        while n_poor and top < size:
            poor, rich = waiting[n_poor - 1], waiting[top]
            alias[a, poor] = rich
            mass[rich] -= 1 - mass[poor]
            if mass[rich] < 1:
                waiting[n_poor - 1], top = rich, top + 1
            else:
                n_poor -= 1


@inline
def _skip_failure(p: float, max_length: int, state: np.ndarray, ahead: np.ndarray) -> int:
    """If the next sentence will be too long, use up its random numbers, and count its nodes.

    With one p, the first of a node's two numbers says whether it branches, whatever its symbol. So
    we need no rule, unless the number is within rounding of 1 - p. A p of NaN skips nothing.
    """
    for i in range(4):
        ahead[i] = state[i]
    depth, n_nodes, n_words = 1, 0, 0
    while n_words + depth <= max_length:
        margin = 1 - p - uniform(ahead)
        random_bits(ahead)
        depth, n_nodes, n_words = depth + 2 * (margin > 0) - 1, n_nodes + 1, n_words + (margin < 0)
        if not (depth and abs(margin) > 1e-9):
            return 0
    for i in range(4):
        state[i] = ahead[i]
    return n_nodes


@kernel
def _fill(
    table: np.ndarray,
    alias: np.ndarray | None,
    M: np.ndarray,
    O: np.ndarray,
    p: float,
    max_length: int,
    state: np.ndarray,
    done: int,
    offsets: np.ndarray,
    words: np.ndarray,
    nodes: np.ndarray,
    shapes: np.ndarray,
) -> tuple[int, int]:
    """Add sentences until all are done, space runs out, or the call has taken long enough."""
    N, pending = len(M), np.empty(max_length + 2, np.int32)
    reciprocal = U(2**48 // N + 1)
    running, kept = np.empty((_KEPT_GROUPS, _GROUP)), np.full(_KEPT_GROUPS, -1)
    n_deep = (N * N + _GROUP - 1) // _GROUP
    steps, failures, ahead = 0, 0, np.empty(4, np.uint64)
    while done + 1 < len(offsets) and offsets[done] + max_length <= len(words):
        word = offsets[done]
        node, limit = 2 * word - done, word + max_length
        a, depth = U(0), 1
        if alias is None:
            skipped = _skip_failure(p, max_length, state, ahead)
            steps, limit = steps + skipped, 0 if skipped else limit
        # Each pending symbol yields a word, so we can give up early.
        while depth and word + depth <= limit:
            if alias is None:
                # A group, and then a rule within the group.
                group = search(table, a, table.shape[1], uniform(state))
                deep, key = group < n_deep, np.int64(a) * table.shape[1] + group
                first, place = _GROUP * (group - (not deep) * n_deep), U(key % _KEPT_GROUPS)
                if kept[place] != key:
                    kept[place] = key
                    total, width = 0.0, min(_GROUP, (N * N if deep else O.shape[1]) - first)
                    for i in range(_GROUP):
                        if i < width:
                            total += M[a, U(first + i)] if deep else O[a, U(first + i)]
                        running[place, i] = total
                rule = first + (not deep) * N * N + search(running, place, _GROUP, uniform(state))
            else:
                u = uniform(state) * table.shape[1]
                column = int(u)
                other = alias[a, U(column)]
                rule = other + (column - other) * (u - column < table[a, U(column)])
            # Whether a node branches is a coin toss, which a processor cannot predict. So we
            # write both outcomes, and let the counters decide which one is kept.
            branches = rule < N * N
            left = (U(rule) * reciprocal) >> U(48)  # rule // N, without a slow division.
            nodes[U(node)], shapes[U(node)], words[U(word)] = a, branches, rule - N * N
            resumed, pending[U(depth)] = pending[U(depth - 1)], U(rule) - left * U(N)
            a = left if branches else U(resumed)
            node, word, depth = node + 1, word + 1 - branches, depth + 2 * branches - 1
            steps += 1
        if depth:
            failures += 1
        else:
            done += 1
            offsets[done] = word
        if steps > (_STEPS_A_CALL // 8 if alias is None else _STEPS_A_CALL):
            break
    return done, failures


@kernel
def _fill_listed(
    rules: np.ndarray,
    sums: np.ndarray,
    starts: np.ndarray,
    max_length: int,
    state: np.ndarray,
    done: int,
    offsets: np.ndarray,
    words: np.ndarray,
    nodes: np.ndarray,
    shapes: np.ndarray,
) -> tuple[int, int]:
    """The same for rules (a, b, c) and (a, -1, B) in order of parent, with their running sums."""
    pending = np.empty(max_length + 2, np.int64)
    steps = failures = 0
    while done + 1 < len(offsets) and offsets[done] + max_length <= len(words):
        word = offsets[done]
        node, limit, depth, pending[0] = 2 * word - done, word + max_length, 1, 0
        while depth and word + depth <= limit:
            a = pending[depth - 1]
            low, high = starts[a], starts[a + 1]
            target = sums[low] + uniform(state) * (sums[high] - sums[low])
            _, b, c = rules[low + np.searchsorted(sums[low + 1 : high], target)]
            nodes[node], shapes[node] = a, b >= 0
            if b >= 0:
                pending[depth - 1], pending[depth], depth = c, b, depth + 1
            else:
                words[word], word, depth = c, word + 1, depth - 1
            node, steps = node + 1, steps + 1
        if depth:
            failures += 1
        else:
            done += 1
            offsets[done] = word
        if steps > _STEPS_A_CALL // 4:
            break
    return done, failures
