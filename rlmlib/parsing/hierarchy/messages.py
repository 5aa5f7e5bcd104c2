"""The messages of one level of a hierarchy, and the kernels that pass them on.

Kernels take `logs=None` for chances, `best=None` for sums, and a family as a tuple, so that each
case and each branching is compiled for itself.
"""

import math
from typing import NamedTuple

import numpy as np

from ..._helpers.compiled import U, inline, kernel, log_add
from ...grammar import log
from ...layers import Layer, Route

Arrays = tuple[np.ndarray, ...]


class Messages(NamedTuple):
    """An array [sentence, node, symbol] of chances, or of their logarithms if `in_logs`."""

    values: np.ndarray
    in_logs: bool

    def written(self, in_logs: bool) -> np.ndarray:
        if in_logs == self.in_logs:
            return self.values
        return log(self.values) if in_logs else np.exp(self.values)


def filled(shape: tuple[int, ...], chance: float, in_logs: bool) -> np.ndarray:
    return np.full(shape, log(chance) if in_logs else chance)


def normalised(values: np.ndarray, in_logs: bool, floor: float) -> tuple[Messages, np.ndarray]:
    """Messages that sum to 1, and the logarithms of the sums. It overwrites `values`.

    They are in logarithms only if a chance lies between 0 and `floor`.
    """
    rows = values.reshape(-1, values.shape[2])
    sums = np.empty(len(rows)) if in_logs else rows @ np.ones(rows.shape[1])
    small = bool(_normalise(rows, sums, float(log(floor)) if in_logs else floor, in_logs or None))
    sums = Messages(sums.reshape(values.shape[:2]), in_logs).written(True)
    return Messages(Messages(values, in_logs).written(small), small), sums


def send(
    route: Route, family: list[np.ndarray], out: np.ndarray, in_logs: bool, best: bool = False
) -> None:
    """Add to `out` the message to one member of each family. With `best`, keep the largest term."""
    weights = np.log(route.chances) if in_logs else route.chances
    messages = family[route.lead], tuple(family[k] for k in route.others)
    first, stop = np.searchsorted(route.starts, [1, len(weights)])  # The lead's own columns.
    rules = route.starts, route.targets, route.columns, weights
    _send(first - 1, stop, *rules, *messages, out, in_logs or None, best or None)


def shared_out(layer: Layer, parents: np.ndarray, below: Messages) -> tuple[np.ndarray, np.ndarray]:
    """From the posterior [node, a] of some nodes: the uses of each rule, and their children's."""
    values = below.values.reshape(len(parents), -1, layer.v)
    weights = np.log(layer.chances) if below.in_logs else layer.chances
    uses, children = np.zeros(len(weights)), np.zeros(values.shape)
    rules = layer.rules, weights, layer.starts
    _share(*rules, values, parents, uses, children, below.in_logs or None)
    return uses, children.reshape(-1, layer.v)


def chosen(layer: Layer, parents: np.ndarray, below: Messages, luck: np.ndarray) -> np.ndarray:
    """A rule for each of these symbols, from one uniform number each. Infinity takes the best."""
    logs = below.written(True).reshape(len(parents), -1, layer.v)
    rules = layer.rules, np.log(layer.chances), layer.starts
    return np.asarray(_choose(*rules, logs, parents, luck))


@inline
def _times(x: float, y: float, logs: bool | None) -> float:
    return x * y if logs is None else x + y


@inline
def _plus(x: float, y: float, logs: bool | None) -> float:
    return x + y if logs is None else log_add(x, y)


@kernel
def _normalise(rows: np.ndarray, sums: np.ndarray, floor: float, logs: bool | None) -> int:
    """`sums` comes filled, unless `logs`. It returns how many chances above 0 end below `floor`."""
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
                rows[node, a] = value = rows[node, a] - max(sums[node], -1e300)
                n_small += (value > -np.inf) & (value < floor)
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
    best: bool | None,
) -> None:
    for node in range(len(out)):
        for b in range(first, stop):
            value = lead[node, U(b)]
            if value > (0.0 if logs is None else -np.inf):
                for r in range(U(starts[U(b)]), U(starts[U(b + 1)])):
                    term = _times(value, weights[r], logs)
                    for k in range(len(columns)):
                        term = _times(term, others[k][node, columns[k][r]], logs)
                    old = out[node, targets[r]]
                    out[node, targets[r]] = (
                        _plus(old, term, logs) if best is None else max(old, term)
                    )


@kernel
def _share(
    rules: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    below: np.ndarray,
    parents: np.ndarray,
    uses: np.ndarray,
    children: np.ndarray,
    logs: bool | None,
) -> None:
    """A rule's share of its parent follows its chance times its children's messages."""
    terms = np.empty(len(weights))
    for node in range(len(parents)):
        for a in range(parents.shape[1]):
            if parents[node, a] > 0:
                total = 0.0 if logs is None else -np.inf
                for r in range(U(starts[a]), U(starts[a + 1])):
                    term = weights[r]
                    for j in range(below.shape[1]):
                        term = _times(term, below[node, j, U(rules[r, j + 1])], logs)
                    terms[r], total = term, _plus(total, term, logs)
                for r in range(U(starts[a]), U(starts[a + 1])):
                    share = terms[r] / total if logs is None else math.exp(terms[r] - total)
                    uses[r] += parents[node, a] * share
                    for j in range(below.shape[1]):
                        children[node, j, U(rules[r, j + 1])] += parents[node, a] * share


@kernel
def _choose(
    rules: np.ndarray,
    logs: np.ndarray,
    starts: np.ndarray,
    below: np.ndarray,
    parents: np.ndarray,
    luck: np.ndarray,
) -> np.ndarray:
    """A rule is drawn in proportion to its chance times its children's messages."""
    found = np.empty_like(parents)
    for node, a in enumerate(parents):
        scores = logs[starts[a] : starts[a + 1]].copy()
        for r in range(len(scores)):
            for j in range(below.shape[1]):
                scores[r] += below[node, j, rules[starts[a] + r, j + 1]]
        if luck[node] == np.inf:
            found[node] = starts[a] + scores.argmax()
        else:
            sums = np.exp(scores - scores.max()).cumsum()
            found[node] = starts[a] + np.searchsorted(sums, (1 - luck[node]) * sums[-1])
    return found
