"""Grammars too large to store: any rule's weight is worked out from a key when it is needed.

A row of K log-weights is ranked from largest to smallest, and slot s holds rank s + 1. Block j
holds ranks 2^j to 2^(j+1) - 1. Only the first weight of each block is set up; the others come from
a hash, and a keyed permutation maps slots to rules. Notebook 5e_lazy_grammars has the method.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import llvmlite.binding
import numba
import numpy as np
from numba.extending import get_cython_function_address
from scipy.special import ndtri

from ._helpers import checks
from ._helpers.compiled import U, inline, kernel, mix, random_bits, to_uniform, uniform
from .grammar import Grammar, adopt_log_weights, check_storable, log_weight_spread as spread
from .names import NumberedNames

# SciPy's normal quantile, linked by name rather than by address so that kernels can be cached.
llvmlite.binding.add_symbol(
    "rlmlib_ndtri", get_cython_function_address("scipy.special.cython_special", "ndtri")
)
_ndtri: Any = numba.types.ExternalFunction("rlmlib_ndtri", numba.float64(numba.float64, numba.intc))
if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]

    def _ndtri(x: float, _: int) -> float:  # type: ignore[no-redef]  # noqa: F811
        return float(ndtri(x))


_EDGES, _SLOTS, _PERMUTATION = range(3)  # The independent streams of a row.
_REMEMBERED_ROWS = 1024
_REMEMBERED_SLOTS = 63  # The heaviest slots of such a row keep their rules, once permuted.
_WORDS_A_CALL = 5000  # Ctrl-C has to wait for a kernel, so each call stays short.
_EXACT_BLOCKS = 10  # Row statistics enumerate these, and integrate over the rest.
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(24)


class RowStatistics(NamedTuple):
    """The entropy of a row in nats, and Y, the sum of its squared probabilities.

    The errors are standard deviations: they come from the light rules that are not enumerated.
    """

    entropy: float
    Y: float
    entropy_error: float
    Y_error: float


@dataclass(frozen=True)
class LazyGrammar:
    """A random grammar too large to store, whose memory does not grow with N or T.

    Make one with `Ensemble.draw_lazy`. Each weight is worked out when it is needed. `sample` takes
    it, but exact values, parsing and learning need `to_stored()`.

    Attributes
    ----------
    N
        The number of hidden symbols.
    T
        The number of words.
    eps_d
        The deep temperature, as in `Ensemble`.
    eps_s
        The surface temperature.
    p
        The chance that a symbol yields a word rather than two symbols.
    key
        A whole number below 2^63, which fixes every weight.

    Examples
    --------
    >>> grammar = rlm.Ensemble(N=10**6, T=10**6, eps_d=0.01, eps_s=0.01).draw_lazy(rng=1)
    >>> len(rlm.sample(grammar, 3, rng=2))
    3
    """

    N: int
    T: int
    eps_d: float
    eps_s: float
    p: float
    key: int

    def __post_init__(self) -> None:
        checks.settle_model(self)
        self.__dict__.update(key=checks.count("key", self.key, 0, 2**63 - 1))

    @property
    def vocabulary(self) -> NumberedNames:
        """The names w0, w1, ..., each made on demand."""
        return NumberedNames("w", self.T)

    @property
    def symbols(self) -> NumberedNames:
        """The names S0, S1, ..., each made on demand."""
        return NumberedNames("S", self.N)

    def __getattr__(self, name: str) -> Any:
        stored = name in ["M", "O", "log_M", "log_O"]
        hint = ": only a stored grammar has one. Use to_stored() if it is small" if stored else ""
        raise AttributeError(f"A lazy grammar has no {name}{hint}")

    def to_stored(self) -> Grammar:
        """The identical grammar, with every weight written out."""
        N, T = self.N, self.T
        check_storable(N, T, "Keep it lazy.")
        log_M, log_O = np.empty((N, N * N)), np.empty((N, T))
        for a in range(N):
            for surface, logs in enumerate([log_M, log_O]):
                key, K, sigma = self._row(a, bool(surface))
                logs[a, _rules_of_slots(key, K)] = sigma * _top_normals(key, K, K) - math.log(K)
        return adopt_log_weights(log_M.reshape(N, N, N), log_O, self.p)

    def row_statistics(self, symbol: int, *, surface: bool = False) -> RowStatistics:
        """How uneven one symbol's deep rules are, or with `surface` its rules for words.

        `symbol` is its number. The result has the fields `entropy`, in nats, and `Y`, the sum of
        the squared probabilities. Their standard deviations are `entropy_error` and `Y_error`.

        The heaviest 1,023 rules are enumerated. Each later block counts with its mean, given its
        two ends, and its variance gives the errors.
        """
        key, K, sigma = self._row(checks.count("symbol", symbol, 0, self.N - 1), surface)
        return RowStatistics(*_row_statistics(key, K, sigma))

    def _row(self, a: int, surface: bool) -> tuple[np.uint64, int, float]:
        K, eps = (self.T, self.eps_s) if surface else (self.N**2, self.eps_d)
        return U(_row_key(self.key, 2 * a + surface)), K, spread(eps)


def label_trees(
    grammar: LazyGrammar,
    offsets: np.ndarray,
    shapes: np.ndarray,
    state: np.ndarray,
    nodes: np.ndarray,
    words: np.ndarray,
) -> None:
    """Fill `nodes` and `words` of trees whose shapes are given."""
    remembered = np.full((_REMEMBERED_ROWS, _REMEMBERED_SLOTS + 1), -1)  # Rules, then whose row.
    blocks = np.empty((_REMEMBERED_ROWS, 3, max(grammar.N**2, grammar.T).bit_length() + 1))
    law = grammar.key, grammar.N, grammar.T, spread(grammar.eps_d), spread(grammar.eps_s)
    pending = np.zeros(np.diff(offsets).max(initial=0) + 2, np.int64)
    word = depth = 0
    for start in range(0, len(nodes), 2 * _WORDS_A_CALL):
        part = slice(start, start + 2 * _WORDS_A_CALL)
        word, depth = _label(
            *law, remembered, blocks, state, pending, depth, shapes[part], nodes[part], words, word
        )


@kernel
def _row_key(key: int, row: int) -> Any:
    return mix(mix(key, 0), row)


@inline
def _normal_above(tail: float) -> float:
    """The value that a standard normal exceeds with this probability."""
    return -_ndtri(min(tail, 1 - 2.0**-53), 0)


@kernel
def _gamma(shape: int, key: Any) -> float:
    """A sum of `shape` unit exponentials, by the method of Marsaglia and Tsang."""
    d = shape - 1 / 3
    attempt = 0
    while True:
        z = _normal_above(to_uniform(mix(key, attempt)))
        u = to_uniform(mix(key, attempt + 1))
        t = z / math.sqrt(9 * d)
        # The second test is written in t so that it keeps its digits at a shape of 10^18.
        if t > -1 and (
            u < 1 - 0.0331 * z**4
            or math.log(u) < z * z / 2 + d * (3 * math.log1p(t) - t * (3 + t * (3 + t)))
        ):
            return d * (1 + t) ** 3
        attempt += 2


@inline
def _block_size(block: int, K: int) -> int:
    return min(1 << block, K + 1 - (1 << block))


@kernel
def _write_block_ends(key: Any, K: int, tails: np.ndarray) -> int:
    """Write the normal tail probabilities at ranks 1, 2, 4, ... and K + 1. Count the blocks."""
    stream = mix(key, _EDGES)
    tails[0] = _gamma(1, mix(stream, 0))
    n = 0
    while 1 << n <= K:
        tails[n + 1] = tails[n] + _gamma(_block_size(n, K), mix(stream, n + 1))
        n += 1
    for block in range(n + 1):
        tails[block] /= tails[n]
    return n


@inline
def _slot_normal(key: Any, slot: int, block: int, low: float, high: float) -> float:
    """The standard normal in one slot, given the tail probabilities at its block's two ends."""
    if slot + 1 == 1 << block:
        return _normal_above(low)
    return _normal_above(low + (high - low) * to_uniform(mix(mix(key, _SLOTS), slot)))


