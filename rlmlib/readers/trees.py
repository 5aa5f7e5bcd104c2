"""Bracketed trees, as the Penn Treebank and NLTK write them."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import numpy as np

from .._helpers import checks
from ..forest import Forest
from .files import find_files, is_zip, suffix
from .source import Source

SUFFIXES = (".mrg", ".ptb", ".tree", ".trees", ".txt")
MAX_REMEMBERED = 1000  # The names that cut a rule of n children hold n^2 / 2 labels in all.
_WRAPPERS = {"", "ROOT", "TOP"}
_PUNCTUATION = {".", ",", ":", "``", "''", "-LRB-", "-RRB-", "$", "#", "PU", "PUNCT"}
_NAME = r"(?:[^\s()\\]++|\\[()]?)"  # As in NLTK, a backslash escapes a bracket.
# A token is an opening bracket with its label, a whole (tag word), a closing bracket or a word.
_TOKEN = re.compile(rf"\(\s*+({_NAME}*+)(?:\s++({_NAME}++)\s*+\))?|(\)|{_NAME}++)")
_BEFORE_FUNCTION_TAGS = re.compile(r"[^-=<]++(?=[-=])")

Node = tuple[str, "str | list[Node]"]  # A tag and its word, or a label and its children.


def read_trees(
    path: str | Path,
    *,
    cut: str = "right",
    sisters: int | None = None,
    punctuation: bool = False,
    lowercase: bool = True,
    encoding: str | None = None,
) -> Forest:
    """Read bracketed trees, such as `(S (NP (PRP she)) (VP (VBZ sings)))`, into a `Forest`.

    Traces, function tags (the -SBJ of NP-SBJ) and a wrapper round the tree are left out. A chain
    of single children becomes one node with all their labels, such as `NP+PRP`. Each word's own
    tag is in `parts_of_speech`. A broken tree is an error that names its file and line.

    Parameters
    ----------
    path
        A file, or a folder or zip archive of files that end in .mrg, .ptb, .tree, .trees or .txt.
    cut
        How a long rule A -> B C D is cut into pairs. With "right" it is A -> B A|<C-D>, and with
        "left" it is A -> A|<B-C> D. `Forest.cut` marks the new nodes.
    sisters
        How many of its children a new symbol's name remembers (the horizontal Markov order). By
        default it is all of them. With 1, the symbols above are A|<C>.
    punctuation
        Whether to keep the words that are tagged as punctuation, or as the signs ``$`` and ``#``.
    lowercase
        Whether to put the words in lower case.
    encoding
        That of files which are not in Unicode, such as "cp1250".

    Examples
    --------
    >>> gold = rlm.read_trees(rlm.data_path("examples/trees.mrg"))
    >>> gold.tree(0)
    (S (NP (DT the) (NP|<JJ-NN> (JJ old) (NN dog))) (VP (VBD chased) (NP (DT a) (NN ball))))
    """
    if cut not in ("right", "left"):
        raise ValueError(f'cut must be "right" or "left", not {cut!r}')
    sisters = None if sisters is None else checks.count("sisters", sisters, low=0)
    path, dropped = Path(path).expanduser(), Counter[str]()
    suffixes = [suffix(path, ())] if path.is_file() and not is_zip(path) else SUFFIXES
    labels: list[str] = []
    shapes: list[bool] = []
    words, tags, sources, offsets = [], [], [], [0]
    with ExitStack() as opened:
        for name, file in find_files(path, suffixes, encoding, dropped, opened).items():
            source = Source(file, encoding)
            for tree in _trees(source, punctuation, sisters):
                for label, tag, word in _in_pairs(tree, cut == "right", sisters):
                    labels.append(label)
                    shapes.append(not word)
                    if word:
                        words.append(word.lower() if lowercase else word)
                        tags.append(tag)
                offsets.append(len(words))
                sources.append(name)
            source.warn()
            dropped += source.dropped
    if not words:
        raise ValueError(f"{path} holds no tree with a word in it")
    (numbers, vocabulary), (nodes, symbols) = _numbered(words), _numbered(labels)
    return Forest(
        *(numbers, np.array(offsets), vocabulary, nodes, np.array(shapes), symbols),
        cut=np.array(["|<" in symbol for symbol in symbols])[nodes],
        sources=np.array(sources, object),
        parts_of_speech=np.array(tags, object),
        dropped=dict(dropped),
    )


def _numbered(items: list[str]) -> tuple[np.ndarray, tuple[str, ...]]:
    index: dict[str, int] = {}
    return np.array([index.setdefault(item, len(index)) for item in items]), tuple(index)


def _trees(source: Source, punctuation: bool, sisters: int | None) -> Iterator[Node]:
    """Each tree of a file, without what is left out. A word with sisters has an empty tag."""
    text = "\n".join(source.lines)

    def line(token: int) -> int:
        return text.count("\n", 0, next(islice(_TOKEN.finditer(text), token, None)).start()) + 1

    unclosed: list[tuple[str, list[Node]]] = []
    first = 0  # The token that began the latest tree.
    for at, (label, word, other) in enumerate(_TOKEN.findall(text)):
        node: Node | None = None
        if not unclosed:
            if other == ")":
                before = f": see the tree that begins on line {line(first)}" if at else ""
                raise source.error(line(at), f"this ) closes nothing{before}")
            if other:
                raise source.error(line(at), f"{other[:40]!r} is outside any tree's brackets")
            first = at
        if other == ")":
            label, children = unclosed.pop()
            if sisters is None and len(children) > MAX_REMEMBERED:
                many = f"more than {MAX_REMEMBERED:,} children: pass sisters=2"
                raise source.error(line(at), f"{label} has {many}")
            if not unclosed and label in _WRAPPERS and len(children) == 1:
                node = children[0]
            elif children:
                plain = _BEFORE_FUNCTION_TAGS.match(label)
                node = plain[0] if plain else label or "ROOT", children
        elif other:
            node = "", other
        elif not word:
            if unclosed and not label:
                inside = f"line {line(at)} has a bracket with no label inside it"
                raise source.error(line(first), f"this tree lacks a ) or a label: {inside}")
            unclosed.append((label, []))
            continue
        elif label == "-NONE-":
            source.dropped["traces"] += 1
        elif label in _PUNCTUATION and not punctuation:
            source.dropped["punctuation"] += 1
        else:
            node = label, word
        if node and unclosed:
            unclosed[-1][1].append(node)
        elif node:
            yield node
        elif not unclosed:
            source.dropped["trees with no word"] += 1
    if unclosed:
        raise source.error(line(first), "this tree is never closed: it lacks a )")


def _in_pairs(tree: Node, right: bool, sisters: int | None) -> Iterator[tuple[str, str, str]]:
    """(label, tag, word) for each node of the binary tree, in preorder. A branch has no word."""
    due = [tree]
    while due:
        label, below = due.pop()
        chain = [label]
        while isinstance(below, list) and len(below) == 1:
            label, below = below[0]
            chain.append(label)
        if isinstance(below, str):
            yield "+".join(filter(None, chain)) or f"'{below}'", label, below
            continue
        yield "+".join(chain), "", ""
        if len(below) > 2:
            below = _cut(label, below, right, sisters)
        due += below[1], below[0]


def _cut(label: str, children: list[Node], right: bool, sisters: int | None) -> list[Node]:
    """The two children that stand for these. New nodes are built from the innermost out."""
    names, n = [name or f"'{word}'" for name, word in children], len(children)
    pair = children[-2:] if right else children[:2]
    for size in range(2, n):
        kept = size if sisters is None else min(size, sisters)
        start = n - size if right else size - kept
        node = f"{label}|<{'-'.join(names[start : start + kept])}>", pair
        pair = [children[n - size - 1], node] if right else [node, children[size]]
    return pair
