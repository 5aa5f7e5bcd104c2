"""The grammar of a learner who is shown the trees, and has only to count."""

from itertools import count

import numpy as np

from .. import names
from ..forest import Forest, require_forest
from ..sparse import SparseGrammar
from .first_guess import vocabulary_of


def from_trees(forest: Forest, *, min_count: int = 0) -> SparseGrammar:
    """The grammar in which each rule's probability is its share of its symbol's uses in the trees.

    It has the symbols that the trees use. If all roots have one label, that is the start symbol.
    Otherwise a new one, ROOT, acts as each of those labels as often as it is a root.

    Parameters
    ----------
    min_count
        Words that occur less often become `<unk>`, which then stands for any new word. Use 2 to
        parse sentences that were held out. By default the vocabulary is the forest's own.

    Examples
    --------
    >>> gold = rlm.read_trees(rlm.data_path("examples/trees.mrg"))
    >>> rlm.best_parse(rlm.learning.from_trees(gold), ["she", "chased", "the", "cat"])
    (ROOT (NP+PRP she) (VP (VBD chased) (NP (DT the) (NN cat))))
    """
    require_forest(forest, "from_trees")
    if not len(forest):
        raise ValueError("from_trees needs at least one tree")
    vocabulary, words = vocabulary_of(forest, min_count), forest.words
    if min_count:
        index = {word: B for B, word in enumerate(vocabulary)}
        said, inverse = np.unique(words, return_inverse=True)
        words = np.array([index.get(forest.vocabulary[B], index[names.RARE]) for B in said])[
            inverse
        ]
    used, nodes, uses = np.unique(forest.nodes, return_inverse=True, return_counts=True)
    as_root = np.bincount(nodes[forest.node_offsets[:-1]], minlength=len(used)) / len(forest)
    symbols = [forest.symbols[a] for a in used.tolist()]
    one_root = as_root.max() == 1
    if one_root:
        start = symbols.pop(as_root.argmax())
    else:
        start = next(name for n in count() if (name := "ROOT" + "_" * n) not in symbols)
    numbers = (as_root < 1).cumsum() * (as_root < 1)
    deep, tags = np.searchsorted(used, forest.rules), np.searchsorted(used, forest.tags)
    tables = []
    for parents, below in [(deep[:, 0], numbers[deep[:, 1:]]), (tags, words)]:
        rules, chances = np.column_stack([numbers[parents], below]), 1 / uses[parents]
        if not one_root:
            rules = np.concatenate([rules, np.column_stack([0 * parents, below])])
            chances = np.concatenate([chances, chances * as_root[parents]])
        tables.append((rules, chances))
    return SparseGrammar(*tables[0], *tables[1], vocabulary, [start, *symbols])
