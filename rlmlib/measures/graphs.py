"""Graphs of words (Section IV).

A graph is simple, has no self-loops, and its nodes are the words with at least one link.
With `links="adjacent"` a link runs from each word to the next, never across a sentence or a break.
With `links="dependency"` it runs from a dependent to its head.
"""

from typing import TYPE_CHECKING

import numpy as np

from .._helpers.compiled import kernel
from ..corpus import Corpus, require_corpus

if TYPE_CHECKING:
    import networkx as nx


def clustering(corpus: Corpus, directed: bool = False, *, links: str = "adjacent") -> float:
    """How often two neighbours of a word in the word graph are linked to each other.

    It is the mean local clustering coefficient, from 0 to 1, as `networkx.average_clustering` gives
    it, and is 0 with no links. The graph, with `directed` and `links`, is that of `to_networkx`.

    Examples
    --------
    >>> rlm.clustering(rlm.Corpus.from_sentences([["a", "b", "c", "a"], ["d", "e"]]))
    0.6
    """
    tails, heads, words = _links(corpus, links)
    return _clustering(*_simple_graph(tails, heads, len(words)), bool(directed))


def degrees(
    corpus: Corpus, direction: str = "undirected", *, links: str = "adjacent"
) -> np.ndarray:
    """The number of links of each node in the word graph, in the order of the vocabulary.

    A word with no link is no node, and is left out. `direction` is "undirected", "in" or "out". The
    graph, with `links`, is that of `to_networkx`.

    Examples
    --------
    >>> rlm.degrees(rlm.Corpus.from_sentences([["a", "b", "c"], ["d"]]))
    array([1, 2, 1])
    """
    if direction not in ["undirected", "in", "out"]:
        raise ValueError(f'direction must be "undirected", "in" or "out", not {direction!r}')
    tails, heads, words = _links(corpus, links)
    starts, others, ways = _simple_graph(tails, heads, len(words))
    owners = np.repeat(np.arange(len(words)), np.diff(starts))

    def count(at_owner: int, at_other: int) -> np.ndarray:
        ends = np.concatenate([owners[ways & at_owner > 0], others[ways & at_other > 0]])
        return np.bincount(ends, minlength=len(words))

    total = count(_BOTH, _BOTH)
    chosen = {"undirected": total, "out": count(_AWAY, _BACK), "in": count(_BACK, _AWAY)}
    return chosen[direction][total > 0]


def to_networkx(corpus: Corpus, directed: bool = False, *, links: str = "adjacent") -> "nx.Graph":
    """The word graph of a corpus, whose nodes are the words that have a link.

    A link counts once however often it occurs, and no word is linked to itself.

    Parameters
    ----------
    directed
        If true, the links keep their direction.
    links
        With "adjacent", a link runs from each word to the next, but never across a sentence's end
        or a break. With "dependency" it runs from a dependent to its head, which needs a corpus
        that was read with its syntax.
    """
    import networkx as nx  # Slow to import, and sweeps do not need it.

    tails, heads, words = _links(corpus, links)
    name = [corpus.vocabulary[word] for word in words.tolist()]
    pairs = [(name[a], name[b]) for a, b in zip(tails.tolist(), heads.tolist()) if a != b]
    return nx.DiGraph(pairs) if directed else nx.Graph(pairs)


def _links(corpus: Corpus, links: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Both ends of every link, repeats included, as indices into the third result: word numbers."""
    require_corpus(corpus)
    if len(corpus.vocabulary) <= 4 * len(corpus.words):
        words, text = np.arange(len(corpus.vocabulary)), corpus.words
    else:
        words, text = np.unique(corpus.words, return_inverse=True)
    if links == "adjacent":
        stretch = corpus.stretches()
        joined = stretch[1:] == stretch[:-1]
        return text[:-1][joined], text[1:][joined], words
    if links != "dependency":
        raise ValueError(f'links must be "adjacent" or "dependency", not {links!r}')
    if corpus.dependencies is None:
        raise ValueError('links="dependency" needs a corpus read from CoNLL-U, or CHAT with %gra')
    return text[corpus.dependencies[:, 0]], text[corpus.dependencies[:, 1]], words


_AWAY, _BACK, _BOTH = 1, 2, 3  # Which ways a link runs, seen from the node that owns it.


def _simple_graph(
    tails: np.ndarray, heads: np.ndarray, n: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each linked pair once: node i owns the links to `others[starts[i]:starts[i + 1]]`.

    The rarer word owns the link. That keeps a hub's list short, and the triangle count fast.
    """
    others, ways = np.empty((2, len(tails)), np.int64)
    starts = _merge_links(tails, heads, n, others, ways)
    return starts, others[: starts[n]], ways[: starts[n]]


@kernel
def _merge_links(
    tails: np.ndarray, heads: np.ndarray, n: int, others: np.ndarray, ways: np.ndarray
) -> np.ndarray:
    rank, kept_at = np.empty(n, np.int64), np.empty(n, np.int64)
    for a in range(n):
        rank[a], kept_at[a] = a, -1
    for i in range(len(tails)):
        rank[tails[i]] += n
        rank[heads[i]] += n
    starts = np.zeros(n + 2, np.int64)
    for i in range(len(tails)):
        a, b = tails[i], heads[i]
        starts[2 + (a if rank[a] < rank[b] else b)] += 1
    for a in range(n + 1):
        starts[a + 1] += starts[a]
    for i in range(len(tails)):
        a, b = tails[i], heads[i]
        away = rank[a] < rank[b]
        owner = a if away else b
        place = starts[owner + 1]
        others[place], ways[place] = a + b - owner, _BACK - away
        starts[owner + 1] += 1
    size = 0
    for owner in range(n):  # Merge repeats and drop self-loops, in place.
        begin, starts[owner] = starts[owner], size
        for i in range(begin, starts[owner + 1]):
            other = others[i]
            if kept_at[other] >= starts[owner]:
                ways[kept_at[other]] |= ways[i]
            elif other != owner:
                kept_at[other], others[size], ways[size] = size, other, ways[i]
                size += 1
    starts[n] = size
    return starts[: n + 1]


@kernel
def _clustering(starts: np.ndarray, others: np.ndarray, ways: np.ndarray, directed: bool) -> float:
    """Fagiolo's coefficient, in which a two-way link counts twice. Undirected, all are two-way."""
    n = len(starts) - 1
    weight, sums = np.empty(len(ways), np.int64), np.zeros(4 * n, np.int64)
    triangles, degree, two_way, to_a = sums[:n], sums[n:], sums[2 * n :], sums[3 * n :]
    for i in range(len(ways)):
        weight[i] = 1 if directed and ways[i] != _BOTH else 2
    for a in range(n):
        for i in range(starts[a], starts[a + 1]):
            to_a[others[i]] = weight[i]
        for i in range(starts[a], starts[a + 1]):
            b, through_both = others[i], 0
            for j in range(starts[b], starts[b + 1]):
                found = weight[i] * weight[j] * to_a[others[j]]
                triangles[others[j]] += found
                through_both += found
            for end in (a, b):
                triangles[end] += through_both
                degree[end] += weight[i]
                two_way[end] += weight[i] - 1
        for i in range(starts[a], starts[a + 1]):
            to_a[others[i]] = 0
    total, n_nodes = 0.0, 0
    for a in range(n):
        n_nodes += degree[a] > 0
        if triangles[a]:
            total += triangles[a] / (degree[a] * (degree[a] - 1) - 2 * two_way[a])
    return total / n_nodes if n_nodes else 0.0
