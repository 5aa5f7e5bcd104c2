"""The words at two given places of a hierarchy's sentence."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .._helpers import checks
from ..layers import Layer, Layers


def pair_at(layers: Layers, positions: Any) -> np.ndarray:
    """The joint law of the two words, with the first as its row.

    The paths from the root to the two places part at one node. Below it, each is a Markov chain.
    """
    i, j = (_path(layers, place) for place in _checked(positions, layers.length))
    law, d = layers.classes, 0
    while d < layers.depth and i[d] == j[d]:
        law, d = law @ _step(layers.each[d], i[d]), d + 1
    if d == layers.depth:
        return np.diag(law)
    widest = max(layers.sizes[d + 1 :])
    what = f"The law of two of a level's {widest:,} symbols"
    checks.fits_in_memory(what, 48 * widest**2, "Use a smaller hierarchy.")
    fork = layers.each[d]
    a, b, c = fork.rules[:, [0, 1 + i[d], 1 + j[d]]].T
    joint = csr_array((law[a] * fork.chances, (b, c)), (fork.v, fork.v)).toarray()
    for below in range(d + 1, layers.depth):
        layer = layers.each[below]
        joint = _step(layer, i[below]).T @ joint @ _step(layer, j[below])
    return np.asarray(joint)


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
