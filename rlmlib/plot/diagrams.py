"""Pictures with words in them: trees, graphs and the spans of a sentence."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath
from matplotlib.ticker import MaxNLocator

from ..parsing.posterior import Posterior, words_heard

_SIZE = 9  # Of the names in a tree or graph, in points.


def tree(derivation: Any, *, ax: Axes | None = None) -> Axes:
    """Draw a `Tree`, with its words along the bottom.

    It draws on `ax`, or in a new figure, and returns the axes. The type shrinks if they are too
    small.

    Examples
    --------
    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> ax = rlm.plot.tree(rlm.best_parse(toy, ["teddy", "sleeps"]))
    """
    tags = [tag for tag, branches in zip(derivation.labels, derivation.branches) if not branches]
    least = max(map(_width, set(derivation.labels))) / 2  # A phrase has two words' room or more.
    widths = np.array([max(least, *map(_width, pair)) for pair in zip(derivation.words, tags)])
    centres, span = widths.cumsum() - widths / 2, widths.sum()
    ax = ax or plt.subplots(figsize=(min(1.5 + span / 50, 18), 3))[1]
    word, lines = len(derivation.words), []
    finished: list[tuple[float, float]] = []
    points: list[tuple[float, float, str, str]] = []
    # In reverse preorder, both subtrees are placed before their parent.
    for label, branches in zip(derivation.labels[::-1], derivation.branches[::-1]):
        below: list[tuple[float, float]]
        if branches:
            below = [finished.pop(), finished.pop()]
        else:
            word -= 1
            below = [(centres[word], 0)]
            points.append((centres[word], 0.0, derivation.words[word], "C1"))
        x, y = float(np.mean([x for x, _ in below])), max(y for _, y in below) + 1
        lines += [[(x, y), child] for child in below]
        points.append((x, y, label, "C0"))
        finished.append((x, y))
    ax.plot(*np.transpose(lines, (2, 1, 0)), color="gray", linewidth=0.8)
    height, room = finished[0][1] + 0.8, np.array(ax.bbox.size) * 72 / ax.figure.dpi
    size = min(_SIZE, _SIZE * room[0] / span, room[1] / height / 1.1)
    for x, y, text, colour in points:
        _draw_name(ax, x, y, text, colour, size)
    ax.set(xlim=(0, span), ylim=(-0.4, height - 0.4))
    ax.set_axis_off()
    return ax


def graph(
    network: nx.Graph,
    *,
    positions: Mapping[Any, Any] | None = None,
    n_labels: int = 30,
    ax: Axes | None = None,
) -> Axes:
    """Draw a graph, as from `to_networkx`, naming the `n_labels` nodes that have most links.

    `positions` gives each node's (x, y), which by default come from a spring layout. It draws on
    `ax`, or in a new figure, and returns the axes.
    """
    ax = ax or plt.subplots()[1]
    positions = positions or nx.spring_layout(network, seed=0, k=0.9, iterations=200)
    named = sorted(network, key=network.degree, reverse=True)[:n_labels]
    nx.draw_networkx_edges(network, positions, ax=ax, edge_color="gray", width=0.6, node_size=700)
    nx.draw_networkx_nodes(network, positions, ax=ax, node_size=6, node_color="C1")
    for node in named:
        _draw_name(ax, positions[node][0], positions[node][1], node, "C1")
    ax.margins(0.1)
    ax.set_axis_off()
    return ax


def spans(heard: Posterior, i: int, ax: Axes | None = None) -> Axes:
    """Draw the spans of a sentence, each shaded by the chance that it is a phrase.

    A span is a run of two or more neighbouring words, and it is a phrase if one hidden symbol grew
    into exactly those words. The span `words[start:end]` is a diamond above its middle, at
    x = (start + end - 1) / 2 and y = end - start. A hidden word is shown as [?].

    Parameters
    ----------
    heard
        The result of `posterior`.
    i
        The number of the sentence, from 0.
    ax
        The axes to draw on, which are returned. By default they are those of a new figure.

    Examples
    --------
    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> ax = rlm.plot.spans(rlm.posterior(toy, rlm.sample(toy, 1, length=8, rng=1)), 0)
    """
    if not isinstance(heard, Posterior):
        raise ValueError(f"heard must be the result of posterior, not {type(heard).__name__}")
    chances, words = heard.spans(i).sum(axis=2), words_heard(heard, i)
    n, ax = len(words), ax or plt.subplots()[1]
    start, end = np.indices((n + 1, n + 2)) - 0.5  # The corners of each span's cell.
    shades = np.ma.array(chances, mask=np.tri(n, n + 1, 1, bool))
    look: dict[str, Any] = {"cmap": "Blues", "vmin": 0, "vmax": 1, "edgecolors": "0.8"}
    cells = ax.pcolor((start + end - 1) / 2, end - start, shades, **look)
    ax.figure.colorbar(cells, ax=ax, label="chance that the span is a phrase")
    room = ax.bbox.width * 72 / ax.figure.dpi / n
    turn = 90 if max(map(_width, words)) > room else 0
    ax.set_xticks(range(n), words, size=min(_SIZE, room / 1.2), rotation=turn, parse_math=False)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlim=(-0.5, n - 0.5), ylim=(1, n + 1), ylabel="words in the span")
    return ax


def _width(text: Any) -> float:
    """The points that a name needs, with a gap to the next."""
    font = FontProperties(size=_SIZE)
    return float(TextToPath().get_text_width_height_descent(str(text), font, False)[0] + _SIZE)


def _draw_name(ax: Axes, x: float, y: float, text: Any, colour: str, size: float = _SIZE) -> None:
    box = {"facecolor": "white", "edgecolor": "none", "pad": size / _SIZE}
    look: dict[str, Any] = {"color": colour, "size": size, "bbox": box}
    ax.text(x, y, str(text), ha="center", va="center", parse_math=False, **look)
