"""The words at two places of a hierarchy's sentence, worked out level by level."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .._helpers import checks
from ..layers import Layer, Layers


def pair_at(layers: Layers, positions: Any) -> np.ndarray:
    """The joint law of the two words, with the first as its row."""
    i, j = _checked(positions, layers.length)
    joint = _summed(layers, abs(j - i), [[child] for child in _path(layers, min(i, j))])
    return np.diag(joint) if i == j else joint if i < j else joint.T


def pairs_apart(layers: Layers, distance: int) -> np.ndarray:
    """The sum of `pair_at` over all places (i, i + distance)."""
    if distance >= layers.length:
        return np.zeros((layers.sizes[-1],) * 2)
    return _summed(layers, distance, [range(layers.branching)] * layers.depth)


def _summed(layers: Layers, distance: int, turns: Sequence[Sequence[int]]) -> np.ndarray:
    """The sum over first places whose path takes, at each level d, a child in `turns[d]`.

    If child c has a node k places to its right, their parents are (c + k) // branching apart. So
    each level needs the summed law at two distances at most. At distance 0 it is that of one node.
    """
    s, gaps = layers.branching, [{distance}]
    for d in range(layers.depth - 1, 0, -1):
        gaps.insert(0, {(c + k) // s for c in turns[d] for k in gaps[0] if c + k < s ** (d + 1)})
    widest = max(v * any(wanted) for v, wanted in zip(layers.sizes[1:], gaps))
    what = f"The law of two of a level's {widest:,} symbols"
    checks.fits_in_memory(what, 56 * widest**2, "Use a smaller hierarchy.")
    laws: dict[int, Any] = {0: layers.classes}
    for layer, children, wanted in zip(layers.each, turns, gaps):
        laws = {
            k: sum(
                _below(layer, laws[up], c, (c + k) % s)
                for c in children
                if (up := (c + k) // s) in laws
            )
            for k in wanted
        }
    return np.asarray(laws[distance])


def _below(layer: Layer, law: np.ndarray, first: int, second: int) -> Any:
    """The law of two children, from that of their two parents, or of their one."""
    if law.ndim == 2:
        return _step(layer, first).T @ law @ _step(layer, second)
    if first == second:
        return law @ _step(layer, first)
    a, b, c = layer.rules[:, [0, 1 + first, 1 + second]].T
    return csr_array((law[a] * layer.chances, (b, c)), (layer.v, layer.v)).toarray()


def _checked(positions: Any, length: int) -> list[int]:
    if not np.iterable(positions) or len(pair := list(positions)) != 2:
        raise ValueError(f"positions must be two places, such as (0, 1), not {positions!r}")
    return [checks.count("Each of positions", place, 0, length - 1) for place in pair]


def _path(layers: Layers, place: int) -> list[int]:
    """Which child to take at each level, from the root down to this place."""
    s = layers.branching
    return [place // s**height % s for height in reversed(range(layers.depth))]


def _step(layer: Layer, child: int) -> csr_array:
    """[a, b]: the chance that this child of symbol a is symbol b."""
    a, b = layer.rules[:, [0, 1 + child]].T
    return csr_array((layer.chances, (a, b)), (a[-1] + 1, layer.v))