@kernel
def _top_normals(key: Any, K: int, n_slots: int) -> np.ndarray:
    tails, normals = np.empty(64), np.empty(n_slots)
    _write_block_ends(key, K, tails)
    block = 0
    for slot in range(n_slots):
        block += slot + 1 == 2 << block
        normals[slot] = _slot_normal(key, slot, block, tails[block], tails[block + 1])
    return normals


@kernel
def _stand_ins(key: Any, K: int, z: np.ndarray, counts: np.ndarray) -> int:
    """Write a few normals between the ends of each later block, each with its share of the rules.

    Count them.
    """
    tails, n = np.empty(64), 0
    for block in range(_EXACT_BLOCKS, _write_block_ends(key, K, tails)):
        high, low = max(_normal_above(tails[block]), -8), max(_normal_above(tails[block + 1]), -8)
        total = 0.0
        for i in range(len(_NODES)):
            z[n + i] = low + (high - low) * (_NODES[i] + 1) / 2
            counts[n + i] = _NODE_WEIGHTS[i] * math.exp(-(z[n + i] ** 2) / 2)
            total += counts[n + i]
        for _ in range(len(_NODES)):
            counts[n] *= _block_size(block, K) / total
            n += 1
    return n


@kernel
def _scatter(influences: np.ndarray, counts: np.ndarray, n: int) -> float:
    """The standard deviation of a sum over the stand-ins, if each block's rules were redrawn."""
    variance = 0.0
    for first in range(0, n, len(_NODES)):
        size = total = 0.0
        for i in range(first, first + len(_NODES)):
            size, total = size + counts[i], total + counts[i] * influences[i]
        for i in range(first, first + len(_NODES)):
            variance += counts[i] * (influences[i] - total / size) ** 2
    return math.sqrt(variance)


