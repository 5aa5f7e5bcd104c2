"""Belief propagation on a hierarchy's one tree.

A level's messages are an array [sentence, node, symbol]. They are normalised chances, or their
logarithms if a product of them could underflow. Kernels take `logs=None` for the first, and a
family as a tuple, so that each case and each branching is compiled for itself.
"""

import math

import numpy as np

from ..._helpers.compiled import U, inline, kernel
from ...grammar import log
from ...layers import Layers, Route

Arrays = tuple[np.ndarray, ...]


class Beliefs:
    """`leaves[sentence, place, B]` is the chance of what was heard, if the word was B.

    Later places than those given may hold anything. For each level from the root, `up` has the
    chance of what was heard below a node given its symbol, and `down` the law of its symbol
    `given` what was heard "around" it, or only "before" it. With `given=None` there is no `down`.
    """

    def __init__(self, layers: Layers, leaves: np.ndarray, given: str | None) -> None:
        self.layers = layers
        self._floor = (1e-290 / layers.rarest) ** (1 / layers.branching)
        if not self._propagate(leaves, given, None):
            self._propagate(log(leaves), given, True)

    def as_logs(self, message: np.ndarray) -> np.ndarray:
        return message if self.logs else log(message)

    def as_chances(self, message: np.ndarray) -> np.ndarray:
        return np.exp(message) if self.logs else message

    def posterior(self, level: int) -> np.ndarray:
        """The law of each symbol, given all that was heard. It takes the place of `up`."""
        both = self.up[level]
        (np.add if self.logs else np.multiply)(both, self.down[level], out=both)
        self._normalise(both)
        return self.as_chances(both)

    def _propagate(self, leaves: np.ndarray, given: str | None, logs: bool | None) -> bool:
        """It returns whether no chance was so small that a product might have underflowed."""
        (n, _, v), s = leaves.shape, self.layers.branching
        zero, one = (-np.inf, 0.0) if logs else (0.0, 1.0)
        self.logs, self.up, families = logs, [leaves], list[np.ndarray]()
        self._sound = not ((leaves > 0) & (leaves < self._floor)).any()
        self.log_probability = np.full(n, -math.log(self.layers.n_classes))
        for layer in self.layers.each[::-1]:
            below = self.up[0]
            if missing := -below.shape[1] % s:
                below = np.hstack([below, np.full((n, missing, v), one)])
            families.insert(0, below.reshape(-1, s * v))
            above = np.full((len(families[0]), len(layer.starts) - 1), zero)
            self._send(layer.routes[0], [above, *[families[0]] * s], above)
            self.up.insert(0, above.reshape(n, -1, above.shape[1]))
            self.log_probability += self.as_logs(self._normalise(self.up[0])).sum(axis=1)
        self.down = [np.full_like(self.up[0], one)]
        for layer, children, below in zip(self.layers.each * bool(given), families, self.up[1:]):
            above, sent = self.down[-1].reshape(len(children), -1), np.full_like(children, zero)
            later = children if given == "around" else np.full_like(children, one)
            for j in range(1, s + 1):
                self._send(layer.routes[j], [above, *[children] * j, *[later] * (s - j)], sent)
            self.down.append(np.ascontiguousarray(sent.reshape(n, -1, v)[:, : below.shape[1]]))
            self._normalise(self.down[-1])
        return self._sound

    def _send(self, route: Route, family: list[np.ndarray], out: np.ndarray) -> None:
        weights = np.log(route.chances) if self.logs else route.chances
        messages = family[route.lead], tuple(family[k] for k in route.others)
        first, stop = np.searchsorted(route.starts, [1, len(weights)])  # The lead's own columns.
        rules = route.starts, route.targets, route.columns, weights
        _send(first - 1, stop, *rules, *messages, out, self.logs)

    def _normalise(self, message: np.ndarray) -> np.ndarray:
        """In place. It returns each node's sum."""
        rows = message.reshape(-1, message.shape[2])
        sums = np.empty(len(rows)) if self.logs else rows @ np.ones(rows.shape[1])
        self._sound &= not _normalise(rows, sums, self._floor, self.logs)
        return sums.reshape(message.shape[:2])


@inline
def _times(x: float, y: float, logs: bool | None) -> float:
    return x * y if logs is None else x + y


@inline
def _plus(x: float, y: float, logs: bool | None) -> float:
    if logs is None:
        return x + y
    high, low = max(x, y), min(x, y)
    return high if not high - low < 40 else high + math.log1p(math.exp(low - high))


@kernel
def _normalise(rows: np.ndarray, sums: np.ndarray, floor: float, logs: bool | None) -> int:
    """`sums` comes filled, unless `logs`. It returns how many chances end in (0, `floor`)."""
    n_small = 0
    for node in range(len(rows)):
        if logs is None:
            factor = 1 / sums[node] if sums[node] > 0 else 0.0
            for a in range(rows.shape[1]):
                rows[node, a] = value = rows[node, a] * factor
                n_small += (value > 0) & (value < floor)
        else:
            sums[node] = -np.inf
            for a in range(rows.shape[1]):
                sums[node] = _plus(sums[node], rows[node, a], logs)
            for a in range(rows.shape[1]):
                rows[node, a] -= max(sums[node], -1e300)
    return n_small


@kernel
def _send(
    first: int,
    stop: int,
    starts: np.ndarray,
    targets: np.ndarray,
    columns: Arrays,
    weights: np.ndarray,
    lead: np.ndarray,
    others: Arrays,
    out: np.ndarray,
    logs: bool | None,
) -> None:
    """Add the message to one member of each family, from the rest. See `Route`."""
    for node in range(len(out)):
        for b in range(first, stop):
            value = lead[node, U(b)]
            if value > (0.0 if logs is None else -np.inf):
                for r in range(U(starts[U(b)]), U(starts[U(b + 1)])):
                    term = _times(value, weights[r], logs)
                    for k in range(len(columns)):
                        term = _times(term, others[k][node, columns[k][r]], logs)
                    out[node, targets[r]] = _plus(out[node, targets[r]], term, logs)
