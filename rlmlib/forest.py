"""Sentences together with their derivation trees."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from . import names
from ._helpers import checks
from ._helpers.compiled import kernel
from ._helpers.frozen import private
from .corpus import Corpus

MAX_LENGTH = 10**6  # The most words in a sentence that is drawn.


@dataclass(frozen=True, repr=False)
class Tree:
    """The tree of one sentence, as `Forest.tree` and `best_parse` give it.

    It prints in the bracketed form that NLTK reads, and `plot.tree` draws it. Its nodes are listed
    in preorder: a parent, its left subtree, and then its right subtree.

    Attributes
    ----------
    labels
        The name of the hidden symbol at each node.
    branches
        For each node, True if it has two children, and False if it yields a word.
    words
        The sentence.
    """

    labels: tuple[str, ...]
    branches: tuple[bool, ...]
    words: tuple[str, ...]

    def __repr__(self) -> str:
        """The bracketed form that NLTK's `Tree.fromstring` reads.

        As in the Penn Treebank, a bracket in a name is -LRB- or -RRB-. A space is an underscore.
        """
        words, parts, children_due = map(_one_token, self.words), [], []
        for label, branches in zip(map(_one_token, self.labels), self.branches):
            if branches:
                parts.append(f"({label}")
                children_due.append(2)
                continue
            parts.append(f"({label} {next(words)})")
            while children_due and children_due[-1] == 1:
                children_due.pop()
                parts[-1] += ")"
            if children_due:
                children_due[-1] -= 1
        return " ".join(parts)

    def spans(self) -> list[tuple[str, int, int]]:
        """(label, start, end) of each node, in preorder. It covers `words[start:end]`.

        Examples
        --------
        >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
        >>> rlm.best_parse(toy, ["teddy", "sleeps"]).spans()
        [('S', 0, 2), ('NP', 0, 1), ('VP', 1, 2)]
        """
        start, found, ends = len(self.words), [], list[int]()
        # In reverse preorder a parent follows its subtrees, and ends where the right one does.
        for label, branches in zip(self.labels[::-1], self.branches[::-1]):
            if branches:
                ends.pop()
            else:
                ends.append(start)
                start -= 1
            found.append((label, start, ends[-1]))
        return found[::-1]


@dataclass(frozen=True, eq=False, repr=False)
class Forest(Corpus):
    """A corpus that also has the tree of each sentence, as `sample` or `read_trees` gives it.

    It has all that a `Corpus` has. A sentence of n words has 2 n - 1 nodes. They are listed in
    preorder: a parent, its left subtree, and then its right subtree.

    Attributes
    ----------
    nodes
        The hidden symbol at each node of each tree in turn, as an index into `symbols`.
    shapes
        For each node, True if it has two children, and False if it yields a word.
    symbols
        The names of the grammar's hidden symbols.
    cut
        For each node, True if cutting a long rule into pairs made it. None means that none was.

    Examples
    --------
    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> rlm.sample(toy, 1, length=2, rng=1).tree(0)
    (S (NP mummy) (VP sings))
    """

    nodes: np.ndarray
    shapes: np.ndarray
    symbols: Sequence[str]
    _: KW_ONLY
    cut: np.ndarray | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        # Kernels index with these arrays unchecked.
        nodes, shapes = np.asarray(self.nodes), np.asarray(self.shapes)
        if not nodes.shape == shapes.shape == (2 * len(self.words) - len(self),):
            raise ValueError("nodes and shapes must have 2 l - 1 entries for each l-word sentence")
        if nodes.size and not (
            nodes.dtype.kind in "iu" and 0 <= nodes.min() <= nodes.max() < len(self.symbols)
        ):
            raise ValueError(f"nodes must be whole numbers from 0 to {len(self.symbols) - 1}")
        if shapes.dtype != bool and not np.isin(shapes, [0, 1]).all():
            raise ValueError("shapes must hold True or False")
        shapes = private(shapes, bool)
        if (wrong := _first_malformed(shapes, self.node_offsets)) >= 0:
            raise ValueError(f"shapes of sentence {wrong} are not one binary tree in preorder")
        self.__dict__.update(nodes=private(nodes), shapes=shapes)
        if self.cut is not None:
            cut = np.asarray(self.cut)
            if cut.shape != nodes.shape or (cut.dtype != bool and not np.isin(cut, [0, 1]).all()):
                raise ValueError("cut must hold True or False for each node, or be None")
            self.__dict__.update(cut=private(cut, bool))

    @property
    def node_offsets(self) -> np.ndarray:
        """Where each tree starts in `nodes`, with the end of the last one as a final entry."""
        return 2 * self.offsets - np.arange(len(self.offsets))

    @cached_property
    def tags(self) -> np.ndarray:
        """The hidden symbol just above each word, as an index into `symbols`."""
        return checks.read_only(self.nodes[~self.shapes].astype(np.int64))

    @cached_property
    def rules(self) -> np.ndarray:
        """A row (a, b, c) of indices into `symbols` for each branching a -> b c, in preorder."""
        return checks.read_only(_rules(self.nodes, self.shapes, self.shapes.sum()))

    def select(self, which: Any) -> "Forest":
        """The sentences picked by a slice, a mask or a list of indices, with their trees."""
        text, chosen = super().select(which), np.atleast_1d(np.arange(len(self))[which])
        sizes = 2 * text.lengths - 1
        rows = np.repeat(self.node_offsets[chosen] - (sizes.cumsum() - sizes), sizes)
        rows += np.arange(len(rows))
        trees = {"nodes": self.nodes[rows], "shapes": self.shapes[rows], "symbols": self.symbols}
        return Forest(**vars(text), **trees, cut=None if self.cut is None else self.cut[rows])

    def _nodes_of(self, i: int) -> slice:
        i = checks.count("i", i, -len(self), len(self) - 1) % len(self)
        return slice(2 * self.offsets[i] - i, 2 * self.offsets[i + 1] - i - 1)

    def tree(self, i: int) -> Tree:
        """The derivation of sentence i."""
        span, i = self._nodes_of(i), i % len(self)
        words = self.words[self.offsets[i] : self.offsets[i + 1]]
        return Tree(
            tuple(self.symbols[a] for a in self.nodes[span]),
            tuple(self.shapes[span].tolist()),
            tuple(self.vocabulary[B] for B in words),
        )

    def brackets(self, i: int) -> set[tuple[int, int]]:
        """The (start, end) of each phrase of sentence i, which covers its `words[start:end]`.

        As is usual in scoring, there is none for one word, for the whole sentence, or for a node
        that cutting a long rule made.

        Examples
        --------
        >>> gold = rlm.read_trees(rlm.data_path("examples/trees.mrg"))
        >>> gold.sentences()[0], sorted(gold.brackets(0))
        (['the', 'old', 'dog', 'chased', 'a', 'ball'], [(0, 3), (3, 6), (4, 6)])
        """
        nodes, spans = self._nodes_of(i), self.tree(i).spans()
        phrases = self.shapes[nodes] & (True if self.cut is None else ~self.cut[nodes])
        return {spans[node][1:] for node in np.flatnonzero(phrases) if node}


def _one_token(name: str) -> str:
    name = re.sub(r"\s", "_", name).replace("(", "-LRB-").replace(")", "-RRB-")
    return name + " " * name.endswith("\\")  # NLTK would take it to escape our bracket.


def require_forest(forest: Any, purpose: str) -> None:
    if not isinstance(forest, Forest):
        raise ValueError(
            f"{purpose} needs a forest from sample() or read_trees(): other text has no trees"
        )


def is_sampled(text: Corpus) -> bool:
    """Whether its vocabulary is that of a grammar which spoke it."""
    drawn = isinstance(text, Forest) and text.sources is None
    return drawn or isinstance(text.vocabulary, names.NumberedNames)


@kernel
def _rules(nodes: np.ndarray, shapes: np.ndarray, count: int) -> np.ndarray:
    rules = np.empty((count, 3), np.int64)
    waiting = np.empty(len(rules), np.int64)  # Branchings whose right child is still to come.
    n_rules = depth = 0
    for i in range(len(nodes) - 1):
        if shapes[i]:
            rules[n_rules, 0], rules[n_rules, 1] = nodes[i], nodes[i + 1]
            waiting[depth] = n_rules
            depth += 1
            n_rules += 1
        elif depth:
            depth -= 1
            rules[waiting[depth], 2] = nodes[i + 1]
    return rules


@kernel
def _first_malformed(shapes: np.ndarray, offsets: np.ndarray) -> int:
    """A tree has a node due until its last node, and none after it."""
    for tree in range(len(offsets) - 1):
        due = fewest = 1
        for branches in shapes[offsets[tree] : offsets[tree + 1]]:
            fewest = min(fewest, due)
            due += 2 * branches - 1
        if due or fewest < 1:
            return tree
    return -1