@kernel
def _row_statistics(key: Any, K: int, sigma: float) -> tuple[float, float, float, float]:
    top, room = _top_normals(key, K, min(K, 2**_EXACT_BLOCKS - 1)), 64 * len(_NODES)
    z, counts = np.empty(room), np.empty(room)
    n = _stand_ins(key, K, z, counts)
    total = logs = squares = 0.0
    for i in range(n + len(top)):
        count, normal = (counts[i], z[i]) if i < n else (1.0, top[i - n])
        log = sigma * (normal - top[0])
        weight = math.exp(log)
        total += count * weight
        logs += count * weight * log
        squares += count * weight**2
    entropy, Y = math.log(total) - logs / total, squares / total**2
    on_entropy, on_Y = np.empty(n), np.empty(n)
    for i in range(n):
        log = sigma * (z[i] - top[0]) - math.log(total)
        chance = math.exp(log)
        on_entropy[i], on_Y[i] = chance * (log + entropy - 1), chance * (chance - 2 * Y)
    return entropy, Y, _scatter(on_entropy, counts, n), _scatter(on_Y, counts, n)


@kernel
def _rule_of_slot(key: Any, K: int, slot: int) -> int:
    """A permutation of range(K), chosen by the key."""
    stream = mix(key, _PERMUTATION)
    if K <= 64:
        # Feistel networks mix slowly on small sets: follow the slot through a Fisher-Yates shuffle.
        for i in range(max(slot, 1), K):
            j = int(to_uniform(mix(stream, i)) * (i + 1))
            slot = j if slot == i else i if slot == j else slot
        return slot
    side = int(math.sqrt(K) + 0.5)
    side += side * side < K
    left, right = divmod(slot, side)
    while True:  # Twelve rounds on a square that covers range(K), again if we land outside it.
        for turn in range(12):
            left += int(to_uniform(mix(stream, 12 * right + turn)) * side)
            left, right = right, left - side * (left >= side)
        if left * side + right < K:
            return left * side + right


@kernel
def _rules_of_slots(key: Any, K: int) -> np.ndarray:
    return np.array([_rule_of_slot(key, K, slot) for slot in range(K)])


@kernel
def _set_up_row(key: Any, K: int, sigma: float, row: np.ndarray) -> None:
    """For each block: its first tail probability and normal, and the summed proposal weight."""
    n = _write_block_ends(key, K, row[0])
    total = 0.0
    for block in range(n):
        row[1, block] = _normal_above(row[0, block])
        total += _block_size(block, K) * math.exp(sigma * (row[1, block] - row[1, 0]))
        row[2, block] = total
    for block in range(n):
        row[2, block] /= total


@inline
def _draw_slot(key: Any, K: int, sigma: float, row: np.ndarray, state: np.ndarray) -> int:
    """Propose as if each slot weighed as much as the first of its block, then accept or retry."""
    while True:
        u, block = uniform(state), 0
        while row[2, block] < u:
            block += 1
        size, place = _block_size(block, K), 0
        if size > 1:
            bits = random_bits(state)
            while bits - bits % U(size) > U(0) - U(size):  # The last, partial run of remainders.
                bits = random_bits(state)
            place = np.int64(bits % U(size))  # type: ignore[assignment]
        slot = (1 << block) - 1 + place
        if place == 0:
            return slot
        z = _slot_normal(key, slot, block, row[0, block], row[0, block + 1])
        if uniform(state) < math.exp(sigma * (z - row[1, block])):
            return slot


@kernel
def _label(
    grammar_key: int,
    N: int,
    T: int,
    sigma_d: float,
    sigma_s: float,
    remembered: np.ndarray,
    blocks: np.ndarray,
    state: np.ndarray,
    pending: np.ndarray,
    depth: int,
    shapes: np.ndarray,
    nodes: np.ndarray,
    words: np.ndarray,
    word: int,
) -> tuple[int, int]:
    """Label a run of nodes. `pending[depth]` is the next symbol; and `pending[0]` the start."""
    for i in range(len(shapes)):
        nodes[i] = a = pending[depth]
        depth = max(depth - 1, 0)
        row, K, sigma = (2 * a, N * N, sigma_d) if shapes[i] else (2 * a + 1, T, sigma_s)
        key, place = _row_key(grammar_key, row), row % _REMEMBERED_ROWS
        if remembered[place, -1] != row:
            _set_up_row(key, K, sigma, blocks[place])
            remembered[place, :-1], remembered[place, -1] = -1, row
        slot = _draw_slot(key, K, sigma, blocks[place], state)
        rule = remembered[place, slot] if slot < _REMEMBERED_SLOTS else -1
        if rule < 0:
            rule = _rule_of_slot(key, K, slot)
            if slot < _REMEMBERED_SLOTS:
                remembered[place, slot] = rule
        if shapes[i]:
            pending[depth + 2], pending[depth + 1] = divmod(rule, N)
            depth += 2
        else:
            words[word] = rule
            word += 1
    return word, depth
