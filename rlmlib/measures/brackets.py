"""How well found trees match true ones, by the conventions of unsupervised parsing."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..forest import Forest, require_forest
from ..names import RARE


def bracket_f1(
    found: Forest | Iterable[Iterable[tuple[int, int]]], gold: Forest, *, pooled: bool = False
) -> Any:
    """The F1 score, from 0 to 1, of each sentence's brackets against the true ones, as an array.

    It is twice the number of brackets that both have, over the sum of their numbers. Labels are
    ignored, and so are spans of one word or of the whole sentence. So a sentence of one word has
    no score (NaN), and one with no bracket on either side scores 1. Papers report `np.nanmean`.

    Parameters
    ----------
    found
        A `Forest` of the same sentences, or for each sentence a set of spans (start, end), which
        cover its `words[start:end]`. A forest's `<unk>` matches any word.
    gold
        The true trees.
    pooled
        If True, the result is one number, from the counts of all sentences together.

    Examples
    --------
    >>> gold = rlm.read_trees(rlm.data_path("examples/trees.mrg")).select([0])
    >>> rlm.bracket_f1([{(0, 3), (3, 5)}], gold)
    array([0.4])
    """
    require_forest(gold, "gold of bracket_f1")
    if not isinstance(found, Iterable):
        require_forest(found, "found of bracket_f1, unless it is a list of sets of spans,")
    spans = list(map(found.brackets, range(len(found))) if isinstance(found, Forest) else found)
    if len(spans) != len(gold):
        raise ValueError(f"found has {len(spans):,} sentences, but gold has {len(gold):,}")
    if isinstance(found, Forest):
        for i, (ours, theirs) in enumerate(zip(found.sentences(), gold.sentences())):
            if len(ours) != len(theirs) or any(a not in (b, RARE) for a, b in zip(ours, theirs)):
                raise ValueError(f"The words of sentence {i} differ: found {ours}, gold {theirs}")
    shared, total = np.zeros((2, len(gold)))
    for i, length in enumerate(gold.lengths.tolist()):
        guessed, true = _brackets(spans[i], i, length), gold.brackets(i)
        shared[i], total[i] = len(guessed & true), len(guessed) + len(true)
    if pooled:
        return float(2 * shared.sum() / total.sum()) if total.any() else np.nan
    return np.divide(2 * shared, total, out=np.where(gold.lengths > 1, 1, np.nan), where=total > 0)


def _brackets(spans: Any, i: int, length: int) -> set[tuple[int, int]]:
    places = range(length + 1)
    try:
        pairs = {(places.index(start), places.index(end)) for start, end in spans}
        if all(start < end for start, end in pairs):
            return {(start, end) for start, end in pairs if 1 < end - start < length}
    except (TypeError, ValueError):
        pass
    raise ValueError(f"found[{i}] must be a set of (start, end), with 0 <= start < end <= {length}")
