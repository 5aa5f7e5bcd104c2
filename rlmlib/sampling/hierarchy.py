"""Draw the trees of a hierarchy level by level."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .._helpers import checks
from .._helpers.checks import Seed
from .._helpers.compiled import U, kernel, new_state, uniform
from ..hierarchy import Hierarchy
from ..hierarchy_checks import checked_top
from ..sparse import require_layers


def sample_levels(
    hierarchy: Hierarchy,
    n_sentences: int,
    rng: Seed = None,
    *,
    given: Sequence[ArrayLike] | None = None,
) -> list[np.ndarray]:
    """Draw trees of a hierarchy, as an array (sentences, `branching**d`) for each level d.

    The first array holds the classes, and the last the words, which `from_tokens` makes into a
    corpus. Each level's symbols are numbered from 0, as in `Hierarchy.rules`. The draws are not
    those of `sample`.

    Parameters
    ----------
    given
        The top of each tree, laid out as the result is. It is kept, and the rest is drawn: where
        it has -1, and below its last level. A level may have one row for all the sentences, so
        `given=[2]` draws from class 2. A node can be given only if its parent and its sisters
        are, and they follow a rule. To keep words without what is above them, use `posterior`.

    Examples
    --------
    >>> tree = rlm.random_hierarchy(v=4, m=2, depth=2, rng=1)
    >>> levels = rlm.sample_levels(tree, 1, rng=2)
    >>> levels
    [array([[3]]), array([[1, 1]]), array([[0, 3, 0, 3]])]
    >>> levels[2][:, 2:] = -1  # Draw the words of the second phrase again.
    >>> rlm.sample_levels(tree, 1, rng=3, given=levels)
    [array([[3]]), array([[1, 1]]), array([[0, 3, 0, 1]])]
    """
    layers, rng = require_layers(hierarchy, "sample_levels"), checks.generator(rng)
    n = checks.count("n_sentences", n_sentences, low=0)
    checks.fits_in_memory(f"n_sentences={n}", 16 * n * layers.length, "Draw fewer at a time.")
    top = [] if given is None else checked_top(given, layers, n)
    law = layers.classes if np.ptp(layers.classes) else None
    levels, state = [rng.choice(layers.n_classes, (n, 1), p=law)], new_state(rng)
    _keep(top, levels)
    for layer in layers.each:
        parents = levels[-1].ravel()
        children = np.empty((len(parents), layers.branching), np.int64)
        for first in range(0, len(parents), 2**20):  # Ctrl-C has to wait for a kernel.
            part = slice(first, first + 2**20)
            _expand(layer.rules, layer.starts, layer.sums, parents[part], state, children[part])
        levels.append(children.reshape(n, layers.branching ** len(levels)))
        _keep(top, levels)
    return levels


def _keep(top: list[np.ndarray], levels: list[np.ndarray]) -> None:
    """Put what is given of the newest level in place of what was drawn."""
    if (d := len(levels) - 1) < len(top):
        np.copyto(levels[d], top[d], where=top[d] >= 0)


@kernel
def _expand(
    rules: np.ndarray,
    starts: np.ndarray,
    sums: np.ndarray,
    parents: np.ndarray,
    state: np.ndarray,
    children: np.ndarray,
) -> None:
    for node in range(len(parents)):
        low, high, u = starts[U(parents[node])], starts[U(parents[node] + 1)], uniform(state)
        target = sums[U(low)] + u * (sums[U(high)] - sums[U(low)])
        rule = low + int(u * (high - low))  # It is right if the rules are equally likely.
        if not sums[U(rule)] <= target < sums[U(rule + 1)]:
            while high - low > 1:
                middle = (low + high) >> 1
                low, high = (middle, high) if sums[U(middle)] <= target else (low, middle)
            rule = low
        for j in range(children.shape[1]):
            children[node, j] = rules[U(rule), j + 1]
